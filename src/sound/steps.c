#include "sound/steps.h"

#include <math.h>

#include "base/bits.h"

enum {
    POINTS = STEP_TAPS * STEP_PHASES,
    SHAPE_BITS = 20,
    FRACTION_BITS = 16, /* of a place in the shape */
    OFFSET_SHIFT = 11,  /* a coupling capacitor: a high-pass filter at 3.7 Hz */
};

#define CUTOFF 0.45 /* of the source's rate */

/* A sinc under a Blackman window, halfway from this point to the next. */
static double slope_at(unsigned point)
{
    double place = (point + 0.5) / POINTS, angle = 2 * M_PI * CUTOFF * STEP_TAPS * (place - 0.5);
    return sin(angle) / angle * (0.42 - 0.5 * cos(2 * M_PI * place) + 0.08 * cos(4 * M_PI * place));
}

void steps_init(Steps *steps)
{
    memset(steps, 0, sizeof *steps);
    double total = 0, sum = 0;
    for (unsigned point = 0; point < POINTS; point++)
        total += slope_at(point);
    for (unsigned point = 0; point < POINTS; point++) {
        sum += slope_at(point);
        steps->shape[point + 1] = (int32_t)lround(sum / total * (1 << SHAPE_BITS));
    }
}

static void add_part(Steps *steps, uint64_t frame, Stereo change, int64_t part)
{
    int64_t *changes = steps->changes[frame % STEPS_RING_FRAMES];
    changes[LEFT] += part * change.side[LEFT];
    changes[RIGHT] += part * change.side[RIGHT];
}

void steps_add(Steps *steps, Clock time, Stereo change, Clock period)
{
    /* Lengths of time are multiplied by the output's rate here, which makes a frame CLOCK_HZ. */
    uint64_t length = MAX(MIN(period, STEP_LONGEST_PERIOD_CLK) * Z486XL_SOUND_HZ, CLOCK_HZ);
    uint64_t to_next_frame = CLOCK_HZ - time % CLOCK_HZ * Z486XL_SOUND_HZ % CLOCK_HZ;
    uint32_t stride = (CLOCK_HZ * STEP_PHASES << FRACTION_BITS) / length;
    uint64_t frame = steps_frame_at(time);

    int32_t done = 0;
    for (uint32_t place = stride * to_next_frame / CLOCK_HZ; place < POINTS << FRACTION_BITS;
         place += stride) {
        const int32_t *point = &steps->shape[place >> FRACTION_BITS];
        int32_t height = point[0] + ((point[1] - point[0]) * (uint16_t)place >> FRACTION_BITS);
        add_part(steps, frame++, change, height - done);
        done = height;
    }
    add_part(steps, frame, change, (1 << SHAPE_BITS) - done);
}

Stereo steps_take(Steps *steps)
{
    Stereo frame;
    int64_t *changes = steps->changes[steps->taken++ % STEPS_RING_FRAMES];
    for (unsigned side = 0; side < SIDES; side++) {
        steps->level[side] += changes[side];
        changes[side] = 0;
        int64_t swing = steps->level[side] - steps->offset[side];
        steps->offset[side] += swing >> OFFSET_SHIFT;
        frame.side[side] = (int32_t)((swing + (1 << (SHAPE_BITS - 1))) >> SHAPE_BITS);
    }
    return frame;
}
