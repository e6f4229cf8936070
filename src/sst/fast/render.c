#include "sst/fast/render.h"

#include "sst/fbi/walker.h"
#include "sst/fragment.h"
#include "sst/latency.h"

/* Sums up the spans of some rows, and returns the number of candidates that the walker tests. */
static uint32_t walk(const Draw *draw, SstSpan rows, const SstSpan *spans, Coverage *covered)
{
    SstSpan box = draw->triangle.columns;
    Coverage all = {{rows.last, rows.first}, {box.last, box.first}, 0, spans};
    uint32_t candidates = 0;
    for (int y = rows.first; y <= rows.last; y++) {
        SstSpan span = spans[y - rows.first];
        candidates += span_length(walker_candidates(draw, span));
        if (span.last < span.first)
            continue;
        all.pixels += span.last - span.first + 1;
        all.rows = (SstSpan){MIN(all.rows.first, y), y};
        all.columns =
            (SstSpan){MIN(all.columns.first, span.first), MAX(all.columns.last, span.last)};
    }
    all.spans += all.pixels ? all.rows.first - rows.first : 0;
    *covered = all;
    return candidates;
}

static uint64_t first_pixel_cycles(const ShadeMode *mode)
{
    bool reads = mode->textured || mode->reads[BUFFER_COLOR] || mode->reads[BUFFER_AUX];
    return (reads ? MEMORY_READ_CYCLES : 0) + (mode->textured ? TEXTURE_CYCLES : 0);
}

uint64_t fast_triangle(Rasterizer *raster, const RenderJob *job, int first_row)
{
    const Draw *draw = rasterizer_set_up(raster, job->registers, job->access->data);
    SstSpan rows = {MAX(draw->triangle.rows.first, first_row), draw->triangle.rows.last};
    SstSpan spans[TRIANGLE_MAX_ROWS];
    rasterizer_find_spans(raster, rows, spans);
    Coverage coverage;
    uint64_t cycles =
        TRIANGLE_CYCLES + first_pixel_cycles(&draw->shade) + walk(draw, rows, spans, &coverage);
    if (coverage.pixels == 0)
        return cycles;

    rasterizer_triangle(raster, job, &coverage);
    draw_count_covered(job->state, &draw->shade, coverage.pixels);
    if (draw_is_streamed(draw))
        return cycles;
    job->state->leftovers = draw_leftovers(
        draw, coverage.spans[span_length(coverage.rows) - 1].last, coverage.rows.last);
    unsigned per_pixel = SERIAL_PIXEL_CYCLES - 1 + (draw->shade.textured ? TEXTURE_CYCLES : 0);
    return cycles + (uint64_t)coverage.pixels * per_pixel;
}

static uint64_t triangle(Rasterizer *raster, const RenderJob *job)
{
    rasterizer_upscale_triangle(raster, job);
    return fast_triangle(raster, job, INT16_MIN);
}

static uint64_t fastfill(Rasterizer *raster, const RenderJob *job)
{
    Fill fill = fill_decode(job->registers);
    uint32_t pixels = (uint32_t)span_length(fill.columns) * fill.rows;
    rasterizer_fill(raster, job, &fill);
    job->state->counts[COUNT_OUT] += pixels;
    return FILL_CYCLES + (uint64_t)pixels * (1 + fill.writes[BUFFER_AUX]);
}

static uint64_t nop(Rasterizer *raster, const RenderJob *job)
{
    if (field_of(job->access->data, NOP_CLEARS_COUNTERS))
        rasterizer_flush(raster);
    draw_nop(job->state, job->access->data);
    return NOP_CYCLES;
}

static void store_lfb_pixel(Rasterizer *raster, const RenderJob *job, const LfbPixel *pixel,
                            const bool *writes, const uint16_t *values)
{
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        if (writes[kind])
            rasterizer_store(raster, job->access->number, pixel->address[kind], values[kind]);
}

