#include "debug/profile/collector.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/host/handoff.h"

/* Enough for a slice plus the longest instruction that can begin in it. */
enum { MOST_SPANS = 1 << 16 };

enum { BATCHES = 4 };

struct SpanCollector {
    Target *target;
    const Sst *sst; /* the one that is observed */
    Clock slice_began;
    bool lost;

    SpanMerger *merger;
    SpanBatch batches[BATCHES], *batch; /* without a thread, only the first is used */
    Handoff *handoff;                   /* NULL without one */
    SliceTest *needs_target;
    void *test_user;

    Clock voodoo_until;
    uint32_t events; /* the kinds in this slice */

    CpuSpan step;             /* the latest, and how far the spans reach */
    ControlTransfer transfer; /* at the next step */
    CallStack calls;
    uint16_t cs;
    bool miss_pending;
};

static ALWAYS_INLINE void note_events(VoodooSpan *span, uint32_t kinds, const SstEvent *events)
{
    span->events |= kinds;
    span->x = (int16_t)events[SST_EVENT_ISSUE].x;
    span->y = (int16_t)events[SST_EVENT_ISSUE].y;
    span->verdict = events[SST_EVENT_RETIRE].verdict;
    span->command = events[SST_EVENT_COMMAND].value;
    span->offset = events[SST_EVENT_HOST].offset;
    span->host_reads = !events[SST_EVENT_HOST].lanes;
}

/* Those that come between intervals have no values that a span keeps. */
static void on_event(void *user, const SstEvent *event)
{
    SpanCollector *collector = user;
    collector->batch->voodoo[collector->batch->voodoo_count].events |= 1u << event->kind;
}

static void on_interval(void *user, Clock from, Clock until, uint32_t kinds, const SstEvent *events)
{
    SpanCollector *collector = user;
    collector->lost |=
        collector->batch->voodoo_count + 1 == MOST_SPANS || from > collector->voodoo_until;
    /* After the reset button, a new card catches up from clock 0. */
    if (collector->lost || until <= collector->voodoo_until)
        return;
    VoodooSpan *span = &collector->batch->voodoo[collector->batch->voodoo_count++];
    sst_describe_interval(collector->sst, from, until, &span->interval);
    note_events(span, kinds, events);
    collector->events |= span->events;
    if (span->interval.flip_height)
        span->y = (int16_t)(span->interval.flip_height - 1 - span->y);
    span[1].events = 0;
    collector->voodoo_until = until;
}

/* Extends the CPU's spans. A long wait may already have spans from earlier slices. */
static ALWAYS_INLINE void add_span(SpanCollector *collector, CpuSpan *step, Clock until,
                                   CpuReason reason)
{
    if (until <= step->until)
        return;
    step->until = until;
    step->reason = reason;
    if (LIKELY(collector->batch->cpu_count < MOST_SPANS))
        collector->batch->cpu[collector->batch->cpu_count++] = *step;
    else
        collector->lost = true;
    step->first = false;
}

/*
 * A load retires before its data arrives, and the next step stalls instead. This moves that stall
 * out of `counts` and marks it as the load's. If the step misses too, the misses share it equally.
 */
static ALWAYS_INLINE Clock add_load_wait(SpanCollector *collector, CpuSpan *step, Clock clock,
                                         uint32_t counts[CPU_COUNTERS])
{
    step->load_wait = true;
    for (CpuReason reason = REASON_L1_MISS; reason <= REASON_L2_MISS; reason++) {
        uint32_t clocks = counts[reason] / MAX(counts[CPU_COUNT_DATA_MISSES], 1);
        counts[reason] -= clocks;
        add_span(collector, step, clock += clocks, reason);
    }
    step->load_wait = false;
    return clock;
}

/* The timing model gives an instruction's clocks by reason, not their order. */
static ALWAYS_INLINE void add_stalls(SpanCollector *collector, CpuSpan *span, const CpuStep *step)
{
    Clock clock = step->clock;
    uint32_t counts[CPU_COUNTERS], reasons = 0;
    memcpy(counts, step->counts, sizeof counts);
    if (collector->miss_pending)
        clock = add_load_wait(collector, span, clock, counts);
    span->x87_wait = true;
    add_span(collector, span, clock += step->x87_wait, REASON_X87);
    span->x87_wait = false;
    counts[REASON_X87] -= step->x87_wait;
#pragma GCC unroll 16
    for (CpuReason reason = REASON_EXECUTING + 1; reason < REASON_COUNT; reason++)
        reasons |= (uint32_t)(counts[reason] != 0) << reason;
    for (; reasons; reasons &= reasons - 1)
        add_span(collector, span, clock += counts[__builtin_ctz(reasons)], __builtin_ctz(reasons));
}

