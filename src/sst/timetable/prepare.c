/* Walks ahead of the walker, and shades what it finds. Compiled for each width of vector. */
#include "sst/pixel/lanes.h"
#include "sst/pixel/vector_passes.h"
#include "sst/timetable/parts.h"

/* Pixels of one row. It ends with the row or with a beat. */
typedef struct Piece {
    uint32_t offset;
    int first, count; /* in the batch */
} Piece;

/* Rows lie too far apart for the host to see them coming. */
static void look_down(Timetable *table, const uint8_t *memory)
{
    const Draw *draw = table->plan.draw;
    Scout *scout = &table->scout;
    scout->ahead = (Span){scout->y, MIN(scout->y + SCOUT_ROWS - 1, draw->triangle.rows.last)};
    triangle_rows(&draw->triangle, scout->ahead, scout->spans);
    for (int i = 0; i < span_length(scout->ahead); i++) {
        uint32_t offset = surface_offset(&draw->surface, scout->spans[i].first, scout->y + i);
#pragma GCC unroll 2
        for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
            const uint8_t *first = memory + (table->base[kind] + offset) % SST_FBI_BYTES;
            __builtin_prefetch(first);
            __builtin_prefetch(first + 2 * MIN(span_length(scout->spans[i]), LINE_PIXELS));
        }
    }
}

/* Goes on to the next row that has pixels, if there is one. Returns false if they stray. */
static bool find_span(Timetable *table, const uint8_t *memory)
{
    const Triangle *triangle = &table->plan.draw->triangle;
    const Surface *surface = &table->plan.draw->surface;
    Scout *scout = &table->scout;
    while (scout->y < triangle->rows.last) {
        if (++scout->y > scout->ahead.last)
            look_down(table, memory);
        Span span = scout->rest = scout->spans[scout->y - scout->ahead.first];
        if (span.last < span.first) {
            scout->skipped += span_length(triangle->columns);
            continue;
        }
        scout->skipped += span.first - triangle->columns.first;
        uint32_t row = surface->flipped ? surface->height - 1 - scout->y : (uint32_t)scout->y;
        scout->offset = surface_offset(surface, span.first, scout->y);
        return span.first >= 0 && 2u * span.last < surface->row_bytes &&
               (uint64_t)row * surface->row_bytes + 2u * span.last < table->room;
    }
    scout->done = true;
    return true;
}

static Piece take_piece(Timetable *restrict table, const uint8_t *restrict memory, int count)
{
    const Draw *draw = table->plan.draw;
    PixelBatch *batch = &table->batch;
    Scout *scout = &table->scout;
    const Piece piece = {scout->offset, (int)batch->count, count};
    const int row = table->prepared + piece.first, x = scout->rest.first, y = scout->y;
    const uint8_t *color = memory + table->base[BUFFER_COLOR] + piece.offset;
    const uint8_t *aux = memory + table->base[BUFFER_AUX] + piece.offset;
    const uint32_t reached = scout->candidates + scout->skipped + 1;
    for (int i = 0; i < count; i += LANES) {
        lanes_store16((uint16_t *)&batch->x[piece.first + i], lane_numbers() + (uint32_t)(x + i));
        lanes_store16((uint16_t *)&batch->y[piece.first + i], lanes_of((uint16_t)y));
        memcpy(&batch->stored[BUFFER_COLOR][piece.first + i], color + 2 * i, 2 * LANES);
        memcpy(&batch->stored[BUFFER_AUX][piece.first + i], aux + 2 * i, 2 * LANES);
        lanes_store(&table->offset[row + i], 2 * lane_numbers() + (piece.offset + 2 * i));
        lanes_store(&table->candidates[row + i], lane_numbers() + (reached + i));
    }
    scout->candidates = reached + count - 1;
    batch->count += count;
    scout->offset += 2 * count;
    scout->rest.first += count;
    scout->skipped = !span_length(scout->rest) && scout->rest.last < draw->triangle.columns.last;
    return piece;
}

static void stipple(Timetable *table)
{
    PixelBatch *batch = &table->batch;
    for (unsigned i = 0; i < batch->count; i++)
        if (!shade_stipple(&table->plan.draw->shade, &table->scout.stipple, batch->x[i],
                           batch->y[i]))
            batch->verdict[i] = SST_PIXEL_MASKED;
}

static ALWAYS_INLINE Lanes texel_lines(const PixelBatch *batch, unsigned corner, unsigned i)
{
    return lanes_load(&batch->texel_address[corner][i]) / LINE_BYTES;
}

static void enter_rows(Timetable *table)
{
    const PixelBatch *batch = &table->batch;
    const unsigned first = table->prepared, count = batch->count;
    for (unsigned i = 0; i < count; i += LANES) {
        memcpy(&table->verdict[first + i], &batch->verdict[i], 2 * LANES);
#pragma GCC unroll 2
        for (unsigned half = 0; half < 2; half++) {
            memcpy(&table->value[half][first + i], &batch->value[half][i], 2 * LANES);
            lanes_store(table->texel_lines[half][first + i],
                        texel_lines(batch, 2 * half, i) | texel_lines(batch, 2 * half + 1, i)
                                                              << 16);
        }
    }
    for (unsigned i = 0; i < count + TABLE_MARGIN; i += LANES) {
#pragma GCC unroll 8
        for (Stop stop = STOP_DISPATCH; stop < STOPS; stop++)
            lanes_store(&table->at[stop][first + i], lanes_of(NOT_YET));
#pragma GCC unroll 2
        for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
            lanes_store(&table->filled[kind][first + i], lanes_of(0));
    }
}

