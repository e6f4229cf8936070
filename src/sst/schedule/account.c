/* Derives from the table the counters and stall reasons that the plain path keeps clock by clock.
 */
#include "sst/schedule/internal.h"

/* `passed`, here and below, is the number of pixels that passed each step in the interval. */
static ScheduleSums count_reasons(Schedule *s, StageClocks clocks, const int passed[PIXEL_STEPS],
                                  int first, RelClock from, uint32_t *candidates)
{
    for (SstStage stage = FIRST_PIPELINE_STAGE; stage < SST_STAGES; stage++)
        clocks[stage][SST_IDLE] += s->now - from;
    ScheduleSums sums = PASS_FOR(s->vectors, schedule_sum)(s, clocks, first, from);

    /* The walker tests a candidate in every clock in which it is not stalled or finished. */
    RelClock walk_ends = s->time[AT_DISPATCH][s->prepared - 1] + (RelClock)s->ahead.uncovered;
    uint32_t drain = s->ahead.done ? MAX(s->now - MAX(walk_ends, from), 0) : 0;
    *candidates = s->now - from - sums.no_credit_clk - drain;
    stages_charge(clocks, SST_STAGE_WALKER, SST_WORKING, *candidates);
    stages_charge(clocks, SST_STAGE_WALKER, SST_NO_CREDIT, sums.no_credit_clk);
    stages_charge(clocks, SST_STAGE_WALKER, SST_PIXEL_DRAIN, drain);
    stages_charge(clocks, SST_STAGE_ISSUE, SST_WORKING, passed[AT_DISPATCH]);
    stages_charge(clocks, SST_STAGE_TEXTURE_CACHE, SST_WORKING, passed[AT_LOOKUP]);
    stages_charge(clocks, SST_STAGE_JOIN, SST_WORKING, s->route ? passed[AT_JOIN] : 0);
    stages_charge(clocks, SST_STAGE_RETIRE, SST_WORKING, passed[AT_RETIRE]);
    return sums;
}

/* A pixel sets a new peak if the one `peak` entries before it has not left the queue yet. */
static void count_peak(SstQueue *queue, const Schedule *s, const int passed[], PixelStep exit)
{
    const RelClock *enters = s->time[AT_DISPATCH], *leaves = s->time[exit];
    int end = s->next[AT_DISPATCH], oldest = s->next[exit] - passed[exit];
    int peak = (int)MIN(queue->peak, QUEUE_SLOTS);
    int sooner = exit == AT_RETIRE ? ISSUE_CLK : 0; /* a credit is taken at issue */
    for (int i = end - passed[AT_DISPATCH]; i < end && peak < s->credits; i++)
        if (i - peak >= oldest && leaves[i - peak] > enters[i] - sooner)
            peak++;
    if (sooner && s->issued > end)
        peak = MAX(peak, s->issued - s->next[AT_RETIRE]);
    queue->peak = MAX(queue->peak, (uint32_t)peak);
}

/* For a queue that `in` pixels have entered, and that they leave at `exit`. */
static void count_queue(SstQueue *queue, const Schedule *s, const int passed[], int in,
                        PixelStep exit, uint32_t level_clk)
{
    uint64_t sum = queue_level_sum(queue, schedule_clock(s, s->counted)) + level_clk;
    queue->in += in;
    queue->out += passed[exit];
    queue->stay_clk = sum - queue_level(queue) * (schedule_clock(s, s->now) - 1);
    count_peak(queue, s, passed, exit);
}

static void count_pixels(Fbi *fbi, const uint32_t verdicts[SST_VERDICTS], uint32_t issued)
{
    draw_count_covered(fbi->ports.state, &fbi->draw.shade, issued);
    for (SstVerdict verdict = 0; verdict < SST_VERDICTS; verdict++) {
        fbi->verdicts[verdict] += verdicts[verdict];
        draw_count(fbi->ports.state->counts, verdict, verdicts[verdict]);
    }
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        if (fbi->draw.shade.writes[kind] && verdicts[SST_PIXEL_PASSED]) {
            fbi->combiners[kind].updates += verdicts[SST_PIXEL_PASSED];
            fbi->serial.lines[kind].valid = false;
        }
    }
}

