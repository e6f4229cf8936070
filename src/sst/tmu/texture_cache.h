/*
 * The two-way, non-blocking texture cache (tmu/sst1_texture_cache.sv): its tags, replay queue,
 * fills and prefetch. A look-up that misses waits in the replay queue while later ones go on.
 *
 * It stores no texels. An upload invalidates its set and never overlaps a sample, so a line that
 * hits always equals memory.
 */
#pragma once

#include "sst/pixel/texture.h"
#include "sst/queue.h"
#include "sst/tick.h"

enum {
    TEXTURE_WAYS = 2,
    MAX_TEXTURE_CACHE_KIB = 128,
    MAX_TEXTURE_SETS = MAX_TEXTURE_CACHE_KIB * 1024 / LINE_BYTES / TEXTURE_WAYS,
    TEXTURE_LINES = TEXTURE_BYTES / LINE_BYTES,
    NO_SAMPLE = QUEUE_SLOTS,
};

/* The lines that hold a sample's four texels. */
typedef struct TexelLines {
    uint16_t line[4];
} TexelLines;

/* A look-up that has missed. */
typedef struct TextureLookup {
    TexelLines lines;
    uint8_t slot; /* the sample's, in the reorder buffer */
    bool served;  /* it has read its texels, but is still in the replay queue */
} TextureLookup;

/* The AND of several is the worst of them. */
typedef enum __attribute__((packed)) { LINE_ABSENT, LINE_COMING = 1, LINE_HELD = 3 } LinePresence;

typedef struct TextureCache {
    uint32_t set_mask, prefetch_lines, replay_slots;
    bool retry;        /* what waits may now get further, so it must try again */
    uint32_t prefetch; /* the line to prefetch next, or NO_LINE */
    uint64_t prefetches, replayed;
    FillSlots fills;
    SstQueue replays;
    TextureLookup replay[QUEUE_SLOTS];
    uint32_t tags[MAX_TEXTURE_SETS][TEXTURE_WAYS];
    bool victim[MAX_TEXTURE_SETS]; /* the way to replace next */

    /* Derived from the tags, because these are quicker to probe. */
    bool filling[MAX_TEXTURE_SETS];
    LinePresence presence[TEXTURE_LINES];
} TextureCache;

typedef struct TextureCacheResult {
    bool accepted; /* the look-up was taken, as a hit or as a miss */
    bool fills;    /* a fill has started */
    unsigned read; /* the slot of the sample that reads its texels in this clock, or NO_SAMPLE */
} TextureCacheResult;

/* Sizes an idle cache, and empties it. */
void texture_cache_configure(TextureCache *cache, const SstParams *params);
void texture_cache_serialize(TextureCache *cache, State *state);

/* One clock. A look-up of `lines` for the sample in `slot` is on offer, unless `lines` is NULL. */
TextureCacheResult texture_cache_clock(TextureCache *cache, SstTick *tick, const TexelLines *lines,
                                       unsigned slot);
void texture_cache_filled(TextureCache *cache, uint32_t line);
void texture_cache_invalidate(TextureCache *cache, uint32_t address);

/* The rest is inline because the schedule runs it for every pixel, in code built for AVX2. */

static inline LinePresence texture_cache_probe(const TextureCache *cache, const TexelLines *lines)
{
    return cache->presence[lines->line[0]] & cache->presence[lines->line[1]] &
           cache->presence[lines->line[2]] & cache->presence[lines->line[3]];
}

static inline bool texture_cache_hits(const TextureCache *cache, const TexelLines *lines)
{
    return texture_cache_probe(cache, lines) == LINE_HELD;
}

/* The replacement policy, told of every use of a line. It is FIFO: a hit protects nothing. */
static inline void texture_cache_use(TextureCache *cache, uint32_t line, bool is_hit)
{
    unsigned set = line & cache->set_mask;
    if (!is_hit)
        cache->victim[set] = (cache->tags[set][0] & ~LINE_FILLING) == line;
}

static inline void texture_cache_read(TextureCache *cache, const TexelLines *lines)
{
    for (unsigned texel = 0; texel < COUNT_OF(lines->line); texel++)
        texture_cache_use(cache, lines->line[texel], true);
}

/* If so, then until the next miss no line is evicted, and every hit is served at once. */
static inline bool texture_cache_is_quiet(const TextureCache *cache)
{
    return queue_empty(&cache->replays) && cache->prefetch == NO_LINE;
}
