#include "sst/fbi/fbi.h"

void fbi_configure(Fbi *fbi, const SstParams *params)
{
    fbi->credit_limit = params->credits;
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        ReadCache *cache = &fbi->caches[kind];
        cache->index_mask = params->read_cache_kib * 1024 / LINE_BYTES - 1;
        cache->fills.limit = params->read_fills;
        cache->offered = NO_FILL;
        fbi->serial.lines[kind].valid = false;
    }
}

static void decode_job(Fbi *fbi)
{
    const SstAccess *access = &fbi->access;
    const ShadeMode *mode = &fbi->draw.shade;
    if (!access_is_register(access)) {
        fbi->lfb = lfb_decode_write(&fbi->registers, fbi->lfb_displayed, access->offset,
                                    access->data, access->lanes);
        if (fbi->lfb.through_pipeline)
            shade_mode_decode(&fbi->draw.shade, &fbi->registers);
    } else if (access->reg == REG_FASTFILL_CMD) {
        fbi->fill = fill_decode(&fbi->registers);
        fbi->draw.surface = surface_decode(&fbi->registers);
    } else {
        draw_decode_modes(&fbi->draw, fbi->ports.state, &fbi->registers);
        draw_set_triangle(&fbi->draw, fbi->ports.state, &fbi->registers, access->data);
        fbi->route = mode->reads[BUFFER_COLOR] << BUFFER_COLOR |
                     mode->reads[BUFFER_AUX] << BUFFER_AUX | (mode->textured ? VIA_TMU : 0);
    }
}

void fbi_start(Fbi *fbi, const RenderJob *job)
{
    const SstAccess *access = job->access;
    if (job->kind == JOB_COMMAND && access->reg == REG_NOP_CMD) {
        draw_nop(job->state, access->data);
        return;
    }
    fbi->access = *access;
    fbi->registers = *job->registers;
    fbi->serial.step = 0;
    if (job->kind == JOB_LFB_READ) {
        fbi->serial.pixel.address[BUFFER_COLOR] =
            lfb_read_address(job->registers, job->displayed, access->offset);
        fbi->serial.unasked = NEED_LFB;
        fbi->phase = FBI_LFB_READ;
    } else if (job->kind == JOB_LFB_WRITE) {
        fbi->lfb_displayed = job->displayed;
        decode_job(fbi);
        fbi->phase = fbi->lfb.through_pipeline ? FBI_LFB_PIXEL : FBI_LFB_WRITE;
    } else {
        decode_job(fbi);
        fbi->phase = access_is_triangle(access) ? FBI_SETUP : fbi->fill.rows ? FBI_FILL : FBI_FLUSH;
        fbi->walker.x = fbi->walker.y = 0;
    }
}

void fbi_make_pixel(const Fbi *fbi, FbiPixel *pixel)
{
    DrawState *state = fbi->ports.state;
    int x = fbi->walker.x, y = fbi->walker.y;
    bool shown = shade_stipple(&fbi->draw.shade, &state->stipple, x, y);
    state->counts[COUNT_IN]++;
    pixel->x = (int16_t)x;
    pixel->y = (int16_t)y;
    pixel->shaded.verdict = shown ? SST_PIXEL_PASSED : SST_PIXEL_MASKED;
#pragma GCC unroll 2
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        pixel->address[kind] =
            surface_address(&fbi->draw.surface, kind, *fbi->ports.displayed, x, y);
        __builtin_prefetch(state->memory + pixel->address[kind]); /* into the host's cache */
    }
}

void fbi_report_shaded(const Fbi *fbi, const SstTick *tick, const FbiPixel *pixel,
                       const LfbPixel *lfb, const uint16_t stored[BUFFER_KINDS])
{
    SstFragment fragment = fbi_fragment(fbi, tick);
    fragment.triangle = lfb ? NULL : &fbi->draw;
    fragment.lfb = lfb;
    fragment.mode = &fbi->draw.shade;
    fragment.x = pixel->x;
    fragment.y = pixel->y;
    fragment.shaded = pixel->shaded;
    report_shaded_pixel(tick->observers, fragment, pixel->address, stored);
}

/*
 * What nothing will read differs between the clocked path and the schedule, so it is saved as 0.
 * The position of the last pixel to have retired stays, for the debugger.
 */
static void clear_unused(Fbi *fbi)
{
    for (unsigned slot = 0; slot < QUEUE_SLOTS; slot++) {
        FbiPixel *pixel = &fbi->pixels[slot];
        unsigned age = (slot - fbi->credits.out) % QUEUE_SLOTS;
        if (!queue_holds(&fbi->credits, slot))
            *pixel =
                age == QUEUE_SLOTS - 1 ? (FbiPixel){.x = pixel->x, .y = pixel->y} : (FbiPixel){0};
        if (age >= fbi->shaded - fbi->credits.out)
            pixel->retires = 0;
        bool passed = pixel->retires && pixel->shaded.verdict == SST_PIXEL_PASSED;
        for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
            pixel->shaded.value[kind] *= passed && fbi->draw.shade.writes[kind];
    }
}

