/*
 * Walks a batch of pixels ahead of the FBI's walker, shades them, and adds their entries and runs
 * to the table. This file is compiled once for each width of vector.
 */
#include "sst/pixel/lanes.h"
#include "sst/schedule/internal.h"

/* The part of one row's span that is in the batch. It ends with the span or with a beat. */
typedef struct SpanPart {
    uint32_t offset;
    int first, count; /* in the batch */
} SpanPart;

/* Rows lie too far apart for the host's own prefetcher, so this also prefetches their pixels. */
static void find_more_spans(Schedule *s, const uint8_t *memory)
{
    const Draw *draw = s->plan.draw;
    WalkAhead *ahead = &s->ahead;
    ahead->rows =
        (SstSpan){ahead->y, MIN(ahead->y + WALK_AHEAD_ROWS - 1, draw->triangle.rows.last)};
    triangle_rows(&draw->triangle, ahead->rows, ahead->spans);
    for (int i = 0; i < span_length(ahead->rows); i++) {
        uint32_t offset = surface_offset(&draw->surface, ahead->spans[i].first, ahead->y + i);
#pragma GCC unroll 2
        for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
            const uint8_t *first = memory + (s->base[kind] + offset) % SST_FBI_BYTES;
            __builtin_prefetch(first);
            __builtin_prefetch(first + 2 * MIN(span_length(ahead->spans[i]), LINE_PIXELS));
        }
    }
}

/* Goes on to the next row that has pixels, if any. Returns false if they leave their buffer. */
static bool next_span(Schedule *s, const uint8_t *memory)
{
    const Draw *draw = s->plan.draw;
    const Surface *surface = &draw->surface;
    WalkAhead *ahead = &s->ahead;
    while (ahead->y < draw->triangle.rows.last) {
        if (++ahead->y > ahead->rows.last)
            find_more_spans(s, memory);
        SstSpan span = ahead->rest = ahead->spans[ahead->y - ahead->rows.first];
        if (span.last < span.first) {
            ahead->uncovered += span_length(walker_candidates(draw, span));
            continue;
        }
        ahead->uncovered += span.first - walker_candidates(draw, span).first;
        ahead->offset = surface_offset(surface, span.first, ahead->y);
        uint64_t row_offset = (uint64_t)surface_row(surface, ahead->y) * surface->row_bytes;
        return span.first >= 0 && 2u * span.last < surface->row_bytes &&
               row_offset + 2u * span.last < s->room;
    }
    ahead->done = true;
    return true;
}

static SpanPart take_pixels(Schedule *restrict s, const uint8_t *restrict memory, int count)
{
    PixelBatch *batch = &s->batch;
    WalkAhead *ahead = &s->ahead;
    const SpanPart part = {ahead->offset, (int)batch->count, count};
    const SstSpan rest = ahead->rest;
    const int entry = s->prepared + part.first, y = ahead->y;
    const uint8_t *color = memory + s->base[BUFFER_COLOR] + part.offset;
    const uint8_t *aux = memory + s->base[BUFFER_AUX] + part.offset;
    const uint32_t reached = ahead->candidates + ahead->uncovered + 1;
    for (int i = 0; i < count; i += LANES) {
        lanes_store16((uint16_t *)&batch->x[part.first + i], lane_numbers() + (rest.first + i));
        lanes_store16((uint16_t *)&batch->y[part.first + i], lanes_of((uint16_t)y));
        memcpy(&batch->stored[BUFFER_COLOR][part.first + i], color + 2 * i, 2 * LANES);
        memcpy(&batch->stored[BUFFER_AUX][part.first + i], aux + 2 * i, 2 * LANES);
        lanes_store(&s->offset[entry + i], 2 * lane_numbers() + (part.offset + 2 * i));
        lanes_store(&s->candidates[entry + i], lane_numbers() + (reached + i));
    }
    batch->count += count;
    ahead->candidates = reached + count - 1;
    ahead->offset += 2 * count;
    ahead->rest.first += count;
    ahead->uncovered =
        span_length(ahead->rest) ? 0 : walker_candidates(s->plan.draw, rest).last - rest.last;
    return part;
}

/* The lines of a pair of texels, in the halves of each lane. */
static ALWAYS_INLINE Lanes texel_lines(const PixelBatch *batch, unsigned left, unsigned i)
{
    return lanes_load(&batch->texel_address[left][i]) / LINE_BYTES |
           lanes_load(&batch->texel_address[left + 1][i]) / LINE_BYTES << 16;
}

static void add_entries(Schedule *s)
{
    const PixelBatch *batch = &s->batch;
    const unsigned first = s->prepared, count = batch->count;
    for (unsigned i = 0; i < count; i += LANES) {
        memcpy(&s->verdict[first + i], &batch->verdict[i], 2 * LANES);
        memcpy(&s->value[BUFFER_COLOR][first + i], &batch->value[BUFFER_COLOR][i], 2 * LANES);
        memcpy(&s->value[BUFFER_AUX][first + i], &batch->value[BUFFER_AUX][i], 2 * LANES);
        lanes_store_pairs(&s->texel_lines[first + i], texel_lines(batch, 0, i),
                          texel_lines(batch, 2, i));
    }
    for (unsigned i = 0; i < count + TABLE_MARGIN; i += LANES) {
#pragma GCC unroll 8
        for (PixelStep step = AT_DISPATCH; step < PIXEL_STEPS; step++)
            lanes_store(&s->time[step][first + i], lanes_of(NOT_YET));
#pragma GCC unroll 2
        for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
            lanes_store(&s->filled[kind][first + i], lanes_of(0));
    }
}

