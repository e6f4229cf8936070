/* Making forecasts, and taking them back when a pixel is refused or a line evicted. */
#pragma once

#include "sst/timetable/parts.h"

/* From a line's being there to the join, through its cache's answer register. */
enum { ANSWER_CLK = 1 };

/* From retiring to the dispatch of the pixel that gets the credit. */
enum { CREDIT_CLK = 2 };

void forecast_baseline(Sst *sst);
void forecast_avx2(Sst *sst);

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

static ALWAYS_INLINE bool forecast_can_join(const Timetable *table)
{
    ptrdiff_t row = table->joined;
    return (table->filled[BUFFER_COLOR][row] | table->filled[BUFFER_AUX][row] |
            table->at[STOP_TEXEL][row]) < NOT_YET;
}

/* When a row has a read cache's answer, unless its line is evicted first. */
static inline Time forecast_answer(const Timetable *table, BufferKind kind, int row)
{
    Time free = MAX(table->at[STOP_JOIN][row - 1], table->at[STOP_DISPATCH][row] + 1);
    return MAX(free, table->filled[kind][row]);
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

/* A row waits for its line again, and so does all that depends on it. */
static inline void forecast_unfill(Timetable *table, BufferKind kind, int row, int credits)
{
    table->filled[kind][row] = NOT_YET;
    if (row + credits < table->walked)
        forecast_take_back(table, row + credits);
    for (; table->joined > row; table->joined--)
        table->at[STOP_JOIN][table->joined - 1] = table->at[STOP_RETIRE][table->joined - 1] =
            NOT_YET;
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