static void shade_lfb_pixel(Rasterizer *raster, const RenderJob *job, const ShadeMode *mode,
                            const LfbPixel *pixel, const SampleBuffers *samples)
{
    DrawState *state = job->state;
    const Observers *observers = rasterizer_observers(raster);
    uint16_t stored[BUFFER_KINDS] = {draw_load(state->memory, pixel->address[BUFFER_COLOR]),
                                     draw_load(state->memory, pixel->address[BUFFER_AUX])};
    Shaded shaded = {.verdict = SST_PIXEL_MASKED};
    if (shade_stipple(mode, &state->stipple, pixel->x, pixel->y)) {
        shaded = draw_lfb_pixel(mode, pixel, &state->leftovers, stored);
        if (samples)
            samples_shade_lfb(samples, mode, pixel, &state->leftovers);
    }
    if (wants_fragments(observers))
        report_shaded_pixel(observers,
                            (SstFragment){job->access, job->registers, .lfb = pixel, .mode = mode,
                                          .shaded = shaded},
                            pixel->address, stored);
    draw_count(state->counts, shaded.verdict, 1);
    if (shaded.verdict == SST_PIXEL_PASSED)
        store_lfb_pixel(raster, job, pixel, mode->writes, shaded.value);
}

static uint64_t lfb_write(Rasterizer *raster, const RenderJob *job)
{
    const SstAccess *access = job->access;
    LfbWrite write = lfb_decode_write(job->registers, job->displayed, access->offset, access->data,
                                      access->lanes);
    uint64_t cycles = LFB_WRITE_CYCLES;
    const SampleBuffers *samples = rasterizer_start_lfb_write(raster, job->registers);
    if (!write.through_pipeline) {
        if (samples)
            samples_store_lfb(samples, &write);
        const Observers *observers = rasterizer_observers(raster);
        for (const LfbPixel *pixel = write.pixels; pixel < write.pixels + 2; pixel++) {
            store_lfb_pixel(raster, job, pixel, pixel->writes, pixel->value);
            if (wants_fragments(observers))
                report_raw_lfb_pixel(observers, (SstFragment){access, .registers = job->registers},
                                     pixel);
        }
        return cycles;
    }

    ShadeMode mode;
    shade_mode_decode(&mode, job->registers);
    for (const LfbPixel *pixel = write.pixels; pixel < write.pixels + 2; pixel++) {
        if (pixel->present) {
            shade_lfb_pixel(raster, job, &mode, pixel, samples);
            cycles += SERIAL_PIXEL_CYCLES;
        }
    }
    return cycles;
}

static uint64_t lfb_read(Rasterizer *raster, const RenderJob *job, uint32_t *data)
{
    rasterizer_flush(raster);
    uint32_t address = lfb_read_address(job->registers, job->displayed, job->access->offset);
    *data = lfb_read_data(job->registers, address,
                          job->state->memory + address / DDR_BEAT_BYTES * DDR_BEAT_BYTES);
    return LFB_READ_CYCLES;
}

static uint64_t upload(Rasterizer *raster, const Registers *registers, const SstAccess *write)
{
    TextureUpload texels = texture_upload(registers, write->offset, write->data, write->lanes);
    rasterizer_upload(raster, texels);
    return texels.lanes ? UPLOAD_CYCLES : NOP_CYCLES;
}

uint64_t fast_run_job(Rasterizer *raster, const RenderJob *job, uint32_t *read_data)
{
    switch (job->kind) {
    case JOB_LFB_WRITE: return lfb_write(raster, job);
    case JOB_LFB_READ: return lfb_read(raster, job, read_data);
    case JOB_UPLOAD: return upload(raster, job->registers, job->access);
    default:
        return access_is_triangle(job->access)   ? triangle(raster, job)
               : job->access->reg == REG_NOP_CMD ? nop(raster, job)
                                                 : fastfill(raster, job);
    }
}