static void wait_for_listeners(SpanCollector *collector)
{
    if (collector->handoff)
        handoff_wait(collector->handoff);
}

static void follow_calls(SpanCollector *collector, const CpuStep *step)
{
    const Target *target = collector->target;
    if (step->cs != collector->cs && target->symbols) {
        wait_for_listeners(collector); /* they read the symbols, which may move here */
        symbols_watch(target->symbols, target_cpu(target), step_place(step));
    }
    collector->cs = step->cs;
    collector->transfer = call_stack_transfer(step);
    if (collector->transfer != TRANSFER_NONE)
        call_stack_follow(&collector->calls, target_cpu(target), step);
}

static void on_step(void *user, const CpuStep *step)
{
    SpanCollector *collector = user;
    /* Covers the instruction that was in progress when collection began. */
    add_span(collector, &collector->step, step->clock, REASON_EXECUTING);
    bool is_insn = step->kind == CPU_STEP_INSN;
    /* A wait to read comes before its instruction's step, and other waits come after. */
    bool same_place = step->kind == CPU_STEP_WAIT && !step->counts[REASON_VOODOO_READ];
    if (!same_place)
        call_stack_arrive(&collector->calls, step->linear);
    CpuSpan span = {.until = collector->step.until,
                    .place = same_place ? collector->step.place : step_place(step),
                    .vector = (int16_t)(is_insn ? CPU_NO_VECTOR : step->vector),
                    .kind = step->kind,
                    .first = true,
                    .counts = is_insn && !step->unfinished,
                    .transfer = same_place ? TRANSFER_NONE : collector->transfer,
                    .depth = same_place ? collector->step.depth : (uint8_t)collector->calls.depth,
                    .leads_x87 = step->leads_x87,
                    .port = step->port};
    if (step->kind != CPU_STEP_WAIT)
        follow_calls(collector, step);
    else if (!same_place)
        collector->transfer = TRANSFER_NONE;

    if (step->counts[REASON_EXECUTING] != step->clocks)
        add_stalls(collector, &span, step);
    add_span(collector, &span, step->clock + step->clocks,
             step->kind == CPU_STEP_WAIT ? span.reason : REASON_EXECUTING);
    collector->miss_pending = step->miss_pending;
    collector->step = span;
}

static void on_cpu_clock(void *user, const CpuClock *clock)
{
    SpanCollector *collector = user;
    for (size_t i = 0; i < collector->merger->listener_count; i++) {
        SpanListener *listener = &collector->merger->listeners[i];
        if (listener->on_cpu_clock && !listener->on_cpu_clock(listener->user, clock))
            listener->on_cpu_clock = NULL;
    }
}

static void watch_cpu(SpanCollector *collector, bool on)
{
    bool wanted = false;
    for (size_t i = 0; i < collector->merger->listener_count; i++)
        wanted |= on && collector->merger->listeners[i].on_cpu_clock;
    if (target_cpu(collector->target))
        cpu_watch_clocks(target_cpu(collector->target),
                         (CpuClockWatcher){collector, wanted ? on_cpu_clock : NULL});
}

/* A reset replaces the CPU and the Voodoo, so this is repeated after every slice. */
static void observe(SpanCollector *collector, bool on)
{
    Sst *sst = target_sst(collector->target);
    collector->sst = sst;
    sst_observe(sst, (SstObserver){.user = collector, .event = on ? on_event : NULL});
    sst_observe_intervals(sst, (SstIntervalObserver){collector, on ? on_interval : NULL});
    if (target_cpu(collector->target))
        cpu_observe(target_cpu(collector->target), (CpuObserver){collector, on ? on_step : NULL});
    watch_cpu(collector, on);
}

