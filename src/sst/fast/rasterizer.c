/*
 * A command goes the first of these ways that it can:
 *
 * - To the workers, if it stays on the screen, where a row's pixels belong to no other row.
 * - Through the same vector code at once, after everything before it.
 * - Through the scalar code, if its pixels are observed, it draws over textures, or fast paths are
 *   off.
 *
 * The larger picture's triangles are jobs of their own, and always stay on the screen.
 */
#include "sst/fast/rasterizer.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "sst/fast/spans.h"
#include "sst/fast/textures.h"
#include "sst/fast/workers.h"
#include "sst/fragment.h"
#include "sst/upscale/triangle.h"

typedef struct RasterJob {
    bool is_fill;
    const SampleBuffers *samples; /* if the fill goes to these too, or the triangle only to these */
    SstSpan rows;                 /* a triangle's y, or a fill's rows in memory */
    uint32_t stipple;
    uint64_t modes_serial; /* of those in `draw`, or 0 */
    SpanJob target;
    union {
        Draw draw;
        struct {
            Fill fill;
            Surface surface;
            unsigned displayed;
        };
    };
    UpscaledTriangle upscaled;
} RasterJob;

/* Padded, so that two threads never write one cache line. */
typedef struct BandCounters {
    SpanCounters counters;
    uint8_t padding[128];
} BandCounters;

/* A copy of the card's memory. It is made only when that is about to change, or it is read. */
typedef struct DeferredCopy {
    uint32_t start, bytes; /* no bytes once it is made */
    uint8_t *to;
} DeferredCopy;

struct Rasterizer {
    DrawState *state;
    const Observers *observers;
    Vectors vectors;
    bool plain;
    Workers *workers;      /* NULL with one thread */
    RasterJob *jobs, *job; /* by slot; the one in hand */

    /* What the workers' jobs have in common. */
    bool has_backlog;
    uint32_t row_bytes, buffer_bytes;

    /* The last triangle's decoded modes, which the next one can usually reuse. */
    Draw modes;
    Registers modes_of;
    uint64_t table_version, modes_serial;

    DeferredCopy snapshot;
    SampleBuffers samples;
    DecodedTextures textures;
    BandCounters bands[BANDS];
};

/* What would lie past the memory's size is left out. */
static void fill_memory(const RasterJob *job, SstSpan rows, uint8_t *memory, uint32_t size)
{
    enum { RUN = 16 };
    const Fill *fill = &job->fill;
    for (int y = rows.first; y <= rows.last; y++) {
        for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
            if (!fill->writes[kind])
                continue;
            unsigned row = y - fill->first_row;
            uint64_t four = load_le64(fill_pattern(fill, kind, row));
            uint64_t run[RUN / DITHER_SIDE] = {four, four, four, four};
            uint32_t address = fill_address(fill, &job->surface, kind, job->displayed, row);
            if (address >= size)
                continue;
            uint8_t *to = memory + address;
            size_t bytes = MIN(2 * (size_t)span_length(fill->columns), size - address);
            for (; bytes >= sizeof run; bytes -= sizeof run, to += sizeof run)
                memcpy(to, run, sizeof run);
            for (size_t i = 0; i < bytes; i += 2)
                store_le16(to + i, (uint16_t)(four >> i % 8 * 8));
        }
    }
}

static void fill_samples(const RasterJob *job, SstSpan rows)
{
    for (unsigned sample = 0; job->samples && sample < samples_count(job->samples); sample++)
        fill_memory(job, rows, samples_memory(job->samples, sample), job->samples->bytes);
}

static void fill_rows(const RasterJob *job, SstSpan rows)
{
    fill_memory(job, rows, job->target.memory, FBI_ADDRESSES);
    fill_samples(job, rows);
}

/*
 * The next job was written, or last read, by another core. Waiting for its lines one by one would
 * take about as long as drawing a small triangle.
 */
static ALWAYS_INLINE void prefetch_next_job(const Rasterizer *raster, unsigned slot, bool to_write)
{
    if (!raster->workers)
        return;
    const char *job = (const char *)&raster->jobs[(slot + 1) % WORKER_SLOTS];
    for (size_t at = 0; at < offsetof(RasterJob, upscaled); at += HOST_LINE_BYTES)
        if (to_write)
            __builtin_prefetch(job + at, 1);
        else
            __builtin_prefetch(job + at);
}

