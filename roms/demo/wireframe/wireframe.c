/*
 * The wireframe: a frame from start to end.
 *
 * Both views have the same eye and the same near plane. They differ only in the projection.
 */
#include "gfx/fixed.h"
#include "gfx/rate.h"
#include "play.h"
#include "scene.h"
#include "wireframe/draw.h"
#include "wireframe/model.h"

enum { NEAR = 1024, CLOSEST = 2000, FARTHEST = 20000, VIEWS = 2, VIEW_COLUMNS = 40 };
_Static_assert(FARTHEST + MODEL_RADIUS <= INT16_MAX, "eye space has 16 bits");

/* The sizes that W and V step through: of the window, in quarters, and of the viewport. */
static const int window_sizes[] = {4, 2, 6};
static const Point2 viewport_sizes[] = {{152, 152}, {152, 76}, {76, 76}};

typedef struct Camera {
    uint32_t yaw;
    int32_t distance;
    bool steered;
} Camera;

typedef struct View {
    bool perspective;
    Window window;
    Viewport viewport;
    int counts[CLIP_GONE + 1]; /* of edges, by what the window did to them */
} View;

typedef struct State {
    Play play;
    Rate rate;
    Camera camera;
    int window_size, viewport_size;
    bool marks_cuts, figures_are_stale;
    View views[VIEWS];
    int near_counts[CLIP_GONE + 1];
} State;

static Model model;
static Point3 seen[MOST_POINTS]; /* in eye space */

/* Left alone, it circles the mill and swoops in until the near plane cuts the village. */
static void move_camera(Camera *camera, const Play *play)
{
    camera->steered |= play->right || play->up;
    if (camera->steered) {
        camera->yaw -= 12 * play->right;
        camera->distance = clamp(camera->distance - 6 * play->up, CLOSEST, FARTHEST);
    } else {
        camera->yaw = DEGREES(25) + 2 * play->age_ms;
        camera->distance = 7600 + scale(4000, cosine(DEGREES(60) + 3 * play->age_ms));
    }
}

static void transform_points(const Camera *camera)
{
    Axes axes = axes_from(camera->yaw, -DEGREES(24));
    for (int i = 0; i < model.pool.point_count; i++) {
        Point3 point = model.pool.points[i];
        Vector v = along_axes(&axes, (Vector){point.x, point.y, point.z});
        seen[i] = (Point3){v.x, v.y, v.z + camera->distance};
    }
}

/* A perspective window lies on the near plane; an orthographic one is as large as what it shows. */
static View view_at(const State *state, int index)
{
    bool perspective = index == 0;
    int half = (perspective ? NEAR * 9 / 16 : 4800) * window_sizes[state->window_size] / 4;
    int x = 160 + 320 * index, y = 178;
    Point2 size = viewport_sizes[state->viewport_size];
    return (View){
        .perspective = perspective,
        .window = {-half, half, -half, half},
        .viewport = {x - size.x, x + size.x, y + size.y, y - size.y},
    };
}

static Point2 project(const View *view, Point3 point)
{
    return view->perspective ? project_perspective(point, NEAR) : project_orthographic(point);
}

static void draw_edge(State *state, volatile uint8_t *page, const Edge *edge)
{
    Point3 from = seen[edge->from], to = seen[edge->to];
    Clip near = clip_to_near(&from, &to, NEAR);
    state->near_counts[near]++;
    if (near == CLIP_GONE)
        return;

    bool dim = (from.z + to.z) / 2 > state->camera.distance + 1000;
    for (View *view = state->views; view < &state->views[VIEWS]; view++) {
        Point2 a = project(view, from), b = project(view, to);
        Clip clip = clip_to_window(&a, &b, &view->window);
        view->counts[clip]++;
        if (clip == CLIP_GONE)
            continue;

        Pen pen = edge->pen + dim;
        if (state->marks_cuts)
            pen = near == CLIP_CUT ? PEN_RED : clip == CLIP_CUT ? PEN_YELLOW : PEN_BLUE + dim;
        draw_line(page, map_to_viewport(a, &view->window, &view->viewport),
                  map_to_viewport(b, &view->window, &view->viewport), pen);
    }
}

static void draw_border(volatile uint8_t *page, const Viewport *v)
{
    Point2 corners[] = {
        {v->left, v->top}, {v->right, v->top}, {v->right, v->bottom}, {v->left, v->bottom}};
    for (int i = 0; i < 4; i++)
        draw_line(page, corners[i], corners[(i + 1) % 4], PEN_WHITE + 1);
}

