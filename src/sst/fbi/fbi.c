#include "sst/fbi/fbi.h"

void fbi_configure(Fbi *fbi, const SstParams *params)
{
    fbi->credit_limit = params->credits;
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        ReadCache *cache = &fbi->caches[kind];
        cache->index_mask = params->read_cache_kib * 1024 / LINE_BYTES - 1;
        cache->fill_slots = params->read_fills;
        cache->offered = NO_FILL;
        fbi->serial.kept[kind].valid = false;
    }
}

static void decode_work(Fbi *fbi, DrawState *state)
{
    const Access *access = &fbi->access;
    if (access->offset >= LFB_WINDOW) {
        fbi->lfb = lfb_decode_write(&fbi->registers, fbi->lfb_displayed, access->offset,
                                    access->data, access->lanes);
        if (fbi->lfb.through_pipeline)
            shade_mode_decode(&fbi->draw.shade, &fbi->registers);
    } else if (access->reg == REG_FASTFILL_CMD) {
        fbi->fill = fill_decode(&fbi->registers);
        fbi->draw.surface = surface_decode(&fbi->registers);
    } else {
        draw_setup(&fbi->draw, state, &fbi->registers, access->data);
    }
}

static void take_work(Fbi *fbi, const Access *access, const Registers *registers)
{
    fbi->access = *access;
    fbi->registers = *registers;
    fbi->serial.step = 0;
}

void fbi_start_command(Fbi *fbi, DrawState *state, const Access *command,
                       const Registers *registers)
{
    if (command->reg == REG_NOP_CMD) {
        draw_nop(state, command->data);
        return;
    }
    take_work(fbi, command, registers);
    decode_work(fbi, state);
    fbi->phase = command->reg != REG_FASTFILL_CMD ? FBI_SETUP
                 : fbi->fill.rows                 ? FBI_FILL
                                                  : FBI_FLUSH;
    fbi->x = fbi->y = 0;
}

void fbi_start_lfb_write(Fbi *fbi, DrawState *state, const Access *access,
                         const Registers *registers, unsigned displayed)
{
    fbi->lfb_displayed = displayed;
    take_work(fbi, access, registers);
    decode_work(fbi, state);
    fbi->phase = fbi->lfb.through_pipeline ? FBI_LFB_PIXEL : FBI_LFB_WRITE;
}

void fbi_start_lfb_read(Fbi *fbi, const Access *access, const Registers *registers,
                        unsigned displayed)
{
    take_work(fbi, access, registers);
    fbi->serial.pixel.address[BUFFER_COLOR] =
        lfb_read_address(registers, displayed, access->offset);
    fbi->serial.unasked = NEED_LFB_BEAT;
    fbi->phase = FBI_LFB_READ;
}

/* Shortcuts leave other things in the places that nothing will read, so those are saved as 0. */
static void clear_unused(Fbi *fbi)
{
    for (unsigned place = 0; place < MAX_TOKENS; place++) {
        Pixel *pixel = &fbi->pixels[place];
        unsigned age = (place - fbi->credits.out) % MAX_TOKENS;
        if (!queue_holds(&fbi->credits, place))
            *pixel = age == MAX_TOKENS - 1 ? (Pixel){.x = pixel->x, .y = pixel->y} : (Pixel){0};
        if (age >= fbi->shaded - fbi->credits.out)
            pixel->retires = 0;
        for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
            if (!pixel->retires || pixel->shaded.verdict != SST_PIXEL_PASSED ||
                !fbi->draw.shade.writes[kind])
                pixel->shaded.value[kind] = 0;
            if (!queue_holds(&fbi->caches[kind].waits, place))
                fbi->caches[kind].waiting[place] = 0;
        }
    }
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        fbi->caches[kind].answer *= fbi->caches[kind].has_answer;
}

static bool is_pixel_address(uint32_t address)
{
    return address < FBI_ADDRESSES && address % 2 == 0;
}

static void serialize_pixels(Pixel *pixels, size_t count, State *state, const char *name)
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
    for (const Pixel *pixel = pixels; pixel < pixels + count; pixel++) {
        state_require(state, is_pixel_address(pixel->address[0] | pixel->address[1]), "address");
        state_require(state, pixel->shaded.verdict <= SST_PIXEL_MASKED, "shaded.verdict");
    }
    state_leave(state);
}

