/*
 * The clocks that cannot be forecast, each in the plain path's order: a line is asked for or
 * arrives, a beat leaves its combiner, or the texture cache deals with a miss.
 */
#include "sst/pixel/vector_passes.h"
#include "sst/timetable/beats.h"
#include "sst/timetable/fetches.h"
#include "sst/timetable/texels.h"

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
        if (table->forecast_due != NOT_YET) /* a fill can depend on the joins so far */
            look_ahead(sst, now);
        clock_caches(sst, now);
    }
    if (arrived)
        deliver(sst, arrived, now);
    if (table->forecast_due <= now)
        look_ahead(sst, now);
}

/* Carries out the clocks after `now` that concern only one unit, and returns the next other. */
static ALWAYS_INLINE Time next_clock(Sst *sst, Time now)
{
    Timetable *table = &sst->timetable;
    for (;;) {
        Time due =
            MIN(MIN(table->memory_due, table->until), MIN(table->stretch_due, table->forecast_due));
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
