/*
 * Where pixels lie in the FBI's memory (fbi/sst1_fbi.sv): the colour buffers and the aux buffer,
 * which holds depth or alpha, one after the other, in linear rows of 16-bit pixels.
 */
#pragma once

#include "sst/pixel/triangle.h"

/* The FBI's addresses have 24 bits, so a stray pixel can land in the TMU's half of the memory. */
enum { FBI_ADDRESSES = 1 << 24, FILL_ROWS = 1 << 11, DITHER_SIDE = 4 };

typedef enum { BUFFER_COLOR, BUFFER_AUX, BUFFER_KINDS } BufferKind;

typedef struct Surface {
    uint32_t row_bytes, buffer_bytes;
    uint32_t height; /* with the Y origin at the bottom, y lies in row height - 1 - y */
    unsigned color_buffers;
    bool draws_back, flipped;
} Surface;

/* A fastfill. On zSST even an empty rectangle has a row, and each row a pixel. */
typedef struct Fill {
    SstSpan columns;
    unsigned first_row, rows; /* row numbers wrap at FILL_ROWS */
    uint16_t pattern[BUFFER_KINDS][DITHER_SIDE][DITHER_SIDE];
    bool writes[BUFFER_KINDS];
} Fill;

Surface surface_decode(const Registers *registers);
Fill fill_decode(const Registers *registers);

static inline bool is_pixel_address(uint32_t address)
{
    return address < FBI_ADDRESSES && address % 2 == 0;
}

/* The number of the buffer that a SELECT_ value names. */
static inline unsigned surface_buffer(const Surface *surface, unsigned select, unsigned displayed)
{
    unsigned back = displayed + 1 < surface->color_buffers ? displayed + 1 : 0;
    return select == SELECT_AUX ? surface->color_buffers : select == SELECT_BACK ? back : displayed;
}

static inline uint32_t surface_base(const Surface *surface, BufferKind kind, unsigned displayed)
{
    unsigned select = kind == BUFFER_AUX    ? SELECT_AUX
                      : surface->draws_back ? SELECT_BACK
                                            : SELECT_FRONT;
    return surface_buffer(surface, select, displayed) * surface->buffer_bytes;
}

/* From a triangle's y to the row in memory, and back. */
static inline uint32_t surface_row(const Surface *surface, int y)
{
    return surface->flipped ? surface->height - 1 - (uint32_t)y : (uint32_t)y;
}

/* The same for several rows. */
static inline SstSpan surface_flip(const Surface *surface, SstSpan rows)
{
    int top = (int)surface->height - 1;
    return surface->flipped ? (SstSpan){top - rows.last, top - rows.first} : rows;
}

/* The values that a fill's `row`th row repeats, from its first pixel on. */
static inline const uint16_t *fill_pattern(const Fill *fill, BufferKind kind, unsigned row)
{
    return fill->pattern[kind][row % DITHER_SIDE];
}

/* A pixel's distance from its buffer's base. The RTL takes x as an unsigned 17-bit number. */
static inline uint32_t surface_offset(const Surface *surface, int x, int y)
{
    return surface_row(surface, y) * surface->row_bytes + bits((uint32_t)x, 16, 0) * 2;
}

static inline uint32_t surface_address(const Surface *surface, BufferKind kind, unsigned displayed,
                                       int x, int y)
{
    return (surface_base(surface, kind, displayed) + surface_offset(surface, x, y)) % FBI_ADDRESSES;
}

/* The address of the first pixel in a fill's `row`th row. */
static inline uint32_t fill_address(const Fill *fill, const Surface *surface, BufferKind kind,
                                    unsigned displayed, unsigned row)
{
    return surface_base(surface, kind, displayed) +
           (fill->first_row + row) % FILL_ROWS * surface->row_bytes + fill->columns.first * 2;
}
