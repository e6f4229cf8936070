#include <limits.h>

#include "sst/pixel/vector_passes.h"
#include "sst/timetable/parts.h"

enum {
    LOOK_CLK = 32, /* that the plain path runs in the time that it takes to publish */
    FREE_LOOKS = 8,
};

static bool is_untouched(const Sst *sst)
{
    const Fbi *fbi = &sst->fbi;
    const Triangle *triangle = &fbi->draw.triangle;
    if (fbi->phase != FBI_STREAM || fbi->x != triangle->columns.first ||
        fbi->y != triangle->rows.first || fbi->issuing || !queue_empty(&fbi->credits))
        return false;
    return queue_empty(&sst->tmu.rob) && queue_empty(&sst->tmu.replays) && !sst->tmu.upload.lanes;
}

/* The table knows no full queue in the TMU, no idle read cache that hits, and one displayed buffer.
 */
static bool is_simple(const Sst *sst)
{
    const Tmu *tmu = &sst->tmu;
    bool may_fill = MIN(tmu->rob_slots, tmu->replay_slots) < sst->fbi.credit_limit;
    bool may_run_dry = timetable_longest_retiring((int)sst->fbi.credit_limit) <= PIXEL_PIPELINE_CLK;
    StreamRoute route = stream_route(&sst->fbi.draw.shade);
    return !(may_fill && route & VIA_TMU) && !(may_run_dry && route & VIA_CACHES) &&
           !video_swap_pending(&sst->video);
}

static void place_buffers(Timetable *table, const Draw *draw, unsigned displayed)
{
    uint32_t color = table->base[BUFFER_COLOR] =
        surface_base(&draw->surface, BUFFER_COLOR, displayed);
    uint32_t aux = table->base[BUFFER_AUX] = surface_base(&draw->surface, BUFFER_AUX, displayed);
    table->room = SST_FBI_BYTES - MIN(MAX(color, aux), SST_FBI_BYTES);
    if (draw->shade.reads[BUFFER_AUX] || draw->shade.writes[BUFFER_AUX])
        table->room = MIN(table->room, MAX(color, aux) - MIN(color, aux));
}

static Span overlap(Span box, Span clip)
{
    Span both = spans_meet(box, clip);
    return span_length(both) ? both : box;
}

/* The rows before the first stand for pixels that have long retired. */
static void clear_rows(Timetable *table, int credits)
{
    int first = TABLE_MARGIN + credits;
    memset(table->at[STOP_RETIRE], 0, first * sizeof(Time));
    for (Stop stop = 0; stop < STOPS; stop++) {
        table->next[stop] = first;
        table->at[stop][first - 2] = table->at[stop][first - 1] = 0;
    }
    table->at[STOP_DISPATCH][first - 1] = FIRST_TIME;
    table->candidates[first - 1] = 0;
    table->prepared = table->walked = table->looked = table->joined = first;
    table->issued = table->located = first;
    table->beat = table->beat_count = 0;
    table->stretch = table->stretch_count = table->stretches_dropped = 0;
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        table->filled[kind][first - 1] = 0;
        table->fetching[kind].unfetched = bit(table->route, kind) ? 0 : INT_MAX;
    }
}

static void prepare(Sst *sst)
{
    Timetable *table = &sst->timetable;
    table->stuck |= !PASS_FOR(table->plan.vectors, timetable_prepare)(table, sst->draw.memory);
}

bool timetable_begin(Sst *sst, Clock now)
{
    if (!is_untouched(sst) || !is_simple(sst))
        return false;
    Timetable *table = &sst->timetable;
    const Draw *draw = &sst->fbi.draw;
    const Triangle *triangle = &draw->triangle;
    table->route = stream_route(&draw->shade);
    place_buffers(table, draw, sst->video.displayed);
    table->origin = now - FIRST_TIME;
    table->sure_until = now;
    table->now = table->counted = table->published = FIRST_TIME;
    table->texture.latest = table->memory.latest = 0;
    table->beat_taken = table->unwalked = 0;
    table->looks = 0;
    table->stuck = false;
    clear_rows(table, (int)sst->fbi.credit_limit);

    Scout *scout = &table->scout;
    scout->y = scout->ahead.last = triangle->rows.first - 1;
    scout->rest = (Span){0, -1};
    scout->candidates = scout->skipped = 0;
    scout->stipple = sst->draw.stipple;
    scout->done = false;
    batch_plan(&table->plan, draw, overlap(triangle->columns, triangle->clip_columns),
               overlap(triangle->rows, triangle->clip_rows), table->vectors);
    prepare(sst);
    table->in_use = !table->stuck;
    return table->in_use;
}

#define SLIDE(column, by, count) memmove(&(column)[0], &(column)[by], (count) * sizeof(column)[0])

static void slide_beats(Timetable *table, int by)
{
    table->beat_count -= table->beat;
    SLIDE(table->beats, table->beat, table->beat_count);
    table->beat = 0;
    for (Beat *beat = table->beats; beat < table->beats + table->beat_count; beat++) {
        beat->row = (int16_t)MAX(beat->row - by, -BEAT_PIXELS);
        beat->closer = (int16_t)(beat->closer - by);
    }
}

