/*
 * The FBI's controller, for all work but streaming and filling: LFB accesses and the serial pixel
 * path, which passes the read caches by. Each function is one phase's clock, and returns what the
 * controller did in it.
 */
#include "sst/fbi/fbi.h"

static bool is_lfb(const Fbi *fbi)
{
    return fbi->access.offset >= LFB_WINDOW;
}

static const LfbPixel *lfb_pixel(const Fbi *fbi)
{
    return &fbi->lfb.pixels[fbi->serial.step % 2];
}

static SstReason setup(Fbi *fbi)
{
    const Triangle *triangle = &fbi->draw.triangle;
    fbi->x = triangle->columns.first;
    fbi->y = triangle->rows.first;
    fbi->span = triangle_row(triangle, fbi->y);
    read_cache_empty(&fbi->caches[BUFFER_COLOR]);
    read_cache_empty(&fbi->caches[BUFFER_AUX]);
    fbi->phase = draw_is_streamed(&fbi->draw) ? FBI_STREAM : FBI_TEST;
    return SST_WORKING;
}

/* The serial walker crosses the whole box. */
static void next_candidate(Fbi *fbi)
{
    fbi->phase = FBI_TEST;
    if (fbi->x < fbi->draw.triangle.columns.last)
        fbi->x++;
    else if (!fbi_next_row(fbi))
        fbi->phase = FBI_FLUSH;
}

static void start_pixel(Fbi *fbi, const FbiSurroundings *around, unsigned needs)
{
    Serial *serial = &fbi->serial;
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        uint32_t address = serial->pixel.address[kind];
        if (!fbi->draw.shade.reads[kind] || kept_has(&serial->kept[kind], address))
            continue;
        if (address < SST_FBI_BYTES)
            needs |= 1u << kind;
        else
            log_once(around->log, "voodoo: a pixel lies past the frame buffer; zSST would hang");
    }
    serial->unasked = serial->awaited = needs;
    fbi->phase = FBI_FETCH;
}

static SstReason test(Fbi *fbi, const FbiSurroundings *around)
{
    if (span_has(fbi->span, fbi->x)) {
        fbi_cover(fbi, around, &fbi->serial.pixel);
        start_pixel(fbi, around, fbi->draw.shade.textured ? NEED_TEXEL : 0);
    } else {
        next_candidate(fbi);
    }
    return SST_WORKING;
}

static void next_lfb_pixel(Fbi *fbi)
{
    fbi->phase = ++fbi->serial.step < COUNT_OF(fbi->lfb.pixels) ? FBI_LFB_PIXEL : FBI_FLUSH;
}

static SstReason start_lfb_pixel(Fbi *fbi, const FbiSurroundings *around)
{
    const LfbPixel *source = lfb_pixel(fbi);
    if (!source->present) {
        next_lfb_pixel(fbi);
        return SST_WORKING;
    }
    bool shown = shade_stipple(&fbi->draw.shade, &around->state->stipple, source->x, source->y);
    fbi->serial.pixel =
        (Pixel){.address = {source->address[BUFFER_COLOR], source->address[BUFFER_AUX]},
                .shaded.verdict = shown ? SST_PIXEL_PASSED : SST_PIXEL_MASKED};
    start_pixel(fbi, around, 0);
    return SST_WORKING;
}

static void shade(Fbi *fbi, DrawState *state)
{
    Pixel *pixel = &fbi->serial.pixel;
    if (!is_lfb(fbi))
        state->leftovers = draw_leftovers(&fbi->draw, pixel->x, pixel->y);
    if (pixel->shaded.verdict == SST_PIXEL_MASKED)
        return;

    uint16_t stored[BUFFER_KINDS] = {0};
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        if (kept_has(&fbi->serial.kept[kind], pixel->address[kind]))
            stored[kind] =
                load_le16(fbi->serial.kept[kind].bytes + pixel->address[kind] % DDR_BEAT_BYTES);
    pixel->shaded =
        is_lfb(fbi) ? draw_lfb_pixel(&fbi->draw.shade, lfb_pixel(fbi), &state->leftovers, stored)
                    : draw_pixel(&fbi->draw, pixel->x, pixel->y, NULL, stored);
}

static SstReason fetch_texel(Fbi *fbi, Tmu *tmu, Tick *tick)
{
    Serial *serial = &fbi->serial;
    if (serial->unasked & NEED_TEXEL) {
        draw_locate(tmu_sample(tmu, tick->now), &fbi->draw, serial->pixel.x, serial->pixel.y);
        serial->unasked &= ~NEED_TEXEL;
        return SST_WORKING;
    }
    SstReason reason = tmu_result(tmu, tick);
    if (reason == SST_WORKING) {
        tmu_take_result(tmu, tick->now);
        serial->awaited &= ~NEED_TEXEL;
    }
    return reason;
}

