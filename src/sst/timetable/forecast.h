/*
 * The times that follow from earlier rows, entered as far ahead as they can be told:
 *
 *   dispatch = the walker's arrival, or when the pixel a credit limit earlier has retired
 *   look-up  = the TMU's front end later, as long as the texture cache only hits
 *   join     = when its texel and its lines are there
 *   retire   = the pixel pipeline later
 *
 * and each no sooner than a clock after the row before. Only a combiner that refuses a pixel can
 * prove a forecast wrong, and then it is taken back.
 */
#pragma once

#include "sst/timetable/parts.h"

/* From a line's being there to the join, through its cache's answer register. */
enum { ANSWER_CLK = 1 };

/* From retiring to the dispatch of the pixel that gets the credit. */
enum { CREDIT_CLK = 2 };

static ALWAYS_INLINE void forecast_walk(Timetable *table, ptrdiff_t credits)
{
    ptrdiff_t row = table->walked, end = MIN(table->prepared, table->joined + credits);
    const Time *freed = table->at[STOP_RETIRE];
    Time time = table->at[STOP_DISPATCH][row - 1];
    for (; row < end; row++) {
        time = MAX(time + table->steps[row], freed[row - credits] + CREDIT_CLK);
        table->at[STOP_DISPATCH][row] = time;
    }
    table->walked = (int)row;
}

static ALWAYS_INLINE TexelLines forecast_lines(const Timetable *table, ptrdiff_t row)
{
    const uint16_t *upper = table->texel_lines[0][row], *lower = table->texel_lines[1][row];
    return (TexelLines){{upper[0], upper[1], lower[0], lower[1]}};
}

/* Then no line can be evicted, and nothing competes for the cache, before the next miss. */
static ALWAYS_INLINE bool forecast_tmu_is_calm(const Tmu *tmu)
{
    return queue_empty(&tmu->replays) && tmu->cache.prefetch == TAG_EMPTY;
}

static ALWAYS_INLINE Time forecast_next_look_up(const Timetable *table)
{
    Time free = MAX(table->at[STOP_LOOK_UP][table->looked - 1], table->texture.latest) + 1;
    return MAX(free, table->at[STOP_DISPATCH][table->looked] + TMU_FRONT_CLK);
}

static ALWAYS_INLINE void forecast_hits(Timetable *table, const TextureCache *cache)
{
    ptrdiff_t row = table->looked, end = table->walked;
    Time time = forecast_next_look_up(table) - 1;
    for (; row < end && texture_cache_hits(cache, forecast_lines(table, row)); row++) {
        time = MAX(time + 1, table->at[STOP_DISPATCH][row] + TMU_FRONT_CLK);
        table->at[STOP_LOOK_UP][row] = time;
        table->at[STOP_TEXEL][row] = time + TMU_BACK_CLK;
    }
    table->looked = (int)row;
}

/* Without a texture, a pixel takes a clock to reach its caches, or none if it needs none. */
static ALWAYS_INLINE void forecast_untextured(Timetable *table)
{
    Time delay = table->route ? 1 + ANSWER_CLK : 0;
    for (ptrdiff_t row = table->looked; row < table->walked; row++)
        table->at[STOP_TEXEL][row] = table->at[STOP_DISPATCH][row] + delay;
    table->looked = table->walked;
}

static ALWAYS_INLINE Time forecast_joinable(const Timetable *table, ptrdiff_t row)
{
    Time filled = MAX(table->filled[BUFFER_COLOR][row], table->filled[BUFFER_AUX][row]);
    return MAX(filled + ANSWER_CLK, table->at[STOP_TEXEL][row]);
}

static ALWAYS_INLINE void forecast_joins(Timetable *table)
{
    ptrdiff_t row = table->joined;
    Time joins = table->at[STOP_JOIN][row - 1], retires = table->at[STOP_RETIRE][row - 1];
    for (Time joinable; (joinable = forecast_joinable(table, row)) < NOT_YET; row++) {
        table->at[STOP_JOIN][row] = joins = MAX(joins + 1, joinable);
        table->at[STOP_RETIRE][row] = retires = MAX(retires + 1, joins + PIXEL_PIPELINE_CLK);
    }
    table->joined = (int)row;
}

static ALWAYS_INLINE void forecast(Sst *sst)
{
    Timetable *table = &sst->timetable;
    do {
        forecast_joins(table);
        forecast_walk(table, sst->fbi.credit_limit);
        if (!(table->route & VIA_TMU))
            forecast_untextured(table);
        else if (forecast_tmu_is_calm(&sst->tmu))
            forecast_hits(table, &sst->tmu.cache);
    } while (forecast_joinable(table, table->joined) < NOT_YET);
}

static inline void forecast_take_back(Timetable *table, int first)
{
    for (Stop stop = STOP_DISPATCH; stop < STOPS; stop++)
        for (int row = first; row < table->walked; row++)
            table->at[stop][row] = NOT_YET;
    table->walked = first;
    table->looked = MIN(table->looked, first);
    table->joined = MIN(table->joined, first);
}

/* A row retires a clock later, and so do those right behind it. Returns whether more changes. */
static ALWAYS_INLINE bool forecast_put_off(Timetable *table, ptrdiff_t row, ptrdiff_t credits)
{
    Time *retires = table->at[STOP_RETIRE];
    bool taken_back = false;
    do {
        retires[row]++;
        if (row + credits < table->walked &&
            UNLIKELY(table->at[STOP_DISPATCH][row + credits] < retires[row] + CREDIT_CLK)) {
            forecast_take_back(table, (int)(row + credits));
            taken_back = true;
        }
        row++;
    } while (retires[row] == retires[row - 1]);
    return taken_back;
}
