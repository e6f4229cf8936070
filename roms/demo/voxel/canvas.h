/*
 * A picture in RAM, laid out as its display wants it, so that crossing the bus is a plain copy.
 * For the Voodoo it is 640 x 480 in RGB565. For the VGA it is Mode X's four planes, one by one.
 */
#pragma once

#include <stdbool.h>

#include "pc/vga.h"
#include "voodoo/voodoo.h"

typedef enum { DISPLAY_VGA, DISPLAY_VOODOO, DISPLAYS } Display;

typedef union Canvas {
    uint8_t planes[VGA_PLANES][MODE_X_HEIGHT][VGA_ROW_BYTES];
    uint16_t rows[SCREEN_HEIGHT][SCREEN_WIDTH];
} Canvas;

/* An index into the VGA's palette, or RGB565. */
typedef uint16_t Pixel;

static inline int canvas_width(Display display)
{
    return display == DISPLAY_VGA ? MODE_X_WIDTH : SCREEN_WIDTH;
}

static inline int canvas_height(Display display)
{
    return display == DISPLAY_VGA ? MODE_X_HEIGHT : SCREEN_HEIGHT;
}

static inline int canvas_horizon(Display display)
{
    return canvas_height(display) * 5 / 16;
}

static inline void canvas_put(Canvas *canvas, Display display, unsigned x, int y, Pixel pixel)
{
    if (display == DISPLAY_VGA)
        canvas->planes[x % VGA_PLANES][y][x / VGA_PLANES] = pixel;
    else
        canvas->rows[y][x] = pixel;
}
