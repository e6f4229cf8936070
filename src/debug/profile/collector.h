/*
 * Observes the CPU and the Voodoo, which do not run in lock-step. It buffers what each does during
 * one time slice, then merges the two into spans and passes those to its listeners in order.
 */
#pragma once

#include "debug/profile/merger.h"
#include "session/target.h"

enum { COLLECTOR_SLICE_CLK = 5000 };

typedef struct SpanCollector SpanCollector;

/* Borrows the target, which must have exact timing. It changes nothing in a run. */
SpanCollector *profile_collector_open(Target *target);
void profile_collector_add_listener(SpanCollector *collector, SpanListener listener);

/*
 * Lets a second thread serve the listeners while the target runs on. It does so for each slice of
 * which `needs_target` says that they will look at nothing of the target but its symbols. `events`
 * are the kinds that the Voodoo had in it. Call this once, before the first slice.
 */
typedef bool SliceTest(void *user, const SpanBatch *slice, uint32_t events);
void profile_collector_use_thread(SpanCollector *collector, SliceTest *needs_target, void *user);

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
