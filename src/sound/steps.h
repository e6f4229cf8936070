/*
 * Mixes and resamples by band-limited steps. Every source is a level that changes at some clocks,
 * evenly spaced or not, and each change adds one smoothed step to the output's 48 kHz frames. A
 * level that stays put costs nothing. The sums are integers, so their order does not matter.
 */
#pragma once

#include "base/clock.h"
#include "sound/stereo.h"

enum {
    STEP_TAPS = 32,   /* a step takes this many of its source's periods; half is its delay */
    STEP_PHASES = 64, /* points of its shape in each */
    STEPS_RING_FRAMES = 2048,
};

/* Slower sources are smoothed as if they had this period. */
#define STEP_LONGEST_PERIOD_CLK (CLOCK_HZ / 4000)

typedef struct Steps {
    int32_t shape[STEP_TAPS * STEP_PHASES + 1];
    int64_t changes[STEPS_RING_FRAMES][SIDES];
    int64_t level[SIDES], offset[SIDES];
    uint64_t taken; /* frames */
} Steps;

void steps_init(Steps *steps);

static inline uint64_t steps_frame_at(Clock time)
{
    return scale_down(time, Z486XL_SOUND_HZ, CLOCK_HZ);
}

/*
 * Keeps what is below half the source's rate, or the output's if that is lower. The whole step
 * must lie in the STEPS_RING_FRAMES that follow those taken.
 */
void steps_add(Steps *steps, Clock time, Stereo change, Clock period);

/* The next frame, less any DC offset. It may exceed 16 bits. */
Stereo steps_take(Steps *steps);
