/*
 * The read caches' events. A cache starts every triangle empty, and no two LineRuns share a line,
 * so the first pixel of each run misses, and usually starts the fill as it is dispatched.
 *
 * If the cache cannot start it then, or evicts the line before the run is answered, the fill is
 * owed. The cache is then asked again whenever a pixel of the run is dispatched or is its oldest
 * look-up.
 */
#include "sst/schedule/internal.h"

/* The pixel of a run that waits for the fill. Those behind it wait for that pixel. */
static int waiter_of(const Schedule *s, BufferKind kind, int run)
{
    return s->runs[run].first + s->runs[run].waiter[kind];
}

/* The clock in which the cache answers a pixel, unless it evicts the line first. */
static RelClock answer_clock(const Schedule *s, BufferKind kind, int i)
{
    RelClock earliest = MAX(s->time[AT_JOIN][i - 1], s->time[AT_DISPATCH][i] + READ_QUEUE_CLK);
    return MAX(earliest, s->filled[kind][i]);
}

/* The first clock in which a run's waiter is the cache's oldest look-up. */
static RelClock oldest_from(const Schedule *s, BufferKind kind, int run)
{
    int waiter = waiter_of(s, kind, run);
    return MAX(s->time[AT_DISPATCH][waiter], answer_clock(s, kind, waiter - 1)) + 1;
}

/* The first clock from `now` on in which a pixel of the newest run arrives and finds no fill. */
static RelClock next_arriving_miss(const Schedule *s, BufferKind kind, RelClock now)
{
    const LineRun *newest = &s->runs[s->run - 1];
    if (bit(newest->fetched, kind))
        return NOT_YET;
    return s->time[AT_DISPATCH][schedule_find(s, AT_DISPATCH, newest->first, newest[1].first, now)];
}

static NEVER_INLINE void plan_owed_fills(Schedule *s, RelClock now)
{
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        int run = s->cache_runs[kind].unfetched;
        if (run >= s->run || !fills_have_room(&s->fbi->caches[kind].fills))
            continue;
        RelClock oldest = MAX(oldest_from(s, kind, run), now + 1);
        s->read_due = MIN(s->read_due, MIN(oldest, next_arriving_miss(s, kind, now + 1)));
    }
}

void schedule_plan_reads(Schedule *s, RelClock now)
{
    s->read_due = s->time[AT_DISPATCH][s->runs[s->run].first];
    if (UNLIKELY(schedule_owes_fill(s)))
        plan_owed_fills(s, now);
}

static int dispatched_between(const Schedule *s, int first, int end, RelClock from, RelClock to)
{
    return schedule_find(s, AT_DISPATCH, first, end, MAX(from, to)) -
           schedule_find(s, AT_DISPATCH, first, end, from);
}

/* The table is about to forget a line's first fill, so its stalls and hits are counted now. */
static void count_before_eviction(Schedule *s, BufferKind kind, int run, RelClock now)
{
    int waiter = waiter_of(s, kind, run), end = s->runs[run + 1].first;
    RelClock filled = s->filled[kind][waiter];
    RelClock from = MAX(MAX(oldest_from(s, kind, run), s->runs[run].evicted[kind] + 1), s->counted);
    int stalls = MAX(filled - from, 0) - dispatched_between(s, waiter, s->dispatched, from, filled);
    int hits = dispatched_between(s, waiter, end, MAX(filled, s->counted), now + 1);

    /* account.c will take these for waits for the join, and for misses. */
    s->stages->clocks[read_cache_stage(kind)][read_cache_miss_reason(kind)] += stalls;
    s->stages->clocks[read_cache_stage(kind)][SST_JOIN_WAIT] -= stalls;
    s->fbi->caches[kind].hits += hits;
    s->fbi->caches[kind].misses -= hits;
}

/* The run's pixels that are not answered by the end of this clock must wait for a second fill. */
static NEVER_INLINE void evict(Schedule *s, BufferKind kind, int victim, RelClock now)
{
    LineRun *run = &s->runs[victim];
    int waiter = waiter_of(s, kind, victim);
    while (waiter < run[1].first && answer_clock(s, kind, waiter) <= now)
        waiter++;
    if (waiter == run[1].first)
        return;
    count_before_eviction(s, kind, victim, now);
    s->refetches = true;
    run->fetched &= ~(1 << kind);
    run->waiter[kind] = (uint8_t)(waiter - run->first);
    run->evicted[kind] = s->solve_due = now;
    s->cache_runs[kind].unfetched = MIN(s->cache_runs[kind].unfetched, victim);

    s->filled[kind][waiter] = NOT_YET;
    if (waiter + s->credits < s->dispatched)
        schedule_retract(s, waiter + s->credits);
    for (; s->joined > waiter; s->joined--)
        s->time[AT_JOIN][s->joined - 1] = s->time[AT_RETIRE][s->joined - 1] = NOT_YET;
}

/* Offers the cache this clock's misses: of the oldest run that has no fill, and of the newest. */
static ALWAYS_INLINE void allocate(Schedule *s, BufferKind kind, RelClock now, bool oldest_misses,
                                   bool newest_misses)
{
    CacheRuns *runs = &s->cache_runs[kind];
    uint32_t base = s->base[kind] / LINE_BYTES;
    uint32_t oldest = oldest_misses ? base + s->runs[runs->unfetched].line : NO_LINE;
    uint32_t newest = newest_misses ? base + s->runs[s->run - 1].line : NO_LINE;
    ReadCacheFill fill =
        read_cache_allocate(&s->fbi->caches[kind], schedule_clock(s, now), oldest, newest);
    if (fill.line == NO_LINE)
        return;

    int run = fill.line == oldest ? runs->unfetched : s->run - 1;
    int victim = runs->occupant[fill.index] - s->runs_dropped;
    if (fill.evicts && victim >= 0 &&
        UNLIKELY(s->time[AT_JOIN][s->runs[victim + 1].first - 1] > now))
        evict(s, kind, victim, now);
    runs->occupant[fill.index] = run + s->runs_dropped;
    runs->filling[fill.slot] = run;
    s->requesting = true;
    s->runs[run].fetched |= 1 << kind;
    while (bit(s->runs[runs->unfetched].fetched, kind))
        runs->unfetched++;
}

static NEVER_INLINE void allocate_owed(Schedule *s, BufferKind kind, RelClock now)
{
    allocate(s, kind, now, oldest_from(s, kind, s->cache_runs[kind].unfetched) <= now,
             next_arriving_miss(s, kind, now) == now);
}

void schedule_clock_reads(Schedule *s, RelClock now)
{
    int next = s->run;
    s->run += s->time[AT_DISPATCH][s->runs[next].first] == now;
#pragma GCC unroll 2
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        if (UNLIKELY(s->cache_runs[kind].unfetched < next))
            allocate_owed(s, kind, now);
        else if (s->cache_runs[kind].unfetched < s->run)
            allocate(s, kind, now, false, true);
    }
    schedule_plan_reads(s, now);
}

void schedule_line_arrived(Schedule *s, unsigned tag, RelClock now)
{
    BufferKind kind = tag_buffer(tag);
    int waiter = waiter_of(s, kind, s->cache_runs[kind].filling[tag & TAG_SLOT_MASK]);
    s->filled[kind][waiter] = now + 1;
    if (waiter == s->joined && schedule_can_join(s))
        s->solve_due = now;
    if (s->cache_runs[kind].unfetched < s->run)
        s->read_due = now + 1;
}
