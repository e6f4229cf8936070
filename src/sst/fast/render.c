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

static Origin origin_of(const FastJob *job)
{
    return (Origin){job->registers, job->access->number, job->displayed};
}

/*
 * Finds the covered pixels, and returns the candidates that the walker visits. A streamed row ends
 * one candidate after its span. A serial or empty one crosses the whole box.
 */
static uint32_t walk(const Draw *draw, Span walked, Span spans[TRIANGLE_MAX_ROWS],
                     Coverage *coverage)
{
    const Triangle *triangle = &draw->triangle;
    triangle_rows(triangle, walked, spans);
    int count = span_length(walked), first = 0, last = count - 1;
    while (first <= last && span_length(spans[first]) == 0)
        first++;
    while (first <= last && span_length(spans[last]) == 0)
        last--;

    Span box = triangle->columns, columns = {box.last, box.first};
    uint32_t pixels = 0, skipped = 0;
    for (int i = first; i <= last; i++) {
        Span span = spans[i];
        if (span.last < span.first)
            continue;
        pixels += span.last - span.first + 1;
        skipped += MAX(box.last - span.last - 1, 0);
        columns = (Span){MIN(columns.first, span.first), MAX(columns.last, span.last)};
    }
    Span rows = {walked.first + first, walked.first + last};
    *coverage = (Coverage){rows, columns, pixels, spans + first};
    return count * span_length(box) - (draw_is_streamed(draw) ? skipped : 0);
}

static uint64_t first_pixel_cycles(const ShadeMode *mode)
{
    bool reads = mode->textured || mode->reads[BUFFER_COLOR] || mode->reads[BUFFER_AUX];
    return (reads ? MEMORY_READ_CYCLES : 0) + (mode->textured ? TEXTURE_CYCLES : 0);
}

uint64_t fast_triangle(const FastJob *job, int first_row)
{
    const Draw *draw = painter_set_up(job->painter, job->registers, job->access->data);
    Span rows = {MAX(draw->triangle.rows.first, first_row), draw->triangle.rows.last};
    Span spans[TRIANGLE_MAX_ROWS];
    Coverage coverage;
    uint64_t cycles =
        TRIANGLE_CYCLES + first_pixel_cycles(&draw->shade) + walk(draw, rows, spans, &coverage);
    if (coverage.pixels == 0)
        return cycles;

    job->state->counts[COUNT_IN] += coverage.pixels;
    painter_triangle(job->painter, origin_of(job), &coverage);
    if (draw_is_streamed(draw))
        return cycles;
    job->state->leftovers = draw_leftovers(
        draw, coverage.spans[span_length(coverage.rows) - 1].last, coverage.rows.last);
    unsigned per_pixel = SERIAL_PIXEL_CYCLES - 1 + (draw->shade.textured ? TEXTURE_CYCLES : 0);
    return cycles + (uint64_t)coverage.pixels * per_pixel;
}

static uint64_t fastfill(const FastJob *job)
{
    Fill fill = fill_decode(job->registers);
    uint32_t pixels = (uint32_t)span_length(fill.columns) * fill.rows;
    painter_fill(job->painter, origin_of(job), &fill);
    job->state->counts[COUNT_OUT] += pixels;
    return FILL_CYCLES + (uint64_t)pixels * (1 + fill.writes[BUFFER_AUX]);
}

static uint64_t nop(const FastJob *job)
{
    bool clears_counters = bit(job->access->data, 0);
    if (clears_counters)
        painter_finish(job->painter);
    draw_nop(job->state, job->access->data);
    return NOP_CYCLES;
}

uint64_t fast_command(const FastJob *job)
{
    switch (job->access->reg) {
    case REG_NOP_CMD: return nop(job);
    case REG_FASTFILL_CMD: return fastfill(job);
    default: return fast_triangle(job, INT16_MIN);
    }
}

static void store_lfb_pixel(const FastJob *job, const LfbPixel *pixel, const bool *writes,
                            const uint16_t *values)
{
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        if (writes[kind])
            painter_store(job->painter, job->access->number, pixel->address[kind], values[kind]);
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
    painter_finish(job->painter);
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
    painter_finish(job->painter);
    uint32_t address = lfb_read_address(job->registers, job->displayed, job->access->offset);
    *data = lfb_read_data(job->registers, address, job->state->memory + address / 16 * 16);
    return LFB_READ_CYCLES;
}

uint64_t fast_upload(Painter *painter, TextureUpload upload)
{
    painter_upload(painter, upload);
    return upload.lanes ? UPLOAD_CYCLES : 1;
}
