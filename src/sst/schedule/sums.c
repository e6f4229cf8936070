/*
 * Adds up the stalls of an interval. Each stall of a pixel lasts from one clock in the table to
 * another, of the same pixel or the one before it. With both clocks clamped to the interval, their
 * difference is the part of the stall that lies inside it.
 *
 * This file is compiled once for each width of vector.
 */
#include "sst/pixel/lanes.h"
#include "sst/schedule/internal.h"

/* The clocks from `from` to the present, and the entries that can have been in flight in them. */
typedef struct SumRange {
    RelClock from;
    int first, end;
    Lanes low, high;
} SumRange;

/* inside(b) - inside(a) counts the clocks after a, up to and with b, that lie in the interval. */
static ALWAYS_INLINE Lanes inside(const SumRange *range, Lanes times)
{
    return lanes_min(lanes_max(times, range->low), range->high);
}

static ALWAYS_INLINE Lanes times_at(const Schedule *s, unsigned step, int entry)
{
    return lanes_load(&s->time[step][entry]);
}

static ALWAYS_INLINE uint32_t total(Lanes lanes)
{
    uint32_t sum = 0;
    for (unsigned i = 0; i < LANES; i++)
        sum += lanes[i];
    return sum;
}

/*
 * A read cache counts as working in any clock in which it takes or answers a look-up, even while
 * its oldest look-up misses. These overlap irregularly, so they are marked in a map with a byte for
 * each clock, and then counted.
 */
enum { MARK_WORKING = 1, MARK_MISSING = 2, MARK_CHUNK = 32 };
typedef uint8_t ClockMap[MAX_ACCOUNT_CLK + 4 * MARK_CHUNK];

/* This writes whole chunks and then clears the excess, so misses must be marked in order. */
static ALWAYS_INLINE void mark_missing(ClockMap map, RelClock from, RelClock to)
{
    for (; from < to; from += MARK_CHUNK)
        memset(&map[from], MARK_MISSING, MARK_CHUNK);
    memset(&map[to], 0, MARK_CHUNK);
}

static void mark_working(ClockMap map, const Schedule *s, PixelStep step, const SumRange *range)
{
    ptrdiff_t from = range->from, first = schedule_find(s, step, range->first, range->end, from);
    ptrdiff_t end = schedule_find(s, step, (int)first, range->end, s->now);
#pragma GCC unroll 4
    for (ptrdiff_t i = first; i < end; i++)
        map[s->time[step][i] - from] = MARK_WORKING;
}

static ALWAYS_INLINE uint32_t count_marks(const ClockMap map, RelClock clocks, uint32_t mark)
{
    Lanes bytes = {0};
    for (RelClock i = 0; i < clocks; i += sizeof(Lanes))
        bytes += lanes_load(&map[i]) / mark & 0x01010101;
    return halves_sum(((Halves)bytes & 255) + ((Halves)bytes >> 8));
}

/* Returns the cache's hits. */
static uint32_t sum_cache(Schedule *s, StageClocks clocks, BufferKind kind, const SumRange *range)
{
    const RelClock *dispatch = s->time[AT_DISPATCH], from = range->from, length = s->now - from;
    RelClock *answer = s->time[kind];
    for (int i = range->first; i < range->end; i += LANES) { /* answer_clock(), in vectors */
        Lanes queued = times_at(s, AT_DISPATCH, i) + READ_QUEUE_CLK;
        Lanes earliest = lanes_max(times_at(s, AT_JOIN, i - 1), queued);
        lanes_store(&answer[i], lanes_max(earliest, lanes_load(&s->filled[kind][i])));
    }
    Lanes busy = {0};
    for (int i = range->first; i < range->end; i += LANES) {
        Lanes before = lanes_max(times_at(s, AT_DISPATCH, i) - 1, times_at(s, kind, i - 1));
        busy += inside(range, times_at(s, kind, i)) - inside(range, before);
    }

    ClockMap map;
    memset(map, 0, length + sizeof(Lanes));
    uint32_t hits = 0;
    for (const LineRun *run = s->runs; run < s->runs + s->run; run++) {
        int waiter = run->first + run->waiter[kind];
        RelClock filled = s->filled[kind][waiter];
        RelClock oldest = MAX(MAX(dispatch[waiter], answer[waiter - 1]), run->evicted[kind]) + 1;
        if (MAX(oldest, from) < MIN(filled, s->now))
            mark_missing(map, MAX(oldest, from) - from, MIN(filled, s->now) - from);
        for (int i = MIN(run[1].first, range->end) - 1; dispatch[i] >= MAX(filled, from); i--)
            hits++;
    }
    mark_working(map, s, AT_DISPATCH, range);
    mark_working(map, s, (PixelStep)kind, range);
    uint32_t working = count_marks(map, length, MARK_WORKING);
    uint32_t missing = count_marks(map, length, MARK_MISSING);
    stages_charge(clocks, read_cache_stage(kind), SST_WORKING, working);
    stages_charge(clocks, read_cache_stage(kind), read_cache_miss_reason(kind), missing);
    stages_charge(clocks, read_cache_stage(kind), SST_JOIN_WAIT, total(busy) - working - missing);
    return hits;
}

