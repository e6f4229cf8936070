#include "sound/blep.h"

#include <math.h>

#include "base/bits.h"

enum {
    POINTS = BLEP_TAPS * BLEP_PHASES,
    SHAPE_BITS = 20,
    FRACTION_BITS = 16, /* of a position in the shape */
    OFFSET_SHIFT = 11,  /* a coupling capacitor: a high-pass filter at 3.7 Hz */
};

#define CUTOFF 0.45 /* of the source's rate */

/* A sinc under a Blackman window, halfway from this point to the next. */
static double slope_at(unsigned point)
{
    double position = (point + 0.5) / POINTS,
           angle = 2 * M_PI * CUTOFF * BLEP_TAPS * (position - 0.5);
    return sin(angle) / angle *
           (0.42 - 0.5 * cos(2 * M_PI * position) + 0.08 * cos(4 * M_PI * position));
}

void blep_init(BlepBuffer *blep)
{
    memset(blep, 0, sizeof *blep);
    double total = 0, sum = 0;
    for (unsigned point = 0; point < POINTS; point++)
        total += slope_at(point);
    for (unsigned point = 0; point < POINTS; point++) {
        sum += slope_at(point);
        blep->shape[point + 1] = (int32_t)lround(sum / total * (1 << SHAPE_BITS));
    }
}

static void add_part(BlepBuffer *blep, uint64_t frame, Stereo change, int64_t part)
{
    int64_t *changes = blep->changes[frame % BLEP_RING_FRAMES];
    changes[STEREO_LEFT] += part * change.side[STEREO_LEFT];
    changes[STEREO_RIGHT] += part * change.side[STEREO_RIGHT];
}

void blep_add(BlepBuffer *blep, Clock time, Stereo change, Clock period)
{
    /* Lengths of time are multiplied by the output's rate here, which makes a frame CLOCK_HZ. */
    uint64_t length = MAX(MIN(period, BLEP_LONGEST_PERIOD_CLK) * Z486XL_SOUND_HZ, CLOCK_HZ);
    uint64_t to_next_frame = CLOCK_HZ - time % CLOCK_HZ * Z486XL_SOUND_HZ % CLOCK_HZ;
    uint32_t stride = (CLOCK_HZ * BLEP_PHASES << FRACTION_BITS) / length;
    uint64_t frame = blep_frame_at(time);

    int32_t done = 0;
    for (uint32_t position = stride * to_next_frame / CLOCK_HZ; position < POINTS << FRACTION_BITS;
         position += stride) {
        const int32_t *point = &blep->shape[position >> FRACTION_BITS];
        int32_t height = point[0] + ((point[1] - point[0]) * (uint16_t)position >> FRACTION_BITS);
        add_part(blep, frame++, change, height - done);
        done = height;
    }
    add_part(blep, frame, change, (1 << SHAPE_BITS) - done);
}

Stereo blep_take(BlepBuffer *blep)
{
    Stereo frame;
    int64_t *changes = blep->changes[blep->taken++ % BLEP_RING_FRAMES];
    for (unsigned side = 0; side < STEREO_SIDES; side++) {
        blep->level[side] += changes[side];
        changes[side] = 0;
        int64_t swing = blep->level[side] - blep->offset[side];
        blep->offset[side] += swing >> OFFSET_SHIFT;
        frame.side[side] = (int32_t)((swing + (1 << (SHAPE_BITS - 1))) >> SHAPE_BITS);
    }
    return frame;
}