/* No two rows of the screen share a line, so only the first piece can go on with a stretch. */
static void enter_stretches(Timetable *table, const Piece *pieces, int count)
{
    Stretch *stretch = &table->stretches[table->stretch_count];
    for (const Piece *piece = pieces; piece < pieces + count; piece++) {
        int row = table->prepared + piece->first, end = row + piece->count;
        int line_start = row - (int)(piece->offset / 2 % LINE_PIXELS);
        for (uint32_t line = piece->offset / LINE_BYTES; line_start < end; line++) {
            if (stretch == table->stretches || stretch[-1].line != line) {
                *stretch++ = (Stretch){.line = line, .row = (int16_t)row};
#pragma GCC unroll 2
                for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
                    table->filled[kind][row] = bit(table->route, kind) ? NOT_YET : 0;
            }
            row = line_start += LINE_PIXELS;
        }
    }
    table->stretch_count = (int)(stretch - table->stretches);
}

/* A bit for each of a beat's worth of verdicts. */
static ALWAYS_INLINE unsigned passes_from(const uint16_t *verdicts)
{
    BeatPixels pixels;
    memcpy(&pixels, verdicts, sizeof pixels);
    BeatWords words = (BeatWords)((BeatPixels)(pixels == SST_PIXEL_PASSED) & beat_bits());
    return (words[0] | words[1]) * UINT64_C(0x0001000100010001) >> 48;
}

static void enter_beats(Timetable *table, const Piece *pieces, int count)
{
    Beat *beat = &table->beats[table->beat_count];
    for (const Piece *piece = pieces; piece < pieces + count; piece++) {
        int before = (int)beat_pixel(piece->offset), row = table->prepared + piece->first - before;
        uint32_t offset = beat_address(piece->offset);
        unsigned inside = ALL_BEAT_PIXELS << before;
        for (int left = before + piece->count; left > 0; left -= BEAT_PIXELS) {
            inside &= (1u << MIN(left, BEAT_PIXELS)) - 1;
            unsigned passed = passes_from(&table->verdict[row]) & inside;
            beat->offset = offset;
            beat->row = (int16_t)row;
            beat->passed = passed;
#pragma GCC unroll 2
            for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
                memcpy(beat->pixels[kind], &table->value[kind][row], sizeof beat->pixels[kind]);
            beat += passed != 0;
            inside = ALL_BEAT_PIXELS;
            row += BEAT_PIXELS;
            offset += DDR_BEAT_BYTES;
        }
    }
    table->beat_count = (int)(beat - table->beats);
}

/* The row, the stretch and the beat after the last stand for a pixel that never comes. */
static void close_table(Timetable *table, int first_new_beat)
{
    int16_t end = (int16_t)table->prepared;
    for (int i = 0; i < TABLE_MARGIN; i += LANES)
        lanes_store(&table->candidates[end + i], lanes_of(table->scout.candidates + TOO_FAR));
    table->stretches[table->stretch_count] = (Stretch){.row = end};
    Beat *last = &table->beats[table->beat_count];
    *last = (Beat){.row = end, .closer = end, .passed = 1};
    for (Beat *beat = &table->beats[MAX(first_new_beat - 1, 0)]; beat < last; beat++) {
        int next = beat[1].row + __builtin_ctz(beat[1].passed), own = beat->row + BEAT_PIXELS - 1;
        beat->closer = (int16_t)(beat->passed == ALL_BEAT_PIXELS ? own : next);
    }
}

bool THIS_PASS(timetable_prepare)(Timetable *table, const uint8_t *memory)
{
    PixelBatch *batch = &table->batch;
    Scout *scout = &table->scout;
    Piece pieces[BATCH_PIXELS];
    int count = 0;
    bool in_bounds = true;
    batch->count = 0;
    while (batch->count <= BATCH_PIXELS - BEAT_PIXELS) {
        if (!span_length(scout->rest))
            in_bounds = find_span(table, memory);
        if (!in_bounds || scout->done)
            break;
        int room = BATCH_PIXELS - (int)batch->count;
        room -= (int)beat_pixel(scout->offset + 2 * room);
        pieces[count++] = take_piece(table, memory, MIN(span_length(scout->rest), room));
    }
    if (batch->count)
        batch_shade(&table->plan, batch);
    if (table->plan.draw->shade.stippled)
        stipple(table);
    enter_rows(table);
    if (table->route & VIA_CACHES)
        enter_stretches(table, pieces, count);
    int first_new_beat = table->beat_count;
    enter_beats(table, pieces, count);
    table->prepared += (int)batch->count;
    close_table(table, first_new_beat);
    return in_bounds;
}
