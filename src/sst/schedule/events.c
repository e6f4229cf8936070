/*
 * The clocks that the recurrence cannot predict, because they depend on memory: a request is sent,
 * a line arrives, a write combiner closes a line, or the texture cache deals with a miss. For these
 * the real units are clocked, in the plain path's order, and their results go into the table.
 *
 * Each kind of event has a `_due` clock, which its plan_ function sets.
 */
#include "sst/schedule/internal.h"

static void stop_at(Schedule *s, RelClock time)
{
    s->until = MIN(s->until, time);
}

void schedule_retract(Schedule *s, int first)
{
    for (PixelStep step = AT_DISPATCH; step < PIXEL_STEPS; step++)
        for (int i = first; i < s->dispatched; i++)
            s->time[step][i] = NOT_YET;
    s->dispatched = first;
    s->looked_up = MIN(s->looked_up, first);
    s->joined = MIN(s->joined, first);
}

/* ---- The texture cache. It is clocked from a miss until it is quiet again. ---- */

static void plan_texture(Schedule *s, const TextureCache *cache, RelClock now)
{
    s->texture_due = MAX(now + 1, cache->retry ? 0 : s->lookup_due);
}

/*
 * If the next join was waiting for this texel, the recurrence can go on. That can be put off until
 * the clock before the pixel retires, so that one pass takes more texels: no event depends on the
 * join sooner, except a read cache's postponed fill.
 */
static void enter_texel(Schedule *s, unsigned rob_slot, RelClock now)
{
    unsigned after_next_join = (rob_slot - s->rob_bias - s->joined) % QUEUE_SLOTS;
    RelClock ready = s->time[AT_TEXEL][s->joined + after_next_join] = now + TMU_BACK_CLK;
    if (after_next_join == 0)
        s->solve_due =
            MIN(s->solve_due, ready + (schedule_owes_fill(s) ? 0 : PIXEL_PIPELINE_CLK - 1));
}

static ALWAYS_INLINE bool clock_texture_cache_with(Schedule *s, TextureCache *cache, RelClock now,
                                                   bool offers)
{
    const int entry = s->looked_up;
    const bool was_waiting = !queue_empty(&cache->replays);
    if (offers && texture_cache_is_quiet(cache))
        schedule_report_hits(s, entry);
    SstTick tick = {.now = schedule_clock(s, now)};
    TextureCacheResult result = texture_cache_clock(
        cache, &tick, offers ? &s->texel_lines[entry] : NULL, (entry + s->rob_bias) % QUEUE_SLOTS);
    if (result.read != NO_SAMPLE)
        enter_texel(s, result.read, now);
    if (result.accepted) {
        s->time[AT_LOOKUP][entry] = now;
        s->hits_reported = s->looked_up = entry + 1;
        s->lookup_due = s->time[AT_DISPATCH][entry + 1] + TMU_FRONT_CLK;
    }

    /* The clocks skipped since the last event were stalls too. The table has the look-ups. */
    bool works = result.accepted || result.read != NO_SAMPLE;
    if (was_waiting)
        s->texture_stalls += now - s->texture_counted + !works;
    s->texture_replays += works && !result.accepted;
    s->texture_counted = now + 1;
    s->texture = (LastEvent){now, works ? SST_WORKING : was_waiting ? SST_TEXTURE_MISS : SST_IDLE};

    if (texture_cache_is_quiet(cache))
        s->solve_due = now;
    plan_texture(s, cache, now);
    return result.fills;
}

/*
 * Returns whether a fill has started. An untextured triangle can come here too, for a prefetch that
 * the previous one left.
 */
static ALWAYS_INLINE bool clock_texture_cache(Schedule *s, TextureCache *cache, RelClock now)
{
    return s->lookup_due <= now ? clock_texture_cache_with(s, cache, now, true)
                                : clock_texture_cache_with(s, cache, now, false);
}

/* ---- The write combiners. Only the pixel that closes a line can be refused. ---- */

static void plan_write(Schedule *s)
{
    s->write_due = s->time[AT_RETIRE][s->writes[s->write].closer];
}

/* A pixel retires a clock later, and so do those right behind it. Their credits come later too. */
static void delay_retirement(Schedule *s, int entry, RelClock now)
{
    RelClock *retire = s->time[AT_RETIRE];
    do {
        int heir = entry + s->credits;
        retire[entry]++;
        if (heir < s->dispatched && s->time[AT_DISPATCH][heir] < retire[entry] + CREDIT_CLK) {
            schedule_retract(s, heir);
            s->solve_due = now;
        }
        entry++;
    } while (retire[entry] == retire[entry - 1]);
}

