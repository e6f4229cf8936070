#include "debug/profile/tap.h"

#include <stdlib.h>

#include "base/alloc.h"

/* A slice, and the longest instruction that can begin in it. */
enum { MOST_SPANS = 1 << 16 };

struct Tap {
    Target *target;
    SpanListener listeners[TAP_MAX_LISTENERS];
    size_t listener_count;
    Clock delivered, slice_began;
    bool lost;
    Polls polls;

    VoodooSpan *voodoo; /* the one after the last collects events until its interval is reported */
    size_t voodoo_count;
    Clock voodoo_until;
    VoodooSpan latest; /* that was delivered */

    CpuSpan *cpu;
    size_t cpu_count;
    CpuSpan step;    /* the latest, and how far the spans reach */
    Arrival arrival; /* at the next step */
    bool miss_pending;
};

static void hear_event(void *user, const SstEvent *event)
{
    Tap *tap = user;
    VoodooSpan *span = &tap->voodoo[tap->voodoo_count];
    span->events |= 1u << event->kind;
    if (event->kind == SST_EVENT_ISSUE) {
        span->x = (int16_t)event->x;
        span->y = (int16_t)event->y;
    } else if (event->kind == SST_EVENT_RETIRE) {
        span->verdict = event->verdict;
    } else if (event->kind == SST_EVENT_COMMAND) {
        span->command = event->value;
    } else if (event->kind == SST_EVENT_HOST) {
        span->offset = event->offset;
        span->host_reads = !event->lanes;
    }
}

static void hear_interval(void *user, const SstInterval *interval)
{
    Tap *tap = user;
    tap->lost |= tap->voodoo_count + 1 == MOST_SPANS || interval->clock > tap->voodoo_until;
    /* After the reset button, a new card catches up from clock 0. */
    if (tap->lost || interval->until <= tap->voodoo_until)
        return;
    VoodooSpan *span = &tap->voodoo[tap->voodoo_count++];
    span->interval = *interval;
    if (interval->flip_height)
        span->y = (int16_t)(interval->flip_height - 1 - span->y);
    span[1].events = 0;
    tap->voodoo_until = interval->until;
}

/* Clocks that are known already stay as they are: a wait may have been counted while it lasted. */
static void spend_until(Tap *tap, Clock until, CpuReason reason)
{
    tap->lost |= tap->cpu_count == MOST_SPANS;
    if (tap->lost || until <= tap->step.until)
        return;
    tap->step.until = until;
    tap->step.reason = reason;
    tap->cpu[tap->cpu_count++] = tap->step;
    tap->step.first = false;
}

static Arrival arrival_after(const CpuStep *step)
{
    if (step->vector != CPU_NO_VECTOR)
        return ARRIVAL_CALL;
    switch (step->op) {
    case OP_CALL:
    case OP_CALL_INDIRECT:
    case OP_CALL_FAR: return ARRIVAL_CALL;
    case OP_RET:
    case OP_RETF:
    case OP_IRET: return ARRIVAL_RETURN;
    default: return ARRIVAL_OTHER;
    }
}

/*
 * A MOV is over before its data is back, and the next step waits. Those clocks are the MOV's,
 * or a like part of them if that step misses too. This takes them out of `tally`.
 */
static Clock spend_inherited(Tap *tap, Clock clock, uint32_t tally[CPU_COUNTERS])
{
    tap->step.inherited = true;
    for (CpuReason reason = REASON_L1_MISS; reason <= REASON_L2_MISS; reason++) {
        uint32_t clocks = tally[reason] / MAX(tally[CPU_COUNT_DATA_MISSES], 1);
        tally[reason] -= clocks;
        spend_until(tap, clock += clocks, reason);
    }
    tap->step.inherited = false;
    return clock;
}

static void hear_step(void *user, const CpuStep *step)
{
    Tap *tap = user;
    /* What was under way when we began to listen. */
    spend_until(tap, step->clock, REASON_EXECUTING);
    bool is_insn = step->kind == CPU_STEP_INSN;
    /* A wait to read comes before its instruction's step, and other waits come after. */
    bool lingers = step->kind == CPU_STEP_WAIT && !step->counts[REASON_VOODOO_READ];
    tap->step = (CpuSpan){.until = tap->step.until,
                          .place = lingers ? tap->step.place : step_place(step),
                          .vector = (int16_t)(is_insn ? CPU_NO_VECTOR : step->vector),
                          .kind = step->kind,
                          .first = true,
                          .counts = is_insn && !step->unfinished,
                          .arrival = tap->arrival,
                          .port = step->port};
    if (step->kind != CPU_STEP_WAIT)
        tap->arrival = arrival_after(step);

    /* The timing model gives an instruction's clocks by reason, not their order. */
    Clock clock = step->clock, end = step->clock + step->clocks;
    uint32_t tally[CPU_COUNTERS];
    memcpy(tally, step->counts, sizeof tally);
    if (tap->miss_pending)
        clock = spend_inherited(tap, clock, tally);
    tap->miss_pending = step->miss_pending;
    if (tally[REASON_EXECUTING] != step->clocks)
        for (CpuReason reason = REASON_EXECUTING + 1; reason < REASON_COUNT; reason++)
            if (tally[reason])
                spend_until(tap, clock += tally[reason], reason);
    spend_until(tap, end, step->kind == CPU_STEP_WAIT ? tap->step.reason : REASON_EXECUTING);
}

