/*
 * Every wait is the stretch between two of a row's clocks, or between one and its predecessor's.
 * Cut to the clocks in question, these add up to the counters. Compiled for each width of vector.
 */
#include "sst/pixel/lanes.h"
#include "sst/pixel/vector_passes.h"
#include "sst/timetable/parts.h"

/* The clocks after `low`, up to and with `high`. */
typedef struct Window {
    Lanes low, high;
} Window;

/* The difference of two of these is how many clocks after one, up to the other, are inside. */
static ALWAYS_INLINE Lanes cut(Window window, Lanes times)
{
    return lanes_min(lanes_max(times, window.low), window.high);
}

static ALWAYS_INLINE uint32_t total(Lanes lanes)
{
    uint32_t sum = 0;
    for (unsigned i = 0; i < LANES; i++)
        sum += lanes[i];
    return sum;
}

static void enter_answers(Timetable *table, BufferKind kind, int first, int end)
{
    for (int row = first; row < end; row += LANES) {
        Lanes free = lanes_max(lanes_load(&table->at[STOP_JOIN][row - 1]),
                               lanes_load(&table->at[STOP_DISPATCH][row]) + 1);
        Lanes answer = lanes_max(free, lanes_load(&table->filled[kind][row]));
        lanes_store(&table->at[kind][row], answer);
    }
}

/* A byte for each clock of the window. Each bit is added up by itself. */
enum { CHART_WORKING = 1, CHART_MISSING = 2, CHART_STROKE = 64 };
typedef uint8_t Chart[CHART_CLK + 2 * CHART_STROKE];

/* What comes after `to` is cleared, so they must be drawn from left to right. */
static ALWAYS_INLINE void chart_miss(Chart chart, Time from, Time to)
{
    for (; from < to; from += CHART_STROKE / 2)
        memset(&chart[from], CHART_MISSING, CHART_STROKE / 2);
    memset(&chart[to], 0, CHART_STROKE / 2);
}

static void chart_work(Chart chart, const Timetable *table, Stop stop, int first, int end,
                       Time from)
{
    const Time *at = table->at[stop];
    first = timetable_row_at(table, stop, first, end, from);
    end = timetable_row_at(table, stop, first, end, table->now);
#pragma GCC unroll 4
    for (ptrdiff_t row = first; row < end; row++)
        chart[(ptrdiff_t)at[row] - from] = CHART_WORKING;
}

static ALWAYS_INLINE uint32_t chart_count(const Chart chart, Time clocks, uint32_t mark)
{
    Lanes bytes = {0};
    for (Time i = 0; i < clocks; i += sizeof(Lanes))
        bytes += lanes_load(&chart[i]) / mark & 0x01010101;
    return halves_sum(((Halves)bytes & 255) + ((Halves)bytes >> 8));
}

/* A cache works in any clock in which it takes or answers a look-up, whatever else it waits for. */
static void sum_cache(Sums *sums, const Timetable *table, BufferKind kind, Window window, int first,
                      int end, Time from)
{
    const Time *dispatch = table->at[STOP_DISPATCH], *answer = table->at[kind];
    Lanes busy = {0};
    for (int row = first; row < end; row += LANES)
        busy +=
            cut(window, lanes_load(&answer[row])) -
            cut(window, lanes_max(lanes_load(&dispatch[row]) - 1, lanes_load(&answer[row - 1])));
    sums->caches[kind].busy = total(busy);

    Chart chart;
    memset(chart, 0, table->now - from + sizeof(Lanes));
    for (const Stretch *s = table->stretches; s < table->stretches + table->stretch; s++) {
        int waiter = s->row + s->waiter[kind];
        Time filled = table->filled[kind][waiter];
        Time oldest = MAX(MAX(dispatch[waiter], answer[waiter - 1]), s->evicted[kind]) + 1;
        oldest = MAX(oldest, from);
        if (oldest < MIN(filled, table->now))
            chart_miss(chart, oldest - from, MIN(filled, table->now) - from);
        for (int row = MIN(s[1].row, end) - 1; dispatch[row] >= MAX(filled, from); row--)
            sums->caches[kind].hits++;
    }
    chart_work(chart, table, STOP_DISPATCH, first, end, from);
    chart_work(chart, table, (Stop)kind, first, end, from);
    sums->caches[kind].working = chart_count(chart, table->now - from, CHART_WORKING);
    sums->caches[kind].missing = chart_count(chart, table->now - from, CHART_MISSING);
}