static NEVER_INLINE void stall_closer(Schedule *s, const WriteRun *run, RelClock now)
{
    /* A combiner that has taken the pixel takes it again in each clock until the other does. */
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        s->fbi->combiners[kind].updates += bit(s->write_taken, kind);

    /* If the pixel had completed its line, that opens the line again, which no WriteRun describes.
     */
    bool reopens = s->write_taken && combiner_closes_at_once(run->passed);
    RelClock delay = now + 1 - s->time[AT_JOIN][run->closer];
    if (reopens || (s->route & VIA_CACHES && delay >= schedule_max_retire_delay(s))) {
        s->gives_up = true;
        stop_at(s, now + 1);
    }
    delay_retirement(s, run->closer, now);
}

static void close_lines(Schedule *s, RelClock now)
{
    const WriteRun *run = &s->writes[s->write];
    bool refused = false;
#pragma GCC unroll 2
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        if (!s->fbi->draw.shade.writes[kind] || bit(s->write_taken, kind))
            continue;
        PixelLine line = schedule_line(s, run, kind);
        bool taken = combiner_close(&s->fbi->combiners[kind], &line);
        s->write_taken |= (unsigned)taken << kind;
        refused |= !taken;
    }
    s->requesting = true;
    if (refused) {
        stall_closer(s, run, now);
    } else {
        s->write_taken = 0;
        s->write++;
    }
    plan_write(s);
}

/*
 * Closes lines and sends them in the next clocks, while no other unit acts before `other_due`.
 * Returns whether there were any.
 */
static bool write_uncontested(Schedule *s, RelClock other_due)
{
    const bool *writes = s->fbi->draw.shade.writes;
    const int lines = writes[BUFFER_COLOR] + writes[BUFFER_AUX];
    const int first = s->write;
    while (s->write_due + lines <= other_due && !s->refetches) {
        const WriteRun *run = &s->writes[s->write];
        RelClock now = s->write_due, next = s->time[AT_RETIRE][run[1].closer];
        if (now + lines > next || !ddr_can_write(s->ddr, schedule_clock(s, now + 1), BUFFER_KINDS))
            break;
        s->write++;
        s->write_due = next;
#pragma GCC unroll 2
        for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
            if (!writes[kind])
                continue;
            PixelLine line = schedule_line(s, run, kind);
            combiner_close(&s->fbi->combiners[kind], &line);
            arbiter_send_uncontested(s->arbiter, schedule_clock(s, ++now),
                                     &s->fbi->combiners[kind]);
        }
        stages_charge(s->stages->clocks, SST_STAGE_MEMORY, SST_WORKING, lines);
        s->memory = (LastEvent){now, SST_WORKING};
    }
    return s->write != first;
}

/* ---- The arbiter. Every read is of a whole line, and only a burst's end is an event. ---- */

static RelClock next_burst_begins(const Schedule *s)
{
    const Ddr *ddr = s->ddr;
    if (UNLIKELY(ddr->burst.beats))
        return (RelClock)(ddr->burst.due - s->origin);
    return MAX((RelClock)MIN(ddr->first_due - s->origin, NOT_YET), s->burst_ended);
}

static void plan_memory(Schedule *s)
{
    s->memory_due = next_burst_begins(s) + LINE_BEATS;
}

/* The DDR chooses a burst only when it ends, unless something looks at it sooner. */
static NEVER_INLINE void begin_overdue_burst(Schedule *s, RelClock now)
{
    RelClock begins = next_burst_begins(s);
    if (!s->ddr->burst.beats && begins < now)
        ddr_begin_burst(s->ddr, schedule_clock(s, begins));
}

static unsigned receive(Schedule *s, RelClock now)
{
    Ddr *ddr = s->ddr;
    DdrRead read;
    if (UNLIKELY(ddr->burst.beats)) {
        read = ddr->burst;
        ddr->burst = (DdrRead){0};
    } else {
        read = ddr_take_read(ddr, schedule_clock(s, now - LINE_BEATS));
    }
    read.beats = LINE_BEATS;
    arbiter_end_burst(s->arbiter, schedule_clock(s, now), &read);
    s->burst_ended = now;
    plan_memory(s);
    return read.tag;
}

static void deliver(Schedule *s, const TextureCache *cache, unsigned tag, RelClock now)
{
    arbiter_deliver(s->arbiter, tag);
    if (tag_kind(tag) == TAG_TEXTURE_FILL)
        plan_texture(s, cache, now);
    else
        schedule_line_arrived(s, tag, now);
}