static void slide_stretches(Timetable *table, int by)
{
    int dropped = 0;
    while (dropped < table->stretch_count && table->stretches[dropped].row - by < TABLE_MARGIN)
        dropped++;
    table->stretches_dropped += dropped;
    table->stretch -= dropped;
    table->stretch_count -= dropped;
    SLIDE(table->stretches, dropped, table->stretch_count);
    for (int i = 0; i < table->stretch_count; i++)
        table->stretches[i].row = (int16_t)(table->stretches[i].row - by);
    for (Fetching *each = table->fetching; each < table->fetching + BUFFER_KINDS; each++) {
        each->unfetched -= dropped;
        for (unsigned slot = 0; slot < MAX_FILLS; slot++)
            each->filling[slot] = MAX(each->filling[slot] - dropped, 0);
    }
}

/* Drops the rows that nothing will ask for again. A batch must be prepared next. */
static void slide(Sst *sst)
{
    Timetable *table = &sst->timetable;
    timetable_account(sst);
    int by = table->next[STOP_DISPATCH] - (int)sst->fbi.credit_limit - LINE_PIXELS - TABLE_MARGIN;
    int kept = table->prepared - by;
    for (Stop stop = 0; stop < STOPS; stop++) {
        SLIDE(table->at[stop], by, kept);
        table->next[stop] = MAX(table->next[stop] - by, 1);
    }
    SLIDE(table->candidates, by, kept);
    SLIDE(table->offset, by, kept);
    SLIDE(table->verdict, by, kept);
    for (unsigned half = 0; half < 2; half++) {
        SLIDE(table->filled[half], by, kept);
        SLIDE(table->texel_lines[half], by, kept);
        SLIDE(table->value[half], by, kept);
    }
    table->prepared -= by;
    table->walked -= by;
    table->looked -= by;
    table->joined -= by;
    table->issued -= by;
    table->located -= by;
    for (uint64_t i = sst->tmu.replays.out; i < sst->tmu.replays.in; i++)
        table->replay[i % MAX_TOKENS] = (int16_t)(table->replay[i % MAX_TOKENS] - by);
    slide_beats(table, by);
    slide_stretches(table, by);
}

static void finish(Sst *sst)
{
    Timetable *table = &sst->timetable;
    Fbi *fbi = &sst->fbi;
    timetable_account(sst);
    table->unwalked = 0; /* it is known where the walker stops */
    timetable_publish_tokens(sst);
    fbi->y = fbi->draw.triangle.rows.last;
    fbi->span = triangle_row(&fbi->draw.triangle, fbi->y);
    fbi->x = last_candidate(&fbi->draw.triangle, fbi->span);
    fbi->phase = FBI_FLUSH;
    sst->stages.pipeline =
        timetable_last_doings(sst) | reason_set(SST_STAGE_WALKER, SST_PIXEL_DRAIN);
    table->in_use = false;
}

static void publish(Sst *sst)
{
    if (sst->timetable.now == sst->timetable.published)
        return;
    timetable_account(sst);
    timetable_publish_tokens(sst);
    sst->stages.pipeline = timetable_last_reasons(sst);
    sst->timetable.published = sst->timetable.now;
    sst->timetable.looks++;
}

/* Stops sooner if the triangle ends, or if the table must give it up. */
static void run_to(Sst *sst, Clock until)
{
    Timetable *table = &sst->timetable;
    Time goal = (Time)MIN(until - table->origin, LATEST_TIME);
    while (table->now < goal && !table->stuck) {
        if (table->now == table->counted + CHART_CLK)
            timetable_account(sst);
        timetable_run_clocks(sst, MIN(goal, table->counted + CHART_CLK));
        if (table->stuck)
            break;
        if (table->scout.done && table->joined == table->prepared &&
            table->now == timetable_earliest_end(table)) {
            finish(sst);
            return;
        }
        if (timetable_needs_rows(table)) {
            if (table->prepared + BATCH_PIXELS > TABLE_PIXELS)
                slide(sst);
            prepare(sst);
        }
    }
    if (table->stuck || table->now == LATEST_TIME)
        timetable_end(sst);
}

Clock timetable_run(Sst *sst, Clock until)
{
    Timetable *table = &sst->timetable;
    run_to(sst, until);
    table->sure_until = table->origin + timetable_earliest_end(table) - 1;
    return table->origin + table->now;
}

void timetable_publish(Sst *sst)
{
    Timetable *table = &sst->timetable;
    if (table->in_use)
        publish(sst);
    /* For somebody who steps through the triangle, the plain path is the quicker. */
    if (table->looks > FREE_LOOKS + table->now / LOOK_CLK)
        table->in_use = false;
}

void timetable_end(Sst *sst)
{
    timetable_publish(sst);
    sst->timetable.in_use = false;
}
