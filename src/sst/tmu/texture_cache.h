/*
 * The tags of the two-way texture cache, its line fills and its prefetch
 * (tmu/sst1_texture_cache.sv). It keeps no texels: an upload empties its set and never overlaps a
 * sample, so a line that hits always equals memory.
 */
#pragma once

#include "sst/pixel/texture.h"
#include "sst/tick.h"

enum {
    TEXTURE_WAYS = 2,
    MAX_TEXTURE_CACHE_KIB = 128,
    MAX_TEXTURE_SETS = MAX_TEXTURE_CACHE_KIB * 1024 / LINE_BYTES / TEXTURE_WAYS,
    TEXTURE_LINES = TEXTURE_BYTES / LINE_BYTES,
};

typedef struct TextureCache {
    uint32_t set_mask, fill_slots, prefetch_lines;
    Fills fills;
    uint32_t prefetch; /* a line, or TAG_EMPTY */
    uint64_t prefetches;
    uint32_t tags[MAX_TEXTURE_SETS][TEXTURE_WAYS];
    bool victim[MAX_TEXTURE_SETS];

    /* What the tags say, in the form that is quickest to probe. A set has one fill at a time. */
    bool filling[MAX_TEXTURE_SETS];
    bool holds[TEXTURE_LINES];
} TextureCache;

/* All that the cache needs to know of a sample. */
typedef struct TexelLines {
    uint32_t line[4];
} TexelLines;

static ALWAYS_INLINE TexelLines texel_lines_of(const TexelFetch *fetch)
{
    return (TexelLines){{fetch->address[0] / LINE_BYTES, fetch->address[1] / LINE_BYTES,
                         fetch->address[2] / LINE_BYTES, fetch->address[3] / LINE_BYTES}};
}

static ALWAYS_INLINE bool texture_cache_hits(const TextureCache *cache, TexelLines lines)
{
    return cache->holds[lines.line[0]] & cache->holds[lines.line[1]] & cache->holds[lines.line[2]] &
           cache->holds[lines.line[3]];
}

/* The first missing line that can be fetched now, or TAG_EMPTY. No host could foresee a branch. */
static ALWAYS_INLINE uint32_t texture_cache_wanted(const TextureCache *cache, TexelLines lines)
{
    uint32_t wanted = TAG_EMPTY;
#pragma GCC unroll 4
    for (unsigned texel = COUNT_OF(lines.line); texel-- > 0;) {
        uint32_t line = lines.line[texel];
        uint32_t keep = -(uint32_t)(cache->holds[line] | cache->filling[line & cache->set_mask]);
        wanted = (wanted & keep) | (line & ~keep);
    }
    return fills_have_room(&cache->fills, cache->fill_slots) ? wanted : TAG_EMPTY;
}

static inline void texture_cache_evict(TextureCache *cache, uint32_t *way)
{
    if (*way < TEXTURE_LINES)
        cache->holds[*way] = false;
    *way = TAG_EMPTY;
}

/* Nothing pins a line, so this can evict one that a waiting pixel needs. */
static inline void texture_cache_allocate(TextureCache *cache, Clock now, uint32_t line)
{
    unsigned set = line & cache->set_mask;
    uint32_t *ways = cache->tags[set];
    bool way = (ways[0] != TAG_EMPTY) & ((ways[1] == TAG_EMPTY) | cache->victim[set]);
    texture_cache_evict(cache, &ways[way]);
    ways[way] = line | TAG_FILLING;
    cache->filling[set] = true;
    cache->victim[set] = !way;
    fills_start(&cache->fills, now, line);
}

static inline void texture_cache_demand(TextureCache *cache, Clock now, uint32_t line)
{
    texture_cache_allocate(cache, now, line);
    cache->prefetch =
        cache->prefetch_lines ? (line + cache->prefetch_lines) % TEXTURE_LINES : TAG_EMPTY;
}

/* For a clock without a demand. Returns whether the prefetch was started or dropped. */
static inline bool texture_cache_prefetch(TextureCache *cache, Clock now)
{
    uint32_t line = cache->prefetch;
    if (line == TAG_EMPTY)
        return false;
    const uint32_t *ways = cache->tags[line & cache->set_mask];
    if ((ways[0] & ~TAG_FILLING) != line && (ways[1] & ~TAG_FILLING) != line) {
        if (cache->filling[line & cache->set_mask] ||
            !fills_have_room(&cache->fills, cache->fill_slots))
            return false;
        texture_cache_allocate(cache, now, line);
        cache->prefetches++;
    }
    cache->prefetch = TAG_EMPTY;
    return true;
}

static inline void texture_cache_filled(TextureCache *cache, unsigned slot)
{
    uint32_t line = fills_finish(&cache->fills, slot);
    uint32_t *ways = cache->tags[line & cache->set_mask];
    cache->holds[line] = true;
    cache->filling[line & cache->set_mask] = false;
    ways[0] &= ~TAG_FILLING;
    ways[1] &= ~TAG_FILLING;
}

/* An upload empties its set, whatever the tags. A fill under way reads memory after it. */
static inline void texture_cache_invalidate(TextureCache *cache, uint32_t address)
{
    uint32_t *ways = cache->tags[address / LINE_BYTES & cache->set_mask];
    for (unsigned way = 0; way < TEXTURE_WAYS; way++)
        if (!(ways[way] & TAG_FILLING))
            texture_cache_evict(cache, &ways[way]);
}