static void draw_band(void *user, unsigned slot, unsigned band)
{
    Rasterizer *raster = user;
    const RasterJob *job = &raster->jobs[slot];
    SstSpan rows = {(int)band * BAND_ROWS, (int)(band + 1) * BAND_ROWS - 1};
    prefetch_next_job(raster, slot, false);
    if (job->is_fill) {
        fill_rows(job, span_intersect(rows, job->rows));
        return;
    }
    rows = span_intersect(surface_flip(&job->draw.surface, rows), job->rows);
    if (job->samples) {
        upscaled_triangle_draw(&job->upscaled, &job->target, job->samples, rows, job->stipple);
        return;
    }
    SstSpan spans[BAND_ROWS];
    triangle_rows(&job->draw.triangle, rows, spans);
    SpanCounters *counters = &raster->bands[band].counters;
    counters->stipple = job->stipple;
    spans_draw(&job->target, rows, spans, counters);
}

Rasterizer *rasterizer_create(DrawState *state, const Observers *observers, const SstConfig *config,
                              Vectors vectors)
{
    unsigned threads = config->plain ? 1 : config->threads;
    Rasterizer *raster = alloc_zeroed(sizeof *raster);
    raster->state = state;
    raster->observers = observers;
    raster->vectors = vectors;
    raster->plain = config->plain;
    raster->workers = threads > 1 ? workers_create(threads, draw_band, raster) : NULL;
    raster->jobs = alloc_zeroed((raster->workers ? WORKER_SLOTS : 1) * sizeof(RasterJob));
    textures_init(&raster->textures);
    rasterizer_set_upscale(raster, config);
    return raster;
}

void rasterizer_destroy(Rasterizer *raster)
{
    workers_destroy(raster->workers);
    textures_free(&raster->textures);
    samples_free(&raster->samples);
    free(raster->jobs);
    free(raster);
}

static void take_counts(DrawState *state, SpanCounters *counters)
{
    for (PixelCount count = 0; count < PIXEL_COUNTS; count++) {
        state->counts[count] += counters->counts[count];
        counters->counts[count] = 0;
    }
}

void rasterizer_flush(Rasterizer *raster)
{
    if (!raster->has_backlog)
        return;
    workers_join(raster->workers);
    for (unsigned band = 0; band < BANDS; band++)
        take_counts(raster->state, &raster->bands[band].counters);
    raster->has_backlog = false;
}

void rasterizer_sync(Rasterizer *raster)
{
    DeferredCopy *snapshot = &raster->snapshot;
    rasterizer_flush(raster);
    if (snapshot->bytes)
        memcpy(snapshot->to, raster->state->memory + snapshot->start, snapshot->bytes);
    snapshot->bytes = 0;
}

void rasterizer_snapshot(Rasterizer *raster, uint32_t start, uint32_t bytes, uint8_t *to)
{
    raster->snapshot = (DeferredCopy){start, bytes, to};
}

static void before_write(Rasterizer *raster, uint32_t start, uint32_t bytes)
{
    const DeferredCopy *snapshot = &raster->snapshot;
    if (UNLIKELY(snapshot->bytes && start < snapshot->start + snapshot->bytes &&
                 snapshot->start < start + bytes))
        rasterizer_sync(raster);
}

static void forget_textures(Rasterizer *raster)
{
    rasterizer_flush(raster);
    textures_forget(&raster->textures);
}

void rasterizer_forget_memory(Rasterizer *raster)
{
    forget_textures(raster);
    samples_forget(&raster->samples);
}

void rasterizer_set_upscale(Rasterizer *raster, const SstConfig *config)
{
    rasterizer_flush(raster);
    samples_set_scale(&raster->samples,
                      config->timing == TIMING_FAST ? MAX(config->upscale, 1) : 1);
}

const SampleBuffers *rasterizer_samples(const Rasterizer *raster)
{
    return &raster->samples;
}

static NEVER_INLINE const SampleBuffers *samples_to_write(Rasterizer *raster,
                                                          const Registers *registers)
{
    Surface surface = surface_decode(registers);
    return samples_follow(&raster->samples, &surface) ? &raster->samples : NULL;
}

