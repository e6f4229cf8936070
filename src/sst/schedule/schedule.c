/* A schedule's life: taking a triangle over, moving the table along it, and handing it back. */
#include <limits.h>

#include "sst/schedule/internal.h"

static bool is_at_start(const Fbi *fbi, const Tmu *tmu)
{
    return fbi->phase == FBI_STREAM && fbi->walker.y == fbi->draw.triangle.rows.first &&
           fbi->walker.x == walker_candidates(&fbi->draw, fbi->walker.span).first &&
           !fbi->issuing && queue_empty(&fbi->credits) && queue_empty(&tmu->rob) &&
           queue_empty(&tmu->cache.replays) && !tmu->upload.lanes;
}

/* The equations have no term for a stall of the issue register. These parameters allow one. */
static bool issue_can_stall(const Schedule *s)
{
    bool tmu_can_fill = (int)MIN(s->tmu->rob_slots, s->tmu->cache.replay_slots) < s->credits;
    bool reads_can_refuse = schedule_max_retire_delay(s) <= PIXEL_PIPELINE_CLK;
    return (tmu_can_fill && s->route & VIA_TMU) || (reads_can_refuse && s->route & VIA_CACHES);
}

static void place_buffers(Schedule *s, const Draw *draw, unsigned displayed)
{
    uint32_t color = s->base[BUFFER_COLOR] = surface_base(&draw->surface, BUFFER_COLOR, displayed);
    uint32_t aux = s->base[BUFFER_AUX] = surface_base(&draw->surface, BUFFER_AUX, displayed);
    s->room = SST_FBI_BYTES - MIN(MAX(color, aux), SST_FBI_BYTES);
    if (draw->shade.reads[BUFFER_AUX] || draw->shade.writes[BUFFER_AUX])
        s->room = MIN(s->room, MAX(color, aux) - MIN(color, aux));
}

/* batch_plan() needs a box that is not empty. */
static SstSpan clipped_side(SstSpan box, SstSpan clip)
{
    SstSpan both = span_intersect(box, clip);
    return span_length(both) ? both : box;
}

/* The entries before the first stand for pixels that retired long ago, so every credit is free. */
static void clear_table(Schedule *s)
{
    int first = TABLE_MARGIN + s->credits;
    memset(s->time[AT_RETIRE], 0, first * sizeof(RelClock));
    for (PixelStep step = 0; step < PIXEL_STEPS; step++) {
        s->next[step] = first;
        s->time[step][first - 2] = s->time[step][first - 1] = 0;
    }
    s->time[AT_DISPATCH][first - 1] = FIRST_REL_CLK;
    s->candidates[first - 1] = 0;
    s->prepared = s->dispatched = s->looked_up = s->joined = first;
    s->issued = s->located = s->hits_reported = first;
    s->rob_bias = (uint32_t)s->tmu->rob.in - first;
    s->write = s->write_count = s->run = s->run_count = s->runs_dropped = 0;
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        s->filled[kind][first - 1] = 0;
        s->cache_runs[kind].unfetched = bit(s->route, kind) ? 0 : INT_MAX;
    }
}

bool schedule_begin(Schedule *s, Clock now)
{
    const Draw *draw = &s->fbi->draw;
    const Triangle *triangle = &draw->triangle;
    s->route = s->fbi->route;
    s->credits = (int)s->fbi->credit_limit;
    if (!is_at_start(s->fbi, s->tmu) || issue_can_stall(s))
        return false;
    place_buffers(s, draw, *s->fbi->ports.displayed);
    s->origin = now - FIRST_REL_CLK;
    s->streams_until = now;
    s->now = s->counted = s->written_back = FIRST_REL_CLK;
    s->texture.clock = s->memory.clock = s->write_backs = 0;
    s->write_taken = s->unwalked = 0;
    clear_table(s);

    WalkAhead *ahead = &s->ahead;
    ahead->y = ahead->rows.last = triangle->rows.first - 1;
    ahead->rest = (SstSpan){0, -1};
    ahead->candidates = ahead->uncovered = 0;
    ahead->stipple = s->fbi->ports.state->stipple;
    ahead->done = s->gives_up = s->refetches = false;
    batch_plan(&s->plan, draw, clipped_side(triangle->columns, triangle->clip_columns),
               clipped_side(triangle->rows, triangle->clip_rows), s->vectors);
    return s->in_use = PASS_FOR(s->vectors, schedule_prepare)(s);
}

#define SLIDE(column, by, count) memmove(&(column)[0], &(column)[by], (count) * sizeof(column)[0])

