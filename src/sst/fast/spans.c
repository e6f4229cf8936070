/*
 * Most spans are hardly longer than a vector, so they are laid end to end in a batch. They are
 * moved in runs of at most one vector of 16-bit pixels.
 */
#include "sst/fast/spans.h"

#include "sst/pixel/lanes.h"

enum { RUN_PIXELS = HALVES };

typedef struct PixelRun {
    uint32_t offset; /* from a buffer's base */
    uint16_t at;     /* in the batch */
    uint8_t length;
    bool has_room; /* for a whole vector, which reaches no other thread's rows */
} PixelRun;

typedef struct Gathered {
    PixelRun runs[BATCH_PIXELS];
    unsigned run_count;
    PixelBatch batch;
} Gathered;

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
            halves_store(&batch->stored[kind][run.at], halves_load(buffer + run.offset));
        else
            for (unsigned i = run.at; i < run.at + run.length; i++)
                batch->stored[kind][i] = draw_load(job->memory, address_of(job, batch, kind, i));
    }
}

static NEVER_INLINE void store_one_by_one(const SpanJob *job, const PixelBatch *batch, PixelRun run)
{
    for (unsigned i = run.at; i < run.at + run.length; i++)
        for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
            if (batch->verdict[i] == SST_PIXEL_PASSED && job->plan.draw->shade.writes[kind])
                store_le16(job->memory + address_of(job, batch, kind, i), batch->value[kind][i]);
}

static ALWAYS_INLINE void store(const SpanJob *restrict job, const Gathered *restrict gathered,
                                BufferKind first, BufferKind last)
{
    const PixelBatch *batch = &gathered->batch;
    uint8_t *buffers[] = {job->memory + job->bases[BUFFER_COLOR],
                          job->memory + job->bases[BUFFER_AUX]};
    for (const PixelRun *next = gathered->runs, *end = next + gathered->run_count; next < end;) {
        PixelRun run = *next++;
        if (UNLIKELY(!run.has_room)) {
            store_one_by_one(job, batch, run);
            continue;
        }
        Halves passed = (Halves)(halves_load(&batch->verdict[run.at]) == SST_PIXEL_PASSED) &
                        halves_first(run.length);
#pragma GCC unroll 2
        for (BufferKind kind = first; kind <= last; kind++) {
            uint8_t *to = buffers[kind] + run.offset;
            lanes_store(to, lanes_select((Lanes)passed, lanes_load(&batch->value[kind][run.at]),
                                         lanes_load(to)));
        }
    }
}

static void count_verdicts(PixelBatch *batch, SpanCounters *counters)
{
    halves_store(&batch->verdict[batch->count], (Halves){0} + SST_PIXEL_MASKED);
    Halves sums[SST_PIXEL_MASKED] = {0};
    for (unsigned i = 0; i < batch->count; i += RUN_PIXELS) {
#pragma GCC unroll 4
        for (unsigned verdict = 0; verdict < SST_PIXEL_MASKED; verdict++)
            sums[verdict] -= (Halves)(halves_load(&batch->verdict[i]) == (uint16_t)verdict);
    }
#pragma GCC unroll 4
    for (unsigned verdict = 0; verdict < SST_PIXEL_MASKED; verdict++)
        draw_count(counters->counts, verdict, halves_sum(sums[verdict]));
}

static void draw_gathered(const SpanJob *job, Gathered *gathered, unsigned pixels,
                          const PixelRun *end, SpanCounters *counters)
{
    gathered->batch.count = pixels;
    gathered->run_count = (unsigned)(end - gathered->runs);
    const ShadeMode *mode = &job->plan.draw->shade;
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        if (mode->reads[kind])
            load(job, gathered, kind);
    batch_shade(&job->plan, &gathered->batch, &counters->stipple);
    if (mode->writes[BUFFER_COLOR] && mode->writes[BUFFER_AUX])
        store(job, gathered, BUFFER_COLOR, BUFFER_AUX);
    else if (mode->writes[BUFFER_COLOR])
        store(job, gathered, BUFFER_COLOR, BUFFER_COLOR);
    else if (mode->writes[BUFFER_AUX])
        store(job, gathered, BUFFER_AUX, BUFFER_AUX);
    count_verdicts(&gathered->batch, counters);
}

/* A triangle's rows lie too far apart for the host's own prefetcher. */
static ALWAYS_INLINE void prefetch(const uint8_t *buffers[BUFFER_KINDS], uint32_t offset)
{
    __builtin_prefetch(buffers[BUFFER_COLOR] + offset);
    __builtin_prefetch(buffers[BUFFER_AUX] + offset);
}

void THIS_PASS(spans_draw)(const SpanJob *job, SstSpan rows, const SstSpan *spans,
                           SpanCounters *counters)
{
    const Surface surface = job->plan.draw->surface;
    const uint8_t *buffers[] = {job->memory + job->bases[BUFFER_COLOR],
                                job->memory + job->bases[BUFFER_AUX]};
    const int last_in_memory = surface.flipped ? rows.first : rows.last;
    Gathered gathered;
    PixelBatch *batch = &gathered.batch;
    PixelRun *run = gathered.runs;
    unsigned pixels = 0;
    for (int y = rows.first; y <= rows.last; y++) {
        SstSpan span = *spans++;
        int last_with_room = !job->is_on_screen    ? INT16_MIN
                             : y == last_in_memory ? (int)surface.row_bytes / 2 - RUN_PIXELS
                                                   : INT16_MAX;
        uint32_t offset = surface_offset(&surface, span.first, y) % SST_FBI_BYTES;
        prefetch(buffers, offset);
        Halves xs = halves_numbers() + (uint16_t)span.first;
        for (int x = span.first; x <= span.last; x += RUN_PIXELS) {
            if (UNLIKELY(pixels > BATCH_PIXELS - RUN_PIXELS)) {
                draw_gathered(job, &gathered, pixels, run, counters);
                pixels = 0;
                run = gathered.runs;
            }
            unsigned length = MIN(span.last + 1 - x, RUN_PIXELS);
            *run++ = (PixelRun){offset, (uint16_t)pixels, (uint8_t)length, x <= last_with_room};
            halves_store(&batch->x[pixels], xs);
            halves_store(&batch->y[pixels], (Halves){0} + (uint16_t)y);
            pixels += length;
            xs += RUN_PIXELS;
            offset += sizeof(Halves);
            prefetch(buffers, offset);
        }
    }
    if (pixels)
        draw_gathered(job, &gathered, pixels, run, counters);
}
