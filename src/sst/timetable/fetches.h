/*
 * The read caches' fills. As a rule a stretch's first pixel starts one. If it cannot, or the line
 * is evicted too soon, a later pixel does as it is dispatched, or the oldest one that waits.
 */
#pragma once

#include "sst/timetable/due.h"

static inline int waiter_of(const Timetable *table, BufferKind kind, int stretch)
{
    return table->stretches[stretch].row + table->stretches[stretch].waiter[kind];
}

/* The first clock in which a row is its cache's oldest look-up. */
static inline Time oldest_from(const Timetable *table, BufferKind kind, int row)
{
    return MAX(table->at[STOP_DISPATCH][row], forecast_answer(table, kind, row - 1)) + 1;
}

/* The first clock from `now` on in which a pixel of the newest stretch asks for its line again. */
static inline Time asks_again(const Timetable *table, BufferKind kind, Time now)
{
    const Stretch *newest = &table->stretches[table->stretch - 1];
    if (bit(newest->fetched, kind))
        return NOT_YET;
    return table->at[STOP_DISPATCH]
                    [timetable_row_at(table, STOP_DISPATCH, newest->row, newest[1].row, now)];
}

static NEVER_INLINE void plan_late_fetches(Sst *sst, Time now)
{
    Timetable *table = &sst->timetable;
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        const ReadCache *cache = &sst->fbi.caches[kind];
        int stretch = table->fetching[kind].unfetched;
        if (stretch >= table->stretch || !fills_have_room(&cache->fills, cache->fill_slots))
            continue;
        Time oldest = MAX(oldest_from(table, kind, waiter_of(table, kind, stretch)), now + 1);
        table->stretch_due = MIN(table->stretch_due, MIN(oldest, asks_again(table, kind, now + 1)));
    }
}

static ALWAYS_INLINE void plan_stretches(Sst *sst, Time now)
{
    Timetable *table = &sst->timetable;
    table->stretch_due = table->at[STOP_DISPATCH][table->stretches[table->stretch].row];
    if (UNLIKELY(any_unfetched(table)))
        plan_late_fetches(sst, now);
}

static inline int dispatched_between(const Timetable *table, int first, int end, Time from, Time to)
{
    return timetable_row_at(table, STOP_DISPATCH, first, end, MAX(from, to)) -
           timetable_row_at(table, STOP_DISPATCH, first, end, from);
}

/* The pixels that lack their answers by the end of this clock must fetch the line again. */
static NEVER_INLINE void evict(Sst *sst, BufferKind kind, int victim, Time now)
{
    Timetable *table = &sst->timetable;
    Stretch *stretch = &table->stretches[victim];
    int waiter = waiter_of(table, kind, victim), row = waiter, end = stretch[1].row;
    while (row < end && forecast_answer(table, kind, row) <= now)
        row++;
    if (row == end)
        return;

    /* The rows will not tell of the line's first stay any more. */
    Fetching *fetching = &table->fetching[kind];
    Time filled = table->filled[kind][waiter];
    Time missed =
        MAX(MAX(oldest_from(table, kind, waiter), stretch->evicted[kind] + 1), table->counted);
    if (missed < filled)
        fetching->missing_clk +=
            filled - missed - dispatched_between(table, waiter, table->walked, missed, filled);
    fetching->hits += dispatched_between(table, waiter, end, MAX(filled, table->counted), now + 1);

    stretch->fetched &= ~(1 << kind);
    stretch->waiter[kind] = (uint8_t)(row - stretch->row);
    stretch->evicted[kind] = now;
    fetching->unfetched = MIN(fetching->unfetched, victim);
    forecast_unfill(table, kind, row, (int)sst->fbi.credit_limit);
    table->forecast_due = now;
}

/* Returns whether the cache could start the fill. */
static ALWAYS_INLINE bool fetch(Sst *sst, BufferKind kind, int stretch, Time now)
{
    Timetable *table = &sst->timetable;
    Fetching *fetching = &table->fetching[kind];
    ReadCache *cache = &sst->fbi.caches[kind];
    uint32_t line = table->base[kind] / LINE_BYTES + table->stretches[stretch].line;
    uint32_t index = line & cache->index_mask;
    if (!read_cache_can_fill(cache, line * LINE_BYTES))
        return false;

    int victim = fetching->occupant[index] - table->stretches_dropped;
    if (cache->tags[index] != TAG_EMPTY && victim >= 0 &&
        UNLIKELY(table->at[STOP_JOIN][table->stretches[victim + 1].row - 1] > now))
        evict(sst, kind, victim, now);
    fetching->occupant[index] = stretch + table->stretches_dropped;
    fetching->filling[fills_next_slot(&cache->fills)] = stretch;
    read_cache_allocate(cache, clock_of(table, now), line);
    table->asking = true;

    table->stretches[stretch].fetched |= 1 << kind;
    while (bit(table->stretches[fetching->unfetched].fetched, kind))
        fetching->unfetched++;
    return true;
}

/* read_cache_clock(), for a cache that owes a stretch its fill. */
static NEVER_INLINE void fetch_late(Sst *sst, BufferKind kind, Time now)
{
    Timetable *table = &sst->timetable;
    int oldest = table->fetching[kind].unfetched;
    if (oldest_from(table, kind, waiter_of(table, kind, oldest)) <= now &&
        fetch(sst, kind, oldest, now))
        return;
    if (asks_again(table, kind, now) == now)
        fetch(sst, kind, table->stretch - 1, now);
}

static ALWAYS_INLINE void clock_caches(Sst *sst, Time now)
{
    Timetable *table = &sst->timetable;
    int next = table->stretch;
    table->stretch += table->at[STOP_DISPATCH][table->stretches[next].row] == now;
#pragma GCC unroll 2
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        int unfetched = table->fetching[kind].unfetched;
        if (unfetched >= table->stretch)
            continue;
        if (LIKELY(unfetched == next))
            fetch(sst, kind, next, now);
        else
            fetch_late(sst, kind, now);
    }
    plan_stretches(sst, now);
}
