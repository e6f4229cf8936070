/*
 * Adds up a collector's spans, frame by frame. A frame ends when a swap shows, or when the VGA's
 * page is flipped. Its memory does not grow with the length of the run.
 */
#pragma once

#include "debug/profile/collector.h"
#include "debug/profile/heat.h"
#include "debug/profile/hotspots.h"
#include "trace/bitmap.h"

enum { PROFILE_MOST_ROWS = 1024, PROFILE_TRIANGLES = 50 };

typedef struct FrameListener {
    void *user;
    void (*ended)(void *user, const ProfileFrame *frame); /* may be NULL */
} FrameListener;

typedef struct Profiler {
    Target *target;
    DdrParams ddr;
    FrameListener listener;
    uint64_t frame_limit; /* it ignores spans after so many swaps and flips; 0 for no limit */

    /* The results, which cover the frames that have ended. */
    Clock began, first_shown, last_shown;
    ProfileCounts total;
    uint64_t verdicts[BOTTLENECKS];
    Clock stages[SST_STAGES][SST_REASONS];
    CostlyTriangle triangles[PROFILE_TRIANGLES];
    Hotspots *hotspots; /* NULL for a trace */
    HeatMap *heat;

    /* When the table is full, rows are merged in pairs and each then holds twice as many frames. */
    ProfileFrame rows[PROFILE_MOST_ROWS];
    size_t row_count;
    uint64_t frames_a_row;

    /* The frame whose triangles took longest. Its number is 0 if none drew any. */
    uint64_t busiest_frame, drawn_frames;
    Clock busiest_clocks;
    HeatMap *busiest_heat;
    Bitmap busiest_picture;

    /* The Voodoo's interval under way, which `stages` does not have yet. */
    uint8_t reasons[SST_STAGES];
    Clock interval_clocks;

    /* The frame under way. */
    ProfileFrame frame;
    Clock frame_began;
    Clock flipped_at; /* the latest flip that has been dealt with */
    Clock triangle_clocks;
    HeatMap *frame_heat;
    PixelsInFlight flight;
    DdrPort ports[DDR_PORTS]; /* their counters when the frame began */
    bool draws_back, in_triangle;
    CostlyTriangle triangle;
    Clock triangle_causes[CAUSES];
} Profiler;

/* Borrows the target. The collector has just been opened; add profiler_listener() to it. */
Profiler *profiler_create(Target *target, const DdrParams *ddr, const SpanCollector *collector,
                          RoutineListener routines);
void profiler_destroy(Profiler *profiler);

SpanListener profiler_listener(Profiler *profiler);
SliceTest profiler_needs_target; /* takes the profiler */

static inline bool profiler_is_full(const Profiler *profiler)
{
    return profiler->frame_limit && profile_frames_shown(&profiler->total) >= profiler->frame_limit;
}

/* Ends the frame under way, once the collector is closed. */
void profiler_finish(Profiler *profiler);

/* From the first swap or flip to the last; 0 with fewer than two. */
double profiler_frame_rate(const Profiler *profiler);