/* The blocks may be new ones since the last slice. */
static void listen(Tap *tap, bool on)
{
    Sst *sst = target_sst(tap->target);
    sst_observe(sst, (SstObserver){.user = tap, .event = on ? hear_event : NULL});
    sst_observe_intervals(sst, (SstIntervalObserver){tap, on ? hear_interval : NULL});
    if (target_cpu(tap->target))
        cpu_observe(target_cpu(tap->target), (CpuObserver){tap, on ? hear_step : NULL});
}

Tap *tap_open(Target *target)
{
    Tap *tap = alloc_zeroed(sizeof *tap);
    tap->target = target;
    tap->voodoo = alloc_zeroed(MOST_SPANS * sizeof *tap->voodoo);
    tap->cpu = alloc_zeroed(MOST_SPANS * sizeof *tap->cpu);
    tap->slice_began = target_clock(target);
    tap->delivered = MAX(tap->slice_began, sst_progress(target_sst(target)).clock);
    tap->voodoo_until = tap->delivered;
    tap->step = (CpuSpan){.until = tap->delivered,
                          .vector = CPU_NO_VECTOR,
                          .kind = CPU_STEP_WAIT,
                          .port = CPU_NO_PORT};
    if (target_cpu(target))
        tap->step.place = next_code_place(target_cpu(target));
    listen(tap, true);
    return tap;
}

void tap_add_listener(Tap *tap, SpanListener listener)
{
    tap->listeners[tap->listener_count++] = listener;
}

/* An input ends a slice, since the reset button takes the Voodoo and its observer away. */
Clock tap_slice(const Tap *tap)
{
    const Target *target = tap->target;
    Clock next_input = target->machine ? input_log_next(target->inputs) : CLOCK_NEVER;
    return MIN(TAP_SLICE_CLK, MAX(next_input - target_clock(target), 1));
}

static void tell(Tap *tap, Span *span)
{
    span_classify(span, &tap->polls);
    for (size_t i = 0; i < tap->listener_count; i++)
        tap->listeners[i].hear(tap->listeners[i].user, span);
}

static void merge(Tap *tap, Clock until, bool has_cpu)
{
    VoodooSpan *voodoo = tap->voodoo;
    CpuSpan *cpu = tap->cpu;
    Span span = {0};
    while (tap->delivered < until) {
        Clock end = MIN(MIN(until, voodoo->interval.until), has_cpu ? cpu->until : CLOCK_NEVER);
        span = (Span){.clock = tap->delivered,
                      .clocks = (uint32_t)(end - tap->delivered),
                      .events = voodoo->events,
                      .voodoo = voodoo,
                      .cpu = has_cpu ? cpu : NULL,
                      .step_begins = cpu->first};
        tell(tap, &span);
        tap->delivered = end;
        voodoo->events = 0;
        cpu->first = false;
        voodoo += voodoo->interval.until == end;
        cpu += has_cpu && cpu->until == end;
    }
    if (span.voodoo)
        tap->latest = *span.voodoo;
    tap->voodoo_count -= (size_t)(voodoo - tap->voodoo);
    tap->cpu_count -= (size_t)(cpu - tap->cpu);
    memmove(tap->voodoo, voodoo, (tap->voodoo_count + 1) * sizeof *voodoo);
    memmove(tap->cpu, cpu, tap->cpu_count * sizeof *cpu);
}

bool tap_deliver(Tap *tap)
{
    const Cpu *cpu = target_cpu(tap->target);
    Clock now = target_clock(tap->target);
    tap->lost |= now < tap->slice_began || now > tap->voodoo_until;
    tap->slice_began = now;
    if (cpu && tap->step.until < now) {
        CpuReason reason = cpu_status(cpu).waits;
        if (reason == REASON_VOODOO_READ)
            tap->step.place = next_code_place(cpu);
        spend_until(tap, now, reason);
    }
    if (!tap->lost)
        merge(tap, now, cpu);
    listen(tap, !tap->lost);
    return !tap->lost;
}

void tap_close(Tap *tap)
{
    if (!tap)
        return;
    if (tap_deliver(tap)) {
        /* A trace ends in the very clock in which its last swap shows. */
        uint32_t endings = 1u << SST_EVENT_END | 1u << SST_EVENT_SHOW;
        tap->step.first = false;
        tell(tap, &(Span){.clock = tap->delivered,
                          .events = tap->voodoo->events & endings,
                          .voodoo = &tap->latest,
                          .cpu = target_cpu(tap->target) ? &tap->step : NULL});
    }
    listen(tap, false);
    free(tap->voodoo);
    free(tap->cpu);
    free(tap);
}
