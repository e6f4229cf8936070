/*
 * Mixes and resamples with band-limited steps (BLEP). Each source is a level that changes at
 * certain clocks, evenly spaced or not. Each change adds one low-pass filtered step to the 48 kHz
 * output, so a constant level costs nothing. The sums are integers, so their order does not matter.
 */
#pragma once

#include "base/clock.h"
#include "sound/stereo.h"

enum {
    BLEP_TAPS = 32,   /* a step takes this many of its source's periods; half is its delay */
    BLEP_PHASES = 64, /* points of its shape in each */
    BLEP_RING_FRAMES = 2048,
};

/* Slower sources are smoothed as if they had this period. */
#define BLEP_LONGEST_PERIOD_CLK (CLOCK_HZ / 4000)

typedef struct BlepBuffer {
    int32_t shape[BLEP_TAPS * BLEP_PHASES + 1];
    int64_t changes[BLEP_RING_FRAMES][STEREO_SIDES];
    int64_t level[STEREO_SIDES], offset[STEREO_SIDES];
    uint64_t taken; /* frames */
} BlepBuffer;

void blep_init(BlepBuffer *blep);

static inline uint64_t blep_frame_at(Clock time)
{
    return scale_down(time, Z486XL_SOUND_HZ, CLOCK_HZ);
}

/*
 * Keeps what is below half the source's rate, or the output's if that is lower. The whole step
 * must lie in the BLEP_RING_FRAMES that follow those taken.
 */
void blep_add(BlepBuffer *blep, Clock time, Stereo change, Clock period);

/* The next frame, less any DC offset. It may exceed 16 bits. */
Stereo blep_take(BlepBuffer *blep);