static void sum_join(Sums *sums, const Timetable *table, Window window, int first, int end)
{
    Lanes stay = {0}, latency = {0}, texture_miss = {0};
    Lanes waits[BUFFER_KINDS] = {{0}}, misses[BUFFER_KINDS] = {{0}};
    for (int row = first; row < end; row += LANES) {
        Lanes dispatch = cut(window, lanes_load(&table->at[STOP_DISPATCH][row]));
        stay += cut(window, lanes_load(&table->at[STOP_JOIN][row])) - dispatch;

        /* From the clock after this one, the pixel is the oldest. It waits for each unit in turn.
         */
        Lanes reached =
            lanes_max(dispatch, cut(window, lanes_load(&table->at[STOP_JOIN][row - 1])));
        if (table->route & VIA_TMU) {
            Lanes texel = lanes_load(&table->at[STOP_TEXEL][row]);
            Lanes missed =
                lanes_max(reached, cut(window, lanes_load(&table->at[STOP_LOOK_UP][row])));
            texture_miss += lanes_max(missed, cut(window, texel - TMU_BACK_CLK)) - missed;
            Lanes arrived = lanes_max(reached, cut(window, texel - 1));
            latency += arrived - reached;
            reached = arrived;
        }
#pragma GCC unroll 2
        for (int kind = BUFFER_AUX; kind >= BUFFER_COLOR; kind--) {
            if (!bit(table->route, kind))
                continue;
            Lanes answer = cut(window, lanes_load(&table->at[kind][row]));
            waits[kind] += answer - dispatch;
            misses[kind] += lanes_max(reached, answer) - reached;
            reached = lanes_max(reached, answer);
        }
    }
    sums->joins_clk = total(stay);
    sums->texture_miss = total(texture_miss);
    sums->join_latency = total(latency - texture_miss);
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        sums->waits_clk[kind] = total(waits[kind]);
        sums->read_miss[kind] = total(misses[kind]);
    }
}

/* The next pixel to be dispatched counts too, since it may have been issued. */
static void sum_credits(Sums *sums, const Timetable *table, Window window, int first, int end)
{
    Lanes stay = {0}, no_credit = {0}, latency = {0}, refused = {0};
    Lanes verdicts[COUNT_OF(sums->verdicts)] = {{0}};
    uint32_t joins_first = table->route != 0; /* in a clock, before the retiring */
    for (int row = first; row <= end; row += LANES) {
        Lanes issue = lanes_load(&table->at[STOP_DISPATCH][row]) - 1;
        Lanes steps = lanes_load(&table->candidates[row]) - lanes_load(&table->candidates[row - 1]);
        Lanes reached = lanes_load(&table->at[STOP_DISPATCH][row - 1]) - 1 + steps; /* the walker */
        no_credit += cut(window, issue - 1) - cut(window, reached - 1);

        Lanes join = lanes_load(&table->at[STOP_JOIN][row]);
        Lanes retire = lanes_load(&table->at[STOP_RETIRE][row]);
        Lanes before = cut(window, lanes_load(&table->at[STOP_RETIRE][row - 1]));
        Lanes shaded = lanes_max(before, cut(window, join + PIXEL_PIPELINE_CLK - 1));
        Lanes last_wait = cut(window, retire - 1), gone = cut(window, retire);
        stay += gone - cut(window, issue);
        latency += shaded - lanes_max(before, cut(window, join - joins_first));
        refused += last_wait - shaded;

        Lanes verdict = lanes_load16(&table->verdict[row]);
#pragma GCC unroll 8
        for (SstVerdict each = 0; each < COUNT_OF(verdicts); each++)
            verdicts[each] += (gone - last_wait) & lanes_equal(verdict, lanes_of(each));
    }
    sums->credits_clk = total(stay);
    sums->no_credit = total(no_credit);
    sums->retire_latency = total(latency);
    sums->backpressure = total(refused);
    for (SstVerdict each = 0; each < COUNT_OF(verdicts); each++)
        sums->verdicts[each] = total(verdicts[each]);
}

Sums THIS_PASS(timetable_sum)(Timetable *table, int first, int end, Time from)
{
    Window window = {lanes_of(from - 1), lanes_of(table->now - 1)};
    Sums sums = {0};
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        if (bit(table->route, kind)) {
            enter_answers(table, kind, first, end);
            sum_cache(&sums, table, kind, window, first, end, from);
        }
    }
    if (table->route)
        sum_join(&sums, table, window, first, end);
    sum_credits(&sums, table, window, first, end);
    return sums;
}
