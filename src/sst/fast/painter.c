/*
 * A command goes the first of these ways that it can:
 *
 * - To the workers, if it stays on the screen, where a row's pixels belong to no other row.
 * - Through the same vector code at once, after everything before it.
 * - Through the scalar code, if its stores are observed or it draws over textures.
 */
#include "sst/fast/painter.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "sst/fast/spans.h"
#include "sst/fast/textures.h"
#include "sst/fast/workers.h"

typedef struct Job {
    bool is_fill;
    Span rows; /* a triangle's y, or a fill's rows in memory */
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
} Job;

/* Padded, so that two threads never write one cache line. */
typedef struct BandTally {
    SpanTally tally;
    uint8_t padding[128];
} BandTally;

struct Painter {
    DrawState *state;
    const Watch *watch;
    Vectors vectors;
    Workers *workers; /* NULL with one thread */
    Job *jobs, *job;  /* by slot; the one in hand */

    /* What the workers' jobs have in common. */
    bool has_backlog;
    uint32_t row_bytes, buffer_bytes;

    /* The last triangle's. They change far less often than triangles come. */
    Draw modes;
    Registers modes_of;
    uint64_t table_version, modes_serial;

    TextureStore textures;
    BandTally bands[BANDS];
};

/* From y to rows in memory, and back. */
static Span flip(const Surface *surface, Span rows)
{
    int top = (int)surface->height - 1;
    return surface->flipped ? (Span){top - rows.last, top - rows.first} : rows;
}

static void fill_rows(const Job *job, Span rows)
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
            uint8_t *to =
                job->target.memory + fill_address(fill, &job->surface, kind, job->displayed, row);
            size_t bytes = 2 * (size_t)span_length(fill->columns);
            for (; bytes >= sizeof run; bytes -= sizeof run, to += sizeof run)
                memcpy(to, run, sizeof run);
            for (size_t i = 0; i < bytes; i += 2)
                store_le16(to + i, (uint16_t)(four >> i % 8 * 8));
        }
    }
}

static void draw_band(void *user, unsigned slot, unsigned band)
{
    Painter *painter = user;
    const Job *job = &painter->jobs[slot];
    Span rows = {(int)band * BAND_ROWS, (int)(band + 1) * BAND_ROWS - 1};
    if (job->is_fill) {
        fill_rows(job, spans_meet(rows, job->rows));
        return;
    }
    rows = spans_meet(flip(&job->draw.surface, rows), job->rows);
    Span spans[BAND_ROWS];
    triangle_rows(&job->draw.triangle, rows, spans);
    SpanTally *tally = &painter->bands[band].tally;
    tally->stipple = job->stipple;
    spans_draw(&job->target, rows, spans, tally);
}

Painter *painter_create(DrawState *state, const Watch *watch, unsigned threads, Vectors vectors)
{
    Painter *painter = alloc_zeroed(sizeof *painter);
    painter->state = state;
    painter->watch = watch;
    painter->vectors = vectors;
    painter->workers = threads > 1 ? workers_create(threads, draw_band, painter) : NULL;
    painter->jobs = alloc_zeroed((painter->workers ? WORKER_SLOTS : 1) * sizeof(Job));
    textures_init(&painter->textures);
    return painter;
}

void painter_destroy(Painter *painter)
{
    workers_destroy(painter->workers);
    textures_free(&painter->textures);
    free(painter->jobs);
    free(painter);
}

static void take_counts(DrawState *state, SpanTally *tally)
{
    for (PixelCount count = 0; count < PIXEL_COUNTS; count++) {
        state->counts[count] += tally->counts[count];
        tally->counts[count] = 0;
    }
}

void painter_finish(Painter *painter)
{
    if (!painter->has_backlog)
        return;
    workers_join(painter->workers);
    for (unsigned band = 0; band < BANDS; band++)
        take_counts(painter->state, &painter->bands[band].tally);
    painter->has_backlog = false;
}

