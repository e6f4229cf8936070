/*
 * The FBI's streamed path, from the last stage to the first:
 *
 *   walker -> issue -+-> TMU ----------+-> join -> F0..F4 -> retire -> combiners
 *                    +-> colour cache -+
 *                    +-> aux cache ----+
 *
 * A pixel that needs none of the three goes from issue straight into F0. Nothing is rejected
 * early: a pixel that will fail still takes its texels and reads.
 */
#pragma once

#include "sst/fbi/fbi.h"

/* The units that a triangle's pixels go through. The first two bits are BufferKinds. */
typedef unsigned StreamRoute;
enum { VIA_COLOR_CACHE = 1, VIA_AUX_CACHE = 2, VIA_CACHES = 3, VIA_TMU = 4 };

static inline StreamRoute stream_route(const ShadeMode *mode)
{
    return (mode->reads[BUFFER_COLOR] ? VIA_COLOR_CACHE : 0) |
           (mode->reads[BUFFER_AUX] ? VIA_AUX_CACHE : 0) | (mode->textured ? VIA_TMU : 0);
}

/* F0 to F4 never stall, so the oldest unshaded pixel is worked out as it enters them. */
static ALWAYS_INLINE void stream_shade(Fbi *fbi, Tick *tick, const TexelFetch *fetch,
                                       const uint16_t stored[BUFFER_KINDS])
{
    Pixel *pixel = &fbi->pixels[fbi->shaded++ % MAX_TOKENS];
    if (LIKELY(pixel->shaded.verdict != SST_PIXEL_MASKED))
        draw_shade(&pixel->shaded, &fbi->draw, pixel->x, pixel->y, fetch, stored);
    pixel->retires = tick->now + PIXEL_PIPELINE_CLK;
}

static ALWAYS_INLINE uint16_t stream_take_read(Fbi *fbi, BufferKind kind)
{
    const Pixel *pixel = &fbi->pixels[fbi->shaded % MAX_TOKENS];
    fbi->caches[kind].has_answer = false;
    return combiner_forward(&fbi->combiners[kind], pixel->address[kind], fbi->caches[kind].answer);
}

/* Comes before memory's turn, since forwarding sees a line that leaves in this clock. */
static ALWAYS_INLINE void stream_join(Fbi *fbi, Tmu *tmu, Tick *tick, StreamRoute route)
{
    if (queue_empty(&fbi->joins))
        return;
    SstReason reason = route & VIA_TMU ? tmu_result(tmu, tick) : SST_WORKING;
    if (reason == SST_WORKING && route & VIA_AUX_CACHE && !fbi->caches[BUFFER_AUX].has_answer)
        reason = SST_AUX_MISS;
    if (reason == SST_WORKING && route & VIA_COLOR_CACHE && !fbi->caches[BUFFER_COLOR].has_answer)
        reason = SST_COLOR_MISS;
    tick_note(tick, SST_STAGE_JOIN, reason);
    if (reason != SST_WORKING)
        return;

    uint16_t stored[BUFFER_KINDS] = {route & VIA_COLOR_CACHE ? stream_take_read(fbi, BUFFER_COLOR)
                                                             : 0,
                                     route & VIA_AUX_CACHE ? stream_take_read(fbi, BUFFER_AUX) : 0};
    stream_shade(fbi, tick, route & VIA_TMU ? tmu_take_result(tmu, tick->now) : NULL, stored);
    queue_pop(&fbi->joins, tick->now);
    tick_changed(tick);
    TICK_EVENT(tick, SST_EVENT_JOIN);
}

static ALWAYS_INLINE bool stream_write(Fbi *fbi, const Pixel *pixel, BufferKind kind)
{
    if (!fbi->draw.shade.writes[kind])
        return true;
    fbi->serial.kept[kind].valid = false;
    return combiner_put(&fbi->combiners[kind], pixel->address[kind], pixel->shaded.value[kind]);
}

static inline void stream_report_retired(const Fbi *fbi, const Pixel *pixel, Tick *tick)
{
    int written[BUFFER_KINDS] = {-1, -1};
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        if (pixel->shaded.verdict == SST_PIXEL_PASSED && fbi->draw.shade.writes[kind]) {
            written[kind] = pixel->shaded.value[kind];
            watch_store(tick->watch, fbi->access.number, pixel->address[kind],
                        pixel->shaded.value[kind]);
        }
    }
    TICK_EVENT(tick, SST_EVENT_RETIRE, .x = pixel->x, .y = pixel->y,
               .verdict = pixel->shaded.verdict, .color = written[BUFFER_COLOR],
               .aux = written[BUFFER_AUX]);
}