/* Moves s->next[step] up to the present, and returns by how much. */
static int advance(Schedule *s, PixelStep step, int end)
{
    int before = s->next[step];
    s->next[step] = schedule_find(s, step, before, end, s->now);
    return s->next[step] - before;
}

void schedule_account(Schedule *s)
{
    Fbi *fbi = s->fbi;
    int passed[PIXEL_STEPS] = {0}, oldest = s->next[AT_RETIRE];
    const int sent = passed[AT_DISPATCH] = advance(s, AT_DISPATCH, s->dispatched);
    const int end = s->next[AT_DISPATCH];
    passed[AT_LOOKUP] = s->route & VIA_TMU ? advance(s, AT_LOOKUP, end) : 0;
    passed[AT_JOIN] = advance(s, AT_JOIN, end);
    passed[AT_RETIRE] = advance(s, AT_RETIRE, end);
    int issued = end + (s->time[AT_DISPATCH][end] == s->now) - s->issued;
    s->issued += issued;

    uint32_t candidates;
    ScheduleSums sums =
        count_reasons(s, s->stages->clocks, passed, oldest, s->counted, &candidates);
    if (!queue_empty(&s->tmu->cache.replays))
        s->texture_stalls += s->now - s->texture_counted;
    stages_charge(s->stages->clocks, SST_STAGE_TEXTURE_CACHE, SST_TEXTURE_MISS, s->texture_stalls);
    stages_charge(s->stages->clocks, SST_STAGE_TEXTURE_CACHE, SST_WORKING, s->texture_replays);
    s->texture_stalls = s->texture_replays = 0;
    fbi->candidates += candidates;
    s->unwalked += candidates;
    fbi->shaded += passed[AT_JOIN];
    count_pixels(fbi, sums.verdicts, issued);

    count_queue(&fbi->credits, s, passed, issued, AT_RETIRE, sums.credits_clk);
    if (s->route)
        count_queue(&fbi->joins, s, passed, sent, AT_JOIN, sums.joins_clk);
    if (s->route & VIA_TMU) {
        count_queue(&s->tmu->rob, s, passed, sent, AT_JOIN, sums.joins_clk);
        s->tmu->lookups += passed[AT_LOOKUP];
        schedule_report_hits(s, s->next[AT_LOOKUP]);
    }
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        if (!bit(s->route, kind))
            continue;
        ReadCache *cache = &fbi->caches[kind];
        passed[kind] = advance(s, (PixelStep)kind, end);
        count_queue(&cache->waits, s, passed, sent, (PixelStep)kind, sums.waits_clk[kind]);
        cache->hits += sums.hits[kind];
        cache->misses += sent - (int64_t)sums.hits[kind];
    }
    s->counted = s->texture_counted = s->now;
}

static bool passed_in_last_clock(const Schedule *s, PixelStep step)
{
    RelClock time = s->time[step][s->next[step] - 1];
    return time == s->now - 1 && time > FIRST_REL_CLK;
}

ReasonSet schedule_last_event_reasons(const Schedule *s)
{
    SstReason texture = passed_in_last_clock(s, AT_LOOKUP)    ? SST_WORKING
                        : s->texture.clock == s->now - 1      ? s->texture.reason
                        : queue_empty(&s->tmu->cache.replays) ? SST_IDLE
                                                              : SST_TEXTURE_MISS;
    SstReason memory = s->memory.clock == s->now - 1 ? s->memory.reason : SST_IDLE;
    return reason_set(SST_STAGE_TEXTURE_CACHE, texture) | reason_set(SST_STAGE_MEMORY, memory);
}

/* Counts the last clock once more by itself: each stage then has one clock under one reason. */
ReasonSet schedule_last_reasons(Schedule *s)
{
    int passed[PIXEL_STEPS];
    for (PixelStep step = 0; step < PIXEL_STEPS; step++)
        passed[step] = passed_in_last_clock(s, step);
    StageClocks clocks = {{0}};
    count_reasons(s, clocks, passed, schedule_oldest_entry(s), s->now - 1, &(uint32_t){0});

    ReasonSet reasons = schedule_last_event_reasons(s);
    for (SstStage stage = FIRST_PIPELINE_STAGE; stage < SST_STAGES; stage++)
        for (SstReason reason = 0; reason < SST_REASONS; reason++)
            reasons |= clocks[stage][reason] ? reason_set(stage, reason) : 0;
    return reasons;
}
