/* What the timetable's files share. */
#pragma once

#include "sst/device.h"

enum {
    FIRST_TIME = 16,   /* 0 is then long past, whatever delay is added */
    TOO_FAR = 1 << 29, /* candidates that lie before the row after the last */
    LINE_PIXELS = LINE_BYTES / 2,
};

/* What the rows say of a window of clocks. */
typedef struct Sums {
    uint32_t credits_clk, joins_clk, waits_clk[BUFFER_KINDS]; /* the queues' levels, added up */
    uint32_t no_credit;
    uint32_t join_latency, texture_miss, read_miss[BUFFER_KINDS];
    uint32_t retire_latency, backpressure;
    uint32_t verdicts[SST_PIXEL_MASKED + 1];
    struct {
        uint32_t busy, working, missing, hits;
    } caches[BUFFER_KINDS];
} Sums;

/* Adds a batch of rows. Returns false, with the table no worse, if a pixel strays. */
bool timetable_prepare_baseline(Timetable *table, const uint8_t *memory);
bool timetable_prepare_avx2(Timetable *table, const uint8_t *memory);

/*
 * Of the clocks from `from` to the table's present. No earlier row than `first` may be in them,
 * and none from `end` on may be dispatched. It fills in the caches' stops.
 */
Sums timetable_sum_baseline(Timetable *table, int first, int end, Time from);
Sums timetable_sum_avx2(Timetable *table, int first, int end, Time from);

/* Stops sooner if the rows run out, the triangle ends or the table gets stuck. */
void timetable_run_clocks(Sst *sst, Time until);

/* Brings the counters up to the table's present. */
void timetable_account(Sst *sst);

/* These need the counters to be up to date. */
ReasonSet timetable_last_reasons(Sst *sst);
ReasonSet timetable_last_doings(const Sst *sst);
void timetable_publish_tokens(Sst *sst);

/* The first row from `first` on that does not pass a stop before `time`, or else `end`. */
static inline int timetable_row_at(const Timetable *table, Stop stop, int first, int end, Time time)
{
    const Time *at = table->at[stop];
    int count = end - first;
    for (; count > 1; count -= count / 2)
        first += at[first + count / 2 - 1] < time ? count / 2 : 0;
    return first + (count > 0 && at[first] < time);
}

/* The first clock after the streaming, once all pixels have joined. Till then, a lower bound. */
static inline Time timetable_earliest_end(const Timetable *table)
{
    Time retires = table->at[STOP_RETIRE][table->joined - 1];
    if (table->joined < table->prepared)
        retires = MAX(retires, table->now) + table->prepared - table->joined;
    Time walks = table->at[STOP_DISPATCH][table->walked - 1] + table->prepared - table->walked;
    return MAX(walks + (Time)table->scout.skipped + 1, retires + 2);
}

/* Whether the next pixel might be issued in the present clock, and is not in the table. */
static inline bool timetable_needs_rows(const Timetable *table)
{
    return !table->scout.done && table->at[STOP_DISPATCH][table->prepared - 1] <= table->now;
}

/*
 * The forecasts take it that a read cache has earlier look-ups waiting whenever one hits. That is
 * so unless the credits are held up for longer than this between join and retiring.
 */
static inline int timetable_longest_retiring(int credits)
{
    return credits - 4;
}

static inline PixelLine timetable_line(const Timetable *table, const Beat *beat, BufferKind kind)
{
    PixelLine line = {table->base[kind] + beat->offset, beat->passed, {0}};
    memcpy(line.pixels, beat->pixels[kind], sizeof line.pixels);
    return line;
}

/* The last pixel to have retired, if there is one, or else the first. */
static inline int timetable_oldest_row(const Timetable *table)
{
    int row = table->next[STOP_RETIRE];
    return row - (table->at[STOP_RETIRE][row - 1] > 0);
}

/* A row ends with the first candidate past its span, or with the box. */
static inline int last_candidate(const Triangle *triangle, Span span)
{
    return span_length(span) ? MIN(span.last + 1, triangle->columns.last) : triangle->columns.last;
}