static ALWAYS_INLINE void stream_retire(Fbi *fbi, DrawState *state, Tick *tick)
{
    if (fbi->shaded == fbi->credits.out)
        return;
    const Pixel *pixel = &fbi->pixels[queue_head(&fbi->credits)];
    if (!tick_reached(tick, pixel->retires)) {
        tick_note(tick, SST_STAGE_RETIRE, SST_LATENCY);
        return;
    }
    tick_worked(tick, SST_STAGE_RETIRE);
    if (pixel->shaded.verdict == SST_PIXEL_PASSED) {
        /* While one combiner refuses the pixel, the other takes it again in every clock. */
        bool color_taken = stream_write(fbi, pixel, BUFFER_COLOR);
        bool aux_taken = stream_write(fbi, pixel, BUFFER_AUX);
        if (!color_taken || !aux_taken) {
            tick_note(tick, SST_STAGE_RETIRE, SST_WRITE_BACKPRESSURE);
            return;
        }
    }
    fbi->verdicts[pixel->shaded.verdict]++;
    draw_count(state->counts, pixel->shaded.verdict, 1);
    queue_pop(&fbi->credits, tick->now);
    if (tick->watch)
        stream_report_retired(fbi, pixel, tick);
}

static ALWAYS_INLINE bool stream_cache_refuses(const Fbi *fbi, const Pixel *pixel,
                                               StreamRoute route, BufferKind kind)
{
    return bit(route, kind) && !read_cache_accepts(&fbi->caches[kind], pixel->address[kind]);
}

/* Hands the issued pixel to all its units in one clock, or to none. Returns it if it went. */
static ALWAYS_INLINE const Pixel *stream_dispatch(Fbi *fbi, Tmu *tmu, Tick *tick, StreamRoute route,
                                                  bool rob_has_room)
{
    if (!fbi->issuing)
        return NULL;
    const Pixel *pixel = &fbi->pixels[(fbi->credits.in - 1) % MAX_TOKENS];
    SstReason reason = route & VIA_TMU && !rob_has_room ? SST_ROB_FULL : SST_WORKING;
    if (reason == SST_WORKING && (stream_cache_refuses(fbi, pixel, route, BUFFER_COLOR) ||
                                  stream_cache_refuses(fbi, pixel, route, BUFFER_AUX)))
        reason = SST_JOIN_WAIT;
    tick_note(tick, SST_STAGE_ISSUE, reason);
    if (reason != SST_WORKING)
        return NULL;

    if (route & VIA_TMU)
        draw_locate(tmu_sample(tmu, tick->now), &fbi->draw, pixel->x, pixel->y);
    if (route)
        queue_push(&fbi->joins, tick->now);
    else
        stream_shade(fbi, tick, NULL, (uint16_t[BUFFER_KINDS]){0});
    fbi->issuing = false;
    tick_changed(tick);
    return pixel;
}

/*
 * One candidate a clock, from the box's left edge to the first one past the span. `in_flight` is
 * the credits in use at the start of the clock.
 */
static ALWAYS_INLINE void stream_walk(Fbi *fbi, const FbiSurroundings *around, Tick *tick,
                                      uint32_t in_flight)
{
    if (fbi->phase == FBI_STREAM_DRAIN) {
        tick_note(tick, SST_STAGE_WALKER, SST_PIXEL_DRAIN);
        if (in_flight == 0) {
            fbi->phase = FBI_FLUSH;
            tick_changed(tick);
        }
        return;
    }
    bool covered = span_has(fbi->span, fbi->x);
    if (fbi->issuing || (covered && in_flight >= fbi->credit_limit)) {
        tick_note(tick, SST_STAGE_WALKER, fbi->issuing ? SST_ISSUE_FULL : SST_NO_CREDIT);
        return;
    }
    tick_worked(tick, SST_STAGE_WALKER);
    fbi->candidates++;
    if (covered) {
        fbi_cover(fbi, around, &fbi->pixels[queue_push(&fbi->credits, tick->now)]);
        fbi->issuing = true;
        TICK_EVENT(tick, SST_EVENT_ISSUE, .x = fbi->x, .y = fbi->y);
    }
    bool past_span = fbi->x > fbi->span.last && fbi->span.first <= fbi->span.last;
    if (!past_span && fbi->x < fbi->draw.triangle.columns.last)
        fbi->x++;
    else if (!fbi_next_row(fbi))
        fbi->phase = FBI_STREAM_DRAIN;
}

/* All that follows memory's turn in a clock. */
static ALWAYS_INLINE void stream_advance(Fbi *fbi, const FbiSurroundings *around, Tick *tick,
                                         StreamRoute route, bool rob_has_room)
{
    uint32_t in_flight = queue_level(&fbi->credits);
    stream_retire(fbi, around->state, tick);
    const Pixel *sent = stream_dispatch(fbi, around->tmu, tick, route, rob_has_room);
    if (route & VIA_COLOR_CACHE)
        read_cache_clock(&fbi->caches[BUFFER_COLOR], tick, BUFFER_COLOR,
                         sent ? &sent->address[BUFFER_COLOR] : NULL);
    if (route & VIA_AUX_CACHE)
        read_cache_clock(&fbi->caches[BUFFER_AUX], tick, BUFFER_AUX,
                         sent ? &sent->address[BUFFER_AUX] : NULL);
    stream_walk(fbi, around, tick, in_flight);
}
