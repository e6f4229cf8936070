#include "debug/history/past.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "debug/views/disassembly.h"

enum { FIRST_SPAN_CLK = 2500, GROWTH = 8, LONGEST_SPAN_CLK = CLOCK_HZ / 10, POLL_CLK = 20000 };

static void listen(Target *twin, const HistoryQuery *query)
{
    if (twin->machine)
        cpu_observe(target_cpu(twin), (CpuObserver){query->user, query->step});
    sst_observe(target_sst(twin), (SstObserver){query->user, query->event, NULL});
}

bool history_answer_is_dropped(Debugger *debugger)
{
    return debugger->drops_interrupted_answers && !debugger_poll_host(debugger);
}

static void run_interval(Debugger *debugger, const HistoryQuery *query, Clock start, Clock end)
{
    Target *twin = timeline_twin_at(&debugger->timeline, start);
    Clock stride = query->every_clock ? 1 : POLL_CLK;
    if (query->look)
        query->look(query->user, twin, true);
    listen(twin, query);
    for (Clock clock = start; clock < end;) {
        clock = MIN(clock + stride, end);
        target_run(twin, clock);
        if (query->every_clock)
            query->look(query->user, twin, false);
        if ((clock - start) % POLL_CLK == 0 && history_answer_is_dropped(debugger))
            break;
    }
    listen(twin, &(HistoryQuery){0});
}

Clock history_query(Debugger *debugger, const HistoryQuery *query)
{
    Clock now = target_clock(debugger_target(debugger));
    Clock most = MIN(now - timeline_start(&debugger->timeline), LONGEST_SPAN_CLK);
    for (Clock span = MIN(FIRST_SPAN_CLK, most);; span = MIN(span * GROWTH, most)) {
        run_interval(debugger, query, now - span, now);
        if (span == most || query->found(query->user) || !debugger_poll_host(debugger))
            return span;
    }
}

typedef struct VoodooSearch {
    SstLook *look;
    void *findings;
    bool found;
} VoodooSearch;

static void look_at_voodoo(void *user, Target *twin, bool first)
{
    VoodooSearch *search = user;
    search->found = search->look(search->findings, target_sst(twin), first);
}

static bool found_in_voodoo(void *user)
{
    return ((VoodooSearch *)user)->found;
}

static Clock search_voodoo(void *debugger, SstLook *look, void *findings)
{
    VoodooSearch search = {look, findings, false};
    return history_query(debugger,
                         &(HistoryQuery){&search, look_at_voodoo, true, .found = found_in_voodoo});
}

/* The CPU waits for each access to be accepted, so the last step that began is the one that made
 * it. */
typedef struct SenderSearch {
    uint64_t access;
    bool has_step, found;
    CodePlace latest, place;
    Clock clock;
} SenderSearch;

static void forget_step(void *user, UNUSED Target *twin, UNUSED bool first)
{
    ((SenderSearch *)user)->has_step = false;
}

static void note_step(void *user, const CpuStep *step)
{
    SenderSearch *sender = user;
    if (step->kind == CPU_STEP_WAIT)
        return;
    sender->latest = step_place(step);
    sender->has_step = true;
}

static void note_access(void *user, const SstEvent *event)
{
    SenderSearch *sender = user;
    if (event->kind != SST_EVENT_HOST || event->access != sender->access)
        return;
    sender->found = sender->has_step;
    sender->place = sender->latest;
    sender->clock = event->clock;
}

static bool found_sender(void *user)
{
    return ((SenderSearch *)user)->found;
}

PastSender history_sender(Debugger *debugger, uint64_t access)
{
    SenderSearch search = {.access = access};
    Clock searched =
        history_query(debugger, &(HistoryQuery){&search, forget_step, .step = note_step,
                                                .event = note_access, .found = found_sender});
    return (PastSender){search.found, search.clock, searched, search.place};
}

