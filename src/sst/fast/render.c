#include "sst/fast/render.h"

/* Measured on the RTL with nothing in the way, but for the mean of its DDR model. */
enum {
    NOP_CYCLES = 1,
    TRIANGLE_CYCLES = 14, /* beside one for each candidate */
    TEXTURE_CYCLES = 12,
    MEMORY_READ_CYCLES = 29,
    SERIAL_PIXEL_CYCLES = 10,
    FILL_CYCLES = 4, /* beside one for each pixel of each buffer */
    LFB_WRITE_CYCLES = 8,
    LFB_READ_CYCLES = 3 + MEMORY_READ_CYCLES,
    UPLOAD_CYCLES = 2,
};

static ALWAYS_INLINE void store(const FastJob *job, uint8_t *memory, uint32_t address,
                                uint16_t value, bool watched)
{
    store_le16(memory + address, value);
    if (watched)
        watch_store(job->watch, job->access->number, address, value);
}

static ALWAYS_INLINE void draw_span(const FastJob *job, const Draw *restrict draw, int y, Span span,
                                    bool watched)
{
    const ShadeMode *mode = &draw->shade;
    DrawState *state = job->state;
    uint8_t *memory = state->memory;
    uint32_t stipple = state->stipple, verdicts[SST_PIXEL_MASKED + 1] = {0};
    uint32_t color_base = surface_base(&draw->surface, BUFFER_COLOR, job->displayed);
    uint32_t aux_base = surface_base(&draw->surface, BUFFER_AUX, job->displayed);

    for (int x = span.first; x <= span.last; x++) {
        if (!shade_stipple(mode, &stipple, x, y))
            continue;
        uint32_t offset = surface_offset(&draw->surface, x, y);
        uint32_t color = (color_base + offset) % FBI_ADDRESSES;
        uint32_t aux = (aux_base + offset) % FBI_ADDRESSES;
        uint16_t stored[BUFFER_KINDS] = {mode->reads[BUFFER_COLOR] ? draw_load(memory, color) : 0,
                                         mode->reads[BUFFER_AUX] ? draw_load(memory, aux) : 0};
        Shaded pixel = draw_pixel(draw, x, y, NULL, stored);
        verdicts[pixel.verdict]++;
        if (pixel.verdict != SST_PIXEL_PASSED)
            continue;
        if (mode->writes[BUFFER_COLOR])
            store(job, memory, color, pixel.value[BUFFER_COLOR], watched);
        if (mode->writes[BUFFER_AUX])
            store(job, memory, aux, pixel.value[BUFFER_AUX], watched);
    }

    state->stipple = stipple;
    state->counts[COUNT_IN] += (uint32_t)span_length(span);
    for (SstVerdict verdict = 0; verdict < SST_PIXEL_MASKED; verdict++)
        draw_count(state->counts, verdict, verdicts[verdict]);
}

static NEVER_INLINE void draw_plain_span(const FastJob *job, const Draw *draw, int y, Span span)
{
    draw_span(job, draw, y, span, false);
}

static NEVER_INLINE void draw_watched_span(const FastJob *job, const Draw *draw, int y, Span span)
{
    draw_span(job, draw, y, span, true);
}

/* A streamed row ends one candidate after its span. A serial one crosses the whole box. */
static uint64_t row_cycles(const Draw *draw, Span span)
{
    Span box = draw->triangle.columns;
    if (draw_is_streamed(draw) && span_length(span))
        box.last = MIN(box.last, span.last + 1);
    int per_pixel = draw_is_streamed(draw)
                        ? 0
                        : SERIAL_PIXEL_CYCLES - 1 + (draw->shade.textured ? TEXTURE_CYCLES : 0);
    return (uint64_t)span_length(box) + (uint64_t)span_length(span) * per_pixel;
}

static uint64_t first_pixel_cycles(const ShadeMode *mode)
{
    bool reads = mode->textured || mode->reads[BUFFER_COLOR] || mode->reads[BUFFER_AUX];
    return (reads ? MEMORY_READ_CYCLES : 0) + (mode->textured ? TEXTURE_CYCLES : 0);
}

