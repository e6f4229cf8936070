/* What the timetable's files share. */
#pragma once

#include "sst/device.h"

/* What the rows say of a stretch of clocks. */
typedef struct Sums {
    uint32_t credits_clk, joins_clk, waits_clk[BUFFER_KINDS]; /* the queues' levels, added up */
    uint32_t no_credit;
    uint32_t join_latency, texture_miss, read_miss[BUFFER_KINDS];
    uint32_t retire_latency, backpressure;
    uint32_t verdicts[SST_PIXEL_MASKED + 1];
} Sums;

/* Adds a batch of rows. Returns false, with the table no worse, if a pixel strays. */
bool timetable_prepare_baseline(Timetable *table, const uint8_t *memory);
bool timetable_prepare_avx2(Timetable *table, const uint8_t *memory);

/* Of the clocks from `from` to the table's present. No earlier row than `first` may be in them. */
Sums timetable_sum_baseline(const Timetable *table, int first, Time from);
Sums timetable_sum_avx2(const Timetable *table, int first, Time from);

/* The rows must last: a clock can dispatch one. Stops sooner if the table gets stuck. */
void timetable_run_clocks(Sst *sst, Time until);

/* Brings the counters up to the table's present, all but `doings`. */
void timetable_account(Sst *sst);
void timetable_account_doings(Sst *sst);
ReasonSet timetable_last_reasons(Sst *sst);
ReasonSet reasons_of_doing(unsigned doing);

void timetable_publish_tokens(Sst *sst);

/* Of the next pixel: when the walker has reached it, and it has a credit. */
static ALWAYS_INLINE Time dispatch_time(const Timetable *table, ptrdiff_t row, ptrdiff_t credits)
{
    return MAX(table->at[STOP_DISPATCH][row - 1] + table->steps[row],
               table->at[STOP_RETIRE][row - credits] + 2);
}

static inline bool timetable_dispatched_all(const Timetable *table)
{
    return table->scout.done && table->next[STOP_DISPATCH] == table->prepared;
}

/* The last pixel to have retired, if there is one, or else the first. */
static inline int timetable_oldest_row(const Timetable *table)
{
    int row = table->next[STOP_RETIRE];
    return row - (table->at[STOP_RETIRE][row - 1] > 0);
}

static ALWAYS_INLINE Head head_in(unsigned doing, BufferKind kind)
{
    return doing >> HEAD_BITS * kind & ((1 << HEAD_BITS) - 1);
}

/* A row ends with the first candidate past its span, or with the box. */
static inline int last_candidate(const Triangle *triangle, Span span)
{
    return span_length(span) ? MIN(span.last + 1, triangle->columns.last) : triangle->columns.last;
}
