/* The counters and stall reasons that the plain path keeps clock by clock, from the table. */
#include "sst/pixel/vector_passes.h"
#include "sst/timetable/parts.h"

/* The clocks of the stages from the walker on, by reason. */
typedef uint64_t ReasonClocks[SST_STAGES][SST_REASONS];

/* How many rows from `first` on pass a stop in a stretch of clocks that ends now. */
static int passed_since(const Timetable *table, Stop stop, int first, Time from)
{
    int count = 0;
    for (const Time *at = &table->at[stop][first]; *at < table->now; at++)
        count += *at >= from;
    return count;
}

static Sums sum_since(Sst *sst, int first, Time from)
{
    Timetable *table = &sst->timetable;
    int next = table->next[STOP_DISPATCH];
    table->at[STOP_DISPATCH][next] = dispatch_time(table, next, sst->fbi.credit_limit);
    Sums sums = PASS_FOR(table->plan.vectors, timetable_sum)(table, first, from);
    table->at[STOP_DISPATCH][next] = NOT_YET;
    return sums;
}

static uint32_t drain_since(const Timetable *table, Time from)
{
    if (!timetable_dispatched_all(table))
        return 0;
    Time walked = table->at[STOP_DISPATCH][table->prepared - 1] + (Time)table->scout.skipped;
    return MAX(table->now - MAX(walked, from), 0);
}

typedef struct Moves {
    uint32_t dispatched, joined, retired;
} Moves;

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
    issue[SST_WORKING] += moves.dispatched;
    issue[SST_IDLE] += all - moves.dispatched;

    uint32_t joined = table->route ? moves.joined : 0;
    join[SST_WORKING] += joined;
    join[SST_LATENCY] += sums->join_latency;
    join[SST_TEXTURE_MISS] += sums->texture_miss;
    join[SST_COLOR_MISS] += sums->read_miss[BUFFER_COLOR];
    join[SST_AUX_MISS] += sums->read_miss[BUFFER_AUX];
    join[SST_IDLE] += all - joined - sums->join_latency - sums->texture_miss -
                      sums->read_miss[BUFFER_COLOR] - sums->read_miss[BUFFER_AUX];

    retire[SST_WORKING] += moves.retired;
    retire[SST_LATENCY] += sums->retire_latency;
    retire[SST_WRITE_BACKPRESSURE] += sums->backpressure;
    retire[SST_IDLE] += all - moves.retired - sums->retire_latency - sums->backpressure;
    return candidates;
}

static void count_queue(Queue *queue, const Timetable *table, int in, int out, uint32_t level_clk)
{
    uint64_t sum = queue_level_sum(queue, table->origin + table->counted) + level_clk;
    queue->in += in;
    queue->out += out;
    queue->stay_clk = sum - queue_level(queue) * (table->origin + table->now - 1);
}

/* A pixel sets a record if the one that many rows before it has not left yet. */
static void count_most(Queue *queue, const Sst *sst, Stop exit)
{
    const Timetable *table = &sst->timetable;
    const Time *enters = table->at[STOP_DISPATCH], *leaves = table->at[exit];
    int end = table->next[STOP_DISPATCH], most = (int)MIN(queue->most, MAX_TOKENS);
    int limit = (int)sst->fbi.credit_limit, early = exit == STOP_RETIRE; /* credits go at issue */
    for (int row = table->counted_rows[STOP_DISPATCH]; row < end && most < limit; row++)
        if (row - most >= table->counted_rows[exit] && leaves[row - most] > enters[row] - early)
            most++;
    if (early && table->issued > end)
        most = MAX(most, table->issued - table->next[STOP_RETIRE]);
    queue->most = MAX(queue->most, (uint32_t)most);
}