const SampleBuffers *rasterizer_start_lfb_write(Rasterizer *raster, const Registers *registers)
{
    if (LIKELY(!raster->has_backlog && !raster->samples.is_current))
        return NULL;
    rasterizer_flush(raster);
    return samples_to_write(raster, registers);
}

const Observers *rasterizer_observers(const Rasterizer *raster)
{
    return raster->observers;
}

void rasterizer_store(Rasterizer *raster, uint64_t access, uint32_t address, uint16_t value)
{
    before_write(raster, address, sizeof value);
    store_le16(raster->state->memory + address, value);
    if (UNLIKELY(address >= SST_FBI_BYTES))
        textures_note_write(&raster->textures, address - SST_FBI_BYTES);
    observers_store(raster->observers, access, address, value);
}

/* Glide makes a texture write that changes nothing whenever it switches textures. */
void rasterizer_upload(Rasterizer *raster, TextureUpload upload)
{
    uint32_t before = load_le32(raster->state->memory + SST_FBI_BYTES + upload.address);
    if (merge_lanes(before, upload.data, upload.lanes) == before)
        return;
    rasterizer_flush(raster);
    texture_store(raster->state->memory + SST_FBI_BYTES, upload);
    textures_note_write(&raster->textures, upload.address);
}

static RasterJob *start_job(Rasterizer *raster, bool is_fill)
{
    unsigned slot = raster->workers ? workers_free_slot(raster->workers) : 0;
    prefetch_next_job(raster, slot, true);
    RasterJob *job = &raster->jobs[slot];
    job->is_fill = is_fill;
    job->samples = NULL;
    job->target.memory = raster->state->memory;
    return raster->job = job;
}

/* `rows` are those in memory. */
static bool is_on_screen(const Surface *surface, SstSpan columns, SstSpan rows)
{
    return columns.first >= 0 && 2 * (uint32_t)columns.last < surface->row_bytes &&
           rows.first >= 0 && rows.last < BANDS * BAND_ROWS &&
           (uint32_t)(rows.last + 1) * surface->row_bytes <= surface->buffer_bytes;
}

static void submit(Rasterizer *raster, const Surface *surface, SstSpan rows, uint32_t pixels)
{
    if (surface->row_bytes != raster->row_bytes || surface->buffer_bytes != raster->buffer_bytes)
        rasterizer_flush(raster);
    raster->row_bytes = surface->row_bytes;
    raster->buffer_bytes = surface->buffer_bytes;
    raster->has_backlog = true;
    workers_submit(raster->workers, rows.first / BAND_ROWS, rows.last / BAND_ROWS, pixels);
}

static void fill_one_by_one(Rasterizer *raster, const RenderJob *command, const Fill *fill,
                            const Surface *surface)
{
    for (unsigned row = 0; row < fill->rows; row++) {
        for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
            uint32_t address = fill_address(fill, surface, kind, command->displayed, row);
            for (int i = 0; fill->writes[kind] && i < span_length(fill->columns); i++)
                rasterizer_store(raster, command->access->number, address + 2 * i,
                                 fill_pattern(fill, kind, row)[i % DITHER_SIDE]);
        }
        for (int i = 0; wants_fragments(raster->observers) && i < span_length(fill->columns); i++)
            report_fill_pixel(raster->observers,
                              (SstFragment){command->access, .registers = command->registers}, fill,
                              command->displayed, i, row);
    }
}

void rasterizer_fill(Rasterizer *raster, const RenderJob *command, const Fill *fill)
{
    enum { FILLED_PER_DRAWN = 16 }; /* pixels in the same time */
    if (fill->rows == 0)
        return;
    RasterJob *job = start_job(raster, true);
    job->modes_serial = 0;
    job->fill = *fill;
    job->surface = surface_decode(command->registers);
    job->displayed = command->displayed;
    job->samples = samples_to_write(raster, command->registers);
    job->rows = (SstSpan){(int)fill->first_row, (int)(fill->first_row + fill->rows) - 1};
    if (raster->plain || observers_watch_pixels(raster->observers) ||
        !is_on_screen(&job->surface, fill->columns, job->rows)) {
        rasterizer_flush(raster);
        fill_one_by_one(raster, command, fill, &job->surface);
        fill_samples(job, job->rows);
        return;
    }

    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        if (fill->writes[kind])
            before_write(raster, fill_address(fill, &job->surface, kind, job->displayed, 0),
                         fill->rows * job->surface.row_bytes - 2 * fill->columns.first);
    if (raster->workers) {
        unsigned copies = 1 + (job->samples ? samples_count(job->samples) : 0);
        submit(raster, &job->surface, job->rows,
               copies * fill->rows * span_length(fill->columns) / FILLED_PER_DRAWN);
    } else {
        fill_rows(job, job->rows);
    }
}

