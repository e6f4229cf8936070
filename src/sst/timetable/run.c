/*
 * The clocks in which a pixel passes a stop or memory has something to do, in the plain path's
 * order. The walker and the retiring have no clocks of their own here: the rows foretell them.
 */
#include "sst/arbiter.h"
#include "sst/timetable/parts.h"

/* Beside the bits of a doing: somebody has a request for memory. */
enum { ASKING = DOINGS };

/* What the loop keeps in the host's registers. */
typedef struct Run {
    Sst *sst;
    StreamRoute route;
    Time now, until;
    ptrdiff_t dispatch, look_up, join, answer[BUFFER_KINDS], put; /* rows */
    unsigned resting; /* the doing of a clock in which nothing happens */
    unsigned doing;
} Run;

#define AT(run, stop, row) (run)->sst->timetable.at[stop][row]

static ALWAYS_INLINE Clock clock_of(const Run *run)
{
    return run->sst->timetable.origin + (uint32_t)run->now;
}

static ALWAYS_INLINE bool has_answers(const Run *run)
{
    return (!(run->route & VIA_COLOR_CACHE) || run->answer[BUFFER_COLOR] > run->join) &&
           (!(run->route & VIA_AUX_CACHE) || run->answer[BUFFER_AUX] > run->join);
}

static ALWAYS_INLINE Time join_time(const Run *run)
{
    Time texel = run->route & VIA_TMU ? AT(run, STOP_TEXEL, run->join) : 0;
    return run->route && has_answers(run) ? texel : NOT_YET;
}

static ALWAYS_INLINE void join(Run *run)
{
    ptrdiff_t row = run->join++;
    AT(run, STOP_JOIN, row) = run->now;
    AT(run, STOP_RETIRE, row) =
        MAX(run->now + PIXEL_PIPELINE_CLK, AT(run, STOP_RETIRE, row - 1) + 1);
}

static ALWAYS_INLINE void send(Run *run)
{
    Tick tick = {.now = clock_of(run)};
    arbiter_send(run->sst, &tick);
    SstReason reason = reason_in(tick.reasons, SST_STAGE_MEMORY);
    run->doing |= reason == SST_WORKING      ? DID_SEND
                  : reason == SST_READS_FULL ? DID_READ_REFUSED
                                             : DID_WRITE_REFUSED;
    if (!(arbiter_tmu_asks(run->sst) | arbiter_fbi_asks(run->sst)))
        run->resting &= ~ASKING;
}

static ALWAYS_INLINE TexelLines lines_of(const Run *run, ptrdiff_t row)
{
    const uint16_t *upper = run->sst->timetable.texel_lines[0][row];
    const uint16_t *lower = run->sst->timetable.texel_lines[1][row];
    return (TexelLines){{upper[0], upper[1], lower[0], lower[1]}};
}

/* tmu_replay() */
static ALWAYS_INLINE TmuClaims replay(Run *run)
{
    Tmu *tmu = &run->sst->tmu;
    const int16_t *queue = run->sst->timetable.replay;
    ptrdiff_t row = queue[queue_head(&tmu->replays)];
    TexelLines lines = lines_of(run, row);
    bool missing = !texture_cache_hits(&tmu->cache, lines);
    bool unserved = AT(run, STOP_TEXEL, row) == NOT_YET;
    TmuClaims claims = {false, missing ? texture_cache_wanted(&tmu->cache, lines) : TAG_EMPTY};
    if (!unserved || !missing) {
        claims.read = unserved;
        queue_pop(&tmu->replays, clock_of(run));
        tmu->stirred = true;
        if (queue_empty(&tmu->replays))
            run->resting &= ~DOING_REPLAYS_WAIT;
    } else if (queue_level(&tmu->replays) >= 2) {
        row = queue[(tmu->replays.out + 1) % MAX_TOKENS];
        claims.read = (AT(run, STOP_TEXEL, row) == NOT_YET) &
                      texture_cache_hits(&tmu->cache, lines_of(run, row));
    }
    if (claims.read) {
        AT(run, STOP_TEXEL, row) = run->now + TMU_BACK_CLK;
        tmu->replayed++;
        run->doing |= DID_TEXTURE;
    }
    return claims;
}

