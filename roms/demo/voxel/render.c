/*
 * The land is cut into slices across the view, nearest first. Each column of the screen takes one
 * sample from a slice, and the y-buffer holds how far up that column has been drawn. What is
 * farther away can only show above that. So a sample is either hidden, for the price of a
 * comparison, or adds a run of pixels on top.
 */
#include "voxel/render.h"

#include "gfx/fixed.h"

/* Inlined, so that each display gets loops of its own with no test of which it is. */
#define FOR_EACH_DISPLAY __attribute__((always_inline)) static inline

enum { ROW_BITS = 12, HEIGHTS = 256 };

typedef struct Slice {
    uint32_t x, z, step_x, step_z; /* at the screen's left, and from one column to the next */
    const Pixel *shades;           /* for its distance's fog */
    int32_t rows[HEIGHTS];         /* where each height is on the screen */
} Slice;

/* Perspective is worked out here, once for a whole slice. A sample then needs no multiply. */
static void cut_slice(Slice *slice, int32_t distance, Display display, const Shades *shades,
                      const Eye *eye)
{
    /* The screen is one and a half times as wide as it is far from the eye. */
    enum { TO_MAP = 1 << (CELL_SHIFT - 7 - ONE_BITS) };
    int width = canvas_width(display), focal = width * 2 / 3;
    int32_t ahead_x = distance / 2 * sine(eye->yaw), ahead_z = distance / 2 * cosine(eye->yaw);
    slice->step_x = ahead_z / focal * TO_MAP;
    slice->step_z = -ahead_x / focal * TO_MAP;
    slice->x = eye->x + (uint32_t)ahead_x * TO_MAP - slice->step_x * (width / 2);
    slice->z = eye->z + (uint32_t)ahead_z * TO_MAP - slice->step_z * (width / 2);

    int32_t far = distance / (RANGE / 256);
    slice->shades = shades->ground[far * far * FOG_LEVELS >> 16];

    /* In 20.12 rows: what a unit of height comes to at this distance, and where the water is. */
    int32_t rise = (focal / 2 << (8 + ROW_BITS)) / distance;
    int32_t row = (canvas_horizon(display) << ROW_BITS) + (eye->height / 16 * rise >> 4);
#pragma GCC unroll 8
    for (int height = 0; height < HEIGHTS; height++, row -= rise)
        slice->rows[height] = row >> ROW_BITS;
}

FOR_EACH_DISPLAY void draw_slice(Canvas *canvas, Display display, const Terrain *terrain,
                                 const Slice *slice, int32_t *y_buffer)
{
    uint32_t map_x = slice->x, map_z = slice->z;
    for (int x = 0; x < canvas_width(display);
         x++, map_x += slice->step_x, map_z += slice->step_z) {
        uint32_t cell = cell_at(map_x, map_z);
        int top = slice->rows[terrain->heights[cell]];
        if (__builtin_expect(top < y_buffer[x], 0)) {
            top = max(top, 0);
            Pixel pixel = slice->shades[terrain->colours[cell]];
            for (int y = top, end = y_buffer[x]; y < end; y++)
                canvas_put(canvas, display, x, y, pixel);
            y_buffer[x] = top;
        }
    }
}

FOR_EACH_DISPLAY void draw(Canvas *canvas, Display display, const Terrain *terrain,
                           const Shades *shades, const Eye *eye)
{
    int32_t y_buffer[SCREEN_WIDTH];
    int width = canvas_width(display);
    for (int x = 0; x < width; x++)
        y_buffer[x] = canvas_height(display);

    /* Far slices can lie farther apart, since a pixel there covers more ground. */
    for (int32_t distance = NEAREST; distance < eye->range;
         distance += max(256, distance * 8 / width)) {
        Slice slice;
        cut_slice(&slice, distance, display, shades, eye);
        draw_slice(canvas, display, terrain, &slice, y_buffer);
    }

    for (int x = 0; x < width; x++)
#pragma GCC unroll 4
        for (int y = 0, end = y_buffer[x]; y < end; y++)
            canvas_put(canvas, display, x, y, shades->sky[x % 2][y]);
}

void render(Canvas *canvas, Display display, const Terrain *terrain, const Shades *shades,
            const Eye *eye)
{
    if (display == DISPLAY_VGA)
        draw(canvas, DISPLAY_VGA, terrain, shades, eye);
    else
        draw(canvas, DISPLAY_VOODOO, terrain, shades, eye);
}