static Phrase name_sender(void *debugger, uint64_t access)
{
    const Target *target = debugger_target(debugger);
    if (!target->machine)
        return phrase("by access %" PRIu64 " of the trace", access);
    PastSender sender = history_sender(debugger, access);
    if (!sender.found)
        return phrase("more than %s ago", phrase_count(sender.searched_clk, "clock").text);
    Disassembly code = debug_disassemble(target, sender.place);
    return phrase("at clock %" PRIu64 " by the instruction at %s, %s%s%s", sender.clock,
                  code.address.text, code.text.text, *code.where.text ? " in " : "",
                  code.where.text);
}

SstPast history_of_voodoo(Debugger *debugger)
{
    return (SstPast){debugger, search_voodoo, name_sender};
}

/* A step's cache fills are found by comparing the tags with a copy. */
typedef struct StepSearch {
    PastSteps steps;
    const Cpu *cpu;
    CpuCache caches[CPU_CACHES];
    uint32_t *copies[CPU_CACHES];
} StepSearch;

static void copy_tags(void *user, Target *twin, UNUSED bool first)
{
    StepSearch *search = user;
    search->steps.count = 0;
    search->cpu = target_cpu(twin);
    for (CpuCacheName name = 0; name < CPU_CACHES; name++) {
        CpuCache *cache = &search->caches[name];
        *cache = cpu_cache(search->cpu, name);
        search->copies[name] = alloc_resize(search->copies[name], cache->slots * sizeof(uint32_t));
        memcpy(search->copies[name], cache->tags, cache->slots * sizeof(uint32_t));
    }
}

static uint32_t take_new_line(const CpuCache *cache, uint32_t *copy)
{
    uint32_t filled = CPU_NO_LINE;
    if (memcmp(copy, cache->tags, cache->slots * sizeof *copy) == 0)
        return filled;
    for (uint32_t slot = 0; slot < cache->slots; slot++) {
        if (copy[slot] == cache->tags[slot])
            continue;
        uint32_t line = cpu_cache_line(cache, cache->tags[slot]);
        if (line != CPU_NO_LINE && line != cpu_cache_line(cache, copy[slot]))
            filled = line;
        copy[slot] = cache->tags[slot];
    }
    return filled;
}

static void add_step(void *user, const CpuStep *step)
{
    StepSearch *search = user;
    PastSteps *steps = &search->steps;
    PastStep *latest = steps->list;
    /* A read of the Voodoo waits before its instruction, and everything else after it. */
    bool before_read = step->kind == CPU_STEP_WAIT && step->counts[REASON_VOODOO_READ];
    bool after_read = steps->count && latest->step.kind == CPU_STEP_WAIT;
    if (after_read || (step->kind == CPU_STEP_WAIT && !before_read)) {
        if (!steps->count)
            return;
        latest->step.kind = after_read ? step->kind : latest->step.kind;
        latest->step.clocks += step->clocks;
        for (unsigned i = 0; i < CPU_COUNTERS; i++)
            latest->step.counts[i] += step->counts[i];
    } else {
        memmove(latest + 1, latest, (PAST_STEPS - 1) * sizeof *latest);
        steps->count = MIN(steps->count + 1, PAST_STEPS);
        latest->step = *step;
        memset(latest->filled, 0xFF, sizeof latest->filled);
    }
    for (CpuCacheName name = 0; name < CPU_CACHES && step->kind != CPU_STEP_WAIT; name++)
        latest->filled[name] = take_new_line(&search->caches[name], search->copies[name]);
    latest->left_load = cpu_load_is_missing(search->cpu);
}

static bool found_steps(void *user)
{
    return ((StepSearch *)user)->steps.count == PAST_STEPS;
}

PastSteps history_steps(Debugger *debugger)
{
    StepSearch search = {0};
    history_query(debugger,
                  &(HistoryQuery){&search, copy_tags, .step = add_step, .found = found_steps});
    for (CpuCacheName name = 0; name < CPU_CACHES; name++)
        free(search.copies[name]);
    return search.steps;
}