const Draw *rasterizer_set_up(Rasterizer *raster, const Registers *registers, uint32_t command)
{
    DrawState *state = raster->state;
    bool new_tables = raster->table_version != state->tables.version;
    if (new_tables)
        rasterizer_flush(raster); /* decoding may rebuild a TexelLookup that the workers read */
    if (raster->plain || new_tables || !raster->modes_serial ||
        !draw_same_modes(&raster->modes_of, registers)) {
        draw_decode_modes(&raster->modes, state, registers);
        raster->modes_of = *registers;
        raster->table_version = state->tables.version;
        raster->modes_serial++;
    }

    RasterJob *job = start_job(raster, false);
    if (job->modes_serial != raster->modes_serial)
        job->draw = raster->modes;
    job->modes_serial = raster->modes_serial;
    draw_set_triangle(&job->draw, state, registers, command);
    job->stipple = state->stipple;
    return &job->draw;
}

void rasterizer_find_spans(const Rasterizer *raster, SstSpan rows, SstSpan *spans)
{
    if (!raster->plain)
        triangle_rows(&raster->job->draw.triangle, rows, spans);
    for (int y = rows.first; raster->plain && y <= rows.last; y++)
        *spans++ = triangle_row(&raster->job->draw.triangle, y);
}

static void draw_one_by_one(Rasterizer *raster, const RenderJob *command, int y, SstSpan span)
{
    const Draw *draw = &raster->job->draw;
    const ShadeMode *mode = &draw->shade;
    DrawState *state = raster->state;
    for (int x = span.first; x <= span.last; x++) {
        uint32_t address[BUFFER_KINDS];
        uint16_t stored[BUFFER_KINDS];
        for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
            address[kind] = surface_address(&draw->surface, kind, command->displayed, x, y);
            stored[kind] = mode->reads[kind] ? draw_load(state->memory, address[kind]) : 0;
        }
        Shaded pixel = {.verdict = SST_PIXEL_MASKED};
        if (shade_stipple(mode, &raster->job->stipple, x, y))
            draw_pixel(&pixel, draw, x, y, NULL, stored);
        if (wants_fragments(raster->observers))
            report_shaded_pixel(raster->observers,
                                (SstFragment){command->access, command->registers, draw,
                                              .mode = mode, .x = x, .y = y, .shaded = pixel},
                                address, stored);
        draw_count(state->counts, pixel.verdict, 1);
        for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
            if (pixel.verdict == SST_PIXEL_PASSED && mode->writes[kind])
                rasterizer_store(raster, command->access->number, address[kind], pixel.value[kind]);
    }
}

/*
 * A row's addresses are contiguous for x >= 0 and for x < 0, and texture memory is larger than a
 * row. So it is enough to test both ends of the two parts.
 */
static bool may_draw_over_textures(const Draw *draw, unsigned displayed, const Coverage *coverage)
{
    const int ends[] = {coverage->columns.first, -1, 0, coverage->columns.last};
    for (int y = coverage->rows.first; y <= coverage->rows.last; y++)
        for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
            for (size_t i = 0; i < COUNT_OF(ends); i++)
                if (surface_address(&draw->surface, kind, displayed, ends[i], y) - SST_FBI_BYTES <
                    TEXTURE_BYTES)
                    return true;
    return false;
}