/* Once a pixel is the join queue's head, it waits for the TMU, then for aux, then for colour. */
static void sum_join(ScheduleSums *sums, const Schedule *s, StageClocks clocks,
                     const SumRange *range)
{
    Lanes stay = {0}, texel_wait = {0}, texture_miss = {0};
    Lanes waits[BUFFER_KINDS] = {{0}}, misses[BUFFER_KINDS] = {{0}};
    for (int i = range->first; i < range->end; i += LANES) {
        Lanes dispatch = inside(range, times_at(s, AT_DISPATCH, i));
        stay += inside(range, times_at(s, AT_JOIN, i)) - dispatch;

        /* The last clock that is charged so far. */
        Lanes reached = lanes_max(dispatch, inside(range, times_at(s, AT_JOIN, i - 1)));
        if (s->route & VIA_TMU) {
            Lanes texel = times_at(s, AT_TEXEL, i);
            Lanes missed = lanes_max(reached, inside(range, times_at(s, AT_LOOKUP, i)));
            texture_miss += lanes_max(missed, inside(range, texel - TMU_BACK_CLK)) - missed;
            Lanes arrived = lanes_max(reached, inside(range, texel - 1));
            texel_wait += arrived - reached;
            reached = arrived;
        }
#pragma GCC unroll 2
        for (int kind = BUFFER_AUX; kind >= BUFFER_COLOR; kind--) {
            if (!bit(s->route, kind))
                continue;
            Lanes answer = inside(range, times_at(s, kind, i));
            waits[kind] += answer - dispatch;
            misses[kind] += lanes_max(reached, answer) - reached;
            reached = lanes_max(reached, answer);
        }
    }
    sums->joins_clk = total(stay);
    stages_charge(clocks, SST_STAGE_JOIN, SST_TEXTURE_MISS, total(texture_miss));
    stages_charge(clocks, SST_STAGE_JOIN, SST_LATENCY, total(texel_wait - texture_miss));
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        sums->waits_clk[kind] = total(waits[kind]);
        stages_charge(clocks, SST_STAGE_JOIN, read_cache_miss_reason(kind), total(misses[kind]));
    }
}

/* The walker and the retire stage. Entry `end` counts too, since it may be in the issue register.
 */
static void sum_ends(ScheduleSums *sums, const Schedule *s, StageClocks clocks,
                     const SumRange *range)
{
    Lanes stay = {0}, no_credit = {0}, latency = {0}, refused = {0}, verdicts[SST_VERDICTS] = {{0}};
    /* The retire stage runs after the join but before dispatch, and so sees only a join at once. */
    uint32_t seen_at_once = s->route != 0;
    for (int i = range->first; i <= range->end; i += LANES) {
        Lanes issue = times_at(s, AT_DISPATCH, i) - ISSUE_CLK;
        Lanes gap = lanes_load(&s->candidates[i]) - lanes_load(&s->candidates[i - 1]);
        Lanes walker_arrives = times_at(s, AT_DISPATCH, i - 1) - ISSUE_CLK + gap;
        no_credit += inside(range, issue - 1) - inside(range, walker_arrives - 1);

        Lanes join = times_at(s, AT_JOIN, i), retire = times_at(s, AT_RETIRE, i);
        Lanes previous = inside(range, times_at(s, AT_RETIRE, i - 1));
        Lanes shaded = lanes_max(previous, inside(range, join + PIXEL_PIPELINE_CLK - 1));
        Lanes last_wait = inside(range, retire - 1), gone = inside(range, retire);
        stay += gone - inside(range, issue);
        latency += shaded - lanes_max(previous, inside(range, join - seen_at_once));
        refused += last_wait - shaded;

        Lanes verdict = lanes_load16(&s->verdict[i]);
#pragma GCC unroll 8
        for (SstVerdict each = 0; each < SST_VERDICTS; each++)
            verdicts[each] += (gone - last_wait) & lanes_equal(verdict, lanes_of(each));
    }
    sums->credits_clk = total(stay);
    sums->no_credit_clk = total(no_credit);
    stages_charge(clocks, SST_STAGE_RETIRE, SST_LATENCY, total(latency));
    stages_charge(clocks, SST_STAGE_RETIRE, SST_WRITE_BACKPRESSURE, total(refused));
    for (SstVerdict each = 0; each < SST_VERDICTS; each++)
        sums->verdicts[each] = total(verdicts[each]);
}

ScheduleSums THIS_PASS(schedule_sum)(Schedule *s, StageClocks clocks, int first, RelClock from)
{
    SumRange range = {from, first, s->next[AT_DISPATCH], lanes_of(from - 1), lanes_of(s->now - 1)};
    ScheduleSums sums = {0};
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        if (bit(s->route, kind))
            sums.hits[kind] = sum_cache(s, clocks, kind, &range);
    if (s->route)
        sum_join(&sums, s, clocks, &range);
    sum_ends(&sums, s, clocks, &range);
    return sums;
}
