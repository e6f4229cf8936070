/* The write combiners, a beat at a time. Only the pixel that closes one can be refused. */
#pragma once

#include "sst/timetable/due.h"

static inline void give_up_after(Timetable *table, Time now)
{
    table->stuck = true;
    stop_at(table, now + 1);
}

static ALWAYS_INLINE Time closing_time(const Timetable *table, const Beat *beat)
{
    return table->at[STOP_RETIRE][beat->closer];
}

static ALWAYS_INLINE void plan_beat(Timetable *table)
{
    table->beat_due = closing_time(table, &table->beats[table->beat]);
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
