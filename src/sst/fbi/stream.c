/*
 * The FBI's streamed path. The functions are in the order in which they run, last stage first.
 *
 *   walker -> issue -+-> TMU ----------+-> join -> F0..F4 -> retire -> write combiners
 *                    +-> colour cache -+
 *                    +-> aux cache ----+
 *
 * A pixel that needs none of the three goes from issue straight into F0. Nothing is rejected
 * early: a pixel that will fail a test still fetches its texels and reads the buffers.
 */
#include "sst/fbi/fbi.h"

/* F0 to F4 never stall, so a pixel's whole arithmetic is done as it enters them. */
static void shade(Fbi *fbi, const SstTick *tick, const TexelFetch *fetch,
                  const uint16_t stored[BUFFER_KINDS])
{
    FbiPixel *pixel = &fbi->pixels[fbi->shaded++ % QUEUE_SLOTS];
    if (LIKELY(pixel->shaded.verdict != SST_PIXEL_MASKED))
        draw_pixel(&pixel->shaded, &fbi->draw, pixel->x, pixel->y, fetch, stored);
    pixel->retires = tick->now + PIXEL_PIPELINE_CLK;
    if (wants_fragments(tick->observers))
        fbi_report_shaded(fbi, tick, pixel, NULL, stored);
}

static uint16_t take_answer(Fbi *fbi, BufferKind kind)
{
    if (!bit(fbi->route, kind))
        return 0;
    const FbiPixel *pixel = &fbi->pixels[fbi->shaded % QUEUE_SLOTS];
    fbi->caches[kind].has_answer = false;
    return combiner_forward(&fbi->combiners[kind], pixel->address[kind], fbi->caches[kind].answer);
}

/* This precedes the arbiter's turn, because forwarding sees a line that leaves in this clock. */
void fbi_stream_join(Fbi *fbi, SstTick *tick)
{
    if (queue_empty(&fbi->joins))
        return;
    Tmu *tmu = fbi->ports.tmu;
    SstReason reason = fbi->route & VIA_TMU ? tmu_result(tmu, tick) : SST_WORKING;
    for (int kind = BUFFER_AUX; kind >= BUFFER_COLOR; kind--)
        if (reason == SST_WORKING && bit(fbi->route, kind) && !fbi->caches[kind].has_answer)
            reason = read_cache_miss_reason(kind);
    tick_note(tick, SST_STAGE_JOIN, reason);
    if (reason != SST_WORKING)
        return;

    uint16_t stored[BUFFER_KINDS] = {take_answer(fbi, BUFFER_COLOR), take_answer(fbi, BUFFER_AUX)};
    shade(fbi, tick, fbi->route & VIA_TMU ? tmu_take_result(tmu, tick->now) : NULL, stored);
    queue_pop(&fbi->joins, tick->now);
    tick_changed(tick);
    TICK_EVENT(tick, SST_EVENT_JOIN);
}

static bool combine_write(Fbi *fbi, const FbiPixel *pixel, BufferKind kind)
{
    if (!fbi->draw.shade.writes[kind])
        return true;
    fbi->serial.lines[kind].valid = false;
    return combiner_put(&fbi->combiners[kind], pixel->address[kind], pixel->shaded.value[kind]);
}

static void report_retired(const Fbi *fbi, const FbiPixel *pixel, SstTick *tick)
{
    int written[BUFFER_KINDS] = {-1, -1};
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        if (pixel->shaded.verdict == SST_PIXEL_PASSED && fbi->draw.shade.writes[kind]) {
            uint16_t value = written[kind] = pixel->shaded.value[kind];
            observers_store(tick->observers, fbi->access.number, pixel->address[kind], value);
        }
    }
    TICK_EVENT(tick, SST_EVENT_RETIRE, .x = pixel->x, .y = pixel->y,
               .verdict = pixel->shaded.verdict, .color = written[BUFFER_COLOR],
               .aux = written[BUFFER_AUX]);
}