/* Only what is present is saved. A timetable puts the rest there ahead of time, and needs it. */
static void serialize_line(PixelLine *line, State *state, const char *name)
{
    PixelLine saved = {line->present ? line->address : 0, line->present, {0}};
    for (unsigned pixel = 0; pixel < BEAT_PIXELS; pixel++)
        saved.pixels[pixel] = bit(line->present, pixel) ? line->pixels[pixel] : 0;
    state_enter(state, "%s", name);
    STATE_FIELD(state, &saved, address);
    STATE_FIELD(state, &saved, present);
    STATE_ARRAY(state, &saved, pixels);
    state_require(state, saved.address == beat_address(saved.address % FBI_ADDRESSES), "address");
    state_leave(state);
    if (state_loading(state))
        *line = saved;
}

static void serialize_cache(ReadCache *cache, State *state)
{
    state_enter(state, "cache");
    queue_serialize(&cache->waits, state, "waits");
    STATE_FIELD(state, cache, has_answer);
    STATE_FIELD(state, cache, answer);
    fills_serialize(&cache->fills, state, SST_FBI_BYTES / LINE_BYTES);
    STATE_FIELD(state, cache, offered);
    STATE_FIELD(state, cache, hits);
    STATE_FIELD(state, cache, misses);
    STATE_ARRAY(state, cache, waiting);
    STATE_ARRAY(state, cache, tags);
    STATE_ARRAY(state, cache, data);
    state_require(state, cache->offered <= NO_FILL, "offered");
    for (unsigned i = 0; i < MAX_TOKENS; i++)
        state_require(state, is_pixel_address(cache->waiting[i]), "waiting");
    state_leave(state);
}

static void serialize_buffer(Fbi *fbi, BufferKind kind, State *state)
{
    state_enter(state, kind == BUFFER_AUX ? "aux" : "color");
    Combiner *combiner = &fbi->combiners[kind];
    serialize_line(&combiner->open, state, "open");
    serialize_line(&combiner->slot, state, "slot");
    STATE_FIELD(state, combiner, updates);
    STATE_FIELD(state, combiner, drains);
    STATE_FIELD(state, combiner, forwards);
    serialize_cache(&fbi->caches[kind], state);

    KeptLine *kept = &fbi->serial.kept[kind];
    state_enter(state, "kept");
    STATE_FIELD(state, kept, valid);
    STATE_FIELD(state, kept, address);
    STATE_ARRAY(state, kept, bytes);
    state_leave(state);
    state_leave(state);
}

/* Whether the phase can occur in the kind of work that the access starts. */
static bool phase_fits_work(const Fbi *fbi)
{
    bool is_lfb = fbi->access.offset >= LFB_WINDOW;
    bool is_fill = !is_lfb && fbi->access.reg == REG_FASTFILL_CMD;
    switch (fbi->phase) {
    case FBI_IDLE:
    case FBI_FLUSH: return true;
    case FBI_SETUP ... FBI_TEST: return !is_lfb && !is_fill;
    case FBI_FETCH ... FBI_FINISH: return is_lfb ? fbi->lfb.through_pipeline : !is_fill;
    case FBI_LFB_PIXEL: return is_lfb && fbi->lfb.through_pipeline;
    case FBI_LFB_WRITE ... FBI_LFB_ANSWER: return is_lfb;
    case FBI_FILL: return is_fill && fbi->x >= 0 && fbi->y >= 0;
    default: return false;
    }
}

void fbi_serialize(Fbi *fbi, DrawState *draw_state, State *state)
{
    enum { MAX_COORDINATE = 2048 };
    clear_unused(fbi);
    state_enter(state, "fbi");
    STATE_FIELD(state, fbi, phase);
    STATE_FIELD(state, fbi, x);
    STATE_FIELD(state, fbi, y);
    STATE_FIELD(state, fbi, span.first);
    STATE_FIELD(state, fbi, span.last);
    queue_serialize(&fbi->credits, state, "credits");
    queue_serialize(&fbi->joins, state, "joins");
    STATE_FIELD(state, fbi, issuing);
    STATE_FIELD(state, fbi, shaded);
    STATE_FIELD(state, fbi, candidates);
    STATE_ARRAY(state, fbi, verdicts);
    serialize_pixels(fbi->pixels, MAX_TOKENS, state, "pixels");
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
        decode_work(fbi, draw_state);
    const Span coordinates = {-MAX_COORDINATE, MAX_COORDINATE};
    state_require(state, phase_fits_work(fbi), "phase");
    state_require(state, fbi->draw.shade.textured || !(fbi->serial.awaited & NEED_TEXEL),
                  "serial.awaited");
    state_require(state, span_has(coordinates, fbi->x) && span_has(coordinates, fbi->y), "x");
    state_require(state, fbi->shaded - fbi->credits.out <= queue_level(&fbi->credits), "shaded");
    state_leave(state);
}
