/*
 * Most spans are hardly longer than a vector, so they are laid end to end in a batch. They are
 * moved in runs of at most one vector of 16-bit pixels.
 */
#include "sst/fast/spans.h"

#include "sst/pixel/lanes.h"

enum { RUN_PIXELS = 2 * LANES };

typedef struct PixelRun {
    uint32_t offset; /* from a buffer's base */
    uint16_t at;     /* in the batch */
    uint8_t length;
    bool has_room; /* for a whole vector, before its row ends */
} PixelRun;

typedef struct Gathered {
    PixelRun runs[BATCH_PIXELS];
    unsigned run_count;
    PixelBatch batch;
} Gathered;

static ALWAYS_INLINE Halves load_run(const void *from)
{
    Halves run;
    memcpy(&run, from, sizeof run);
    return run;
}

static ALWAYS_INLINE void store_run(void *to, Halves run)
{
    memcpy(to, &run, sizeof run);
}

static ALWAYS_INLINE Halves places_in_run(void)
{
    static const uint16_t places[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load_run(places);
}

static ALWAYS_INLINE Halves first_places(unsigned count)
{
    return (Halves)((SignedHalves)places_in_run() < (int16_t)count);
}

static uint32_t address_of(const SpanJob *job, const PixelBatch *batch, BufferKind kind, unsigned i)
{
    return (job->bases[kind] + surface_offset(&job->plan.draw->surface, batch->x[i], batch->y[i])) %
           FBI_ADDRESSES;
}

static void load(const SpanJob *restrict job, Gathered *restrict gathered, BufferKind kind)
{
    PixelBatch *batch = &gathered->batch;
    const uint8_t *buffer = job->memory + job->bases[kind];
    for (unsigned n = 0, count = gathered->run_count; n < count; n++) {
        PixelRun run = gathered->runs[n];
        if (LIKELY(run.has_room))
            store_run(&batch->stored[kind][run.at], load_run(buffer + run.offset));
        else
            for (unsigned i = run.at; i < run.at + run.length; i++)
                batch->stored[kind][i] = draw_load(job->memory, address_of(job, batch, kind, i));
    }
}

static void store(const SpanJob *restrict job, const Gathered *restrict gathered, BufferKind kind)
{
    const PixelBatch *batch = &gathered->batch;
    uint8_t *buffer = job->memory + job->bases[kind];
    for (unsigned n = 0, count = gathered->run_count; n < count; n++) {
        PixelRun run = gathered->runs[n];
        if (LIKELY(run.has_room)) {
            Halves passed = (Halves)(load_run(&batch->verdict[run.at]) == SST_PIXEL_PASSED) &
                            first_places(run.length);
            store_run(buffer + run.offset, (load_run(&batch->value[kind][run.at]) & passed) |
                                               (load_run(buffer + run.offset) & ~passed));
            continue;
        }
        for (unsigned i = run.at; i < run.at + run.length; i++)
            if (batch->verdict[i] == SST_PIXEL_PASSED)
                store_le16(job->memory + address_of(job, batch, kind, i), batch->value[kind][i]);
    }
}

static void count_verdicts(PixelBatch *batch, SpanCounters *counters)
{
    store_run(&batch->verdict[batch->count], (Halves){0} + SST_PIXEL_MASKED);
    Halves sums[SST_PIXEL_MASKED] = {0};
    for (unsigned i = 0; i < batch->count; i += RUN_PIXELS) {
#pragma GCC unroll 4
        for (unsigned verdict = 0; verdict < SST_PIXEL_MASKED; verdict++)
            sums[verdict] -= (Halves)(load_run(&batch->verdict[i]) == (uint16_t)verdict);
    }
#pragma GCC unroll 4
    for (unsigned verdict = 0; verdict < SST_PIXEL_MASKED; verdict++)
        draw_count(counters->counts, verdict, halves_sum(sums[verdict]));
}

static void draw_gathered(const SpanJob *job, Gathered *gathered, SpanCounters *counters)
{
    const ShadeMode *mode = &job->plan.draw->shade;
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        if (mode->reads[kind])
            load(job, gathered, kind);
    batch_shade(&job->plan, &gathered->batch, &counters->stipple);
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        if (mode->writes[kind])
            store(job, gathered, kind);
    count_verdicts(&gathered->batch, counters);
}

/* A triangle's rows lie too far apart for the host's own prefetcher. */
static ALWAYS_INLINE void prefetch_run(const SpanJob *job, uint32_t offset)
{
#pragma GCC unroll 2
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        const uint8_t *run = job->memory + (job->bases[kind] + offset) % FBI_ADDRESSES;
        __builtin_prefetch(run);
        __builtin_prefetch(run + sizeof(Halves) - 1);
    }
}

void THIS_PASS(spans_draw)(const SpanJob *job, SstSpan rows, const SstSpan *spans,
                           SpanCounters *counters)
{
    const Surface surface = job->plan.draw->surface;
    int last_with_room = job->is_on_screen ? (int)surface.row_bytes / 2 - RUN_PIXELS : INT16_MIN;
    Gathered gathered;
    PixelBatch *batch = &gathered.batch;
    unsigned pixels = 0, runs = 0;
    for (int y = rows.first; y <= rows.last; y++) {
        SstSpan span = *spans++;
        for (int x = span.first; x <= span.last; x += RUN_PIXELS) {
            if (UNLIKELY(pixels > BATCH_PIXELS - RUN_PIXELS)) {
                batch->count = pixels;
                gathered.run_count = runs;
                draw_gathered(job, &gathered, counters);
                pixels = runs = 0;
            }
            unsigned length = MIN(span.last + 1 - x, RUN_PIXELS);
            uint32_t offset = surface_offset(&surface, x, y);
            prefetch_run(job, offset);
            gathered.runs[runs++] =
                (PixelRun){offset, (uint16_t)pixels, (uint8_t)length, x <= last_with_room};
            store_run(&batch->x[pixels], places_in_run() + (uint16_t)x);
            store_run(&batch->y[pixels], (Halves){0} + (uint16_t)y);
            pixels += length;
        }
    }
    batch->count = pixels;
    gathered.run_count = runs;
    if (pixels)
        draw_gathered(job, &gathered, counters);
}
