/*
 * The colour or aux read cache of the streamed path (fbi/sst1_fb_read_cache.sv): direct mapped,
 * emptied for every triangle, and not updated by that triangle's writes. Look-ups are answered in
 * order, through one register, while later ones already start their fills. The RTL's prefetch is
 * off on the board and is not modelled.
 */
#pragma once

#include "sst/pixel/surface.h"
#include "sst/tick.h"

enum {
    MAX_READ_CACHE_KIB = 64,
    MAX_READ_LINES = MAX_READ_CACHE_KIB * 1024 / LINE_BYTES,
    NO_FILL = MAX_FILLS,
};

typedef struct ReadCache {
    uint32_t index_mask, fill_slots;
    Queue waits;
    bool has_answer;
    uint16_t answer;
    Fills fills;
    uint32_t offered; /* the fill that keeps asking for memory until it is sent, or NO_FILL */
    uint64_t hits, misses;

    uint32_t waiting[MAX_TOKENS]; /* addresses */
    uint32_t tags[MAX_READ_LINES];
    uint8_t data[MAX_READ_LINES * LINE_BYTES];
} ReadCache;

static inline void read_cache_empty(ReadCache *cache)
{
    for (uint32_t index = 0; index <= cache->index_mask; index++)
        cache->tags[index] = TAG_EMPTY;
}

static inline uint32_t read_cache_index(const ReadCache *cache, uint32_t address)
{
    return address / LINE_BYTES & cache->index_mask;
}

static inline uint8_t *read_cache_byte(ReadCache *cache, uint32_t address)
{
    return &cache->data[read_cache_index(cache, address) * LINE_BYTES + address % LINE_BYTES];
}

static inline bool read_cache_holds(const ReadCache *cache, uint32_t address)
{
    return cache->tags[read_cache_index(cache, address)] == address / LINE_BYTES;
}

/* An address past the FBI's memory is answered with 0. */
static inline bool read_cache_can_answer(const ReadCache *cache, uint32_t address)
{
    return read_cache_holds(cache, address) | (address >= SST_FBI_BYTES);
}

/* Only a look-up that would be answered at once can be refused. The join must have had its turn. */
static inline bool read_cache_accepts(const ReadCache *cache, uint32_t address)
{
    return !cache->has_answer || !queue_empty(&cache->waits) ||
           !read_cache_can_answer(cache, address);
}

static inline void read_cache_answer(ReadCache *cache, uint32_t address)
{
    cache->has_answer = true;
    cache->answer = address < SST_FBI_BYTES ? load_le16(read_cache_byte(cache, address)) : 0;
}

static inline bool read_cache_can_fill(const ReadCache *cache, uint32_t address)
{
    return !(cache->tags[read_cache_index(cache, address)] & TAG_FILLING) &&
           fills_have_room(&cache->fills, cache->fill_slots);
}

static inline void read_cache_allocate(ReadCache *cache, Clock now, uint32_t line)
{
    cache->tags[line & cache->index_mask] = line | TAG_FILLING;
    fills_start(&cache->fills, now, line);
}

/* `lookup` points to the address that the cache accepts in this clock, if there is one. */
static ALWAYS_INLINE void read_cache_clock(ReadCache *cache, Tick *tick, BufferKind kind,
                                           const uint32_t *lookup)
{
    SstStage stage = kind == BUFFER_AUX ? SST_STAGE_AUX_CACHE : SST_STAGE_COLOR_CACHE;
    SstEventKind hit_event = kind == BUFFER_AUX ? SST_EVENT_AUX_HIT : SST_EVENT_COLOR_HIT;
    enum { TO_MISS_EVENT = 1, TO_REPLAY_EVENT };
    uint32_t fill = TAG_EMPTY;

    bool any_waiting = !queue_empty(&cache->waits);
    if (any_waiting) {
        uint32_t head = cache->waiting[queue_head(&cache->waits)];
        if (!read_cache_can_answer(cache, head)) {
            tick_note(tick, stage, kind == BUFFER_AUX ? SST_AUX_MISS : SST_COLOR_MISS);
            fill = read_cache_can_fill(cache, head) ? head : TAG_EMPTY;
        } else if (cache->has_answer) {
            tick_note(tick, stage, SST_JOIN_WAIT);
        } else {
            read_cache_answer(cache, head);
            queue_pop(&cache->waits, tick->now);
            tick_worked(tick, stage);
            TICK_EVENT(tick, hit_event + TO_REPLAY_EVENT);
        }
    }

    if (lookup) {
        bool hit = read_cache_holds(cache, *lookup);
        bool can_answer = read_cache_can_answer(cache, *lookup);
        cache->hits += hit;
        cache->misses += !hit;
        if (can_answer && !any_waiting)
            read_cache_answer(cache, *lookup);
        else
            cache->waiting[queue_push(&cache->waits, tick->now)] = *lookup;
        if (!can_answer && fill == TAG_EMPTY && read_cache_can_fill(cache, *lookup))
            fill = *lookup;
        tick_worked(tick, stage);
        TICK_EVENT(tick, hit ? hit_event : hit_event + TO_MISS_EVENT);
    }

    if (fill != TAG_EMPTY) {
        read_cache_allocate(cache, tick->now, fill / LINE_BYTES);
        tick_changed(tick);
    }
}

static inline void read_cache_filled(ReadCache *cache, unsigned slot)
{
    cache->tags[fills_finish(&cache->fills, slot) & cache->index_mask] &= ~TAG_FILLING;
}
