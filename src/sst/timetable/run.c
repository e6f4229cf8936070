/*
 * The clocks that cannot be forecast, each in the plain path's order: a line is asked for or
 * arrives, a beat leaves its combiner, or the texture cache deals with a miss.
 */
#include "sst/arbiter.h"
#include "sst/pixel/vector_passes.h"
#include "sst/timetable/forecast.h"

static ALWAYS_INLINE Clock clock_of(const Timetable *table, Time time)
{
    return table->origin + (uint32_t)time;
}

static ALWAYS_INLINE Time time_of(const Timetable *table, Clock clock)
{
    return (Time)MIN(clock - table->origin, NOT_YET);
}

static ALWAYS_INLINE void note(Doings *doings, Time now, SstReason reason)
{
    doings->latest = now;
    doings->latest_reason = reason;
}

static ALWAYS_INLINE void stop_at(Timetable *table, Time time)
{
    table->until = MIN(table->until, time);
}

static void give_up_after(Timetable *table, Time now)
{
    table->stuck = true;
    stop_at(table, now + 1);
}

/* The `plan_` functions tell when a unit is next due, after `now`. */
static ALWAYS_INLINE void plan_tmu(Sst *sst, Time now)
{
    Timetable *table = &sst->timetable;
    table->tmu_due = sst->tmu.stirred ? now + 1 : forecast_next_look_up(table);
}

/* Whether a stretch that has begun lacks a fill, in either cache. */
static ALWAYS_INLINE bool any_unfetched(const Timetable *table)
{
    return MIN(table->fetching[BUFFER_COLOR].unfetched, table->fetching[BUFFER_AUX].unfetched) <
           table->stretch;
}

static int waiter_of(const Timetable *table, BufferKind kind, int stretch)
{
    return table->stretches[stretch].row + table->stretches[stretch].waiter[kind];
}

/* The first clock in which a row is its cache's oldest look-up. */
static Time oldest_from(const Timetable *table, BufferKind kind, int row)
{
    return MAX(table->at[STOP_DISPATCH][row], forecast_answer(table, kind, row - 1)) + 1;
}