static void plan(Rasterizer *raster, const RenderJob *command, const Coverage *coverage)
{
    RasterJob *job = raster->job;
    job->rows = coverage->rows;

    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        job->target.bases[kind] = surface_base(&job->draw.surface, kind, command->displayed);
    batch_plan(&job->target.plan, &job->draw, coverage->columns, coverage->rows, raster->vectors);
    if (!job->draw.shade.textured)
        return;
    if (textures_are_full(&raster->textures))
        forget_textures(raster);
    textures_find(&raster->textures, &job->target.plan, command->registers, &raster->state->tables,
                  coverage->pixels);
}

static void draw_now(Rasterizer *raster, const Coverage *coverage)
{
    const RasterJob *job = raster->job;
    SpanCounters counters = {.stipple = job->stipple};
    rasterizer_flush(raster);
    if (job->target.is_on_screen)
        spans_draw(&job->target, job->rows, coverage->spans, &counters);
    else
        for (int y = job->rows.first; y <= job->rows.last; y++)
            spans_draw(&job->target, (SstSpan){y, y}, &coverage->spans[y - job->rows.first],
                       &counters);
    take_counts(raster->state, &counters);
}

void rasterizer_triangle(Rasterizer *raster, const RenderJob *command, const Coverage *coverage)
{
    RasterJob *job = raster->job;
    const Draw *draw = &job->draw;
    SstSpan rows = surface_flip(&draw->surface, coverage->rows);
    bool on_screen = is_on_screen(&draw->surface, coverage->columns, rows);
    if (raster->plain || observers_watch_pixels(raster->observers) ||
        (!on_screen && may_draw_over_textures(draw, command->displayed, coverage))) {
        rasterizer_flush(raster);
        for (int i = 0; i < span_length(rows); i++)
            draw_one_by_one(raster, command, coverage->rows.first + i, coverage->spans[i]);
        return;
    }

    job->target.is_on_screen = on_screen;
    plan(raster, command, coverage);
    if (!on_screen)
        rasterizer_sync(raster);
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        if (draw->shade.writes[kind])
            before_write(raster, job->target.bases[kind], draw->surface.buffer_bytes);
    /* A rotating stipple ties each pixel to all those before it. */
    bool rotates = !draw->shade.stipple_is_pattern;
    if (raster->workers && on_screen && !(rotates && draw->shade.stippled))
        submit(raster, &draw->surface, rows, coverage->pixels);
    else
        draw_now(raster, coverage);
}

/* Only a triangle needs the copies. Until one comes, they would all equal the card's buffers. */
static void refresh_samples(Rasterizer *raster, const Surface *surface)
{
    SampleBuffers *samples = &raster->samples;
    if (!samples_follow(samples, surface) && samples_may_refresh(samples)) {
        rasterizer_flush(raster);
        samples_refresh(samples, surface, raster->state->memory);
    }
}

static SstSpan one_wider(SstSpan span)
{
    return (SstSpan){span.first - 1, span.last + 1};
}

static NEVER_INLINE void upscale_triangle(Rasterizer *raster, const RenderJob *command)
{
    SampleBuffers *samples = &raster->samples;
    const Surface *surface =
        &rasterizer_set_up(raster, command->registers, command->access->data)->surface;
    RasterJob *job = raster->job;
    UpscaledTriangle *triangle = &job->upscaled;
    job->modes_serial = 0; /* since the set-up changes them */
    refresh_samples(raster, surface);
    if (!upscaled_triangle_set_up(triangle, &job->draw, command->registers, command->access->data,
                                  samples->scale))
        return;
    samples_earn(samples, triangle->pixels);
    if (!samples->is_current)
        return;

    Coverage box = {one_wider(triangle->rows), one_wider(triangle->columns),
                    .pixels = triangle->pixels * samples_count(samples)};
    plan(raster, command, &box);
    job->target.plan.fits &= !raster->plain;
    job->target.is_on_screen = true;
    job->samples = samples;
    job->rows = triangle->rows;
    SstSpan rows = surface_flip(surface, job->rows);
    if (raster->workers)
        submit(raster, surface, rows, box.pixels);
    else /* in bands even so, since each starts the rotating stipple afresh */
        for (int band = rows.first / BAND_ROWS; band <= rows.last / BAND_ROWS; band++)
            draw_band(raster, 0, band);
}

void rasterizer_upscale_triangle(Rasterizer *raster, const RenderJob *command)
{
    if (raster->samples.scale > 1)
        upscale_triangle(raster, command);
}