static uint64_t triangle(const FastJob *job)
{
    Draw draw;
    draw_setup(&draw, job->state, job->registers, job->access->data);
    uint64_t cycles = TRIANGLE_CYCLES + first_pixel_cycles(&draw.shade);
    for (int y = draw.triangle.rows.first; y <= draw.triangle.rows.last; y++) {
        Span span = triangle_row(&draw.triangle, y);
        cycles += row_cycles(&draw, span);
        if (span_length(span) == 0)
            continue;
        (job->watch->observer.store ? draw_watched_span : draw_plain_span)(job, &draw, y, span);
        if (!draw_is_streamed(&draw))
            job->state->leftovers = draw_leftovers(&draw, span.last, y);
    }
    return cycles;
}

static void fill_row(const FastJob *job, uint32_t address, uint32_t pixels, const uint16_t *pattern)
{
    enum { RUN = 16 };
    uint16_t run[RUN];
    for (unsigned i = 0; i < RUN; i++)
        run[i] = pattern[i % DITHER_SIDE];
    uint8_t *memory = job->state->memory;
    if (!job->watch->observer.store)
        for (; pixels >= RUN; pixels -= RUN, address += sizeof run)
            memcpy(memory + address, run, sizeof run);
    for (uint32_t i = 0; i < pixels; i++)
        store(job, memory, address + 2 * i, run[i % RUN], true);
}

static uint64_t fastfill(const FastJob *job)
{
    Fill fill = fill_decode(job->registers);
    Surface surface = surface_decode(job->registers);
    uint32_t width = (uint32_t)span_length(fill.columns), pixels = width * fill.rows;
    for (unsigned row = 0; row < fill.rows; row++)
        for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
            if (fill.writes[kind])
                fill_row(job, fill_address(&fill, &surface, kind, job->displayed, row), width,
                         fill_pattern(&fill, kind, row));
    job->state->counts[COUNT_OUT] += pixels;
    return FILL_CYCLES + (uint64_t)pixels * (1 + fill.writes[BUFFER_AUX]);
}

uint64_t fast_command(const FastJob *job)
{
    switch (job->access->reg) {
    case REG_NOP_CMD: draw_nop(job->state, job->access->data); return NOP_CYCLES;
    case REG_FASTFILL_CMD: return fastfill(job);
    default: return triangle(job);
    }
}

static void store_lfb_pixel(const FastJob *job, const LfbPixel *pixel, const bool *writes,
                            const uint16_t *values)
{
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        if (writes[kind])
            store(job, job->state->memory, pixel->address[kind], values[kind], true);
}

static void shade_lfb_pixel(const FastJob *job, const ShadeMode *mode, const LfbPixel *pixel)
{
    DrawState *state = job->state;
    if (!shade_stipple(mode, &state->stipple, pixel->x, pixel->y))
        return;
    uint16_t stored[BUFFER_KINDS] = {draw_load(state->memory, pixel->address[BUFFER_COLOR]),
                                     draw_load(state->memory, pixel->address[BUFFER_AUX])};
    Shaded shaded = draw_lfb_pixel(mode, pixel, &state->leftovers, stored);
    draw_count(state->counts, shaded.verdict, 1);
    if (shaded.verdict == SST_PIXEL_PASSED)
        store_lfb_pixel(job, pixel, mode->writes, shaded.value);
}

uint64_t fast_lfb_write(const FastJob *job)
{
    const Access *access = job->access;
    LfbWrite write = lfb_decode_write(job->registers, job->displayed, access->offset, access->data,
                                      access->lanes);
    uint64_t cycles = LFB_WRITE_CYCLES;
    if (!write.through_pipeline) {
        for (const LfbPixel *pixel = write.pixels; pixel < write.pixels + 2; pixel++)
            store_lfb_pixel(job, pixel, pixel->writes, pixel->value);
        return cycles;
    }

    ShadeMode mode;
    shade_mode_decode(&mode, job->registers);
    for (const LfbPixel *pixel = write.pixels; pixel < write.pixels + 2; pixel++) {
        if (pixel->present) {
            shade_lfb_pixel(job, &mode, pixel);
            cycles += SERIAL_PIXEL_CYCLES;
        }
    }
    return cycles;
}

uint64_t fast_lfb_read(const FastJob *job, uint32_t *data)
{
    uint32_t address = lfb_read_address(job->registers, job->displayed, job->access->offset);
    *data = lfb_read_data(job->registers, address, job->state->memory + address / 16 * 16);
    return LFB_READ_CYCLES;
}

uint64_t fast_upload(DrawState *state, TextureUpload upload)
{
    draw_store_upload(state, upload);
    return upload.lanes ? UPLOAD_CYCLES : 1;
}