static void count_queues(Sst *sst, const Sums *sums, Moves moves)
{
    Timetable *table = &sst->timetable;
    Fbi *fbi = &sst->fbi;
    if (table->route) {
        count_queue(&fbi->joins, table, (int)moves.dispatched, (int)moves.joined, sums->joins_clk);
        count_most(&fbi->joins, sst, STOP_JOIN);
    }
    if (table->route & VIA_TMU) {
        count_queue(&sst->tmu.rob, table, (int)moves.dispatched, (int)moves.joined,
                    sums->joins_clk);
        count_most(&sst->tmu.rob, sst, STOP_JOIN);
        sst->tmu.lookups += table->next[STOP_LOOK_UP] - table->counted_rows[STOP_LOOK_UP];
    }
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        if (!bit(table->route, kind))
            continue;
        ReadCache *cache = &fbi->caches[kind];
        count_queue(&cache->waits, table, (int)moves.dispatched,
                    table->next[kind] - table->counted_rows[kind], sums->waits_clk[kind]);
        count_most(&cache->waits, sst, (Stop)kind);
        cache->hits += table->hits[kind];
        cache->misses += moves.dispatched - table->hits[kind];
        table->hits[kind] = 0;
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

void timetable_account(Sst *sst)
{
    Timetable *table = &sst->timetable;
    Fbi *fbi = &sst->fbi;
    const int *counted = table->counted_rows, next = table->next[STOP_DISPATCH];
    Sums sums = sum_since(sst, counted[STOP_RETIRE], table->counted);
    Moves moves = {next - counted[STOP_DISPATCH], table->next[STOP_JOIN] - counted[STOP_JOIN], 0};
    for (SstVerdict verdict = 0; verdict < COUNT_OF(sums.verdicts); verdict++)
        moves.retired += sums.verdicts[verdict];
    table->next[STOP_RETIRE] += (int)moves.retired;
    int issued =
        next + (dispatch_time(table, next, fbi->credit_limit) == table->now) - table->issued;
    table->issued += issued;

    uint32_t candidates = count_reasons(sst->stages.clocks, table, &sums, moves, table->counted);
    fbi->candidates += candidates;
    table->unwalked += candidates;
    fbi->shaded += moves.joined;
    count_queue(&fbi->credits, table, issued, (int)moves.retired, sums.credits_clk);
    count_most(&fbi->credits, sst, STOP_RETIRE);
    count_queues(sst, &sums, moves);
    count_pixels(sst, &sums, issued);
    table->counted = table->now;
    memcpy(table->counted_rows, table->next, sizeof table->next);
}

static SstReason cache_reason(unsigned doing, BufferKind kind)
{
    Head head = head_in(doing, kind);
    return doing & DID_CACHE << kind ? SST_WORKING
           : head == HEAD_NONE       ? SST_IDLE
           : head == HEAD_READY      ? SST_JOIN_WAIT
           : kind == BUFFER_AUX      ? SST_AUX_MISS
                                     : SST_COLOR_MISS;
}

ReasonSet reasons_of_doing(unsigned doing)
{
    static const SstReason memory[] = {SST_IDLE, SST_WORKING, SST_READS_FULL,
                                       SST_WRITE_BACKPRESSURE};
    SstReason texture = doing & DID_TEXTURE          ? SST_WORKING
                        : doing & DOING_REPLAYS_WAIT ? SST_TEXTURE_MISS
                                                     : SST_IDLE;
    return reason_set(SST_STAGE_TEXTURE_CACHE, texture) |
           reason_set(SST_STAGE_COLOR_CACHE, cache_reason(doing, BUFFER_COLOR)) |
           reason_set(SST_STAGE_AUX_CACHE, cache_reason(doing, BUFFER_AUX)) |
           reason_set(SST_STAGE_MEMORY, memory[doing / DID_SEND]);
}

static void count_doing(ReasonClocks clocks, unsigned doing, uint64_t count)
{
    static const SstStage stages[] = {SST_STAGE_TEXTURE_CACHE, SST_STAGE_COLOR_CACHE,
                                      SST_STAGE_AUX_CACHE, SST_STAGE_MEMORY};
    ReasonSet reasons = reasons_of_doing(doing);
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        clocks[stages[i]][reason_in(reasons, stages[i])] += count;
}

void timetable_account_doings(Sst *sst)
{
    Timetable *table = &sst->timetable;
    for (unsigned doing = 0; doing < DOINGS; doing++) {
        if (table->doings[doing])
            count_doing(sst->stages.clocks, doing, table->doings[doing]);
        table->doings[doing] = 0;
    }
    table->has_doings = false;
}

/* The counters must be up to date. */
ReasonSet timetable_last_reasons(Sst *sst)
{
    const Timetable *table = &sst->timetable;
    const Time last = table->now - 1;
    const int first = timetable_oldest_row(table);
    Sums sums = sum_since(sst, first, last);
    Moves moves = {passed_since(table, STOP_DISPATCH, first, last),
                   passed_since(table, STOP_JOIN, first, last),
                   passed_since(table, STOP_RETIRE, first, last)};
    ReasonClocks clocks = {{0}};
    count_reasons(clocks, table, &sums, moves, last);
    count_doing(clocks, table->last_doing, 1);

    ReasonSet reasons = 0;
    for (SstStage stage = FIRST_PIPELINE_STAGE; stage < SST_STAGES; stage++)
        for (SstReason reason = 0; reason < SST_REASONS; reason++)
            reasons |= clocks[stage][reason] ? reason_set(stage, reason) : 0;
    return reasons;
}
