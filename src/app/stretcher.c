#include "app/stretcher.h"

#include "base/bits.h"
#include "z486xl/common.h"

enum {
    MS = Z486XL_SOUND_HZ / 1000,
    GRAIN = STRETCHER_GRAIN_FRAMES,
    FEWEST_QUEUED = 2 * GRAIN, /* this grain, and one to fade from after it */
    USUAL_QUEUED = 50 * MS,
    MOST_QUEUED = 120 * MS,
    SHORTEST_REPEAT = 20 * MS,
    SEARCH = 15 * MS, /* a whole wave of any pitch down to 67 Hz */
};

#define SILENCE INT64_MIN /* in place of a position */

static const int16_t *frame_at(const Stretcher *stretcher, int64_t position)
{
    return stretcher->ring[(uint64_t)position % STRETCHER_RING_FRAMES];
}

void stretcher_write(Stretcher *stretcher, const int16_t *samples, size_t frames)
{
    int64_t end = stretcher->read + STRETCHER_RING_FRAMES - SHORTEST_REPEAT - SEARCH;
    for (; frames && stretcher->written < end; frames--, samples += STEREO_SIDES)
        memcpy(stretcher->ring[stretcher->written++ % STRETCHER_RING_FRAMES], samples,
               sizeof *stretcher->ring);
}

/* The position, of the SEARCH up to `last`, whose grain is most like the one that is due. */
static int64_t most_alike(const Stretcher *stretcher, int64_t last)
{
    int64_t best = last, least = INT64_MAX;
    for (int64_t position = last; position > last - SEARCH; position--) {
        int64_t distance = 0;
        for (int i = 0; i < GRAIN && distance < least; i++) {
            const int16_t *due = frame_at(stretcher, stretcher->read + i);
            const int16_t *other = frame_at(stretcher, position + i);
            int64_t left = due[STEREO_LEFT] - other[STEREO_LEFT],
                    right = due[STEREO_RIGHT] - other[STEREO_RIGHT];
            distance += left * left + right * right;
        }
        if (distance < least) {
            least = distance;
            best = position;
        }
    }
    return best;
}

static int64_t choose_position(Stretcher *stretcher)
{
    int64_t written = stretcher->written, queued = written - stretcher->read;
    if (!stretcher->playing)
        return queued < USUAL_QUEUED ? SILENCE : written - USUAL_QUEUED;
    if (queued > MOST_QUEUED)
        return most_alike(stretcher, written - USUAL_QUEUED);
    if (queued >= FEWEST_QUEUED)
        return stretcher->read;
    if (written == stretcher->written_at_repeat)
        return SILENCE;
    stretcher->written_at_repeat = written;
    return most_alike(stretcher, stretcher->read - SHORTEST_REPEAT);
}

static int sample_at(const Stretcher *stretcher, int64_t position, int frame, unsigned side)
{
    return position == SILENCE ? 0 : frame_at(stretcher, position + frame)[side];
}

static void make_grain(Stretcher *stretcher)
{
    int64_t from = stretcher->playing ? stretcher->read : SILENCE, to = choose_position(stretcher);
    for (int i = 0; i < GRAIN; i++)
        for (unsigned side = 0; side < STEREO_SIDES; side++)
            stretcher->grain[i][side] =
                (int16_t)((sample_at(stretcher, from, i, side) * (GRAIN - i) +
                           sample_at(stretcher, to, i, side) * i) /
                          GRAIN);
    stretcher->playing = to != SILENCE;
    if (stretcher->playing)
        stretcher->read = to + GRAIN;
    stretcher->grain_left = GRAIN;
}

void stretcher_read(Stretcher *stretcher, int16_t *samples, size_t frames)
{
    for (; frames; frames--, samples += STEREO_SIDES) {
        if (!stretcher->grain_left)
            make_grain(stretcher);
        memcpy(samples, stretcher->grain[GRAIN - stretcher->grain_left--],
               sizeof *stretcher->grain);
    }
}
