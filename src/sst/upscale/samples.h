/*
 * The larger picture of --upscale. Each of the card's pixels has scale x scale samples, and each
 * sample position has its own copy of the colour and aux buffers, laid out as the card's are. So
 * addresses, clipping, the Y origin and the stipple mean the same in every copy, and only the
 * display interleaves them. Nothing here is saved, and the guest can read none of it.
 */
#pragma once

#include "sst/pixel/draw.h"

typedef struct SampleBuffers {
    unsigned scale;  /* 1 if there is no larger picture */
    uint8_t *memory; /* NULL until it is first needed */
    bool is_current; /* if not, the card's own buffers stand in for every copy */
    Surface layout;
    uint32_t bytes; /* of each copy */
    int64_t credit; /* in pixels; see samples_may_refresh() */
} SampleBuffers;

/* `samples` is zeroed, or has been used before. */
void samples_set_scale(SampleBuffers *samples, unsigned scale);
void samples_free(SampleBuffers *samples);

/* Must come after the card's memory has been replaced. */
void samples_forget(SampleBuffers *samples);

/* Whether the copies are current. They cease to be if the buffers' layout has changed. */
bool samples_follow(SampleBuffers *samples, const Surface *surface);

/*
 * A refresh copies the card's buffers to every sample position. It costs the host far more than a
 * change of layout costs the guest, so after the first few the guest must earn each one by drawing.
 */
void samples_earn(SampleBuffers *samples, uint32_t pixels);
bool samples_may_refresh(const SampleBuffers *samples);
void samples_refresh(SampleBuffers *samples, const Surface *surface, const uint8_t *memory);

/* An LFB write that bypasses the pixel pipeline, and a pixel that has passed its stipple test. */
void samples_store_lfb(const SampleBuffers *samples, const LfbWrite *write);
void samples_shade_lfb(const SampleBuffers *samples, const ShadeMode *mode, const LfbPixel *pixel,
                       const Leftovers *leftovers);

/* Row `y` of the larger picture of a buffer that is `width` of the card's pixels wide. */
void samples_read_row(const SampleBuffers *samples, const Surface *surface, const uint8_t *memory,
                      unsigned buffer, unsigned y, unsigned width, uint16_t *pixels);

static inline unsigned samples_count(const SampleBuffers *samples)
{
    return samples->scale * samples->scale;
}

/* Between two copies, so that the samples of a pixel fall in different sets of the host's cache. */
enum { SAMPLE_GAP_BYTES = 17 * 64 };

/* Samples are numbered row by row, from a pixel's top left on the screen. */
static inline uint8_t *samples_memory(const SampleBuffers *samples, unsigned sample)
{
    return samples->memory + (size_t)sample * (samples->bytes + SAMPLE_GAP_BYTES);
}
