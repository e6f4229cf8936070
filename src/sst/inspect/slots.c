/* What each slot of the queues and caches holds. */
#include <inttypes.h>

#include "sst/inspect/names.h"

RobEntry inspect_rob_entry(const Sst *sst, unsigned index)
{
    const Tmu *tmu = &sst->tmu;
    const RobSlot *slot = &tmu->slots[index];
    bool looked_up = (index - tmu->rob.out) % QUEUE_SLOTS < tmu->lookups - tmu->rob.out;
    uint32_t line = inspect_missing_line(sst, slot);
    Phrase state = slot->done <= sst->now      ? phrase("done")
                   : slot->done != CLOCK_NEVER ? phrase("filtering")
                   : !looked_up                ? phrase("before its look-up")
                   : line == NO_LINE           ? phrase("waits for its replay")
                                               : phrase("waits for line 0x%X", line * LINE_BYTES);
    SstSlotState kind = slot->done <= sst->now                   ? SST_SLOT_READY
                        : looked_up && slot->done == CLOCK_NEVER ? SST_SLOT_MISSED
                                                                 : SST_SLOT_WORKING;
    return (RobEntry){name_pixel(inspect_slot_pixel(sst, index)), state, kind};
}

Phrase name_read_state(const Sst *sst, const DdrRead *read)
{
    return !read                      ? phrase("waits for the memory port")
           : read == &sst->ddr->burst ? phrase("arriving")
           : read->due < sst->now     ? phrase("due, and waits for the data bus")
                                      : phrase("due at clock %" PRIu64, read->due);
}

static void put_empty(const SstSlotVisitor *to, unsigned count)
{
    while (count--)
        to->slot(to->user, SST_SLOT_EMPTY, "");
}

static void put_look_up(const Sst *sst, unsigned index, const SstSlotVisitor *to)
{
    RobEntry entry = inspect_rob_entry(sst, index);
    to->slot(to->user, entry.kind, phrase("%s: %s", entry.pixel.text, entry.state.text).text);
}

static void list_look_ups(const Sst *sst, const SstSlotVisitor *to)
{
    const Tmu *tmu = &sst->tmu;
    to->group(to->user, "rob", "rob");
    for (uint64_t number = tmu->rob.out; number < tmu->rob.in; number++)
        put_look_up(sst, number % QUEUE_SLOTS, to);
    put_empty(to, tmu->rob_slots - MIN(queue_level(&tmu->rob), tmu->rob_slots));

    const TextureCache *cache = &tmu->cache;
    to->group(to->user, "replay", "replay");
    for (uint64_t number = cache->replays.out; number < cache->replays.in; number++)
        put_look_up(sst, cache->replay[number % QUEUE_SLOTS].slot, to);
    put_empty(to, cache->replay_slots - MIN(queue_level(&cache->replays), cache->replay_slots));
}

static void list_fills(const Sst *sst, const char *name, const FillSlots *fills, uint32_t base,
                       const SstSlotVisitor *to)
{
    to->group(to->user, "fills", name);
    for (unsigned slot = 0; slot < MAX_FILLS; slot++) {
        uint32_t address = fills->line[slot] * LINE_BYTES;
        if (bit(fills->used, slot))
            to->slot(to->user, SST_SLOT_MISSED,
                     phrase("line 0x%06X: %s", address,
                            name_read_state(sst, inspect_ddr_read(sst, base + address)).text)
                         .text);
        else
            put_empty(to, slot < fills->limit);
    }
}

static void list_lines(const char *name, const uint32_t *tags, uint32_t sets, unsigned ways,
                       const SstSlotVisitor *to)
{
    to->group(to->user, "caches", name);
    for (uint32_t i = 0; i < sets * ways; i++) {
        bool is_filling = tags[i] & LINE_FILLING;
        if (tags[i] == NO_LINE)
            put_empty(to, 1);
        else
            to->slot(to->user, is_filling ? SST_SLOT_MISSED : SST_SLOT_READY,
                     phrase("set %u: line 0x%06X%s", i / ways,
                            (tags[i] & ~LINE_FILLING) * LINE_BYTES,
                            is_filling ? ", being filled" : "")
                         .text);
    }
}

static void list_pixels(const char *name, const PixelLine *line, SstSlotState state,
                        const SstSlotVisitor *to)
{
    for (unsigned pixel = 0; pixel < BEAT_PIXELS; pixel++)
        if (bit(line->present, pixel))
            to->slot(to->user, state,
                     phrase("%s line 0x%06X: %04X", name, line->address, line->pixels[pixel]).text);
        else
            put_empty(to, 1);
}

void sst_list_slots(const Sst *sst, const SstSlotVisitor *to)
{
    const TextureCache *texture = &sst->tmu.cache;
    list_look_ups(sst, to);
    list_fills(sst, "texture", &texture->fills, SST_FBI_BYTES, to);
    list_lines("texture", (const uint32_t *)&texture->tags, texture->set_mask + 1, TEXTURE_WAYS,
               to);
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        const ReadCache *cache = &sst->fbi.caches[kind];
        const WriteCombiner *combiner = &sst->fbi.combiners[kind];
        list_fills(sst, buffer_name(kind), &cache->fills, 0, to);
        list_lines(buffer_name(kind), cache->tags, cache->index_mask + 1, 1, to);
        to->group(to->user, "combiners", buffer_name(kind));
        list_pixels("open", &combiner->open, SST_SLOT_WORKING, to);
        list_pixels("waiting", &combiner->slot, SST_SLOT_READY, to);
    }
}
