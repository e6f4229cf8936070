/* The counters and stall reasons that the plain path keeps clock by clock, from the table. */
#include "sst/pixel/vector_passes.h"
#include "sst/timetable/parts.h"

/* The clocks of the stages from the walker on, by reason. */
typedef uint64_t ReasonClocks[SST_STAGES][SST_REASONS];

/* How many rows passed each stop, but the TMU's last. */
typedef struct Moves {
    int passed[STOPS];
} Moves;

static uint32_t drain_since(const Timetable *table, Time from)
{
    if (!table->scout.done)
        return 0;
    Time walked = table->at[STOP_DISPATCH][table->prepared - 1] + (Time)table->scout.skipped;
    return MAX(table->now - MAX(walked, from), 0);
}

static void count_cache_reasons(ReasonClocks clocks, const Sums *sums, uint32_t all)
{
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        uint64_t *cache = clocks[kind == BUFFER_AUX ? SST_STAGE_AUX_CACHE : SST_STAGE_COLOR_CACHE];
        uint32_t working = sums->caches[kind].working, missing = sums->caches[kind].missing;
        cache[SST_WORKING] += working;
        cache[kind == BUFFER_AUX ? SST_AUX_MISS : SST_COLOR_MISS] += missing;
        cache[SST_JOIN_WAIT] += sums->caches[kind].busy - working - missing;
        cache[SST_IDLE] += all - sums->caches[kind].busy;
    }
}

/* Returns the walker's candidates. */
static uint32_t count_reasons(ReasonClocks clocks, const Timetable *table, const Sums *sums,
                              Moves moves, Time from)
{
    uint32_t all = table->now - from, drain = drain_since(table, from);
    uint32_t candidates = all - sums->no_credit - drain;
    uint64_t *walker = clocks[SST_STAGE_WALKER], *issue = clocks[SST_STAGE_ISSUE];
    uint64_t *join = clocks[SST_STAGE_JOIN], *retire = clocks[SST_STAGE_RETIRE];
    walker[SST_WORKING] += candidates;
    walker[SST_NO_CREDIT] += sums->no_credit;
    walker[SST_PIXEL_DRAIN] += drain;
    issue[SST_WORKING] += moves.passed[STOP_DISPATCH];
    issue[SST_IDLE] += all - moves.passed[STOP_DISPATCH];

    uint32_t joined = table->route ? moves.passed[STOP_JOIN] : 0;
    join[SST_WORKING] += joined;
    join[SST_LATENCY] += sums->join_latency;
    join[SST_TEXTURE_MISS] += sums->texture_miss;
    join[SST_COLOR_MISS] += sums->read_miss[BUFFER_COLOR];
    join[SST_AUX_MISS] += sums->read_miss[BUFFER_AUX];
    join[SST_IDLE] += all - joined - sums->join_latency - sums->texture_miss -
                      sums->read_miss[BUFFER_COLOR] - sums->read_miss[BUFFER_AUX];

    retire[SST_WORKING] += moves.passed[STOP_RETIRE];
    retire[SST_LATENCY] += sums->retire_latency;
    retire[SST_WRITE_BACKPRESSURE] += sums->backpressure;
    retire[SST_IDLE] += all - moves.passed[STOP_RETIRE] - sums->retire_latency - sums->backpressure;
    count_cache_reasons(clocks, sums, all);
    return candidates;
}

static void count_doings(uint64_t clocks[SST_REASONS], Doings *doings, uint32_t all)
{
    static const SstReason reasons[] = {SST_WORKING, SST_TEXTURE_MISS, SST_READS_FULL,
                                        SST_WRITE_BACKPRESSURE};
    for (size_t i = 0; i < COUNT_OF(reasons); i++) {
        clocks[reasons[i]] += doings->clocks[reasons[i]];
        all -= doings->clocks[reasons[i]];
        doings->clocks[reasons[i]] = 0;
    }
    clocks[SST_IDLE] += all;
}

static void count_queue(Queue *queue, const Timetable *table, int in, int out, uint32_t level_clk)
{
    uint64_t sum = queue_level_sum(queue, table->origin + table->counted) + level_clk;
    queue->in += in;
    queue->out += out;
    queue->stay_clk = sum - queue_level(queue) * (table->origin + table->now - 1);
}

/* A pixel sets a record if the one that many rows before it has not left yet. */
static void count_most(Queue *queue, const Sst *sst, Moves moves, Stop exit)
{
    const Timetable *table = &sst->timetable;
    const Time *enters = table->at[STOP_DISPATCH], *leaves = table->at[exit];
    int end = table->next[STOP_DISPATCH], most = (int)MIN(queue->most, MAX_TOKENS);
    int oldest = table->next[exit] - moves.passed[exit];
    int limit = (int)sst->fbi.credit_limit, early = exit == STOP_RETIRE; /* credits go at issue */
    for (int row = end - moves.passed[STOP_DISPATCH]; row < end && most < limit; row++)
        if (row - most >= oldest && leaves[row - most] > enters[row] - early)
            most++;
    if (early && table->issued > end)
        most = MAX(most, table->issued - table->next[STOP_RETIRE]);
    queue->most = MAX(queue->most, (uint32_t)most);
}

/* Of a queue that pixels enter when they are dispatched. */
static void count_stay(Queue *queue, const Sst *sst, Moves moves, Stop exit, uint32_t level_clk)
{
    count_queue(queue, &sst->timetable, moves.passed[STOP_DISPATCH], moves.passed[exit], level_clk);
    count_most(queue, sst, moves, exit);
}

