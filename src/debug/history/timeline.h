/*
 * A target's past. Any clock of it is reached by restoring a snapshot and running on, with the same
 * input. Snapshots are spaced by host time, which affects only how long a step back takes. When
 * their memory is used up, those far from the present are thinned out.
 *
 * The guest's writes reach the images at once, as in any run. Going back takes them back too.
 */
#pragma once

#include "debug/history/snapshot.h"

enum { TIMELINE_MAX_SNAPSHOTS = 2048, TIMELINE_SLICE_CLK = CLOCKS_PER_MS };

typedef struct Timeline {
    Target live;
    Clock frontier; /* the furthest that it has been */

    /* The twin is a second machine. It re-runs the past without disturbing the live one. */
    Target twin;
    InputLog twin_inputs;
    Log twin_log;

    Snapshot snapshots[TIMELINE_MAX_SNAPSHOTS + 1]; /* in order of time */
    size_t count, stored_bytes, budget_bytes;
    Clock kept_clock; /* of the snapshot that the running target passed last, */
    uint64_t kept_ns; /* and the host's time then */
    Bytes unpacked;
    Clock unpacked_clock; /* of the snapshot in it, or CLOCK_NEVER */
} Timeline;

/* It begins at the target's present. It borrows all that the target points to. */
bool timeline_open(Timeline *timeline, Target live, Error *error);
void timeline_close(Timeline *timeline);

static inline Clock timeline_start(const Timeline *timeline)
{
    return timeline->snapshots[0].clock;
}

/* The last that is not after the clock. It lasts until a target runs. */
const Snapshot *timeline_snapshot_at(const Timeline *timeline, Clock clock);

/* As target_run(), for the live target or the twin, with snapshots on the way. */
bool timeline_run(Timeline *timeline, Target *target, Clock until);
/* Whoever calls target_run() instead calls this about every TIMELINE_SLICE_CLK. */
void timeline_keep(Timeline *timeline, Target *target);

/* Moves the live target to a clock at which it has been, in silence. */
void timeline_revisit(Timeline *timeline, Clock clock);
/* For a clock from the start to the present. */
Target *timeline_twin_at(Timeline *timeline, Clock clock);

/* At the present. In the past it begins a new future, and the old one is forgotten. */
void timeline_input(Timeline *timeline, Input input);
