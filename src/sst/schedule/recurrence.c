/*
 * The clocks that follow from earlier ones. For pixel i, with C credits:
 *
 *   dispatch[i] = max(dispatch[i-1] + candidates since pixel i-1, retire[i-C] + CREDIT_CLK)
 *   lookup[i]   = max(lookup[i-1] + 1, dispatch[i] + TMU_FRONT_CLK)    while the cache only hits
 *   texel[i]    = lookup[i] + TMU_BACK_CLK                             likewise
 *   join[i]     = max(join[i-1] + 1, texel[i], filled[i] + ANSWER_CLK)
 *   retire[i]   = max(retire[i-1] + 1, join[i] + PIXEL_PIPELINE_CLK)
 *
 * With the gaps between neighbours subtracted, each is a running maximum, which a vector computes
 * for several pixels at once. NOT_YET is larger than any clock, so it spreads to all that depends
 * on an unknown one. This file is compiled once for each width of vector.
 */
#include "sst/pixel/lanes.h"
#include "sst/schedule/internal.h"

/* x[i] = max(x[i-1] + gap[i], earliest[i]). `gaps` are added up from the clock `before`. */
static ALWAYS_INLINE Lanes in_order(RelClock before, Lanes gaps, Lanes earliest)
{
    return lanes_running_max(lanes_max(lanes_of(before), earliest - gaps)) + gaps;
}

/* The same with gaps of one clock, if `earliest` rises strictly already. */
static ALWAYS_INLINE Lanes after(RelClock before, Lanes earliest)
{
    return lanes_max(lane_numbers() + (uint32_t)(before + 1), earliest);
}

static ALWAYS_INLINE void enter(Schedule *s, PixelStep step, ptrdiff_t i, Lanes known, Lanes times)
{
    lanes_store(&s->time[step][i], lanes_select(known, times, lanes_of(NOT_YET)));
}

static ALWAYS_INLINE void solve_dispatches(Schedule *s)
{
    ptrdiff_t i = s->dispatched, credits = s->credits, end = MIN(s->prepared, s->joined + credits);
    for (; i < end; i += LANES) {
        Lanes gaps = lanes_load(&s->candidates[i]) - (uint32_t)s->candidates[i - 1];
        Lanes credited = lanes_load(&s->time[AT_RETIRE][i - credits]) + CREDIT_CLK;
        Lanes times = in_order(s->time[AT_DISPATCH][i - 1], gaps, credited);
        enter(s, AT_DISPATCH, i, lanes_less(times, lanes_of(END_GAP)), times);
    }
    s->dispatched = (int)end;
}

static ALWAYS_INLINE void solve_texture_hits(Schedule *s, const TextureCache *cache)
{
    ptrdiff_t i = s->looked_up, end = i, dispatched = s->dispatched;
    while (end < dispatched && texture_cache_hits(cache, &s->texel_lines[end]))
        end++;
    for (RelClock before = schedule_next_lookup(s) - 1; i < end; i += LANES, before += LANES) {
        Lanes known = lanes_less(lane_numbers(), lanes_of((uint32_t)(end - i)));
        Lanes times = after(before, lanes_load(&s->time[AT_DISPATCH][i]) + TMU_FRONT_CLK);
        enter(s, AT_LOOKUP, i, known, times);
        enter(s, AT_TEXEL, i, known, times + TMU_BACK_CLK);
    }
    s->looked_up = (int)end;
}

/* With no texture, texel[i] is the earliest join that the read caches allow, if they are used. */
static ALWAYS_INLINE void solve_untextured(Schedule *s)
{
    uint32_t delay = s->route ? READ_QUEUE_CLK + ANSWER_CLK : 0;
    for (ptrdiff_t i = s->looked_up; i < s->dispatched; i += LANES)
        lanes_store(&s->time[AT_TEXEL][i], lanes_load(&s->time[AT_DISPATCH][i]) + delay);
    s->looked_up = s->dispatched;
}

static ALWAYS_INLINE void solve_joins(Schedule *s)
{
    ptrdiff_t i = s->joined;
    RelClock retired = s->time[AT_RETIRE][i - 1];
    for (unsigned count = LANES; count == LANES; i += count, retired += LANES) {
        Lanes filled = lanes_max(lanes_load(&s->filled[BUFFER_COLOR][i]),
                                 lanes_load(&s->filled[BUFFER_AUX][i]));
        Lanes ready = lanes_max(filled + ANSWER_CLK, lanes_load(&s->time[AT_TEXEL][i]));
        Lanes times = in_order(s->time[AT_JOIN][i - 1], lane_numbers() + 1, ready);
        Lanes known = lanes_less(times, lanes_of(NOT_YET));
        enter(s, AT_JOIN, i, known, times);
        enter(s, AT_RETIRE, i, known, after(retired, times + PIXEL_PIPELINE_CLK));
        count = lanes_count(known);
    }
    s->joined = (int)i;
}

void THIS_PASS(schedule_solve)(Schedule *s)
{
    do {
        solve_joins(s);
        solve_dispatches(s);
        if (!(s->route & VIA_TMU))
            solve_untextured(s);
        else if (texture_cache_is_quiet(&s->tmu->cache))
            solve_texture_hits(s, &s->tmu->cache);
    } while (schedule_can_join(s));
}
