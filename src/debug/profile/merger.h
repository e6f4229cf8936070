/* Merges the CPU's and the Voodoo's spans of one time slice, and passes the result to listeners. */
#pragma once

#include "debug/profile/span.h"

enum { MERGER_MAX_LISTENERS = 8 };

typedef struct SpanListener {
    void *user;
    void (*on_span)(void *user,
                    const ProfileSpan *span); /* between runs, so it may look at the target */
    /* May be NULL. It is called as the CPU runs, ahead of the spans, until it returns false. */
    bool (*on_cpu_clock)(void *user, const CpuClock *clock);
} SpanListener;

/* The spans of a slice. Both lists reach at least to its end. */
typedef struct SpanBatch {
    Clock from, until;
    Clock flipped_at;   /* the VGA's latest flip */
    VoodooSpan *voodoo; /* the one after the last collects events until its interval is reported */
    CpuSpan *cpu;       /* NULL for a trace */
    size_t voodoo_count, cpu_count;
} SpanBatch;

/* Begins the next batch with what lies past the end of this one. They may be the same. */
void profile_batch_carry_over(const SpanBatch *batch, SpanBatch *next);

/* It starts zeroed. */
typedef struct SpanMerger {
    SpanListener listeners[MERGER_MAX_LISTENERS];
    size_t listener_count;
    PollDetectors polls;
    VoodooSpan latest; /* that was passed on */
} SpanMerger;

void profile_merge(SpanMerger *merger, const SpanBatch *batch);

/* Passes on a span of no clocks, for what ends in the clock at which the last batch begins. */
void profile_merge_end(SpanMerger *merger, const SpanBatch *rest, const CpuSpan *step);