void painter_forget_textures(Painter *painter)
{
    painter_finish(painter);
    textures_forget(&painter->textures);
}

void painter_store(Painter *painter, uint64_t access, uint32_t address, uint16_t value)
{
    store_le16(painter->state->memory + address, value);
    if (UNLIKELY(address >= SST_FBI_BYTES))
        textures_note_write(&painter->textures, address - SST_FBI_BYTES);
    watch_store(painter->watch, access, address, value);
}

/* Glide makes a texture write that changes nothing whenever it switches textures. */
void painter_upload(Painter *painter, TextureUpload upload)
{
    uint32_t before = load_le32(painter->state->memory + SST_FBI_BYTES + upload.address);
    if (merge_lanes(before, upload.data, upload.lanes) == before)
        return;
    painter_finish(painter);
    draw_store_upload(painter->state, upload);
    textures_note_write(&painter->textures, upload.address);
}

static Job *start_job(Painter *painter, bool is_fill)
{
    Job *job = &painter->jobs[painter->workers ? workers_free_slot(painter->workers) : 0];
    job->is_fill = is_fill;
    job->target.memory = painter->state->memory;
    return painter->job = job;
}

/* `rows` are those in memory. */
static bool is_on_screen(const Surface *surface, Span columns, Span rows)
{
    return columns.first >= 0 && 2 * (uint32_t)columns.last < surface->row_bytes &&
           rows.first >= 0 && rows.last < BANDS * BAND_ROWS &&
           (uint32_t)(rows.last + 1) * surface->row_bytes <= surface->buffer_bytes;
}

static void submit(Painter *painter, const Surface *surface, Span rows, uint32_t pixels)
{
    if (surface->row_bytes != painter->row_bytes || surface->buffer_bytes != painter->buffer_bytes)
        painter_finish(painter);
    painter->row_bytes = surface->row_bytes;
    painter->buffer_bytes = surface->buffer_bytes;
    painter->has_backlog = true;
    workers_submit(painter->workers, rows.first / BAND_ROWS, rows.last / BAND_ROWS, pixels);
}

static void fill_one_by_one(Painter *painter, Origin origin, const Fill *fill,
                            const Surface *surface)
{
    for (unsigned row = 0; row < fill->rows; row++) {
        for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
            uint32_t address = fill_address(fill, surface, kind, origin.displayed, row);
            for (int i = 0; fill->writes[kind] && i < span_length(fill->columns); i++)
                painter_store(painter, origin.access, address + 2 * i,
                              fill_pattern(fill, kind, row)[i % DITHER_SIDE]);
        }
    }
}

void painter_fill(Painter *painter, Origin origin, const Fill *fill)
{
    enum { FILLED_PER_DRAWN = 16 }; /* pixels in the same time */
    if (fill->rows == 0)
        return;
    Job *job = start_job(painter, true);
    job->modes_serial = 0;
    job->fill = *fill;
    job->surface = surface_decode(origin.registers);
    job->displayed = origin.displayed;
    job->rows = (Span){(int)fill->first_row, (int)(fill->first_row + fill->rows) - 1};
    if (painter->watch->observer.store || !is_on_screen(&job->surface, fill->columns, job->rows)) {
        painter_finish(painter);
        fill_one_by_one(painter, origin, fill, &job->surface);
    } else if (painter->workers) {
        submit(painter, &job->surface, job->rows,
               fill->rows * span_length(fill->columns) / FILLED_PER_DRAWN);
    } else {
        fill_rows(job, job->rows);
    }
}