static SstReason fetch(Fbi *fbi, const FbiSurroundings *around, Tick *tick, ClockStart start)
{
    Serial *serial = &fbi->serial;
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        if (bit(start.arrived, kind)) {
            serial->kept[kind].valid = true;
            serial->kept[kind].address = beat_address(serial->pixel.address[kind]);
        }
    }
    serial->awaited &= ~start.arrived;
    SstReason reason = serial->awaited & NEED_AUX ? SST_AUX_MISS : SST_COLOR_MISS;
    if (serial->awaited & NEED_TEXEL)
        reason = fetch_texel(fbi, around->tmu, tick);
    if (serial->awaited)
        return reason;

    shade(fbi, around->state);
    serial->pixel.retires = tick->now + PIXEL_PIPELINE_CLK;
    fbi->phase = FBI_SHADE;
    return SST_WORKING;
}

static SstReason await_shading(Fbi *fbi, DrawState *state, Tick *tick)
{
    const Pixel *pixel = &fbi->serial.pixel;
    if (!tick_reached(tick, pixel->retires))
        return SST_LATENCY;
    draw_count(state->counts, pixel->shaded.verdict, 1);
    bool passed = pixel->shaded.verdict == SST_PIXEL_PASSED;
    fbi->phase = passed && fbi->draw.shade.writes[BUFFER_COLOR] ? FBI_WRITE_COLOR
                 : passed && fbi->draw.shade.writes[BUFFER_AUX] ? FBI_WRITE_AUX
                                                                : FBI_FINISH;
    return SST_WORKING;
}

static SstReason write_shaded(Fbi *fbi, const Tick *tick, BufferKind kind)
{
    const Pixel *pixel = &fbi->serial.pixel;
    if (!fbi_write_pixel(fbi, tick, kind, pixel->address[kind], pixel->shaded.value[kind]))
        return SST_WRITE_BACKPRESSURE;
    fbi->phase =
        kind == BUFFER_COLOR && fbi->draw.shade.writes[BUFFER_AUX] ? FBI_WRITE_AUX : FBI_FINISH;
    return SST_WORKING;
}

static SstReason finish(Fbi *fbi)
{
    if (is_lfb(fbi))
        next_lfb_pixel(fbi);
    else
        next_candidate(fbi);
    return SST_WORKING;
}

/* Always four steps: both pixels' colour, then both pixels' aux. */
static SstReason write_lfb(Fbi *fbi, const Tick *tick)
{
    const LfbPixel *pixel = lfb_pixel(fbi);
    BufferKind kind = fbi->serial.step < 2 ? BUFFER_COLOR : BUFFER_AUX;
    if (pixel->writes[kind] &&
        !fbi_write_pixel(fbi, tick, kind, pixel->address[kind], pixel->value[kind]))
        return SST_WRITE_BACKPRESSURE;
    if (++fbi->serial.step >= 4)
        fbi->phase = FBI_FLUSH;
    return SST_WORKING;
}

static SstReason read_lfb(Fbi *fbi, PendingRead *read, const Tick *tick, ClockStart start)
{
    if (start.arrived != NEED_LFB_BEAT)
        return SST_COLOR_MISS;
    read->data = lfb_read_data(&fbi->registers, fbi->serial.pixel.address[BUFFER_COLOR],
                               fbi->serial.lfb_beat);
    read->answered = tick->now + 2;
    fbi->phase = FBI_LFB_ANSWER;
    return SST_WORKING;
}

static SstReason go_idle(Fbi *fbi)
{
    fbi->phase = FBI_IDLE;
    return SST_WORKING;
}

static SstReason flush(Fbi *fbi, Tick *tick, ClockStart start)
{
    if (start.combiners_empty)
        return go_idle(fbi);
    combiner_flush(&fbi->combiners[BUFFER_COLOR]);
    combiner_flush(&fbi->combiners[BUFFER_AUX]);
    tick_changed(tick);
    return SST_WRITE_DRAIN;
}

static SstReason carry_out(Fbi *fbi, const FbiSurroundings *around, Tick *tick, ClockStart start)
{
    switch (fbi->phase) {
    case FBI_SETUP: return setup(fbi);
    case FBI_TEST: return test(fbi, around);
    case FBI_FETCH: return fetch(fbi, around, tick, start);
    case FBI_SHADE: return await_shading(fbi, around->state, tick);
    case FBI_WRITE_COLOR: return write_shaded(fbi, tick, BUFFER_COLOR);
    case FBI_WRITE_AUX: return write_shaded(fbi, tick, BUFFER_AUX);
    case FBI_FINISH: return finish(fbi);
    case FBI_LFB_PIXEL: return start_lfb_pixel(fbi, around);
    case FBI_LFB_WRITE: return write_lfb(fbi, tick);
    case FBI_LFB_READ: return read_lfb(fbi, around->read, tick, start);
    case FBI_LFB_ANSWER: return go_idle(fbi);
    case FBI_FLUSH: return flush(fbi, tick, start);
    default: return SST_IDLE;
    }
}

void fbi_serial_clock(Fbi *fbi, const FbiSurroundings *around, Tick *tick, ClockStart start)
{
    SstReason reason = carry_out(fbi, around, tick, start);
    tick_note(tick, SST_STAGE_WALKER, reason);
    if (reason == SST_WORKING)
        tick_changed(tick);
}