static void slide_writes(Schedule *s, int by)
{
    s->write_count -= s->write;
    SLIDE(s->writes, s->write, s->write_count);
    s->write = 0;
    for (WriteRun *run = s->writes; run < s->writes + s->write_count; run++) {
        run->first = (int16_t)MAX(run->first - by, -BEAT_PIXELS);
        run->closer = (int16_t)(run->closer - by);
    }
}

static void slide_line_runs(Schedule *s, int by)
{
    int dropped = 0;
    while (dropped < s->run_count && s->runs[dropped].first - by < TABLE_MARGIN)
        dropped++;
    s->runs_dropped += dropped;
    s->run -= dropped;
    s->run_count -= dropped;
    SLIDE(s->runs, dropped, s->run_count);
    for (int i = 0; i < s->run_count; i++)
        s->runs[i].first = (int16_t)(s->runs[i].first - by);
    for (CacheRuns *cache = s->cache_runs; cache < s->cache_runs + BUFFER_KINDS; cache++) {
        cache->unfetched -= dropped;
        for (unsigned slot = 0; slot < MAX_FILLS; slot++)
            cache->filling[slot] = MAX(cache->filling[slot] - dropped, 0);
    }
}

/*
 * Makes room for a batch, which must be prepared next. It keeps the pixels that can be in flight,
 * and the rest of the oldest one's LineRun.
 */
static void slide(Schedule *s)
{
    schedule_account(s);
    int by = s->next[AT_DISPATCH] - s->credits - LINE_PIXELS - TABLE_MARGIN;
    int kept = s->prepared - by;
    for (PixelStep step = 0; step < PIXEL_STEPS; step++) {
        SLIDE(s->time[step], by, kept);
        s->next[step] = MAX(s->next[step] - by, 1);
    }
    SLIDE(s->candidates, by, kept);
    SLIDE(s->offset, by, kept);
    SLIDE(s->verdict, by, kept);
    SLIDE(s->texel_lines, by, kept);
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        SLIDE(s->filled[kind], by, kept);

        SLIDE(s->value[kind], by, kept);
    }
    int *entries[] = {&s->prepared, &s->dispatched, &s->looked_up,    &s->joined,
                      &s->issued,   &s->located,    &s->hits_reported};
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        *entries[i] -= by;
    s->rob_bias += by;
    slide_writes(s, by);
    slide_line_runs(s, by);
}

static void finish_triangle(Schedule *s)
{
    Fbi *fbi = s->fbi;
    schedule_account(s);
    walker_start_row(&fbi->walker, &fbi->draw, fbi->draw.triangle.rows.last);
    s->unwalked = UINT32_MAX; /* to the end of that row, without visiting those before it */
    schedule_write_back(s);
    fbi->phase = FBI_FLUSH;
    s->stages->pipeline =
        schedule_last_event_reasons(s) | reason_set(SST_STAGE_WALKER, SST_PIXEL_DRAIN);
    s->in_use = false;
}

Clock schedule_run(Schedule *s, Clock until)
{
    RelClock goal = (RelClock)MIN(until - s->origin, LAST_REL_CLK);
    while (s->now < goal && !s->gives_up) {
        if (s->now == s->counted + MAX_ACCOUNT_CLK)
            schedule_account(s);
        schedule_run_events(s, MIN(goal, s->counted + MAX_ACCOUNT_CLK));
        if (s->gives_up)
            break;
        if (s->ahead.done && s->joined == s->prepared && s->now == schedule_earliest_end(s)) {
            finish_triangle(s);
            break;
        }
        if (!s->ahead.done && s->time[AT_DISPATCH][s->prepared - 1] <= s->now) {
            if (s->prepared + BATCH_PIXELS > TABLE_PIXELS)
                slide(s);
            s->gives_up = !PASS_FOR(s->vectors, schedule_prepare)(s);
        }
    }
    if (s->gives_up || s->now == LAST_REL_CLK)
        schedule_end(s);
    s->streams_until = schedule_clock(s, schedule_earliest_end(s) - 1);
    return schedule_clock(s, s->now);
}

void schedule_sync(Schedule *s)
{
    /* One write-back costs the host about as much as this many clocks of the plain path. */
    enum { WRITE_BACK_CLK = 32, FREE_WRITE_BACKS = 8 };
    if (!s->in_use || s->now == s->written_back)
        return;
    schedule_account(s);
    schedule_write_back(s);
    s->stages->pipeline = schedule_last_reasons(s);
    s->written_back = s->now;
    /* So for a debugger that steps through the triangle, the plain path is the faster one. */
    s->in_use = ++s->write_backs <= FREE_WRITE_BACKS + s->now / WRITE_BACK_CLK;
}

void schedule_end(Schedule *s)
{
    schedule_sync(s);
    s->in_use = false;
}
