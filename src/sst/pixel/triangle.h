/*
 * Which pixels a triangle covers, and its parameters at each (fbi/sst1_fbi.sv). On zSST all three
 * edges are inclusive, and every pixel is evaluated afresh from vertex A, with sub-pixel
 * correction.
 */
#pragma once

#include "sst/frontend/registers.h"
#include "sst/pixel/color.h"

/* Pixels from `first` to `last`, both included. Empty if last < first. */
typedef struct Span {
    int first, last;
} Span;

/* Pixel (x, y) is on the inner side if at_origin + x * per_x + y * per_y >= 0. */
typedef struct Edge {
    int64_t at_origin, per_x, per_y;
} Edge;

/* Unsigned, since the sums wrap. */
typedef struct Plane {
    uint64_t start, per_x, per_y;
} Plane;

/* A pixel's centre, in sixteenths of a pixel from vertex A. */
typedef struct Offset {
    int64_t x, y;
} Offset;

/* The TMU's 1/W follows the planes of the Parameters. */
#define PARAMETER_TMU_W PARAMETER_COUNT

typedef struct Triangle {
    Span columns, rows;           /* the bounding box, which clipping does not shrink */
    Span clip_columns, clip_rows; /* the box itself when clipping is off */
    Edge edges[3];
    int ax, ay;
    Plane planes[PARAMETER_TMU_W + 1];
} Triangle;

/* The FBI sums R, G, B, A and Z in 48 bits. With the gradients moved up, 64 bits wrap alike. */
enum { NARROW_PLANE_SHIFT = 64 - 48 };

/* `command` is the word written to triangleCMD, whose top bit gives the winding. */
void triangle_setup(Triangle *triangle, const Registers *registers, uint32_t command);
Span triangle_row(const Triangle *triangle, int y);

/* The same pixels for some rows of the box, with no division a row. Vertices have 12 whole bits. */
enum { TRIANGLE_MAX_ROWS = (1 << 12) + 1 };
void triangle_rows(const Triangle *triangle, Span rows, Span *spans);

static inline bool span_has(Span span, int position)
{
    return position >= span.first && position <= span.last;
}

static inline int span_length(Span span)
{
    return MAX(span.last - span.first + 1, 0);
}

static inline Span spans_meet(Span a, Span b)
{
    return (Span){MAX(a.first, b.first), MIN(a.last, b.last)};
}

/* clipLeftRight or clipLowYHighY. */
static inline Span span_from_clip(uint32_t clip)
{
    return (Span){(int)bits(clip, 25, 16), (int)bits(clip, 9, 0) - 1};
}

static inline Offset triangle_offset(const Triangle *triangle, int x, int y)
{
    return (Offset){x * 16 + 8 - triangle->ax, y * 16 + 8 - triangle->ay};
}

static ALWAYS_INLINE int64_t triangle_at(const Triangle *triangle, Parameter parameter, Offset at)
{
    const Plane *plane = &triangle->planes[parameter];
    int64_t sum = (int64_t)(plane->per_x * (uint64_t)at.x + plane->per_y * (uint64_t)at.y);
    unsigned shift = parameter < PARAMETER_S ? 4 + NARROW_PLANE_SHIFT : 4;
    return (int64_t)(plane->start + (uint64_t)(sum >> shift));
}

static ALWAYS_INLINE Color triangle_color(const Triangle *triangle, Offset at)
{
    int64_t red = triangle_at(triangle, PARAMETER_R, at) >> 12;
    int64_t green = triangle_at(triangle, PARAMETER_G, at) >> 12;
    int64_t blue = triangle_at(triangle, PARAMETER_B, at) >> 12;
    int64_t alpha = triangle_at(triangle, PARAMETER_A, at) >> 12;
    if (LIKELY((uint64_t)(red | green | blue | alpha) <= 255))
        return color_of((int)red, (int)green, (int)blue, (int)alpha);
    return color_of(clamp8(red), clamp8(green), clamp8(blue), clamp8(alpha));
}
