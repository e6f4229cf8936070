/*
 * The cave: a frame from start to end.
 *
 * The reflection is the whole cave drawn a second time, upside down, beneath a translucent river.
 */
#include "cave/camera.h"
#include "cave/glows.h"
#include "gfx/noise.h"
#include "gfx/overlay.h"
#include "pc/keyboard.h"
#include "pc/timer.h"
#include "scene.h"

/* The fog is complete at this distance, which is that of an entry of the card's table. */
enum { RANGE = 128 * 8 * METRE / 7 / 4 };
enum { MOST_BATCHES = 512, MOST_VERTICES = 8192, LONGEST_STEP_MS = 500, HINT_MS = 10000 };

/* Exact in RGB565, since zSST does not dither a clear. */
static const Colour fog_colour = {16, 52, 82};

/* A mesh, transformed. */
typedef struct Batch {
    const Mesh *mesh;
    const Vertex *vertices;
    bool reflected;
} Batch;

typedef struct Frame {
    View view;
    int flicker;                    /* of 256 */
    int32_t flow;                   /* of the river's texture */
    int32_t ripples[RIPPLE_PHASES]; /* how far a reflection moves sideways, of 256 */
    Vertex vertices[MOST_VERTICES];
    Batch batches[MOST_BATCHES];
    int vertex_count, batch_count;
    Glows glows;
} Frame;

static World world;
static Frame frame;

static int fog_density(int32_t w)
{
    int32_t distance = min(wide_multiply(w, NEAR) >> (8 + CLIP_BITS - METRE_BITS), RANGE);
    int32_t share = distance * ONE / RANGE;
    return scale(255, scale(share, ONE / 4 + share * 3 / 4));
}

static void transform_mesh(const Mesh *mesh, const View *view, bool reflected)
{
    int count = mesh->rows * mesh->columns;
    Vector centre = mesh->centre;
    if (reflected)
        centre.y = -centre.y;
    if (!view_sees_sphere(view, centre, mesh->radius) || frame.batch_count == MOST_BATCHES ||
        frame.vertex_count + count > MOST_VERTICES)
        return;

    Vertex *vertex = &frame.vertices[frame.vertex_count];
    frame.vertex_count += count;
    frame.batches[frame.batch_count++] = (Batch){mesh, vertex, reflected};

    int32_t flow = mesh->material == MATERIAL_WATER ? frame.flow : 0;
    for (const Point *point = mesh->points; point < &mesh->points[count]; point++, vertex++) {
        Vector at = point->position;
        if (reflected) {
            /* Ripples move nothing at the waterline, where the two caves must meet. */
            at.x += min(at.y, METRE) * frame.ripples[point->ripple] >> 8;
            at.y = -at.y;
        }
        vertex->clip = view_transform(view, at);
        view_project(vertex);

        int dimming = point->fire ? point->fire * frame.flicker >> 8 : 0;
        vertex->screen.r = point->colour.r - dimming;
        vertex->screen.g = point->colour.g - dimming / 2;
        vertex->screen.b = point->colour.b;
        vertex->screen.s = point->s;
        vertex->screen.t = point->t + flow;
    }
}

/* All the work that does not need the card. */
static void prepare_frame(const Camera *camera)
{
    uint32_t ms = camera->age_ms;
    frame.view = camera_view(camera);
    frame.flicker = flame_flicker(ms) / 5;
    frame.flow = ms * 6 % TEXTURE_SPAN;
    for (int phase = 0; phase < RIPPLE_PHASES; phase++)
        frame.ripples[phase] = scale(12, sine(ms * 40 + phase * TURN / RIPPLE_PHASES));

    frame.vertex_count = frame.batch_count = 0;
    for (const Mesh *mesh = world.meshes; mesh < &world.meshes[world.mesh_count]; mesh++) {
        int32_t distance = world_distance(camera->z, mesh->centre.z);
        if (distance < -mesh->radius || distance > RANGE + 3 * METRE)
            continue;

        /* Across the world's seam, moving the eye is cheaper than moving the mesh. */
        View view = frame.view;
        view.eye.z = mesh->centre.z - distance;
        transform_mesh(mesh, &view, false);
        if (mesh->material != MATERIAL_WATER)
            transform_mesh(mesh, &view, true);
    }
    glows_gather(&frame.glows, &world, frame.view.eye, RANGE, ms);
}

