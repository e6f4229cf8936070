/*
 * The FBI's controller, for all work but streaming: triangle set-up, the serial pixel path, LFB
 * accesses, fastfills and the flush. Each function is one clock of a phase, and returns what the
 * controller did in it.
 */
#include "sst/fbi/fbi.h"

static bool is_lfb(const Fbi *fbi)
{
    return !access_is_register(&fbi->access);
}

static const LfbPixel *lfb_pixel(const Fbi *fbi)
{
    return &fbi->lfb.pixels[fbi->serial.step % 2];
}

static SstReason setup(Fbi *fbi)
{
    walker_start_row(&fbi->walker, &fbi->draw, fbi->draw.triangle.rows.first);
    read_cache_invalidate(&fbi->caches[BUFFER_COLOR]);
    read_cache_invalidate(&fbi->caches[BUFFER_AUX]);
    fbi->phase = draw_is_streamed(&fbi->draw) ? FBI_STREAM : FBI_TEST;
    return SST_WORKING;
}

static void next_candidate(Fbi *fbi)
{
    fbi->phase = walker_advance(&fbi->walker, &fbi->draw, 1) ? FBI_TEST : FBI_FLUSH;
}

/* Returns false if the combiner refuses the pixel. */
static bool write_pixel(Fbi *fbi, const SstTick *tick, BufferKind kind, uint32_t address,
                        uint16_t value)
{
    if (!combiner_put(&fbi->combiners[kind], address, value))
        return false;
    LineBuffer *line = &fbi->serial.lines[kind];
    if (line_buffer_has(line, address))
        store_le16(line->bytes + address % DDR_BEAT_BYTES, value);
    if (tick->observers)
        observers_store(tick->observers, fbi->access.number, address, value);
    return true;
}

static void start_pixel(Fbi *fbi, unsigned needs)
{
    SerialPath *serial = &fbi->serial;
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        uint32_t address = serial->pixel.address[kind];
        if (!fbi->draw.shade.reads[kind] || line_buffer_has(&serial->lines[kind], address))
            continue;
        if (address < SST_FBI_BYTES)
            needs |= 1u << kind;
        else
            log_once(fbi->ports.log, "voodoo: a pixel lies past the frame buffer; zSST would hang");
    }
    serial->unasked = serial->awaited = needs;
    fbi->phase = FBI_FETCH;
}

static SstReason test(Fbi *fbi)
{
    if (span_has(fbi->walker.span, fbi->walker.x)) {
        fbi_make_pixel(fbi, &fbi->serial.pixel);
        start_pixel(fbi, fbi->draw.shade.textured ? NEED_TEXEL : 0);
    } else {
        next_candidate(fbi);
    }
    return SST_WORKING;
}

static void next_lfb_pixel(Fbi *fbi)
{
    fbi->phase = ++fbi->serial.step < COUNT_OF(fbi->lfb.pixels) ? FBI_LFB_PIXEL : FBI_FLUSH;
}

static SstReason start_lfb_pixel(Fbi *fbi)
{
    const LfbPixel *source = lfb_pixel(fbi);
    if (!source->present) {
        next_lfb_pixel(fbi);
        return SST_WORKING;
    }
    bool shown = shade_stipple(&fbi->draw.shade, &fbi->ports.state->stipple, source->x, source->y);
    fbi->serial.pixel =
        (FbiPixel){.address = {source->address[BUFFER_COLOR], source->address[BUFFER_AUX]},
                   .shaded.verdict = shown ? SST_PIXEL_PASSED : SST_PIXEL_MASKED};
    start_pixel(fbi, 0);
    return SST_WORKING;
}

