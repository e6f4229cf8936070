/* Fills in the units' queues as the plain path would have left them. */
#include "sst/schedule/internal.h"

/* An entry's slot in a queue, given the step at which pixels leave that queue. */
static unsigned slot_of(const Schedule *s, const SstQueue *queue, PixelStep exit, int entry)
{
    return (queue->out + (entry - s->next[exit])) % QUEUE_SLOTS;
}

static FbiPixel *pixel_of(Schedule *s, int entry)
{
    return &s->fbi->pixels[slot_of(s, &s->fbi->credits, AT_RETIRE, entry)];
}

static void write_back_pixel(Schedule *s, int i)
{
    const Surface *surface = &s->fbi->draw.surface;
    FbiPixel *pixel = pixel_of(s, i);
    pixel->x = (int16_t)(s->offset[i] % surface->row_bytes / 2);
    pixel->y = (int16_t)surface_row(surface, (int)(s->offset[i] / surface->row_bytes));
    bool known = i < s->next[AT_JOIN] || s->verdict[i] == SST_PIXEL_MASKED;
    pixel->shaded.verdict = known ? s->verdict[i] : SST_PIXEL_PASSED;
    pixel->retires = schedule_clock(s, s->time[AT_JOIN][i]) + PIXEL_PIPELINE_CLK;
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        pixel->address[kind] = (s->base[kind] + s->offset[i]) % FBI_ADDRESSES;
        pixel->shaded.value[kind] = s->value[kind][i];
    }
}

static void write_back_rob(Schedule *s)
{
    for (int i = s->next[AT_JOIN]; i < s->next[AT_DISPATCH]; i++) {
        RobSlot *slot = &s->tmu->slots[slot_of(s, &s->tmu->rob, AT_JOIN, i)];
        if (i >= s->located)
            draw_locate_texels(&slot->fetch, &s->fbi->draw, pixel_of(s, i)->x, pixel_of(s, i)->y);
        slot->looks_up = schedule_clock(s, s->time[AT_DISPATCH][i]) + TMU_FRONT_CLK;
        bool was_read = s->time[AT_TEXEL][i] - TMU_BACK_CLK < s->now;
        slot->done = was_read ? schedule_clock(s, s->time[AT_TEXEL][i]) : CLOCK_NEVER;
    }
    s->located = s->next[AT_DISPATCH];
}

static void write_back_read_cache(Schedule *s, BufferKind kind)
{
    ReadCache *cache = &s->fbi->caches[kind];
    int oldest = s->next[kind];
    for (int i = oldest; i < s->next[AT_DISPATCH]; i++)
        cache->waiting[slot_of(s, &cache->waits, (PixelStep)kind, i)] =
            pixel_of(s, i)->address[kind];
    cache->has_answer = oldest > s->next[AT_JOIN];
    if (cache->has_answer)
        cache->answer =
            draw_load(s->fbi->ports.state->memory, pixel_of(s, oldest - 1)->address[kind]);
}

static void write_back_open_line(Schedule *s, BufferKind kind)
{
    bool ahead = bit(s->write_taken, kind); /* it has the pixel that the other combiner refuses */
    const WriteRun *run = &s->writes[s->write + ahead];
    int retired = clamp_to(s->next[AT_RETIRE] + ahead - run->first, BEAT_PIXELS);
    s->fbi->combiners[kind].open = schedule_line(s, run, kind);
    s->fbi->combiners[kind].open.present &= (1u << retired) - 1;
}

void schedule_write_back(Schedule *s)
{
    Fbi *fbi = s->fbi;
    if (!walker_advance(&fbi->walker, &fbi->draw, s->unwalked))
        fbi->phase = FBI_STREAM_DRAIN;
    s->unwalked = 0;
    fbi->issuing = s->issued > s->next[AT_DISPATCH];

    /* This includes the last pixel to have retired, which the debugger names. */
    for (int i = schedule_oldest_entry(s); i < s->issued; i++)
        write_back_pixel(s, i);
    if (s->route & VIA_TMU)
        write_back_rob(s);
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        if (fbi->draw.shade.writes[kind])
            write_back_open_line(s, kind);
        if (bit(s->route, kind))
            write_back_read_cache(s, kind);
    }
}
