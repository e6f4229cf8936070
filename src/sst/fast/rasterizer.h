/*
 * Puts fast timing's triangles and fills into memory, now or on other threads. The result is that
 * of drawing them a pixel at a time, in order, but only after rasterizer_flush().
 */
#pragma once

#include "sst/frontend/access.h"
#include "sst/observer.h"
#include "sst/pixel/batch.h"
#include "sst/upscale/samples.h"

typedef struct Rasterizer Rasterizer;

/* A triangle's covered pixels. */
typedef struct Coverage {
    SstSpan rows, columns; /* the least box around them */
    uint32_t pixels;
    const SstSpan *spans; /* from rows.first on */
} Coverage;

Rasterizer *rasterizer_create(DrawState *state, const Observers *observers, const SstConfig *config,
                              Vectors vectors);
void rasterizer_destroy(Rasterizer *raster);

/* Waits for the threads. */
void rasterizer_flush(Rasterizer *raster);

/*
 * Copies part of the FBI's memory as the commands so far leave it, at the latest in
 * rasterizer_sync(). The next call cancels the copy, so it must have the same `to`.
 */
void rasterizer_snapshot(Rasterizer *raster, uint32_t start, uint32_t bytes, uint8_t *to);

/* Flushes, and completes the snapshot. Outside fast/, device_sync() does this. */
void rasterizer_sync(Rasterizer *raster);

/* Must come after anything else has written the memory. */
void rasterizer_forget_memory(Rasterizer *raster);

/* Decodes a triangle, which rasterizer_triangle() draws if it is the next call. */
const Draw *rasterizer_set_up(Rasterizer *raster, const Registers *registers, uint32_t command);
void rasterizer_find_spans(const Rasterizer *raster, SstSpan rows, SstSpan *spans);
void rasterizer_triangle(Rasterizer *raster, const RenderJob *command, const Coverage *coverage);

void rasterizer_fill(Rasterizer *raster, const RenderJob *command, const Fill *fill);
void rasterizer_upload(Rasterizer *raster, TextureUpload upload);

/* Takes the scale of the larger picture, which only fast timing has. */
void rasterizer_set_upscale(Rasterizer *raster, const SstConfig *config);
const SampleBuffers *rasterizer_samples(const Rasterizer *raster);

/* Flushes. Returns the larger picture's buffers if the write must reach them too, or else NULL. */
const SampleBuffers *rasterizer_start_lfb_write(Rasterizer *raster, const Registers *registers);

/* Draws a triangle in the larger picture, if there is one. This comes before the card's own. */
void rasterizer_upscale_triangle(Rasterizer *raster, const RenderJob *command);

const Observers *rasterizer_observers(const Rasterizer *raster);

/* One pixel, after rasterizer_flush(). */
void rasterizer_store(Rasterizer *raster, uint64_t access, uint32_t address, uint16_t value);