static void serialize_pixels(FbiPixel *pixels, size_t count, State *state, const char *name)
{
    state_enter(state, "%s", name);
    STATE_COLUMN(state, pixels, count, x);
    STATE_COLUMN(state, pixels, count, y);
    STATE_COLUMN(state, pixels, count, address[0]);
    STATE_COLUMN(state, pixels, count, address[1]);
    STATE_COLUMN(state, pixels, count, shaded.verdict);
    STATE_COLUMN(state, pixels, count, shaded.value[0]);
    STATE_COLUMN(state, pixels, count, shaded.value[1]);
    STATE_COLUMN(state, pixels, count, retires);
    for (const FbiPixel *pixel = pixels; pixel < pixels + count; pixel++) {
        state_require(state, is_pixel_address(pixel->address[0] | pixel->address[1]), "address");
        state_require(state, pixel->shaded.verdict < SST_VERDICTS, "shaded.verdict");
    }
    state_leave(state);
}

static void serialize_buffer(Fbi *fbi, BufferKind kind, State *state)
{
    state_enter(state, kind == BUFFER_AUX ? "aux" : "color");
    combiner_serialize(&fbi->combiners[kind], state);
    read_cache_serialize(&fbi->caches[kind], state);

    LineBuffer *line = &fbi->serial.lines[kind];
    state_enter(state, "kept");
    STATE_FIELD(state, line, valid);
    STATE_FIELD(state, line, address);
    STATE_ARRAY(state, line, bytes);
    state_leave(state);
    state_leave(state);
}

/* Whether the phase can occur in the kind of job that the access starts. */
static bool phase_fits_job(const Fbi *fbi)
{
    enum {
        ALWAYS = 1 << FBI_IDLE | 1 << FBI_FLUSH,
        WALK = 1 << FBI_SETUP | 1 << FBI_STREAM | 1 << FBI_STREAM_DRAIN | 1 << FBI_TEST,
        PIXEL = 1 << FBI_FETCH | 1 << FBI_SHADE | 1 << FBI_WRITE_COLOR | 1 << FBI_WRITE_AUX |
                1 << FBI_FINISH,
        LFB = 1 << FBI_LFB_WRITE | 1 << FBI_LFB_READ | 1 << FBI_LFB_ANSWER,
    };
    unsigned phases = WALK | PIXEL;
    if (!access_is_register(&fbi->access))
        phases = LFB | (fbi->lfb.through_pipeline ? PIXEL | 1 << FBI_LFB_PIXEL : 0);
    else if (fbi->access.reg == REG_FASTFILL_CMD)
        phases = fbi->walker.x >= 0 && fbi->walker.y >= 0 ? 1 << FBI_FILL : 0;
    return fbi->phase < FBI_PHASES && bit(phases | ALWAYS, fbi->phase);
}

void fbi_serialize(Fbi *fbi, State *state)
{
    enum { MAX_COORDINATE = 2048 };
    clear_unused(fbi);
    state_enter(state, "fbi");
    STATE_FIELD(state, fbi, phase);
    STATE_FIELD(state, &fbi->walker, x);
    STATE_FIELD(state, &fbi->walker, y);
    STATE_FIELD(state, &fbi->walker, span.first);
    STATE_FIELD(state, &fbi->walker, span.last);
    queue_serialize(&fbi->credits, state, "credits");
    queue_serialize(&fbi->joins, state, "joins");
    STATE_FIELD(state, fbi, issuing);
    STATE_FIELD(state, fbi, shaded);
    STATE_FIELD(state, fbi, candidates);
    STATE_ARRAY(state, fbi, verdicts);
    serialize_pixels(fbi->pixels, QUEUE_SLOTS, state, "pixels");
    serialize_pixels(&fbi->serial.pixel, 1, state, "serial.pixel");
    STATE_FIELD(state, fbi, serial.unasked);
    STATE_FIELD(state, fbi, serial.awaited);
    STATE_FIELD(state, fbi, serial.step);
    STATE_ARRAY(state, fbi, serial.lfb_beat);
    serialize_buffer(fbi, BUFFER_COLOR, state);
    serialize_buffer(fbi, BUFFER_AUX, state);
    accesses_serialize(&fbi->access, 1, state, "access");
    registers_serialize(&fbi->registers, state, "registers");
    STATE_FIELD(state, fbi, lfb_displayed);
    state_require(state, fbi->lfb_displayed <= 2, "lfb_displayed");

    if (state_loading(state))
        decode_job(fbi);
    const SstSpan coordinates = {-MAX_COORDINATE, MAX_COORDINATE};
    state_require(state, phase_fits_job(fbi), "phase");
    state_require(state, fbi->draw.shade.textured || !(fbi->serial.awaited & NEED_TEXEL),
                  "serial.awaited");
    state_require(
        state, span_has(coordinates, fbi->walker.x) && span_has(coordinates, fbi->walker.y), "x");
    state_require(state, fbi->shaded - fbi->credits.out <= queue_level(&fbi->credits), "shaded");
    state_leave(state);
}
