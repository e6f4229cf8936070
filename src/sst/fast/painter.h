/*
 * Puts fast timing's triangles and fills into memory, now or on other threads. The result is that
 * of drawing them a pixel at a time, in order, but only after painter_finish().
 */
#pragma once

#include "sst/observer.h"
#include "sst/pixel/batch.h"

typedef struct Painter Painter;

/* A triangle's covered pixels. */
typedef struct Coverage {
    Span rows, columns; /* the least box around them */
    uint32_t pixels;
    const Span *spans; /* from rows.first on */
} Coverage;

/* Whom a command draws for. */
typedef struct Origin {
    const Registers *registers;
    uint64_t access;
    unsigned displayed;
} Origin;

/* `threads` includes the caller. */
Painter *painter_create(DrawState *state, const Watch *watch, unsigned threads, Vectors vectors);
void painter_destroy(Painter *painter);

/* Must come before anything else reads or writes the memory or the pixel counters. */
void painter_finish(Painter *painter);

/* Must come after anything else has written the memory. */
void painter_forget_textures(Painter *painter);

/* Decodes a triangle, which painter_triangle() draws if it is the next call. */
const Draw *painter_set_up(Painter *painter, const Registers *registers, uint32_t command);
void painter_triangle(Painter *painter, Origin origin, const Coverage *coverage);

void painter_fill(Painter *painter, Origin origin, const Fill *fill);
void painter_upload(Painter *painter, TextureUpload upload);

/* One pixel, after painter_finish(). */
void painter_store(Painter *painter, uint64_t access, uint32_t address, uint16_t value);