static void count_queues(Sst *sst, const Sums *sums, Moves moves)
{
    StreamRoute route = sst->timetable.route;
    if (route)
        count_stay(&sst->fbi.joins, sst, moves, STOP_JOIN, sums->joins_clk);
    if (route & VIA_TMU)
        count_stay(&sst->tmu.rob, sst, moves, STOP_JOIN, sums->joins_clk);
    sst->tmu.lookups += moves.passed[STOP_LOOK_UP];
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        if (!bit(route, kind))
            continue;
        ReadCache *cache = &sst->fbi.caches[kind];
        count_stay(&cache->waits, sst, moves, (Stop)kind, sums->waits_clk[kind]);
        cache->hits += sums->caches[kind].hits;
        cache->misses += moves.passed[STOP_DISPATCH] - sums->caches[kind].hits;
    }
}

static void count_pixels(Sst *sst, const Sums *sums, uint32_t issued)
{
    Fbi *fbi = &sst->fbi;
    DrawState *state = &sst->draw;
    state->counts[COUNT_IN] += issued;
    if (!fbi->draw.shade.stipple_is_pattern)
        state->stipple = state->stipple << issued % 32 | state->stipple >> -issued % 32;
    for (SstVerdict verdict = 0; verdict < COUNT_OF(sums->verdicts); verdict++) {
        fbi->verdicts[verdict] += sums->verdicts[verdict];
        draw_count(state->counts, verdict, sums->verdicts[verdict]);
    }
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        if (fbi->draw.shade.writes[kind] && sums->verdicts[SST_PIXEL_PASSED]) {
            fbi->combiners[kind].updates += sums->verdicts[SST_PIXEL_PASSED];
            fbi->serial.kept[kind].valid = false;
        }
    }
}

static void move_on(Timetable *table, Moves *moves, Stop stop, int end)
{
    int next = timetable_row_at(table, stop, table->next[stop], end, table->now);
    moves->passed[stop] = next - table->next[stop];
    table->next[stop] = next;
}

void timetable_account(Sst *sst)
{
    Timetable *table = &sst->timetable;
    Fbi *fbi = &sst->fbi;
    const uint32_t all = table->now - table->counted;
    Moves moves = {{0}};
    move_on(table, &moves, STOP_DISPATCH, table->walked);
    const int end = table->next[STOP_DISPATCH];
    Sums sums = PASS_FOR(table->plan.vectors, timetable_sum)(table, table->next[STOP_RETIRE], end,
                                                             table->counted);
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        if (!bit(table->route, kind))
            continue;
        move_on(table, &moves, (Stop)kind, end);
        Fetching *fetching = &table->fetching[kind];
        sums.caches[kind].hits += fetching->hits;
        sums.caches[kind].missing += fetching->missing_clk;
        fetching->hits = fetching->missing_clk = 0;
    }
    if (table->route & VIA_TMU)
        move_on(table, &moves, STOP_LOOK_UP, end);
    move_on(table, &moves, STOP_JOIN, end);
    move_on(table, &moves, STOP_RETIRE, end);
    int issued = end + (table->at[STOP_DISPATCH][end] == table->now) - table->issued;
    table->issued += issued;

    table->texture.clocks[SST_WORKING] += moves.passed[STOP_LOOK_UP];
    if (!queue_empty(&sst->tmu.replays))
        table->texture.clocks[SST_TEXTURE_MISS] +=
            table->now - MAX(table->texture.latest + 1, table->counted);
    count_doings(sst->stages.clocks[SST_STAGE_TEXTURE_CACHE], &table->texture, all);
    count_doings(sst->stages.clocks[SST_STAGE_MEMORY], &table->memory, all);

    uint32_t candidates = count_reasons(sst->stages.clocks, table, &sums, moves, table->counted);
    fbi->candidates += candidates;
    table->unwalked += candidates;
    fbi->shaded += moves.passed[STOP_JOIN];
    count_queue(&fbi->credits, table, issued, moves.passed[STOP_RETIRE], sums.credits_clk);
    count_most(&fbi->credits, sst, moves, STOP_RETIRE);
    count_queues(sst, &sums, moves);
    count_pixels(sst, &sums, issued);
    table->counted = table->now;
}

static bool passed_in_last_clock(const Timetable *table, Stop stop)
{
    Time time = table->at[stop][table->next[stop] - 1];
    return time == table->now - 1 && time > FIRST_TIME;
}

ReasonSet timetable_last_doings(const Sst *sst)
{
    const Timetable *table = &sst->timetable;
    const Time last = table->now - 1;
    SstReason texture = passed_in_last_clock(table, STOP_LOOK_UP) ? SST_WORKING
                        : table->texture.latest == last           ? table->texture.latest_reason
                        : queue_empty(&sst->tmu.replays)          ? SST_IDLE
                                                                  : SST_TEXTURE_MISS;
    SstReason memory = table->memory.latest == last ? table->memory.latest_reason : SST_IDLE;
    return reason_set(SST_STAGE_TEXTURE_CACHE, texture) | reason_set(SST_STAGE_MEMORY, memory);
}

ReasonSet timetable_last_reasons(Sst *sst)
{
    Timetable *table = &sst->timetable;
    Sums sums = PASS_FOR(table->plan.vectors, timetable_sum)(
        table, timetable_oldest_row(table), table->next[STOP_DISPATCH], table->now - 1);
    Moves moves;
    for (Stop stop = 0; stop < STOPS; stop++)
        moves.passed[stop] = passed_in_last_clock(table, stop);
    ReasonClocks clocks = {{0}};
    count_reasons(clocks, table, &sums, moves, table->now - 1);

    ReasonSet reasons = timetable_last_doings(sst);
    for (SstStage stage = FIRST_PIPELINE_STAGE; stage < SST_STAGES; stage++)
        for (SstReason reason = 0; reason < SST_REASONS; reason++)
            reasons |= clocks[stage][reason] ? reason_set(stage, reason) : 0;
    return reasons;
}
