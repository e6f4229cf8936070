/* The plain path's tokens, from the table's rows. The counters must be up to date. */
#include "sst/timetable/parts.h"

static Clock clock_at(const Timetable *table, Stop stop, int row)
{
    return table->origin + table->at[stop][row];
}

/* A row's place in a queue's ring, given the row at the queue's head. */
static unsigned place_of(const Queue *queue, int head, int row)
{
    return (queue->out + (row - head)) % MAX_TOKENS;
}

static Pixel *pixel_of(Sst *sst, int row)
{
    return &sst->fbi.pixels[place_of(&sst->fbi.credits, sst->timetable.next[STOP_RETIRE], row)];
}

static void publish_pixel(Sst *sst, int row)
{
    const Timetable *table = &sst->timetable;
    const Surface *surface = &sst->fbi.draw.surface;
    uint32_t offset = table->offset[row], line = offset / surface->row_bytes;
    Pixel *pixel = pixel_of(sst, row);
    pixel->x = (int16_t)(offset % surface->row_bytes / 2);
    pixel->y = (int16_t)(surface->flipped ? surface->height - 1 - line : line);
    bool known = row < table->next[STOP_JOIN] || table->verdict[row] == SST_PIXEL_MASKED;
    pixel->shaded.verdict = known ? table->verdict[row] : SST_PIXEL_PASSED;
    pixel->retires = clock_at(table, STOP_JOIN, row) + PIXEL_PIPELINE_CLK;
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        pixel->address[kind] = (table->base[kind] + offset) % FBI_ADDRESSES;
        pixel->shaded.value[kind] = table->value[kind][row];
    }
}

static void publish_samples(Sst *sst)
{
    Timetable *table = &sst->timetable;
    Tmu *tmu = &sst->tmu;
    int head = table->next[STOP_JOIN];
    for (int row = head; row < table->next[STOP_DISPATCH]; row++) {
        RobSlot *slot = &tmu->slots[place_of(&tmu->rob, head, row)];
        if (row >= table->located)
            draw_locate(&slot->fetch, &sst->fbi.draw, pixel_of(sst, row)->x, pixel_of(sst, row)->y);
        slot->looks_up = clock_at(table, STOP_DISPATCH, row) + TMU_FRONT_CLK;
        bool was_read = table->at[STOP_TEXEL][row] - TMU_BACK_CLK < table->now;
        slot->done = was_read ? clock_at(table, STOP_TEXEL, row) : CLOCK_NEVER;
    }
    table->located = table->next[STOP_DISPATCH];
    for (uint64_t i = tmu->replays.out; i < tmu->replays.in; i++)
        tmu->replay[i % MAX_TOKENS] = place_of(&tmu->rob, head, table->replay[i % MAX_TOKENS]);
}

static void publish_reads(Sst *sst, BufferKind kind)
{
    const Timetable *table = &sst->timetable;
    ReadCache *cache = &sst->fbi.caches[kind];
    int head = table->next[kind];
    for (int row = head; row < table->next[STOP_DISPATCH]; row++)
        cache->waiting[place_of(&cache->waits, head, row)] = pixel_of(sst, row)->address[kind];
    cache->has_answer = head > table->next[STOP_JOIN];
    if (cache->has_answer)
        cache->answer = draw_load(sst->draw.memory, pixel_of(sst, head - 1)->address[kind]);
}

static void walk_on(Fbi *fbi, uint32_t candidates)
{
    const Triangle *triangle = &fbi->draw.triangle;
    while (candidates) {
        int last = last_candidate(triangle, fbi->span);
        uint32_t within_row = MIN(candidates, (uint32_t)(last - fbi->x));
        fbi->x += (int)within_row;
        candidates -= within_row;
        if (!candidates)
            return;
        candidates--;
        if (!fbi_next_row(fbi))
            fbi->phase = FBI_STREAM_DRAIN;
    }
}

static void publish_lines(Sst *sst)
{
    const Timetable *table = &sst->timetable;
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        if (!sst->fbi.draw.shade.writes[kind])
            continue;
        bool ahead = bit(table->beat_taken, kind); /* it has the pixel that the other refuses */
        const Beat *beat = &table->beats[table->beat + ahead];
        int places = clamp_to(table->next[STOP_RETIRE] + ahead - beat->row, BEAT_PIXELS);
        PixelLine *open = &sst->fbi.combiners[kind].open;
        *open = timetable_line(table, beat, kind);
        open->present &= (1u << places) - 1;
    }
}

void timetable_publish_tokens(Sst *sst)
{
    Timetable *table = &sst->timetable;
    Fbi *fbi = &sst->fbi;
    walk_on(fbi, table->unwalked);
    table->unwalked = 0;
    fbi->issuing = table->issued > table->next[STOP_DISPATCH];

    /* The debugger names the last pixel to have retired. */
    for (int row = timetable_oldest_row(table); row < table->issued; row++)
        publish_pixel(sst, row);
    publish_lines(sst);
    if (table->route & VIA_TMU)
        publish_samples(sst);
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        if (bit(table->route, kind))
            publish_reads(sst, kind);
}