/* tmu_look_up() */
static ALWAYS_INLINE void look_up(Run *run, TmuClaims *claims)
{
    Tmu *tmu = &run->sst->tmu;
    TexelLines lines = lines_of(run, run->look_up);
    if (texture_cache_hits(&tmu->cache, lines)) {
        if (claims->read)
            return;
        AT(run, STOP_TEXEL, run->look_up) = run->now + TMU_BACK_CLK;
    } else {
        if (claims->fill == TAG_EMPTY)
            claims->fill = texture_cache_wanted(&tmu->cache, lines);
        run->sst->timetable.replay[queue_push(&tmu->replays, clock_of(run))] =
            (int16_t)run->look_up;
        tmu->stirred |= queue_level(&tmu->replays) <= 2;
        run->resting |= DOING_REPLAYS_WAIT;
    }
    AT(run, STOP_LOOK_UP, run->look_up++) = run->now;
    run->doing |= DID_TEXTURE;
}

static ALWAYS_INLINE Time look_up_time(const Run *run)
{
    return run->route & VIA_TMU ? AT(run, STOP_DISPATCH, run->look_up) + TMU_FRONT_CLK : NOT_YET;
}

/* tmu_clock(). An untextured triangle can inherit a prefetch. */
static ALWAYS_INLINE void clock_tmu(Run *run, bool retry)
{
    Tmu *tmu = &run->sst->tmu;
    TmuClaims claims = {false, TAG_EMPTY};
    if (retry) {
        tmu->stirred = false;
        if (run->resting & DOING_REPLAYS_WAIT)
            claims = replay(run);
    }
    if (look_up_time(run) <= run->now)
        look_up(run, &claims);
    if (claims.fill != TAG_EMPTY)
        texture_cache_demand(&tmu->cache, clock_of(run), claims.fill);
    else if (!retry || !texture_cache_prefetch(&tmu->cache, clock_of(run)))
        return;
    tmu->stirred = true;
    run->resting |= tmu->cache.fills.unsent ? ASKING : 0;
}

/* A pixel can need a slot only if it is the first for a line, or the one that completes it. */
static ALWAYS_INLINE ptrdiff_t next_put(const Timetable *table)
{
    const Beat *beat = &table->beats[table->beat];
    return beat->row + (table->closing ? BEAT_PIXELS - 1 : __builtin_ctz(beat->passed));
}

static ALWAYS_INLINE void open_beat(Sst *sst)
{
    Timetable *table = &sst->timetable;
    Beat beat = table->beats[table->beat];
#pragma GCC unroll 2
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        PixelLine *line = &sst->fbi.combiners[kind].open;
        line->address = table->base[kind] + beat.offset;
        memcpy(line->pixels, &table->value[kind][beat.row], sizeof line->pixels);
    }
    table->closing = beat.passed == ALL_BEAT_PIXELS;
    table->beat += !table->closing;
    table->gathered = beat;
    table->gathered.passed >>= table->closing; /* all but the last */
}

static void put_off(Timetable *table, ptrdiff_t row, ptrdiff_t joined)
{
    Time *retires = table->at[STOP_RETIRE];
    for (retires[row++]++; row < joined && retires[row] == retires[row - 1]; row++)
        retires[row]++;
}