static void draw_batch(const Batch *batch)
{
    /* A mirror turns clockwise into anticlockwise; walking the rows backwards turns it back. */
    int rows = batch->mesh->rows, columns = batch->mesh->columns;
    for (int row = 0; row < rows - 1; row++) {
        const Vertex *low = &batch->vertices[(row + batch->reflected) * columns];
        const Vertex *high = &batch->vertices[(row + !batch->reflected) * columns];
        for (int column = 0; column < columns - 1; column++, low++, high++) {
            view_triangle(low, high, high + 1);
            view_triangle(low, high + 1, low + 1);
        }
    }
}

/* One material at a time, so that its texels stay in the card's cache. */
static void draw_material(Material material, Style style)
{
    voodoo_use(style, texture_of(material));
    for (const Batch *batch = frame.batches; batch < &frame.batches[frame.batch_count]; batch++)
        if (batch->mesh->material == material)
            draw_batch(batch);
}

static void draw_frame(void)
{
    for (Material material = 0; material < MATERIAL_WATER; material++)
        draw_material(material, STYLE_SOLID);
    glows_draw(&frame.glows, &frame.view, true);
    draw_material(MATERIAL_WATER, STYLE_TRANSLUCENT);
    glows_draw(&frame.glows, &frame.view, false);
}

/* False once Esc is pressed. A tap that begins and ends within one frame still counts. */
static bool read_helm(Helm *helm)
{
    *helm = (Helm){keyboard_held(KEY_UP) - keyboard_held(KEY_DOWN),
                   keyboard_held(KEY_RIGHT) - keyboard_held(KEY_LEFT)};
    for (Key key; (key = keyboard_take()) != KEY_NONE;) {
        if (key == KEY_ESCAPE)
            return false;
        if (key == KEY_UP || key == KEY_DOWN)
            helm->throttle = key == KEY_UP ? 1 : -1;
        if (key == KEY_LEFT || key == KEY_RIGHT)
            helm->rudder = key == KEY_RIGHT ? 1 : -1;
    }
    return true;
}

static void prepare(void)
{
    noise_init();
    textures_paint();
    world_build(&world);
}

static Line run(void)
{
    voodoo_open();
    voodoo_set_fog(fog_colour, fog_density);
    textures_load();
    overlay_load_font();

    Camera camera = {0};
    Helm helm = {0};
    Meter meter;
    meter_start(&meter);
    uint32_t then = timer_ms();
    do {
        uint32_t now = timer_ms();
        camera_move(&camera, helm, min(now - then, LONGEST_STEP_MS));
        then = now;

        /* The CPU transforms while the card waits for the retrace, swaps and clears. */
        voodoo_clear(fog_colour);
        prepare_frame(&camera);
        voodoo_wait();

        voodoo_reset_counts();
        draw_frame();
        meter_count(&meter, voodoo_triangle_count(), voodoo_pixel_count());

        meter_draw(&meter);
        if (!camera.steered && camera.age_ms < HINT_MS)
            overlay_print(10, SCREEN_HEIGHT - 24, (Colour){170, 190, 200},
                          "Arrows: steer  Esc: menu");
        voodoo_swap();
    } while (read_helm(&helm));

    voodoo_close();
    return meter_summary(&meter);
}

const Scene cave_scene = {
    .name = "Cave",
    .summary = "An underground river, drawn by the Voodoo",
    .keys = "In the cave, the arrows take the helm and Esc returns here.",
    .needs_voodoo = true,
    .prepare = prepare,
    .run = run,
};