static void draw_views(State *state, volatile uint8_t *page)
{
    draw_rows(page, 0, VGA_SPLIT_ROW, PEN_PAPER);
    draw_text(page, 1, 6, PEN_KEY, PEN_PAPER, rate_now(&state->rate).text);
    draw_text(page, 15, 6, PEN_TEXT, PEN_PAPER, "Perspective");
    draw_text(page, 14 + VIEW_COLUMNS, 6, PEN_TEXT, PEN_PAPER, "Orthographic");

    for (int i = 0; i < VIEWS; i++)
        state->views[i] = view_at(state, i);
    state->near_counts[CLIP_WHOLE] = state->near_counts[CLIP_CUT] = 0;
    state->near_counts[CLIP_GONE] = 0;
    for (int i = 0; i < model.pool.edge_count; i++)
        draw_edge(state, page, &model.pool.edges[i]);
    for (int i = 0; i < VIEWS; i++)
        draw_border(page, &state->views[i].viewport);
}

/* The panel below the split is not paged, so it is written only when it changes. */
static void print(int column, int row, Pen pen, const char *text)
{
    draw_text(VGA_MEMORY, column, 8 + 18 * row, pen, PEN_PANEL, text);
}

static void print_counts(int column, int row, const char *name, const int *counts)
{
    print(column, row, PEN_TEXT,
          format("%s%4u whole%4u cut%4u gone", name, counts[CLIP_WHOLE], counts[CLIP_CUT],
                 counts[CLIP_GONE])
              .text);
}

static void print_panel(void)
{
    static const char *const keys[][2] = {
        {"Arrows", "circle, approach"},
        {"W", "window's size"},
        {"V", "viewport's shape"},
        {"Space", "pause"},
        {"Home", "restart"},
        {"C", "mark cut edges"},
        {"Esc", "menu"},
    };
    const Pool *pool = &model.pool;
    draw_rows(VGA_MEMORY, 0, 480 - VGA_SPLIT_ROW, PEN_PANEL);
    print(1 + VIEW_COLUMNS, 1, PEN_TEXT,
          format("Pool: %u edges for %u polygon sides", pool->edge_count, pool->side_count).text);
    for (int i = 0; i < COUNT(keys); i++) {
        print(1 + i % 3 * 27, 4 + i / 3, PEN_KEY, keys[i][0]);
        print(8 + i % 3 * 27, 4 + i / 3, PEN_TEXT, keys[i][1]);
    }
}

static void print_figures(const State *state)
{
    for (int i = 0; i < VIEWS; i++)
        print_counts(1 + i * VIEW_COLUMNS, 0, "Window:    ", state->views[i].counts);
    print_counts(1, 1, "Near plane:", state->near_counts);
    print(1, 2, PEN_RED, state->marks_cuts ? "Cut by the near plane" : "                     ");
    print(24, 2, PEN_YELLOW, state->marks_cuts ? "Cut by the window" : "                 ");
}

/* False once Esc is pressed. */
static bool read_keys(State *state)
{
    for (Key key; (key = play_take_key(&state->play)) != KEY_NONE;) {
        state->figures_are_stale = true;
        switch (key) {
        case KEY_ESCAPE: return false;
        case KEY_HOME: state->camera.steered = false; break;
        case KEY_C: state->marks_cuts = !state->marks_cuts; break;
        case KEY_W: state->window_size = (state->window_size + 1) % COUNT(window_sizes); break;
        case KEY_V:
            state->viewport_size = (state->viewport_size + 1) % COUNT(viewport_sizes);
            break;
        default: break;
        }
    }
    return true;
}

static void prepare(void)
{
    model_build(&model);
}

static Line run(void)
{
    vga_open(VGA_MODE_SPLIT, pen_colours, PENS);
    print_panel();

    State state = {.play = play_start(), .rate = rate_start()};
    do {
        play_advance(&state.play);
        move_camera(&state.camera, &state.play);
        model_turn_sails(&model, DEGREES(20) + 9 * state.play.age_ms);
        transform_points(&state.camera);
        draw_views(&state, vga_hidden_page());
        vga_flip();
        if (rate_count(&state.rate) || state.figures_are_stale)
            print_figures(&state);
        state.figures_are_stale = false;
    } while (read_keys(&state));

    vga_close();
    return rate_summary(&state.rate);
}

const Scene wireframe_scene = {
    .name = "Wireframe",
    .summary = "Clipping and projection in 16 bits, on the VGA",
    .keys = "The arrows move the eye, W and V resize, and C marks what is cut.",
    .prepare = prepare,
    .run = run,
};