/* The first clock from `now` on in which a pixel of the newest stretch asks for its line again. */
static Time asks_again(const Timetable *table, BufferKind kind, Time now)
{
    const Stretch *newest = &table->stretches[table->stretch - 1];
    if (bit(newest->fetched, kind))
        return NOT_YET;
    return table->at[STOP_DISPATCH][timetable_row_at(table, STOP_DISPATCH, newest->row, newest[1].row, now)];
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

static ALWAYS_INLINE Time closing_time(const Timetable *table, const Beat *beat)
{
    return table->at[STOP_RETIRE][beat->closer];
}

static ALWAYS_INLINE void plan_beat(Timetable *table)
{
    table->beat_due = closing_time(table, &table->beats[table->beat]);
}

/* Every read is of a line. That its burst has begun concerns nobody until it ends. */
static ALWAYS_INLINE void plan_memory(Sst *sst)
{
    const Ddr *ddr = &sst->ddr;
    Clock begins = ddr->burst.beats ? ddr->burst.due : ddr->first_due;
    sst->timetable.memory_due = time_of(&sst->timetable, begins) + LINE_BEATS;
}

static void look_ahead(Sst *sst, Time now)
{
    Timetable *table = &sst->timetable;
    PASS_FOR(table->plan.vectors, forecast)(sst);
    table->forecast_due = NOT_YET;
    plan_tmu(sst, now);
    plan_stretches(sst, now);
    plan_beat(table);
    if (!table->scout.done)
        stop_at(table, table->at[STOP_DISPATCH][table->prepared - 1]);
    else if (table->joined == table->prepared)
        stop_at(table, timetable_earliest_end(table));
}

/* Unless a fill waits for the join, nothing comes of it until it retires, and more may gather. */
static ALWAYS_INLINE void read_texels(Timetable *table, ptrdiff_t row, Time now)
{
    Time joins = table->at[STOP_TEXEL][row] = now + TMU_BACK_CLK;
    if (row == table->joined)
        table->forecast_due = MIN(table->forecast_due, joins + (any_unfetched(table) ? 0 : PIXEL_PIPELINE_CLK - 1));
}

/* tmu_replay() */
static ALWAYS_INLINE TmuClaims replay(Sst *sst, Time now)
{
    Timetable *table = &sst->timetable;
    Tmu *tmu = &sst->tmu;
    ptrdiff_t row = table->replay[queue_head(&tmu->replays)];
    TexelLines lines = forecast_lines(table, row);
    bool missing = !texture_cache_hits(&tmu->cache, lines);
    bool unserved = table->at[STOP_TEXEL][row] == NOT_YET;
    TmuClaims claims = {false, missing ? texture_cache_wanted(&tmu->cache, lines) : TAG_EMPTY};
    if (!unserved || !missing) {
        claims.read = unserved;
        queue_pop(&tmu->replays, clock_of(table, now));
        tmu->stirred = true;
    } else if (queue_level(&tmu->replays) >= 2) {
        row = table->replay[(tmu->replays.out + 1) % MAX_TOKENS];
        claims.read = (table->at[STOP_TEXEL][row] == NOT_YET) &
                      texture_cache_hits(&tmu->cache, forecast_lines(table, row));
    }
    if (claims.read) {
        read_texels(table, row, now);
        tmu->replayed++;
    }
    return claims;
}

/* tmu_look_up(). Returns whether it took the sample. */
static ALWAYS_INLINE bool look_up(Sst *sst, Time now, TmuClaims *claims)
{
    Timetable *table = &sst->timetable;
    Tmu *tmu = &sst->tmu;
    TexelLines lines = forecast_lines(table, table->looked);
    if (texture_cache_hits(&tmu->cache, lines)) {
        if (claims->read)
            return false;
        read_texels(table, table->looked, now);
    } else {
        if (claims->fill == TAG_EMPTY)
            claims->fill = texture_cache_wanted(&tmu->cache, lines);
        table->replay[queue_push(&tmu->replays, clock_of(table, now))] = (int16_t)table->looked;
        tmu->stirred |= queue_level(&tmu->replays) <= 2;
    }
    table->at[STOP_LOOK_UP][table->looked++] = now;
    return true;
}

/* tmu_clock(). An untextured triangle can inherit a prefetch. */
static ALWAYS_INLINE void clock_tmu(Sst *sst, Time now)
{
    Timetable *table = &sst->timetable;
    Tmu *tmu = &sst->tmu;
    bool retry = tmu->stirred, waiting = !queue_empty(&tmu->replays);
    tmu->stirred = false;
    TmuClaims claims = {false, TAG_EMPTY};
    if (retry && waiting)
        claims = replay(sst, now);
    bool looks = forecast_next_look_up(table) <= now && look_up(sst, now, &claims);

    if (claims.fill != TAG_EMPTY)
        texture_cache_demand(&tmu->cache, clock_of(table, now), claims.fill);
    if (claims.fill != TAG_EMPTY ||
        (retry && texture_cache_prefetch(&tmu->cache, clock_of(table, now)))) {
        tmu->stirred = true;
        table->asking |= tmu->cache.fills.unsent != 0;
    }

    /* The rows tell the look-ups. While any wait, every one of them comes through here. */
    Doings *doings = &table->texture;
    bool works = looks || claims.read;
    doings->clocks[SST_WORKING] += works && !looks;
    if (waiting)
        doings->clocks[SST_TEXTURE_MISS] += now - MAX(doings->latest + 1, table->counted) + !works;
    note(doings, now, works ? SST_WORKING : waiting ? SST_TEXTURE_MISS : SST_IDLE);

    if (forecast_tmu_is_calm(tmu))
        table->forecast_due = now;
    plan_tmu(sst, now);
}

static int dispatched_between(const Timetable *table, int first, int end, Time from, Time to)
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
    Time missed = MAX(MAX(oldest_from(table, kind, waiter), stretch->evicted[kind] + 1), table->counted);
    if (missed < filled)
        fetching->missing_clk += filled - missed - dispatched_between(table, waiter, table->walked, missed, filled);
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

static NEVER_INLINE void refuse(Sst *sst, Time now)
{
    Timetable *table = &sst->timetable;
    const Beat *beat = &table->beats[table->beat];
    int credits = (int)sst->fbi.credit_limit;
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        sst->fbi.combiners[kind].updates += bit(table->beat_taken, kind); /* it takes it again */

    /* Taken again, a complete line's last pixel opens another. */
    if (table->beat_taken && beat->passed == ALL_BEAT_PIXELS)
        give_up_after(table, now);
    if (table->route & VIA_CACHES &&
        now + 1 - table->at[STOP_JOIN][beat->closer] >= timetable_longest_retiring(credits))
        give_up_after(table, now);
    if (forecast_put_off(table, beat->closer, credits))
        table->forecast_due = now;
}

/* combiner_put(), for a pixel that needs the slot. */
static ALWAYS_INLINE void close_beat(Sst *sst, Time now)
{
    Timetable *table = &sst->timetable;
    bool refused = false;
#pragma GCC unroll 2
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        PixelLine *slot = &sst->fbi.combiners[kind].slot;
        if (!sst->fbi.draw.shade.writes[kind] || bit(table->beat_taken, kind))
            continue;
        if (slot->present) {
            refused = true;
        } else {
            *slot = timetable_line(table, &table->beats[table->beat], kind);
            table->beat_taken |= 1u << kind;
        }
    }
    table->asking = true;
    if (refused) {
        refuse(sst, now);
    } else {
        table->beat_taken = 0;
        table->beat++;
    }
    plan_beat(table);
}