static void shade_serial(Fbi *fbi, const SstTick *tick)
{
    Leftovers *leftovers = &fbi->ports.state->leftovers;
    FbiPixel *pixel = &fbi->serial.pixel;
    if (!is_lfb(fbi))
        *leftovers = draw_leftovers(&fbi->draw, pixel->x, pixel->y);

    uint16_t stored[BUFFER_KINDS] = {0};
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        if (line_buffer_has(&fbi->serial.lines[kind], pixel->address[kind]))
            stored[kind] =
                load_le16(fbi->serial.lines[kind].bytes + pixel->address[kind] % DDR_BEAT_BYTES);
    const LfbPixel *lfb = is_lfb(fbi) ? lfb_pixel(fbi) : NULL;
    bool shown = pixel->shaded.verdict != SST_PIXEL_MASKED;
    if (shown && lfb)
        pixel->shaded = draw_lfb_pixel(&fbi->draw.shade, lfb, leftovers, stored);
    else if (shown)
        draw_pixel(&pixel->shaded, &fbi->draw, pixel->x, pixel->y, NULL, stored);
    if (wants_fragments(tick->observers))
        fbi_report_shaded(fbi, tick, pixel, lfb, stored);
}

static SstReason fetch_texel(Fbi *fbi, Tmu *tmu, SstTick *tick)
{
    SerialPath *serial = &fbi->serial;
    if (serial->unasked & NEED_TEXEL) {
        draw_locate_texels(tmu_sample(tmu, tick->now), &fbi->draw, serial->pixel.x,
                           serial->pixel.y);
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

static SstReason fetch(Fbi *fbi, SstTick *tick, unsigned arrived)
{
    SerialPath *serial = &fbi->serial;
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        if (bit(arrived, kind)) {
            serial->lines[kind].valid = true;
            serial->lines[kind].address = beat_address(serial->pixel.address[kind]);
        }
    }
    serial->awaited &= ~arrived;
    SstReason reason = serial->awaited & NEED_AUX ? SST_AUX_MISS : SST_COLOR_MISS;
    if (serial->awaited & NEED_TEXEL)
        reason = fetch_texel(fbi, fbi->ports.tmu, tick);
    if (serial->awaited)
        return reason;

    shade_serial(fbi, tick);
    serial->pixel.retires = tick->now + PIXEL_PIPELINE_CLK;
    fbi->phase = FBI_SHADE;
    return SST_WORKING;
}

static SstReason await_shading(Fbi *fbi, SstTick *tick)
{
    const FbiPixel *pixel = &fbi->serial.pixel;
    if (!tick_reached(tick, pixel->retires))
        return SST_LATENCY;
    draw_count(fbi->ports.state->counts, pixel->shaded.verdict, 1);
    bool passed = pixel->shaded.verdict == SST_PIXEL_PASSED;
    fbi->phase = passed && fbi->draw.shade.writes[BUFFER_COLOR] ? FBI_WRITE_COLOR
                 : passed && fbi->draw.shade.writes[BUFFER_AUX] ? FBI_WRITE_AUX
                                                                : FBI_FINISH;
    return SST_WORKING;
}

static SstReason write_shaded(Fbi *fbi, const SstTick *tick, BufferKind kind)
{
    const FbiPixel *pixel = &fbi->serial.pixel;
    if (!write_pixel(fbi, tick, kind, pixel->address[kind], pixel->shaded.value[kind]))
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
static SstReason write_lfb(Fbi *fbi, const SstTick *tick)
{
    const LfbPixel *pixel = lfb_pixel(fbi);
    BufferKind kind = fbi->serial.step < 2 ? BUFFER_COLOR : BUFFER_AUX;
    if (pixel->writes[kind] &&
        !write_pixel(fbi, tick, kind, pixel->address[kind], pixel->value[kind]))
        return SST_WRITE_BACKPRESSURE;
    if (wants_fragments(tick->observers) && kind == BUFFER_COLOR)
        report_raw_lfb_pixel(tick->observers, fbi_fragment(fbi, tick), pixel);
    if (++fbi->serial.step >= 4)
        fbi->phase = FBI_FLUSH;
    return SST_WORKING;
}

static SstReason read_lfb(Fbi *fbi, HostRead *read, const SstTick *tick, unsigned arrived)
{
    if (arrived != NEED_LFB)
        return SST_COLOR_MISS;
    read->data = lfb_read_data(&fbi->registers, fbi->serial.pixel.address[BUFFER_COLOR],
                               fbi->serial.lfb_beat);
    read->answered = tick->now + LFB_ANSWER_CLK;
    fbi->phase = FBI_LFB_ANSWER;
    return SST_WORKING;
}

static SstReason go_idle(Fbi *fbi)
{
    fbi->phase = FBI_IDLE;
    return SST_WORKING;
}

uint32_t fbi_fill_address(const Fbi *fbi, BufferKind kind)
{
    return fill_address(&fbi->fill, &fbi->draw.surface, kind, *fbi->ports.displayed,
                        fbi->walker.y) +
           2 * fbi->walker.x;
}

void fbi_fill_advance(Fbi *fbi, int pixels)
{
    fbi->ports.state->counts[COUNT_OUT] += pixels;
    fbi->walker.x += pixels;
    if (fbi->walker.x >= span_length(fbi->fill.columns)) {
        fbi->walker.x = 0;
        if (++fbi->walker.y >= (int)fbi->fill.rows)
            fbi->phase = FBI_FLUSH;
    }
}

/* A pixel takes a clock for its colour, written or not, and another if its aux is written. */
static SstReason fill(Fbi *fbi, const SstTick *tick)
{
    BufferKind kind = fbi->serial.step ? BUFFER_AUX : BUFFER_COLOR;
    uint16_t value = fill_pattern(&fbi->fill, kind, fbi->walker.y)[fbi->walker.x % DITHER_SIDE];
    if (fbi->fill.writes[kind] && !write_pixel(fbi, tick, kind, fbi_fill_address(fbi, kind), value))
        return SST_WRITE_BACKPRESSURE;
    if (wants_fragments(tick->observers) && kind == BUFFER_COLOR)
        report_fill_pixel(tick->observers, fbi_fragment(fbi, tick), &fbi->fill,
                          *fbi->ports.displayed, fbi->walker.x, fbi->walker.y);
    fbi->serial.step = kind == BUFFER_COLOR && fbi->fill.writes[BUFFER_AUX];
    if (!fbi->serial.step)
        fbi_fill_advance(fbi, 1);
    return SST_WORKING;
}

static SstReason flush(Fbi *fbi, SstTick *tick)
{
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        combiner_close(&fbi->combiners[kind], &fbi->combiners[kind].open);
    tick_changed(tick);
    return SST_WRITE_DRAIN;
}

static SstReason carry_out(Fbi *fbi, SstTick *tick, bool flushed, unsigned arrived)
{
    switch (fbi->phase) {
    case FBI_SETUP: return setup(fbi);
    case FBI_TEST: return test(fbi);
    case FBI_FETCH: return fetch(fbi, tick, arrived);
    case FBI_SHADE: return await_shading(fbi, tick);
    case FBI_WRITE_COLOR: return write_shaded(fbi, tick, BUFFER_COLOR);
    case FBI_WRITE_AUX: return write_shaded(fbi, tick, BUFFER_AUX);
    case FBI_FINISH: return finish(fbi);
    case FBI_LFB_PIXEL: return start_lfb_pixel(fbi);
    case FBI_LFB_WRITE: return write_lfb(fbi, tick);
    case FBI_LFB_READ: return read_lfb(fbi, fbi->ports.read, tick, arrived);
    case FBI_LFB_ANSWER: return go_idle(fbi);
    case FBI_FILL: return fill(fbi, tick);
    case FBI_FLUSH: return flushed ? go_idle(fbi) : flush(fbi, tick);
    default: return SST_IDLE;
    }
}

void fbi_controller_clock(Fbi *fbi, SstTick *tick, bool flushed, unsigned arrived)
{
    SstReason reason = carry_out(fbi, tick, flushed, arrived);
    tick_note(tick, SST_STAGE_WALKER, reason);
    if (reason == SST_WORKING)
        tick_changed(tick);
}
