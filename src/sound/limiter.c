#include "sound/limiter.h"

#include "base/bits.h"
#include "z486xl/common.h"

enum {
    /* Longer than a bass note's period, so that the gain does not follow the waveform. */
    HOLD_FRAMES = Z486XL_SOUND_HZ / 20,
    RELEASE_SHIFT = 15, /* the gain then recovers by about 10 dB a second */
};

/* The range of 16 bits reaches one step further below zero than above. */
static uint32_t amplitude_of(int32_t sample)
{
    return sample < 0 ? ~sample : sample;
}

void limiter_apply(Limiter *limiter, Stereo frame, int16_t output[STEREO_SIDES])
{
    uint32_t amplitude =
        MAX(amplitude_of(frame.side[STEREO_LEFT]), amplitude_of(frame.side[STEREO_RIGHT]));
    if (limiter->hold_frames)
        limiter->hold_frames--;
    else
        limiter->peak -= limiter->peak >> RELEASE_SHIFT;
    if (amplitude >= limiter->peak)
        *limiter = (Limiter){amplitude, HOLD_FRAMES};

    for (unsigned side = 0; side < STEREO_SIDES; side++) {
        int64_t sample = frame.side[side];
        output[side] =
            (int16_t)(limiter->peak > INT16_MAX ? sample * INT16_MAX / limiter->peak : sample);
    }
}
