/*
 * The meshes: a frame from start to end.
 *
 * Each triangle, strip or fan has a colour of its own, so the picture shows how it was assembled.
 */
#include "gfx/overlay.h"
#include "meshes/shapes.h"
#include "pc/timer.h"
#include "play.h"
#include "scene.h"

/* However the shapes turn they stay on the screen, so nothing here clips. The cave does. */
enum { DISTANCE = 12000, NEAREST = 1000, STAGE_TOP = 28, STAGE_BOTTOM = 348 };

static const int shape_x[SHAPES] = {96, 320, 548};
static const Colour paper = {8, 12, 24}, key_colour = {255, 224, 150},
                    text_colour = {170, 190, 200};
static const Colour back_colour = {255, 72, 64}, degenerate_colour = {255, 0, 255};
static const Colour front_colours[] = {
    {255, 208, 96}, {72, 200, 232}, {255, 250, 235}, {96, 132, 255}, {128, 232, 152}};

/* What the assembler's stages need to know of the shape in hand. */
typedef struct Pose {
    const Shape *shape;
    Axes axes;
    int32_t x;
    int group_size;
} Pose;

typedef struct State {
    Play play;
    Rate rate;
    Primitive primitive;
    uint32_t yaw, pitch;
    uint32_t shown_us;
} State;

static Shape shapes[SHAPES];
static Assembler assembler;

static void transform(void *user, int index, ScreenVertex *vertex)
{
    const Pose *pose = user;
    Vector at = along_axes(&pose->axes, pose->shape->positions[index]);
    Vector normal = along_axes(&pose->axes, pose->shape->normals[index]);
    int32_t z = DISTANCE + at.z, shrink = DISTANCE * ONE / z;
    vertex->x = pose->x * SUBPIXELS + scale(at.x, shrink);
    vertex->y = (STAGE_TOP + STAGE_BOTTOM) / 2 * SUBPIXELS - scale(at.y, shrink);
    vertex->q = Q_ONE / z * NEAREST;
    vertex->s = TEXTURE_SPAN / 2 + scale(TEXTURE_SPAN * 15 / 32, normal.x);
    vertex->t = TEXTURE_SPAN / 2 - scale(TEXTURE_SPAN * 15 / 32, normal.y);
}

/* The colour is the triangle's, so it stays out of the vertex that its neighbours share. */
static inline ScreenVertex tinted(const ScreenVertex *v, Colour colour, bool inside)
{
    int32_t s = inside ? TEXTURE_SPAN - v->s : v->s, t = inside ? TEXTURE_SPAN - v->t : v->t;
    return (ScreenVertex){v->x, v->y, v->q, s, t, colour.r, colour.g, colour.b};
}

static void draw(void *user, const Triangle *triangle)
{
    const Pose *pose = user;
    Colour colour = front_colours[triangle->number / pose->group_size % COUNT(front_colours)];
    if (triangle->face != FACE_FRONT)
        colour = triangle->face == FACE_BACK ? back_colour : degenerate_colour;

    /* Seen from inside, whichever side is called the front, the normals point the other way. */
    bool inside = (triangle->face == FACE_BACK) != assembler.switches.front_is_anticlockwise;
    ScreenVertex a = tinted(triangle->a, colour, inside), b = tinted(triangle->b, colour, inside);
    ScreenVertex c = tinted(triangle->c, colour, inside);
    if (triangle->face == FACE_DEGENERATE)
        voodoo_degenerate(&a, &b, &c);
    else
        voodoo_triangle(&a, &b, &c);
}

static void draw_shapes(const State *state)
{
    Pose pose;
    assembler.transform = transform;
    assembler.draw = draw;
    assembler.user = &pose;
    assembler.counts = (Counts){0};

    voodoo_use(STYLE_SOLID, &ball_texture);
    for (ShapeName name = 0; name < SHAPES; name++) {
        const Shape *shape = &shapes[name];
        uint32_t ms = state->play.age_ms;
        int32_t nod = scale(DEGREES(14), sine(4 * ms + name * TURN / 3)) - DEGREES(26);
        pose = (Pose){shape, axes_from(state->yaw + 6 * ms, state->pitch + nod), shape_x[name],
                      grid_group_size(shape->grid, state->primitive)};
        assemble(&assembler, state->primitive, shape->indices[state->primitive],
                 shape->index_counts[state->primitive]);
    }
}

