/*
 * Observes the CPU and the Voodoo, which do not run in lock-step. It buffers what each does during
 * one time slice, then merges the two into spans and passes those to its listeners in order.
 */
#pragma once

#include "debug/profile/span.h"
#include "session/target.h"

enum { COLLECTOR_SLICE_CLK = 5000, COLLECTOR_MAX_LISTENERS = 8 };

typedef struct SpanListener {
    void *user;
    void (*on_span)(void *user,
                    const ProfileSpan *span); /* between runs, so it may look at the target */
    /* May be NULL. It is called as the CPU runs, ahead of the spans, until it returns false. */
    bool (*on_cpu_clock)(void *user, const CpuClock *clock);
} SpanListener;

typedef struct SpanCollector SpanCollector;

/* Borrows the target, which must have exact timing. It changes nothing in a run. */
SpanCollector *profile_collector_open(Target *target);
void profile_collector_add_listener(SpanCollector *collector, SpanListener listener);

/* The calls in progress at the latest step. */
const CallStack *profile_collector_calls(const SpanCollector *collector);

/* How far the next slice may go. */
Clock profile_collector_slice(const SpanCollector *collector);

/*
 * Call it after each slice. False, from then on, if the target's clock has jumped, as when a
 * state is loaded.
 */
bool profile_collector_deliver(SpanCollector *collector);

/* Delivers what is left, and detaches from the target. Takes NULL too. */
void profile_collector_close(SpanCollector *collector);
