#include "debug/profile/merger.h"

void profile_batch_carry_over(const SpanBatch *batch, SpanBatch *next)
{
    const SpanBatch ended = *batch;
    next->from = next->until = ended.until;
    next->flipped_at = ended.flipped_at;

    size_t done = ended.voodoo_count;
    while (done && ended.voodoo[done - 1].interval.until > ended.until)
        done--;
    bool has_begun = done < ended.voodoo_count && ended.from < ended.until &&
                     ended.voodoo[done].interval.clock < ended.until;
    next->voodoo_count = ended.voodoo_count - done;
    memmove(next->voodoo, ended.voodoo + done, (next->voodoo_count + 1) * sizeof(VoodooSpan));
    if (has_begun)
        next->voodoo->events = 0;
    if (!ended.cpu)
        return;

    done = ended.cpu_count;
    while (done && ended.cpu[done - 1].until > ended.until)
        done--;
    has_begun = (done ? ended.cpu[done - 1].until : ended.from) < ended.until;
    next->cpu_count = ended.cpu_count - done;
    memmove(next->cpu, ended.cpu + done, next->cpu_count * sizeof(CpuSpan));
    if (has_begun)
        next->cpu->first = false;
}

static void pass_on(SpanMerger *merger, ProfileSpan *span)
{
    profile_span_classify(span, &merger->polls);
    for (size_t i = 0; i < merger->listener_count; i++)
        merger->listeners[i].on_span(merger->listeners[i].user, span);
}

void profile_merge(SpanMerger *merger, const SpanBatch *batch)
{
    const VoodooSpan *voodoo = batch->voodoo;
    const CpuSpan *cpu = batch->cpu;
    ProfileSpan span = {.voodoo_begins = true, .flipped_at = batch->flipped_at};
    bool cpu_begins = true;
    for (Clock clock = batch->from, until = batch->until, end; clock < until; clock = end) {
        end = MIN(MIN(until, voodoo->interval.until), cpu ? cpu->until : CLOCK_NEVER);
        uint32_t events = span.voodoo_begins ? voodoo->events : 0;
        if (span.voodoo_begins || span.events)
            span.cause = profile_cause_of(&voodoo->interval, events);
        span.clock = clock;
        span.clocks = (uint32_t)(end - clock);
        span.events = events;
        span.voodoo = voodoo;
        span.cpu = cpu;
        span.step_begins = cpu && (cpu_begins & cpu->first);
        pass_on(merger, &span);

        span.voodoo_begins = voodoo->interval.until == end;
        voodoo += span.voodoo_begins;
        if (cpu) {
            cpu_begins = cpu->until == end;
            cpu += cpu_begins;
        }
    }
    if (span.voodoo)
        merger->latest = *span.voodoo;
}

void profile_merge_end(SpanMerger *merger, const SpanBatch *rest, const CpuSpan *step)
{
    /* A trace ends in the very clock in which its last swap shows. */
    uint32_t endings = 1u << SST_EVENT_END | 1u << SST_EVENT_SHOW;
    pass_on(merger, &(ProfileSpan){.clock = rest->from,
                                   .events = rest->voodoo->events & endings,
                                   .voodoo = &merger->latest,
                                   .cpu = rest->cpu ? step : NULL,
                                   .flipped_at = rest->flipped_at,
                                   .cause = profile_cause_of(&merger->latest.interval, 0)});
}
