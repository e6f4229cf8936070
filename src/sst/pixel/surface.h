/*
 * Where pixels lie in the FBI's memory (fbi/sst1_fbi.sv): the colour buffers and the aux buffer,
 * which holds depth or alpha, one after the other, in linear rows of 16-bit pixels.
 */
#pragma once

#include "sst/frontend/registers.h"
#include "sst/pixel/triangle.h"

/* The FBI's addresses have 24 bits, so a stray pixel can land in the TMU's half of the memory. */
enum { FBI_ADDRESSES = 1 << 24, FILL_ROWS = 1 << 11, DITHER_SIDE = 4 };

typedef enum { BUFFER_COLOR, BUFFER_AUX, BUFFER_KINDS } BufferKind;

typedef struct Surface {
    uint32_t row_bytes, buffer_bytes, height;
    unsigned color_buffers;
    bool draws_back, flipped;
} Surface;

/* A fastfill. On zSST even an empty rectangle has a row, and each row a pixel. */
typedef struct Fill {
    Span columns;
    unsigned first_row, rows; /* row numbers wrap at FILL_ROWS */
    uint16_t pattern[BUFFER_KINDS][DITHER_SIDE][DITHER_SIDE];
    bool writes[BUFFER_KINDS];
} Fill;

Surface surface_decode(const Registers *registers);
Fill fill_decode(const Registers *registers);

static inline uint32_t surface_base(const Surface *surface, BufferKind kind, unsigned displayed)
{
    unsigned buffer = kind == BUFFER_AUX    ? surface->color_buffers
                      : surface->draws_back ? buffer_after(displayed, surface->color_buffers)
                                            : displayed;
    return buffer * surface->buffer_bytes;
}

/* The values that a fill's `row`th row repeats, from its first pixel on. */
static inline const uint16_t *fill_pattern(const Fill *fill, BufferKind kind, unsigned row)
{
    return fill->pattern[kind][row % DITHER_SIDE];
}

/* Of a triangle's pixel, from its buffer's base. The RTL takes x as an unsigned 17-bit number. */
static inline uint32_t surface_offset(const Surface *surface, int x, int y)
{
    uint32_t row = surface->flipped ? surface->height - 1 - (uint32_t)y : (uint32_t)y;
    return row * surface->row_bytes + bits((uint32_t)x, 16, 0) * 2;
}

static inline uint32_t surface_address(const Surface *surface, BufferKind kind, unsigned displayed,
                                       int x, int y)
{
    return (surface_base(surface, kind, displayed) + surface_offset(surface, x, y)) % FBI_ADDRESSES;
}

/* Of the first pixel in a fill's `row`th row. */
static inline uint32_t fill_address(const Fill *fill, const Surface *surface, BufferKind kind,
                                    unsigned displayed, unsigned row)
{
    return surface_base(surface, kind, displayed) +
           (fill->first_row + row) % FILL_ROWS * surface->row_bytes + fill->columns.first * 2;
}
