/* What the units of run.c share. Each has a `plan_` function, which tells when it is next due. */
#pragma once

#include "sst/arbiter.h"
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

/* Whether a stretch that has begun lacks a fill, in either cache. */
static ALWAYS_INLINE bool any_unfetched(const Timetable *table)
{
    return MIN(table->fetching[BUFFER_COLOR].unfetched, table->fetching[BUFFER_AUX].unfetched) <
           table->stretch;
}
