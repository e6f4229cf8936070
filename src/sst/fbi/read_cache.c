#include "sst/fbi/read_cache.h"

void read_cache_invalidate(ReadCache *cache)
{
    for (uint32_t index = 0; index <= cache->index_mask; index++)
        cache->tags[index] = NO_LINE;
}

uint8_t *read_cache_byte(ReadCache *cache, uint32_t address)
{
    return &cache->data[address & ((cache->index_mask + 1) * LINE_BYTES - 1)];
}

static bool holds(const ReadCache *cache, uint32_t address)
{
    return cache->tags[address / LINE_BYTES & cache->index_mask] == address / LINE_BYTES;
}

/* An address past the FBI's memory is answered with 0. */
bool read_cache_can_answer(const ReadCache *cache, uint32_t address)
{
    return holds(cache, address) | (address >= SST_FBI_BYTES);
}

/* Only a look-up that would be answered at once can be refused. The others join the queue. */
bool read_cache_accepts(const ReadCache *cache, uint32_t address)
{
    return !cache->has_answer || !queue_empty(&cache->waits) ||
           !read_cache_can_answer(cache, address);
}

static void answer(ReadCache *cache, uint32_t address)
{
    cache->has_answer = true;
    cache->answer = address < SST_FBI_BYTES ? load_le16(read_cache_byte(cache, address)) : 0;
}

static bool can_fill(const ReadCache *cache, uint32_t line)
{
    return line != NO_LINE && !(cache->tags[line & cache->index_mask] & LINE_FILLING) &&
           fills_have_room(&cache->fills);
}

ReadCacheFill read_cache_allocate(ReadCache *cache, Clock now, uint32_t oldest, uint32_t arriving)
{
    uint32_t line = can_fill(cache, oldest) ? oldest : arriving, index = line & cache->index_mask;
    if (!can_fill(cache, line))
        return (ReadCacheFill){.line = NO_LINE};
    bool evicts = cache->tags[index] != NO_LINE;
    cache->tags[index] = line | LINE_FILLING;
    return (ReadCacheFill){line, fills_start(&cache->fills, now, line), index, evicts};
}

void read_cache_filled(ReadCache *cache, uint32_t line)
{
    cache->tags[line & cache->index_mask] &= ~LINE_FILLING;
}

void read_cache_clock(ReadCache *cache, SstTick *tick, BufferKind kind, const uint32_t *lookup)
{
    const SstStage stage = read_cache_stage(kind);
    const bool is_aux = kind == BUFFER_AUX, any_waiting = !queue_empty(&cache->waits);
    uint32_t oldest_miss = NO_LINE, arriving_miss = NO_LINE;
    if (any_waiting) {
        uint32_t head = cache->waiting[queue_head(&cache->waits)];
        if (!read_cache_can_answer(cache, head)) {
            tick_note(tick, stage, read_cache_miss_reason(kind));
            oldest_miss = head / LINE_BYTES;
        } else if (cache->has_answer) {
            tick_note(tick, stage, SST_JOIN_WAIT);
        } else {
            answer(cache, head);
            queue_pop(&cache->waits, tick->now);
            tick_worked(tick, stage);
            TICK_EVENT(tick, is_aux ? SST_EVENT_AUX_REPLAY : SST_EVENT_COLOR_REPLAY);
        }
    }

    if (lookup) {
        bool hit = holds(cache, *lookup), can_answer = read_cache_can_answer(cache, *lookup);
        cache->hits += hit;
        cache->misses += !hit;
        if (can_answer && !any_waiting)
            answer(cache, *lookup);
        else
            cache->waiting[queue_push(&cache->waits, tick->now)] = *lookup;
        arriving_miss = can_answer ? NO_LINE : *lookup / LINE_BYTES;
        tick_worked(tick, stage);
        TICK_EVENT(tick, hit      ? is_aux ? SST_EVENT_AUX_HIT : SST_EVENT_COLOR_HIT
                         : is_aux ? SST_EVENT_AUX_MISS
                                  : SST_EVENT_COLOR_MISS);
    }

    if (read_cache_allocate(cache, tick->now, oldest_miss, arriving_miss).line != NO_LINE)
        tick_changed(tick);
}

void read_cache_serialize(ReadCache *cache, State *state)
{
    /* Unused entries differ between the clocked path and the schedule, so they are saved as 0. */
    for (unsigned slot = 0; slot < QUEUE_SLOTS; slot++)
        cache->waiting[slot] *= queue_holds(&cache->waits, slot);
    cache->answer *= cache->has_answer;

    state_enter(state, "cache");
    queue_serialize(&cache->waits, state, "waits");
    STATE_FIELD(state, cache, has_answer);
    STATE_FIELD(state, cache, answer);
    fills_serialize(&cache->fills, state, SST_FBI_BYTES / LINE_BYTES);
    STATE_FIELD(state, cache, offered);
    STATE_FIELD(state, cache, hits);
    STATE_FIELD(state, cache, misses);
    STATE_ARRAY(state, cache, waiting);
    STATE_ARRAY(state, cache, tags);
    STATE_ARRAY(state, cache, data);
    state_require(state, cache->offered <= NO_FILL, "offered");
    for (unsigned slot = 0; slot < QUEUE_SLOTS; slot++)
        state_require(state, is_pixel_address(cache->waiting[slot]), "waiting");
    state_leave(state);
}
