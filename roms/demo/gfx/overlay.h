/*
 * Text over the Voodoo's picture, and the figures that it shows. It is drawn with triangles,
 * because zSST's linear frame buffer does not follow swaps.
 */
#pragma once

#include "gfx/rate.h"
#include "voodoo/voodoo.h"

/* The font takes this slot of texture memory. */
enum { OVERLAY_SLOT = TEXTURE_SLOTS - 1 };

/* After voodoo_open(). */
void overlay_load_font(void);

/* ASCII, at a place in pixels. */
void overlay_print(int x, int y, Colour colour, const char *text);

/* Overdraw is pixels covered, in tenths of the screen's. */
typedef struct Meter {
    Rate rate;
    uint32_t triangles, overdraw;
    uint32_t fewest_triangles, least_overdraw;
} Meter;

void meter_start(Meter *meter);

/* Once a frame, with what the scene drew. */
void meter_count(Meter *meter, uint32_t triangles, uint32_t pixels);
void meter_draw(const Meter *meter);
Line meter_summary(const Meter *meter);