const Draw *painter_set_up(Painter *painter, const Registers *registers, uint32_t command)
{
    DrawState *state = painter->state;
    bool new_tables = painter->table_version != state->tables.version;
    if (new_tables)
        painter_finish(painter); /* decoding may rebuild a TexelLookup that the workers read */
    if (new_tables || !painter->modes_serial || !draw_same_modes(&painter->modes_of, registers)) {
        draw_decode_modes(&painter->modes, state, registers);
        painter->modes_of = *registers;
        painter->table_version = state->tables.version;
        painter->modes_serial++;
    }

    Job *job = start_job(painter, false);
    if (job->modes_serial != painter->modes_serial)
        job->draw = painter->modes;
    job->modes_serial = painter->modes_serial;
    draw_set_triangle(&job->draw, state, registers, command);
    return &job->draw;
}

static void draw_one_by_one(Painter *painter, Origin origin, int y, Span span)
{
    const Draw *draw = &painter->job->draw;
    const ShadeMode *mode = &draw->shade;
    DrawState *state = painter->state;
    for (int x = span.first; x <= span.last; x++) {
        if (!shade_stipple(mode, &state->stipple, x, y))
            continue;
        uint32_t address[BUFFER_KINDS];
        uint16_t stored[BUFFER_KINDS];
        for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
            address[kind] = surface_address(&draw->surface, kind, origin.displayed, x, y);
            stored[kind] = mode->reads[kind] ? draw_load(state->memory, address[kind]) : 0;
        }
        Shaded pixel;
        draw_shade(&pixel, draw, x, y, NULL, stored);
        draw_count(state->counts, pixel.verdict, 1);
        for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
            if (pixel.verdict == SST_PIXEL_PASSED && mode->writes[kind])
                painter_store(painter, origin.access, address[kind], pixel.value[kind]);
    }
}

/* A row's addresses run on from x = 0 and up to x = -1, and textures are larger than a row. */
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

static void plan(Painter *painter, Origin origin, const Coverage *coverage)
{
    Job *job = painter->job;
    job->rows = coverage->rows;
    job->stipple = painter->state->stipple;
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        job->target.bases[kind] = surface_base(&job->draw.surface, kind, origin.displayed);
    batch_plan(&job->target.plan, &job->draw, coverage->columns, coverage->rows, painter->vectors);
    if (!job->draw.shade.textured)
        return;
    if (textures_are_full(&painter->textures))
        painter_forget_textures(painter);
    textures_find(&painter->textures, &job->target.plan, origin.registers, &painter->state->tables,
                  coverage->pixels);
}

static void draw_now(Painter *painter, const Coverage *coverage)
{
    const Job *job = painter->job;
    SpanTally tally = {.stipple = job->stipple};
    painter_finish(painter);
    if (job->target.is_on_screen)
        spans_draw(&job->target, job->rows, coverage->spans, &tally);
    else
        for (int y = job->rows.first; y <= job->rows.last; y++)
            spans_draw(&job->target, (Span){y, y}, &coverage->spans[y - job->rows.first], &tally);
    take_counts(painter->state, &tally);
}

void painter_triangle(Painter *painter, Origin origin, const Coverage *coverage)
{
    Job *job = painter->job;
    const Draw *draw = &job->draw;
    Span rows = flip(&draw->surface, coverage->rows);
    bool on_screen = is_on_screen(&draw->surface, coverage->columns, rows);
    if (painter->watch->observer.store ||
        (!on_screen && may_draw_over_textures(draw, origin.displayed, coverage))) {
        painter_finish(painter);
        for (int i = 0; i < span_length(rows); i++)
            draw_one_by_one(painter, origin, coverage->rows.first + i, coverage->spans[i]);
        return;
    }

    job->target.is_on_screen = on_screen;
    plan(painter, origin, coverage);
    /* A rotating stipple ties each pixel to all those before it. */
    bool rotates = !draw->shade.stipple_is_pattern;
    if (painter->workers && on_screen && !(rotates && draw->shade.stippled))
        submit(painter, &draw->surface, rows, coverage->pixels);
    else
        draw_now(painter, coverage);
    if (rotates)
        painter->state->stipple =
            job->stipple << coverage->pixels % 32 | job->stipple >> -coverage->pixels % 32;
}
