/*
 * A small driver for the Voodoo Graphics: 640 x 480, two colour buffers and a W buffer. Every pixel
 * is a texel times the iterated colour. The DAC's clocks are not programmed, as zSST has none.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "gfx/colour.h"

enum { SCREEN_WIDTH = 640, SCREEN_HEIGHT = 480, SUBPIXELS = 16 };

/* Texture coordinates are 24.8 texels of a 256 x 256 map, whatever the texture's real size. */
enum { TEXTURE_SPAN = 256 << 8 };

/* 1/W of a point at W = 1, the nearest that the W buffer can tell apart. */
enum { Q_ONE = 1 << 30 };

/* One byte a texel, which lets twice as many fit zSST's 8 KiB texture cache. */
typedef enum {
    TEXELS_ALPHA = 2, /* the value is the colour too */
    TEXELS_INTENSITY = 3,
    TEXELS_ALPHA_INTENSITY = 4, /* four bits of each */
    TEXELS_PALETTE = 5,
} TexelFormat;

typedef struct Texture {
    int slot; /* its place in texture memory, below TEXTURE_SLOTS */
    int size; /* of a side, a power of two */
    TexelFormat format;
    bool mipmapped;        /* levels down to 4 x 4 follow the first */
    const uint8_t *texels; /* row by row */
} Texture;

enum { TEXTURE_SLOTS = 16, SMALLEST_MIP = 4 };

typedef enum {
    STYLE_SOLID,       /* in perspective, fogged, depth-buffered */
    STYLE_TRANSLUCENT, /* the same, blended by the texture's alpha */
    STYLE_GLOW,        /* for rectangles: added to the picture where nothing is in front */
    STYLE_OVERLAY,     /* for rectangles: unfiltered, over everything */
} Style;

typedef struct ScreenVertex {
    int32_t x, y; /* in subpixels */
    int32_t q;    /* 1/W */
    int32_t s, t;
    int32_t r, g, b; /* 0 to 255 */
} ScreenVertex;

/* Twice the area, in square subpixels; positive if the vertices run clockwise. */
static inline int32_t signed_area(const ScreenVertex *a, const ScreenVertex *b,
                                  const ScreenVertex *c)
{
    return (b->x - a->x) * (c->y - a->y) - (c->x - a->x) * (b->y - a->y);
}

typedef struct Rectangle {
    int32_t left, top, right, bottom; /* in subpixels; may reach off the screen */
    int32_t q;
    int32_t s, t, span_s, span_t;
    Colour colour;
} Rectangle;

/* Returns the card's address, or 0 if there is no card. */
uint32_t voodoo_find(void);
bool voodoo_found(void);

/* Sets the card up and takes the monitor from the VGA; gives it back. */
void voodoo_open(void);
void voodoo_close(void);

/* Sleeps until everything sent so far is done, a swap included. */
void voodoo_wait(void);

/* Starts clearing the back buffer, which takes 6 ms. Call voodoo_wait() before drawing. */
void voodoo_clear(Colour colour);
void voodoo_swap(void);

/* `density` gives the share of fog, 0 to 255, at a W in 24.8. It must not fall as W grows. */
void voodoo_set_fog(Colour colour, int (*density)(int32_t w));
void voodoo_set_palette(const Colour palette[256]);
void voodoo_load_texture(const Texture *texture);

/* For what is drawn next. */
void voodoo_use(Style style, const Texture *texture);

/* The vertices must be on the screen. Only a clockwise triangle is drawn. */
void voodoo_triangle(const ScreenVertex *a, const ScreenVertex *b, const ScreenVertex *c);

/* Sends a triangle that has no area, and so no gradients. It is all in A's colour. */
void voodoo_degenerate(const ScreenVertex *a, const ScreenVertex *b, const ScreenVertex *c);
void voodoo_rectangle(const Rectangle *rectangle);

/* Triangles sent, and the pixels that they covered, hidden ones too. Asking for those waits. */
void voodoo_reset_counts(void);
uint32_t voodoo_triangle_count(void);
uint32_t voodoo_pixel_count(void);