/* Closes beats and sends them in the next clocks, while nothing else is due or asks for memory. */
static ALWAYS_INLINE void write_freely(Sst *sst, Time other_due)
{
    Timetable *table = &sst->timetable;
    const bool *writes = sst->fbi.draw.shade.writes;
    const int lines = writes[BUFFER_COLOR] + writes[BUFFER_AUX];
    while (table->beat_due + lines <= other_due) {
        const Beat *beat = &table->beats[table->beat];
        Time now = table->beat_due, next = closing_time(table, beat + 1);
        if (now + lines > next || !ddr_has_room_for_two(&sst->ddr, clock_of(table, now + 1)))
            return;
        table->beat++;
        table->beat_due = next;
#pragma GCC unroll 2
        for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
            if (!writes[kind])
                continue;
            Clock clock = clock_of(table, ++now);
            PixelLine line = timetable_line(table, beat, kind);
            device_run_scanout(sst, clock + 1);
            ddr_write(&sst->ddr, clock);
            arbiter_store_line(sst, &sst->fbi.combiners[kind], &line);
        }
        sst->arbiter.tmu_went_last = false;
        table->memory.clocks[SST_WORKING] += lines;
        note(&table->memory, now, SST_WORKING);
    }
}

static ALWAYS_INLINE void send(Sst *sst, Time now)
{
    Timetable *table = &sst->timetable;
    Tick tick = {.now = clock_of(table, now)};
    arbiter_send(sst, &tick);
    SstReason reason = reason_in(tick.reasons, SST_STAGE_MEMORY);
    table->memory.clocks[reason]++;
    note(&table->memory, now, reason);
    table->asking = arbiter_tmu_asks(sst) | arbiter_fbi_asks(sst);
    plan_memory(sst);
}

static ALWAYS_INLINE void begin_burst(Sst *sst, Time now)
{
    Ddr *ddr = &sst->ddr;
    if (!ddr->burst.beats && ddr->first_due < clock_of(&sst->timetable, now))
        ddr_begin_burst(ddr, ddr->first_due);
}

static ALWAYS_INLINE unsigned receive(Sst *sst, Time now)
{
    begin_burst(sst, now);
    unsigned tag = arbiter_receive(sst, &(Tick){.now = clock_of(&sst->timetable, now)});
    plan_memory(sst);
    return tag;
}

static ALWAYS_INLINE void deliver(Sst *sst, unsigned tag, Time now)
{
    Timetable *table = &sst->timetable;
    if (tag_kind(tag) == TAG_TEXTURE_FILL) {
        tmu_filled(&sst->tmu, tag_slot(tag));
        table->tmu_due = now + 1;
        return;
    }
    BufferKind kind = tag_kind(tag) == TAG_AUX_FILL ? BUFFER_AUX : BUFFER_COLOR;
    int row = waiter_of(table, kind, table->fetching[kind].filling[tag_slot(tag)]);
    read_cache_filled(&sst->fbi.caches[kind], tag_slot(tag));
    table->filled[kind][row] = now + 1;
    if (row == table->joined && forecast_can_join(table))
        table->forecast_due = now;
    if (table->fetching[kind].unfetched < table->stretch)
        table->stretch_due = now + 1;
}

static ALWAYS_INLINE void run_clock(Sst *sst, Time now)
{
    Timetable *table = &sst->timetable;
    unsigned arrived = table->memory_due <= now ? receive(sst, now) : 0;
    if (table->asking)
        send(sst, now);
    if (table->tmu_due <= now)
        clock_tmu(sst, now);
    if (table->beat_due <= now)
        close_beat(sst, now);
    if (table->stretch_due <= now) {
        if (table->forecast_due != NOT_YET)
            look_ahead(sst, now);
        clock_caches(sst, now);
    }
    if (arrived)
        deliver(sst, arrived, now);
    if (table->forecast_due <= now)
        look_ahead(sst, now);
}

/* The next clock that concerns more than memory's port, or than the TMU alone. */
static ALWAYS_INLINE Time next_clock(Sst *sst, Time now)
{
    Timetable *table = &sst->timetable;
    for (;;) {
        Time due = MIN(MIN(table->memory_due, table->until),
                       MIN(table->stretch_due, table->forecast_due));
        if (table->asking) {
            due = MIN(MIN(due, table->tmu_due), table->beat_due);
            if (++now == due)
                return now;
            send(sst, now);
            continue;
        }
        write_freely(sst, MIN(MIN(due, table->tmu_due), table->until - 1));
        due = MIN(due, table->beat_due);
        if (due <= table->tmu_due)
            return due;
        do
            clock_tmu(sst, now = table->tmu_due);
        while (table->tmu_due < MIN(due, table->forecast_due) && !table->asking);
        if (table->forecast_due == now)
            look_ahead(sst, now);
    }
}

void timetable_run_clocks(Sst *sst, Time until)
{
    Timetable *table = &sst->timetable;
    Time now = table->now - 1;
    table->until = until;
    table->asking = arbiter_tmu_asks(sst) | arbiter_fbi_asks(sst);
    plan_memory(sst);
    look_ahead(sst, now);
    while ((now = next_clock(sst, now)) < table->until)
        run_clock(sst, now);

    table->now = table->until;
    begin_burst(sst, table->now);
    if (table->forecast_due != NOT_YET)
        look_ahead(sst, table->now - 1);
}