static ALWAYS_INLINE void put(Run *run)
{
    Timetable *table = &run->sst->timetable;
    Fbi *fbi = &run->sst->fbi;
    const Beat *beat = &table->beats[table->beat];
    uint32_t offset = beat->offset + 2 * (uint32_t)(run->put - beat->row);
    unsigned taken = 0, refused = 0, left_open = 0, in_slots = 0;
#pragma GCC unroll 2
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        Combiner *combiner = &fbi->combiners[kind];
        if (!fbi->draw.shade.writes[kind])
            continue;
        combiner->open.present |= table->gathered.passed;
        if (combiner_take(combiner, table->base[kind] + offset, table->value[kind][run->put]))
            taken |= 1u << kind;
        else
            refused = true;
        left_open |= combiner->open.present;
        in_slots |= combiner->slot.present;
    }
    run->resting |= in_slots ? ASKING : 0;
    table->gathered.passed = 0;
    if (UNLIKELY(refused)) {
        for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
            fbi->combiners[kind].updates += bit(taken, kind); /* and it will take it again */
        put_off(table, run->put, run->join);
        return;
    }

    /* After a complete line, the next one's first pixel cannot be refused. */
    bool closed = table->closing;
    table->beat += closed;
    table->closing = false;
    if (!closed || (!left_open && table->beat < table->beat_count))
        open_beat(run->sst);
    run->put = next_put(table);
}

static ALWAYS_INLINE uint32_t line_of(const Run *run, BufferKind kind, ptrdiff_t row)
{
    const Timetable *table = &run->sst->timetable;
    return (table->base[kind] + table->offset[row]) / LINE_BYTES;
}

static ALWAYS_INLINE void look_at_head(Run *run, BufferKind kind)
{
    const ReadCache *cache = &run->sst->fbi.caches[kind];
    uint32_t line = line_of(run, kind, run->answer[kind]);
    uint32_t tag = cache->tags[line & cache->index_mask];
    Head head = HEAD_READY;
    if (run->answer[kind] == run->dispatch) {
        head = HEAD_NONE;
        /* A hit that need not queue can be refused, and that would stall the issue register. */
        if (UNLIKELY(tag == line)) {
            run->sst->timetable.stuck = true;
            run->until = MIN(run->until, run->now + 1);
        }
    } else if (tag != line) {
        head = read_cache_can_fill(cache, line * LINE_BYTES) ? HEAD_FETCHES : HEAD_MISSING;
    }
    run->resting &= ~(((1u << HEAD_BITS) - 1) << HEAD_BITS * kind);
    run->resting |= head << HEAD_BITS * kind;
}

static ALWAYS_INLINE bool head_moves(const Run *run, BufferKind kind)
{
    Head head = head_in(run->resting, kind);
    return bit(run->route, kind) &&
           (head == HEAD_FETCHES || (head == HEAD_READY && run->answer[kind] == run->join));
}

static ALWAYS_INLINE void fetch(Run *run, BufferKind kind, uint32_t line)
{
    read_cache_allocate(&run->sst->fbi.caches[kind], clock_of(run), line);
    run->resting |= ASKING;
}

/* read_cache_clock(). A look-up that is dispatched sees the tags as the clock began. */
static ALWAYS_INLINE void clock_cache(Run *run, BufferKind kind, bool dispatched)
{
    if (!bit(run->route, kind))
        return;
    ReadCache *cache = &run->sst->fbi.caches[kind];
    Head head = head_in(run->resting, kind);
    bool changed = false;
    if (dispatched) {
        uint32_t line = line_of(run, kind, run->dispatch - 1);
        uint32_t tag = cache->tags[line & cache->index_mask];
        run->sst->timetable.hits[kind] += tag == line;
        run->doing |= DID_CACHE << kind;
        changed = head == HEAD_NONE;
        if ((tag & ~TAG_FILLING) != line && head != HEAD_FETCHES &&
            read_cache_can_fill(cache, line * LINE_BYTES)) {
            fetch(run, kind, line);
            changed = true;
        }
    }
    if (head == HEAD_READY && run->answer[kind] == run->join) {
        AT(run, kind, run->answer[kind]++) = run->now;
        run->doing |= DID_CACHE << kind;
    } else if (UNLIKELY(head == HEAD_FETCHES)) {
        fetch(run, kind, line_of(run, kind, run->answer[kind]));
    } else if (!changed) {
        return;
    }
    look_at_head(run, kind);
}

static ALWAYS_INLINE Time next_dispatch(const Run *run)
{
    return dispatch_time(&run->sst->timetable, run->dispatch, run->sst->fbi.credit_limit);
}