/* No two rows of the screen share a line, so only a batch's first part can continue a run. */
static void add_line_runs(Schedule *s, const SpanPart *parts, int count)
{
    LineRun *run = &s->runs[s->run_count];
    for (const SpanPart *part = parts; part < parts + count; part++) {
        int entry = s->prepared + part->first, end = entry + part->count;
        int line_start = entry - (int)(part->offset / 2 % LINE_PIXELS);
        for (uint32_t line = part->offset / LINE_BYTES; line_start < end; line++) {
            if (run == s->runs || run[-1].line != line) {
                *run++ = (LineRun){.line = line, .first = (int16_t)entry};
#pragma GCC unroll 2
                for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
                    s->filled[kind][entry] = bit(s->route, kind) ? NOT_YET : 0;
            }
            entry = line_start += LINE_PIXELS;
        }
    }
    s->run_count = (int)(run - s->runs);
}

/* A bit for each of eight pixels that passed its tests. The product adds the four 16-bit fields. */
static ALWAYS_INLINE unsigned passed_bits(const uint16_t *verdicts)
{
    typedef uint64_t BeatWords __attribute__((vector_size(DDR_BEAT_BYTES)));
    BeatPixels pixels;
    memcpy(&pixels, verdicts, sizeof pixels);
    BeatWords words = (BeatWords)((BeatPixels)(pixels == SST_PIXEL_PASSED) & BEAT_PIXEL_BITS);
    return (words[0] | words[1]) * UINT64_C(0x0001000100010001) >> 48;
}

/* A beat in which no pixel passed never reaches the combiners, and gets no run. */
static void add_write_runs(Schedule *s, const SpanPart *parts, int count)
{
    WriteRun *run = &s->writes[s->write_count];
    for (const SpanPart *part = parts; part < parts + count; part++) {
        int before = (int)beat_pixel(part->offset), entry = s->prepared + part->first - before;
        uint32_t offset = beat_address(part->offset);
        unsigned covered = ALL_BEAT_PIXELS << before;
        for (int left = before + part->count; left > 0; left -= BEAT_PIXELS) {
            covered &= (1u << MIN(left, BEAT_PIXELS)) - 1;
            unsigned passed = run->passed = passed_bits(&s->verdict[entry]) & covered;
            run->offset = offset;
            run->first = (int16_t)entry;
#pragma GCC unroll 2
            for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
                memcpy(run->pixels[kind], &s->value[kind][entry], sizeof run->pixels[kind]);
            run += passed != 0;
            covered = ALL_BEAT_PIXELS;
            entry += BEAT_PIXELS;
            offset += DDR_BEAT_BYTES;
        }
    }
    s->write_count = (int)(run - s->writes);
}

/* Ends the entries and both lists of runs with a sentinel: a pixel that is never dispatched. */
static void end_table(Schedule *s, int first_new_write)
{
    int16_t end = (int16_t)s->prepared;
    for (int i = 0; i < TABLE_MARGIN; i += LANES)
        lanes_store(&s->candidates[end + i], lanes_of(s->ahead.candidates + END_GAP));
    s->runs[s->run_count] = (LineRun){.first = end};
    WriteRun *last = &s->writes[s->write_count];
    *last = (WriteRun){.first = end, .closer = end, .passed = 1};
    for (WriteRun *run = &s->writes[MAX(first_new_write - 1, 0)]; run < last; run++) {
        int next = run[1].first + __builtin_ctz(run[1].passed), own = run->first + BEAT_PIXELS - 1;
        run->closer = (int16_t)(combiner_closes_at_once(run->passed) ? own : next);
    }
}

bool THIS_PASS(schedule_prepare)(Schedule *s)
{
    const uint8_t *memory = s->fbi->ports.state->memory;
    PixelBatch *batch = &s->batch;
    WalkAhead *ahead = &s->ahead;
    SpanPart parts[BATCH_PIXELS];
    int count = 0, first_new_write = s->write_count;
    bool in_bounds = true;
    batch->count = 0;
    while (batch->count <= BATCH_PIXELS - BEAT_PIXELS) {
        if (!span_length(ahead->rest))
            in_bounds = next_span(s, memory);
        if (!in_bounds || ahead->done)
            break;
        int room = BATCH_PIXELS - (int)batch->count;
        room -= (int)beat_pixel(ahead->offset + 2 * room);
        parts[count++] = take_pixels(s, memory, MIN(span_length(ahead->rest), room));
    }
    if (batch->count)
        batch_shade(&s->plan, batch, &ahead->stipple);
    add_entries(s);
    if (s->route & VIA_CACHES)
        add_line_runs(s, parts, count);
    add_write_runs(s, parts, count);
    s->prepared += (int)batch->count;
    end_table(s, first_new_write);
    return in_bounds;
}