static void draw_backdrop(void)
{
    voodoo_use(STYLE_GLOW, &backdrop_texture);
    voodoo_rectangle(&(Rectangle){
        .top = STAGE_TOP * SUBPIXELS,
        .right = SCREEN_WIDTH * SUBPIXELS,
        .bottom = STAGE_BOTTOM * SUBPIXELS,
        .q = Q_ONE / 100,
        .span_s = TEXTURE_SPAN,
        .span_t = TEXTURE_SPAN,
        .colour = {44, 60, 96},
    });
}

static void print(int column, int row, Colour colour, const char *text)
{
    overlay_print(10 + column * FONT_WIDTH, STAGE_BOTTOM + 8 + row * 19, colour, text);
}

static void print_panel(const State *state)
{
    static const char *const primitives[] = {"Indexed triangles", "Strips", "Fans"};
    static const char *const reuses[] = {"Reuse: whole mesh", "Reuse: last triangle", "No reuse"};
    const Switches *on = &assembler.switches;
    const char *const switches[][2] = {
        {"P", primitives[state->primitive]},
        {"R", reuses[on->reuse]},
        {"W", on->front_is_anticlockwise ? "Front is anticlockwise" : "Front is clockwise"},
        {"C", on->keeps_back_faces ? "Back faces drawn, in red" : "Back faces culled"},
        {"D", on->keeps_degenerates ? "Degenerates sent" : "Degenerates dropped"},
    };
    const Counts *n = &assembler.counts;
    const Line figures[] = {
        format("%4u indices      %4u triangles", n->indices, n->triangles),
        format("%4u transformed  %4u reused", n->transformed, n->reused),
        format("%4u kept", n->kept),
        format("%4u culled", n->culled),
        format("%4u dropped", n->dropped),
    };
    for (int row = 0; row < COUNT(switches); row++) {
        print(0, row, key_colour, switches[row][0]);
        print(3, row, text_colour, switches[row][1]);
        print(32, row, text_colour, figures[row].text);
    }
    overlay_print(10, SCREEN_HEIGHT - 22, text_colour,
                  "Arrows: turn  Space: pause  Home: restart  Esc: menu");
    overlay_print(10, 7, key_colour, rate_now(&state->rate).text);
    overlay_print(100, 7, text_colour,
                  format("%s for the meshes", format_us(state->shown_us).text).text);
}

/* False once Esc is pressed. */
static bool read_keys(State *state)
{
    Switches *on = &assembler.switches;
    for (Key key; (key = play_take_key(&state->play)) != KEY_NONE;) {
        switch (key) {
        case KEY_ESCAPE: return false;
        case KEY_HOME: state->yaw = state->pitch = 0; break;
        case KEY_P: state->primitive = (state->primitive + 1) % PRIMITIVES; break;
        case KEY_R: on->reuse = (on->reuse + 1) % REUSES; break;
        case KEY_W: on->front_is_anticlockwise = !on->front_is_anticlockwise; break;
        case KEY_C: on->keeps_back_faces = !on->keeps_back_faces; break;
        case KEY_D: on->keeps_degenerates = !on->keeps_degenerates; break;
        default: break;
        }
    }
    return true;
}

static int no_fog(int32_t w)
{
    (void)w;
    return 0;
}

static void prepare(void)
{
    for (ShapeName name = 0; name < SHAPES; name++)
        shape_build(&shapes[name], name);
    shapes_paint_textures();
}

static Line run(void)
{
    voodoo_open();
    voodoo_set_fog(paper, no_fog);
    voodoo_load_texture(&ball_texture);
    voodoo_load_texture(&backdrop_texture);
    overlay_load_font();

    State state = {.play = play_start(), .rate = rate_start(), .primitive = PRIMITIVE_STRIP};
    assembler.switches = (Switches){0};
    do {
        play_advance(&state.play);
        state.yaw += 16 * state.play.right;
        state.pitch += 16 * state.play.up;

        voodoo_clear(paper);
        voodoo_wait();
        draw_backdrop();
        voodoo_wait();

        uint32_t start = timer_us();
        draw_shapes(&state);
        if (rate_count(&state.rate))
            state.shown_us = timer_us() - start;
        print_panel(&state);
        voodoo_swap();
    } while (read_keys(&state));

    voodoo_close();
    return format("%s; lately %u triangles kept of %u", rate_summary(&state.rate).text,
                  assembler.counts.kept, assembler.counts.triangles);
}

const Scene meshes_scene = {
    .name = "Meshes",
    .summary = "Triangles, strips and fans for the Voodoo",
    .keys = "P changes the primitive; R, W, C and D switch its assembly's steps.",
    .needs_voodoo = true,
    .prepare = prepare,
    .run = run,
};