static ALWAYS_INLINE void dispatch_and_read(Run *run)
{
    if (next_dispatch(run) <= run->now) {
        AT(run, STOP_DISPATCH, run->dispatch++) = run->now;
        if (!run->route)
            join(run);
        clock_cache(run, BUFFER_COLOR, true);
        clock_cache(run, BUFFER_AUX, true);
    } else {
        clock_cache(run, BUFFER_COLOR, false);
        clock_cache(run, BUFFER_AUX, false);
    }
}

static ALWAYS_INLINE Time memory_time(const Run *run)
{
    Clock wait = ddr_next_event(&run->sst->ddr) - run->sst->timetable.origin;
    return (Time)MIN(wait, NOT_YET);
}

static ALWAYS_INLINE Time next_time(const Run *run)
{
    if (run->resting & ASKING || run->sst->tmu.stirred || head_moves(run, BUFFER_COLOR) ||
        head_moves(run, BUFFER_AUX))
        return run->now + 1;
    Time dispatch = next_dispatch(run), look_up = look_up_time(run), join = join_time(run);
    Time put = AT(run, STOP_RETIRE, run->put), memory = memory_time(run);
    Time first = MIN(MIN(dispatch, look_up), MIN(join, put));
    first = MIN(first, MIN(memory, run->until));
    return MAX(first, run->now + 1);
}

static ALWAYS_INLINE void run_clock(Run *run)
{
    Sst *sst = run->sst;
    Tick tick = {.now = clock_of(run)};
    run->doing = run->resting & ~ASKING;
    unsigned arrived = arbiter_receive(sst, &tick);
    if (join_time(run) <= run->now)
        join(run);
    if (run->resting & ASKING)
        send(run);
    if (sst->tmu.stirred)
        clock_tmu(run, true);
    else
        clock_tmu(run, false);
    if (AT(run, STOP_RETIRE, run->put) <= run->now)
        put(run);
    dispatch_and_read(run);
    if (!arrived)
        return;
    arbiter_deliver(sst, &tick, arrived);
    if (run->route & VIA_COLOR_CACHE && tag_kind(arrived) == TAG_COLOR_FILL)
        look_at_head(run, BUFFER_COLOR);
    if (run->route & VIA_AUX_CACHE && tag_kind(arrived) == TAG_AUX_FILL)
        look_at_head(run, BUFFER_AUX);
}

static ALWAYS_INLINE void run_route(Sst *sst, Time until, StreamRoute route)
{
    Timetable *table = &sst->timetable;
    int *next = table->next;
    Run run = {sst,
               route,
               table->now,
               until,
               next[STOP_DISPATCH],
               next[STOP_LOOK_UP],
               next[STOP_JOIN],
               {next[STOP_COLOR], next[STOP_AUX]},
               next_put(table),
               table->resting | (arbiter_tmu_asks(sst) | arbiter_fbi_asks(sst) ? ASKING : 0),
               0};
    Time skipped;
    do {
        run_clock(&run);
        skipped = next_time(&run) - run.now - 1;
        table->doings[run.doing]++;
        table->doings[run.resting & ~ASKING] += skipped;
        run.now += skipped + 1;
    } while (run.now < run.until);

    table->now = run.now;
    table->resting = run.resting & ~ASKING;
    table->last_doing = skipped ? table->resting : run.doing;
    next[STOP_DISPATCH] = (int)run.dispatch;
    next[STOP_LOOK_UP] = (int)run.look_up;
    next[STOP_JOIN] = (int)run.join;
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        next[kind] = (int)run.answer[kind];
}

/* The loop is compiled once for each route, which leaves out the units that it does not use. */
void timetable_run_clocks(Sst *sst, Time until)
{
    switch (sst->timetable.route) {
    case 0: run_route(sst, until, 0); break;
    case 1: run_route(sst, until, 1); break;
    case 2: run_route(sst, until, 2); break;
    case 3: run_route(sst, until, 3); break;
    case 4: run_route(sst, until, 4); break;
    case 5: run_route(sst, until, 5); break;
    case 6: run_route(sst, until, 6); break;
    default: run_route(sst, until, 7);
    }
}
