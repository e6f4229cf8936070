/*
 * The times that follow from earlier rows, entered as far ahead as they can be told:
 *
 *   dispatch = the walker's arrival, or when the pixel a credit limit earlier has retired
 *   look-up  = the TMU's front end later, as long as the texture cache only hits
 *   join     = when its texel and its lines are there
 *   retire   = the pixel pipeline later
 *
 * and each no sooner than a clock after the row before. So a time, less the row's number, is a
 * running maximum, and NOT_YET spreads by itself. Compiled for each width of vector.
 */
#include "sst/timetable/forecast.h"

#include "sst/pixel/lanes.h"
#include "sst/pixel/vector_passes.h"

/* A vector of rows' times: each at least `least`, and `gaps` after `before`. */
static ALWAYS_INLINE Lanes in_order(Time before, Lanes gaps, Lanes least)
{
    return lanes_running_max(lanes_max(lanes_of(before), least - gaps)) + gaps;
}

/* The same if `least` is in order already, and the gaps are of a clock. */
static ALWAYS_INLINE Lanes after(Time before, Lanes least)
{
    return lanes_max(lane_numbers() + (uint32_t)(before + 1), least);
}

static ALWAYS_INLINE void enter(Timetable *table, Stop stop, ptrdiff_t row, Lanes known,
                                Lanes times)
{
    lanes_store(&table->at[stop][row], lanes_select(known, times, lanes_of(NOT_YET)));
}

static ALWAYS_INLINE void walk(Timetable *table, ptrdiff_t credits)
{
    ptrdiff_t row = table->walked, end = MIN(table->prepared, table->joined + credits);
    for (; row < end; row += LANES) {
        Lanes steps = lanes_load(&table->candidates[row]) - (uint32_t)table->candidates[row - 1];
        Lanes credited = lanes_load(&table->at[STOP_RETIRE][row - credits]) + CREDIT_CLK;
        Lanes times = in_order(table->at[STOP_DISPATCH][row - 1], steps, credited);
        enter(table, STOP_DISPATCH, row, lanes_less(times, lanes_of(TOO_FAR)), times);
    }
    table->walked = (int)end;
}

static ALWAYS_INLINE void look_up_hits(Timetable *table, const TextureCache *cache)
{
    ptrdiff_t row = table->looked, end = row, walked = table->walked;
    while (end < walked && texture_cache_hits(cache, forecast_lines(table, end)))
        end++;
    Time before = forecast_next_look_up(table) - 1;
    for (; row < end; row += LANES, before += LANES) {
        Lanes known = lanes_less(lane_numbers(), lanes_of((uint32_t)(end - row)));
        Lanes times = after(before, lanes_load(&table->at[STOP_DISPATCH][row]) + TMU_FRONT_CLK);
        enter(table, STOP_LOOK_UP, row, known, times);
        enter(table, STOP_TEXEL, row, known, times + TMU_BACK_CLK);
    }
    table->looked = (int)end;
}

/* Without a texture, a pixel takes a clock to reach its caches, or none if it needs none. */
static ALWAYS_INLINE void pass_the_tmu(Timetable *table)
{
    uint32_t delay = table->route ? 1 + ANSWER_CLK : 0;
    for (ptrdiff_t row = table->looked; row < table->walked; row += LANES)
        lanes_store(&table->at[STOP_TEXEL][row],
                    lanes_load(&table->at[STOP_DISPATCH][row]) + delay);
    table->looked = table->walked;
}

static ALWAYS_INLINE void join(Timetable *table)
{
    ptrdiff_t row = table->joined;
    Time retired = table->at[STOP_RETIRE][row - 1];
    for (unsigned count = LANES; count == LANES; row += count, retired += LANES) {
        Lanes filled = lanes_max(lanes_load(&table->filled[BUFFER_COLOR][row]),
                                 lanes_load(&table->filled[BUFFER_AUX][row]));
        Lanes joinable = lanes_max(filled + ANSWER_CLK, lanes_load(&table->at[STOP_TEXEL][row]));
        Lanes times = in_order(table->at[STOP_JOIN][row - 1], lane_numbers() + 1, joinable);
        Lanes known = lanes_less(times, lanes_of(NOT_YET));
        enter(table, STOP_JOIN, row, known, times);
        enter(table, STOP_RETIRE, row, known, after(retired, times + PIXEL_PIPELINE_CLK));
        count = lanes_count(known);
    }
    table->joined = (int)row;
}

void THIS_PASS(forecast)(Sst *sst)
{
    Timetable *table = &sst->timetable;
    do {
        join(table);
        walk(table, sst->fbi.credit_limit);
        if (!(table->route & VIA_TMU))
            pass_the_tmu(table);
        else if (forecast_tmu_is_calm(&sst->tmu))
            look_up_hits(table, &sst->tmu.cache);
    } while (forecast_can_join(table));
}
