/* What the schedule's files share. An `entry` is an index into the table, and stands for a pixel.
 */
#pragma once

#include "sst/pixel/vector_passes.h"
#include "sst/schedule/schedule.h"

enum {
    FIRST_REL_CLK = 16,     /* so that clock 0 is in the past, whatever latency is added to it */
    MAX_ACCOUNT_CLK = 2048, /* the longest interval that sums.c takes */
    END_GAP = 1 << 29,      /* candidates before the entry after the last, which so never comes */
    LINE_PIXELS = LINE_BYTES / 2,
};

/* What sums.c finds for an interval, beside the stall reasons. */
typedef struct ScheduleSums {
    uint32_t credits_clk, joins_clk, waits_clk[BUFFER_KINDS]; /* each queue's level, added up */
    uint32_t no_credit_clk, hits[BUFFER_KINDS], verdicts[SST_VERDICTS];
} ScheduleSums;

/* Adds a batch of entries. Returns false, and leaves out the row, if a pixel is off its buffer. */
VECTOR_FUNCTION(bool, schedule_prepare, Schedule *s);

/* Computes every clock that follows from those known so far. */
VECTOR_FUNCTION(void, schedule_solve, Schedule *s);

/*
 * Adds up the interval from `from` to the present, and charges its stalls to `clocks`. The entries
 * before `first` must have retired before it. This also fills in the read caches' answer clocks.
 */
VECTOR_FUNCTION(ScheduleSums, schedule_sum, Schedule *s, StageClocks clocks, int first,
                RelClock from);

/* Stops sooner if the entries run out, the triangle ends or the schedule gives up. */
void schedule_run_events(Schedule *s, RelClock until);

/* Forgets all clocks of the entries from `first` on, which a stall has made too early. */
void schedule_retract(Schedule *s, int first);

/* The read caches' events: finding the next, carrying it out, and a fill's arrival. */
void schedule_plan_reads(Schedule *s, RelClock now);
void schedule_clock_reads(Schedule *s, RelClock now);
void schedule_line_arrived(Schedule *s, unsigned tag, RelClock now);

/* Brings the counters up to the present. The three functions after it need that. */
void schedule_account(Schedule *s);
void schedule_write_back(Schedule *s);
ReasonSet schedule_last_reasons(Schedule *s);
ReasonSet schedule_last_event_reasons(const Schedule *s); /* of the texture cache and the arbiter */

static inline Clock schedule_clock(const Schedule *s, RelClock time)
{
    return s->origin + (uint32_t)time;
}

/* The first entry from `first` on that does not pass a step before `time`, or else `end`. */
static inline int schedule_find(const Schedule *s, PixelStep step, int first, int end,
                                RelClock time)
{
    int count = end - first;
    for (; count > 1; count -= count / 2)
        first += s->time[step][first + count / 2 - 1] < time ? count / 2 : 0;
    return first + (count > 0 && s->time[step][first] < time);
}

/* The clock in which the flush begins, once every join is known. Until then, a lower bound. */
static inline RelClock schedule_earliest_end(const Schedule *s)
{
    RelClock retire = s->time[AT_RETIRE][s->joined - 1];
    if (s->joined < s->prepared)
        retire = MAX(retire, s->now) + s->prepared - s->joined;
    RelClock issue =
        s->time[AT_DISPATCH][s->dispatched - 1] - ISSUE_CLK + s->prepared - s->dispatched;
    return MAX(issue + (RelClock)s->ahead.uncovered, retire) + FLUSH_DELAY_CLK;
}

/*
 * The equations assume that a look-up that hits a read cache finds the previous pixel still queued
 * there. That is certain while no pixel takes longer than this from join to retirement: the
 * previous pixel is answered at least `credits - 2` clocks after the join of the one whose credit
 * this pixel takes, and this one is dispatched CREDIT_CLK after that one retires.
 */
static inline int schedule_max_retire_delay(const Schedule *s)
{
    return s->credits - 2 - CREDIT_CLK;
}

/* The next look-up's clock, unless a replay takes the cache's data port then. */
static inline RelClock schedule_next_lookup(const Schedule *s)
{
    RelClock free = MAX(s->time[AT_LOOKUP][s->looked_up - 1], s->texture.clock) + 1;
    return MAX(free, s->time[AT_DISPATCH][s->looked_up] + TMU_FRONT_CLK);
}

/* Whether all that the next join waits for has a known clock. */
static inline bool schedule_can_join(const Schedule *s)
{
    return (s->filled[BUFFER_COLOR][s->joined] | s->filled[BUFFER_AUX][s->joined] |
            s->time[AT_TEXEL][s->joined]) < NOT_YET;
}

/* Whether a LineRun that has been dispatched still has no fill, in either read cache. */
static inline bool schedule_owes_fill(const Schedule *s)
{
    return MIN(s->cache_runs[BUFFER_COLOR].unfetched, s->cache_runs[BUFFER_AUX].unfetched) < s->run;
}

/* The recurrence predicts hits ahead of time. The cache hears of them once they have happened. */
static inline void schedule_report_hits(Schedule *s, int end)
{
    for (int entry = s->hits_reported; entry < end; entry++)
        texture_cache_read(&s->tmu->cache, &s->texel_lines[entry]);
    s->hits_reported = MAX(s->hits_reported, end);
}

static inline PixelLine schedule_line(const Schedule *s, const WriteRun *run, BufferKind kind)
{
    PixelLine line = {s->base[kind] + run->offset, run->passed, {0}};
    memcpy(line.pixels, run->pixels[kind], sizeof line.pixels);
    return line;
}

/* The last pixel to have retired, if there is one, or else the first. */
static inline int schedule_oldest_entry(const Schedule *s)
{
    int entry = s->next[AT_RETIRE];
    return entry - (s->time[AT_RETIRE][entry - 1] > 0);
}