static void allocate_batch(SpanBatch *batch, const Target *target)
{
    batch->voodoo = alloc_zeroed(MOST_SPANS * sizeof *batch->voodoo);
    batch->cpu = target->machine ? alloc_zeroed(MOST_SPANS * sizeof *batch->cpu) : NULL;
}

SpanCollector *profile_collector_open(Target *target)
{
    SpanCollector *collector = alloc_zeroed(sizeof *collector);
    collector->target = target;
    collector->merger = alloc_zeroed(sizeof *collector->merger);
    collector->batch = collector->batches;
    allocate_batch(collector->batch, target);
    collector->slice_began = target_clock(target);
    Clock first = MAX(collector->slice_began, sst_progress(target_sst(target)).clock);
    collector->batch->from = collector->voodoo_until = first;
    collector->step = (CpuSpan){
        .until = first, .vector = CPU_NO_VECTOR, .kind = CPU_STEP_WAIT, .port = CPU_NO_PORT};
    if (target_cpu(target)) {
        symbols_search(target->symbols, target_cpu(target));
        call_stack_recover(&collector->calls, target_cpu(target), target->symbols);
        collector->step.place = debug_next_place(target_cpu(target));
        collector->step.depth = (uint8_t)collector->calls.depth;
    }
    observe(collector, true);
    return collector;
}

const CallStack *profile_collector_calls(const SpanCollector *collector)
{
    return &collector->calls;
}

void profile_collector_add_listener(SpanCollector *collector, SpanListener listener)
{
    collector->merger->listeners[collector->merger->listener_count++] = listener;
    watch_cpu(collector, true);
}

static void merge_batch(void *user, unsigned batch)
{
    SpanCollector *collector = user;
    profile_merge(collector->merger, &collector->batches[batch]);
}

void profile_collector_use_thread(SpanCollector *collector, SliceTest *needs_target, void *user)
{
    for (unsigned i = 1; i < BATCHES; i++)
        allocate_batch(&collector->batches[i], collector->target);
    collector->needs_target = needs_target;
    collector->test_user = user;
    collector->handoff = handoff_create(BATCHES, merge_batch, collector);
}

/* An input ends a slice, since the reset button takes the Voodoo and its observer away. */
Clock profile_collector_slice(const SpanCollector *collector)
{
    const Target *target = collector->target;
    Clock next_input = target->machine ? input_log_next(target->inputs) : CLOCK_NEVER;
    return MIN(COLLECTOR_SLICE_CLK, MAX(next_input - target_clock(target), 1));
}

static void end_batch(SpanCollector *collector, Clock now)
{
    SpanBatch *batch = collector->batch;
    batch->until = MAX(batch->from, now);
    batch->flipped_at = target_flips(collector->target).last;
    if (collector->handoff &&
        !collector->needs_target(collector->test_user, batch, collector->events)) {
        collector->batch = &collector->batches[handoff_submit(collector->handoff)];
    } else {
        wait_for_listeners(collector);
        profile_merge(collector->merger, batch);
    }
    profile_batch_carry_over(batch, collector->batch);
    collector->events = 0;
    for (size_t i = 0; i < collector->batch->voodoo_count; i++)
        collector->events |= collector->batch->voodoo[i].events;
}

bool profile_collector_deliver(SpanCollector *collector)
{
    const Cpu *cpu = target_cpu(collector->target);
    Clock now = target_clock(collector->target);
    collector->lost |= now < collector->slice_began || now > collector->voodoo_until;
    collector->slice_began = now;
    if (cpu && collector->step.until < now) {
        CpuReason reason = cpu_status(cpu).waits;
        if (reason == REASON_VOODOO_READ)
            collector->step.place = debug_next_place(cpu);
        add_span(collector, &collector->step, now, reason);
    }
    if (!collector->lost)
        end_batch(collector, now);
    observe(collector, !collector->lost);
    return !collector->lost;
}

void profile_collector_close(SpanCollector *collector)
{
    if (!collector)
        return;
    bool is_whole = profile_collector_deliver(collector);
    if (collector->handoff)
        handoff_destroy(collector->handoff);
    if (is_whole)
        profile_merge_end(collector->merger, collector->batch, &collector->step);
    observe(collector, false);
    for (unsigned i = 0; i < BATCHES; i++) {
        free(collector->batches[i].voodoo);
        free(collector->batches[i].cpu);
    }
    free(collector->merger);
    free(collector);
}
