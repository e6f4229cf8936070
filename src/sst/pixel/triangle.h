/*
 * Which pixels a triangle covers, and its parameters at each (fbi/sst1_fbi.sv). On zSST all three
 * edges are inclusive, and every pixel is evaluated afresh from vertex A, with sub-pixel
 * correction.
 */
#pragma once

#include "sst/frontend/fields.h"
#include "sst/pixel/color.h"

/* Pixels from `first` to `last`, both included. Empty if last < first. */
typedef struct SstSpan {
    int first, last;
} SstSpan;

typedef struct Vertex {
    int x, y; /* 12.4 */
} Vertex;

/* Pixel (x, y) is on the inner side if at_origin + x * per_x + y * per_y >= 0. */
typedef struct Edge {
    int64_t at_origin, per_x, per_y;
} Edge;

/* Unsigned, since the sums wrap. */
typedef struct Plane {
    uint64_t start, per_x, per_y;
} Plane;

/* A pixel's centre, in sixteenths of a pixel from vertex A. */
typedef struct PixelOffset {
    int64_t x, y;
} PixelOffset;

/* The TMU's 1/W follows the planes of the Parameters. */
#define PARAMETER_TMU_W PARAMETER_COUNT

typedef struct Triangle {
    SstSpan columns, rows;           /* the bounding box, which only sst.clip_walk shrinks */
    SstSpan clip_columns, clip_rows; /* the box itself when clipping is off */
    Edge edges[3];
    int ax, ay;
    bool skips_empty; /* sst.skip_empty */
    Plane planes[PARAMETER_TMU_W + 1];
} Triangle;

/* The FBI sums R, G, B, A and Z in 48 bits. Shifted up by this, 64-bit sums wrap likewise. */
enum { NARROW_PLANE_SHIFT = 64 - 48 };

/* `command` is the word written to triangleCMD, whose top bit gives the winding. */
void triangle_setup(Triangle *triangle, const Registers *registers, uint32_t command);

/* Two of its steps. With the fill rule, an edge that two triangles share belongs to only one. */
void triangle_vertices(Vertex vertices[3], const Registers *registers);
void triangle_set_edges(Triangle *triangle, const Vertex vertices[3], uint32_t command,
                        bool with_fill_rule);

SstSpan triangle_row(const Triangle *triangle, int y);

/* The same for several rows of the box, without a division for each. Vertices have 12 whole bits.
 */
enum { TRIANGLE_MAX_ROWS = (1 << 12) + 1 };
void triangle_rows(const Triangle *triangle, SstSpan rows, SstSpan *spans);

static inline bool span_has(SstSpan span, int position)
{
    return position >= span.first && position <= span.last;
}

static inline int span_length(SstSpan span)
{
    return MAX(span.last - span.first + 1, 0);
}

static inline SstSpan span_intersect(SstSpan a, SstSpan b)
{
    return (SstSpan){MAX(a.first, b.first), MIN(a.last, b.last)};
}

/* From the lower `first` to the higher `last`. */
static inline SstSpan span_hull(SstSpan a, SstSpan b)
{
    return (SstSpan){MIN(a.first, b.first), MAX(a.last, b.last)};
}

/* clipLeftRight or clipLowYHighY. */
static inline SstSpan span_from_clip(uint32_t clip)
{
    return (SstSpan){(int)field_of(clip, CLIP_START), (int)field_of(clip, CLIP_END) - 1};
}

static inline PixelOffset triangle_offset(const Triangle *triangle, int x, int y)
{
    return (PixelOffset){x * 16 + 8 - triangle->ax, y * 16 + 8 - triangle->ay};
}

static ALWAYS_INLINE int64_t triangle_at(const Triangle *triangle, Parameter parameter,
                                         PixelOffset at)
{
    const Plane *plane = &triangle->planes[parameter];
    int64_t sum = (int64_t)(plane->per_x * (uint64_t)at.x + plane->per_y * (uint64_t)at.y);
    unsigned shift = parameter_is_wide(parameter) ? 4 : 4 + NARROW_PLANE_SHIFT;
    return (int64_t)(plane->start + (uint64_t)(sum >> shift));
}

static ALWAYS_INLINE Color triangle_color(const Triangle *triangle, PixelOffset at)
{
    int64_t red = triangle_at(triangle, PARAMETER_R, at) >> 12;
    int64_t green = triangle_at(triangle, PARAMETER_G, at) >> 12;
    int64_t blue = triangle_at(triangle, PARAMETER_B, at) >> 12;
    int64_t alpha = triangle_at(triangle, PARAMETER_A, at) >> 12;
    if (LIKELY((uint64_t)(red | green | blue | alpha) <= 255))
        return color_of((int)red, (int)green, (int)blue, (int)alpha);
    return color_of(clamp8(red), clamp8(green), clamp8(blue), clamp8(alpha));
}