static void retire(Fbi *fbi, SstTick *tick)
{
    if (fbi->shaded == fbi->credits.out)
        return;
    const FbiPixel *pixel = &fbi->pixels[queue_head(&fbi->credits)];
    if (!tick_reached(tick, pixel->retires)) {
        tick_note(tick, SST_STAGE_RETIRE, SST_LATENCY);
        return;
    }
    tick_worked(tick, SST_STAGE_RETIRE);
    if (pixel->shaded.verdict == SST_PIXEL_PASSED) {
        /* As in the RTL, while one combiner refuses a pixel the other takes it in every clock. */
        bool color_taken = combine_write(fbi, pixel, BUFFER_COLOR);
        bool aux_taken = combine_write(fbi, pixel, BUFFER_AUX);
        if (!color_taken || !aux_taken) {
            tick_note(tick, SST_STAGE_RETIRE, SST_WRITE_BACKPRESSURE);
            return;
        }
    }
    fbi->verdicts[pixel->shaded.verdict]++;
    draw_count(fbi->ports.state->counts, pixel->shaded.verdict, 1);
    queue_pop(&fbi->credits, tick->now);
    if (tick->observers)
        report_retired(fbi, pixel, tick);
}

/* Hands the issued pixel to all its units in one clock, or to none. Returns it if it went. */
static const FbiPixel *dispatch(Fbi *fbi, SstTick *tick, bool rob_has_room)
{
    if (!fbi->issuing)
        return NULL;
    const FbiPixel *pixel = &fbi->pixels[(fbi->credits.in - 1) % QUEUE_SLOTS];
    SstReason reason = fbi->route & VIA_TMU && !rob_has_room ? SST_ROB_FULL : SST_WORKING;
    for (BufferKind kind = 0; kind < BUFFER_KINDS && reason == SST_WORKING; kind++)
        if (bit(fbi->route, kind) && !read_cache_accepts(&fbi->caches[kind], pixel->address[kind]))
            reason = SST_JOIN_WAIT;
    tick_note(tick, SST_STAGE_ISSUE, reason);
    if (reason != SST_WORKING)
        return NULL;

    if (fbi->route & VIA_TMU)
        draw_locate_texels(tmu_sample(fbi->ports.tmu, tick->now), &fbi->draw, pixel->x, pixel->y);
    if (fbi->route)
        queue_push(&fbi->joins, tick->now);
    else
        shade(fbi, tick, NULL, (uint16_t[BUFFER_KINDS]){0});
    fbi->issuing = false;
    tick_changed(tick);
    return pixel;
}

/* `in_flight` is the number of credits in use at the start of the clock. */
static void walk(Fbi *fbi, SstTick *tick, uint32_t in_flight)
{
    if (fbi->phase == FBI_STREAM_DRAIN) {
        tick_note(tick, SST_STAGE_WALKER, SST_PIXEL_DRAIN);
        if (in_flight == 0) {
            fbi->phase = FBI_FLUSH;
            tick_changed(tick);
        }
        return;
    }
    bool covered = span_has(fbi->walker.span, fbi->walker.x);
    if (fbi->issuing || (covered && in_flight >= fbi->credit_limit)) {
        tick_note(tick, SST_STAGE_WALKER, fbi->issuing ? SST_ISSUE_FULL : SST_NO_CREDIT);
        return;
    }
    tick_worked(tick, SST_STAGE_WALKER);
    fbi->candidates++;
    if (covered) {
        fbi_make_pixel(fbi, &fbi->pixels[queue_push(&fbi->credits, tick->now)]);
        fbi->issuing = true;
        TICK_EVENT(tick, SST_EVENT_ISSUE, .x = fbi->walker.x, .y = fbi->walker.y);
    }
    if (!walker_advance(&fbi->walker, &fbi->draw, 1))
        fbi->phase = FBI_STREAM_DRAIN;
}

void fbi_stream_advance(Fbi *fbi, SstTick *tick, bool rob_has_room)
{
    uint32_t in_flight = queue_level(&fbi->credits);
    retire(fbi, tick);
    const FbiPixel *sent = dispatch(fbi, tick, rob_has_room);
#pragma GCC unroll 2
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        if (bit(fbi->route, kind))
            read_cache_clock(&fbi->caches[kind], tick, kind, sent ? &sent->address[kind] : NULL);
    walk(fbi, tick, in_flight);
}