static void count_send(Schedule *s, RelClock now, SstReason reason)
{
    s->memory = (LastEvent){now, reason};
    stages_charge(s->stages->clocks, SST_STAGE_MEMORY, reason, 1);
    plan_memory(s);
}

static void send(Schedule *s, RelClock now)
{
    SstTick tick = {.now = schedule_clock(s, now)};
    if (UNLIKELY(s->refetches))
        begin_overdue_burst(s, now + 1);
    arbiter_send(s->arbiter, &tick);
    count_send(s, now, reason_in(tick.reasons, SST_STAGE_MEMORY));
    s->requesting = arbiter_has_requests(s->arbiter);
}

/* ---- The event loop. ---- */

/* Runs the recurrence, whose new clocks can bring any unit's next event forward. */
static NEVER_INLINE void solve(Schedule *s, RelClock now)
{
    PASS_FOR(s->vectors, schedule_solve)(s);
    s->solve_due = NOT_YET;
    s->lookup_due = schedule_next_lookup(s);
    plan_texture(s, &s->tmu->cache, now);
    schedule_plan_reads(s, now);
    plan_write(s);
    if (!s->ahead.done)
        stop_at(s, s->time[AT_DISPATCH][s->prepared - 1]);
    else if (s->joined == s->prepared)
        stop_at(s, schedule_earliest_end(s));
}

/* The counterpart of clock_units() in pipeline.c. */
static void run_clock(Schedule *s, TextureCache *cache, RelClock now)
{
    unsigned arrived = s->memory_due <= now ? receive(s, now) : 0;
    if (s->requesting)
        send(s, now);
    if (s->texture_due <= now)
        s->requesting |= clock_texture_cache(s, cache, now);
    if (s->write_due <= now)
        close_lines(s, now);
    if (s->read_due <= now) {
        if (s->solve_due != NOT_YET) /* an eviction depends on the joins so far */
            solve(s, now);
        schedule_clock_reads(s, now);
    }
    if (arrived)
        deliver(s, cache, arrived, now);
    if (s->solve_due <= now)
        solve(s, now);
}

/*
 * The same for the clocks before `end`, in which only lines arrive and the texture cache acts. With
 * nobody to contend with, a fill is sent as soon as it starts. If it cannot be, this returns its
 * clock, and otherwise NOT_YET.
 */
static RelClock run_texturing(Schedule *s, TextureCache *cache, RelClock end)
{
    for (RelClock now; (now = MIN(s->texture_due, s->memory_due)) < end && now <= s->solve_due;) {
        unsigned arrived = s->memory_due == now ? receive(s, now) : 0;
        bool fills = s->texture_due == now && clock_texture_cache(s, cache, now);
        if (arrived) {
            deliver(s, cache, arrived, now);
            end = MIN(end, s->read_due);
        }
        if (!fills)
            continue;
        if (UNLIKELY(now + 1 >= s->until || !ddr_can_read(s->ddr)))
            return now;
        arbiter_send_texture_uncontested(s->arbiter, schedule_clock(s, now + 1), &cache->fills);
        count_send(s, now + 1, SST_WORKING);
    }
    return NOT_YET;
}

/* While nobody has a request: returns the next clock that needs run_clock(). */
static RelClock run_uncontested(Schedule *s, TextureCache *cache)
{
    for (;;) {
        RelClock now = run_texturing(s, cache, MIN(s->until, MIN(s->read_due, s->write_due)));
        if (UNLIKELY(now != NOT_YET)) {
            if (s->solve_due <= now)
                solve(s, now);
            s->requesting = true;
            return now + 1;
        }
        RelClock due = MIN(s->until, s->read_due);
        if (s->solve_due < MIN(due, s->write_due)) {
            solve(s, s->solve_due);
            continue;
        }
        RelClock others = MIN(MIN(s->texture_due, s->memory_due + 1), s->solve_due);
        if (!write_uncontested(s, MIN(MIN(others, s->read_due), s->until - 1)))
            return MIN(due, s->write_due);
    }
}

FLATTEN void schedule_run_events(Schedule *restrict s, RelClock until)
{
    TextureCache *cache = &s->tmu->cache;
    RelClock now = s->now - 1;
    s->until = until;
    s->burst_ended = 0;
    s->requesting = arbiter_has_requests(s->arbiter);
    plan_memory(s);
    solve(s, now);
    while ((now = s->requesting ? now + 1 : run_uncontested(s, cache)) < s->until)
        run_clock(s, cache, now);

    s->now = s->until;
    begin_overdue_burst(s, s->now);
    if (s->solve_due != NOT_YET)
        solve(s, s->now - 1);
}
