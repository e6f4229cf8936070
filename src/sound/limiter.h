/*
 * A peak limiter, which brings loud sound into 16 bits by turning it down instead of clipping it.
 * The gain drops at once, on both sides together, and recovers slowly. Sound that never exceeds
 * 16 bits passes unchanged.
 */
#pragma once

#include "sound/stereo.h"

/* All zero at the start. */
typedef struct Limiter {
    uint32_t peak; /* the amplitude that is brought down to full scale */
    uint32_t hold_frames;
} Limiter;

void limiter_apply(Limiter *limiter, Stereo frame, int16_t output[STEREO_SIDES]);
