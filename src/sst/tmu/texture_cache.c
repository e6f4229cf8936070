#include "sst/tmu/texture_cache.h"

static void index_tags(TextureCache *cache)
{
    memset(cache->holds, 0, sizeof cache->holds);
    for (unsigned set = 0; set < MAX_TEXTURE_SETS; set++) {
        const uint32_t *ways = cache->tags[set];
        cache->filling[set] = (ways[0] | ways[1]) & LINE_FILLING;
        for (unsigned way = 0; way < TEXTURE_WAYS; way++)
            if (ways[way] < TEXTURE_LINES)
                cache->holds[ways[way]] = true;
    }
}

void texture_cache_configure(TextureCache *cache, const SstParams *params)
{
    cache->set_mask = params->texture_cache_kib * 1024 / LINE_BYTES / TEXTURE_WAYS - 1;
    cache->replay_slots = params->replay_queue;
    cache->fills.limit = params->texture_fills;
    cache->prefetch_lines = params->prefetch_lines;
    cache->prefetch = NO_LINE;
    for (unsigned set = 0; set < MAX_TEXTURE_SETS; set++) {
        cache->tags[set][0] = cache->tags[set][1] = NO_LINE;
        cache->victim[set] = false;
    }
    index_tags(cache);
}

/* The first missing line whose fill can start now, or NO_LINE. A set has one fill at a time. */
static ALWAYS_INLINE uint32_t line_to_fill(const TextureCache *cache, const TexelLines *lines)
{
    /* A mask, since the host would often mispredict a branch for each texel. */
    unsigned skipped = 0;
#pragma GCC unroll 4
    for (unsigned texel = COUNT_OF(lines->line); texel-- > 0;) {
        uint32_t line = lines->line[texel];
        skipped = 2 * skipped + (cache->holds[line] | cache->filling[line & cache->set_mask]);
    }
    if (skipped == 0xF || !fills_have_room(&cache->fills))
        return NO_LINE;
    return lines->line[__builtin_ctz(~skipped)];
}

static void evict_way(TextureCache *cache, uint32_t *way)
{
    if (*way < TEXTURE_LINES)
        cache->holds[*way] = false;
    *way = NO_LINE;
}

/* Nothing pins a line, so this can evict one that a waiting look-up needs. */
static void allocate_way(TextureCache *cache, Clock now, uint32_t line)
{
    unsigned set = line & cache->set_mask;
    uint32_t *ways = cache->tags[set];
    bool way = (ways[0] != NO_LINE) & ((ways[1] == NO_LINE) | cache->victim[set]);
    evict_way(cache, &ways[way]);
    ways[way] = line | LINE_FILLING;
    cache->filling[set] = true;
    texture_cache_use(cache, line, false);
    fills_start(&cache->fills, now, line);
}

/* Starts the pending prefetch, or drops it if its line is there already, or leaves it to wait. */
static void try_prefetch(TextureCache *cache, Clock now)
{
    uint32_t line = cache->prefetch, set = line & cache->set_mask;
    const uint32_t *ways = cache->tags[set];
    if ((ways[0] & ~LINE_FILLING) != line && (ways[1] & ~LINE_FILLING) != line) {
        if (cache->filling[set] || !fills_have_room(&cache->fills))
            return;
        allocate_way(cache, now, line);
        cache->prefetches++;
    }
    cache->prefetch = NO_LINE;
    cache->retry = true;
}

/*
 * Only the first two entries of the replay queue probe the tags again. The second may pass a first
 * that still misses; it then stays in the queue, and takes a clock to drop out at the head.
 * Returns the look-up that is served, or NULL, and sets `fill` to a line that the first needs.
 */
static TextureLookup *replay(TextureCache *cache, Clock now, uint32_t *fill)
{
    TextureLookup *first = &cache->replay[queue_head(&cache->replays)];
    bool hits = texture_cache_hits(cache, &first->lines);
    if (!hits)
        *fill = line_to_fill(cache, &first->lines);
    if (hits || first->served) {
        queue_pop(&cache->replays, now);
        cache->retry = true;
        return first->served ? NULL : first;
    }
    TextureLookup *second = &cache->replay[(cache->replays.out + 1) % QUEUE_SLOTS];
    bool waits = (queue_level(&cache->replays) >= 2) & !second->served;
    return (waits & texture_cache_hits(cache, &second->lines)) ? second : NULL;
}

/* A clock has one data read and one allocation. Each goes to a replay before a new look-up. */
TextureCacheResult texture_cache_clock(TextureCache *cache, SstTick *tick, const TexelLines *lines,
                                       unsigned slot)
{
    TextureCacheResult result = {false, NO_SAMPLE};
    uint32_t waiting = queue_level(&cache->replays), fill = NO_LINE;
    bool retry = cache->retry;
    cache->retry = false;
    tick_note(tick, SST_STAGE_TEXTURE_CACHE, waiting ? SST_TEXTURE_MISS : SST_IDLE);

    TextureLookup *replayed = retry && waiting ? replay(cache, tick->now, &fill) : NULL;
    if (replayed) {
        replayed->served = true;
        cache->replayed++;
        texture_cache_read(cache, &replayed->lines);
        result.read = replayed->slot;
        TICK_EVENT(tick, SST_EVENT_TEXTURE_REPLAY);
    }

    if (lines && !texture_cache_hits(cache, lines)) {
        if (fill == NO_LINE)
            fill = line_to_fill(cache, lines);
        result.accepted = waiting < cache->replay_slots;
        if (result.accepted) {
            cache->replay[queue_push(&cache->replays, tick->now)] =
                (TextureLookup){*lines, slot, false};
            cache->retry |= queue_level(&cache->replays) <= 2;
            TICK_EVENT(tick, SST_EVENT_TEXTURE_MISS);
        }
    } else if (lines && !replayed) {
        texture_cache_read(cache, lines);
        result = (TextureCacheResult){true, slot};
        TICK_EVENT(tick, SST_EVENT_TEXTURE_HIT);
    }

    if (fill != NO_LINE) {
        allocate_way(cache, tick->now, fill);
        cache->prefetch =
            cache->prefetch_lines ? (fill + cache->prefetch_lines) % TEXTURE_LINES : NO_LINE;
        cache->retry = true;
    } else if (retry && cache->prefetch != NO_LINE) {
        try_prefetch(cache, tick->now);
    }
    if (replayed || result.accepted)
        tick_worked(tick, SST_STAGE_TEXTURE_CACHE);
    if (cache->retry)
        tick_changed(tick);
    return result;
}

void texture_cache_filled(TextureCache *cache, uint32_t line)
{
    unsigned set = line & cache->set_mask;
    cache->tags[set][0] &= ~LINE_FILLING;
    cache->tags[set][1] &= ~LINE_FILLING;
    cache->holds[line] = cache->retry = true;
    cache->filling[set] = false;
}

/* An upload empties its set, whatever the tags. A fill under way stays: it reads memory later. */
void texture_cache_invalidate(TextureCache *cache, uint32_t address)
{
    uint32_t *ways = cache->tags[address / LINE_BYTES & cache->set_mask];
    for (unsigned way = 0; way < TEXTURE_WAYS; way++)
        if (!(ways[way] & LINE_FILLING))
            evict_way(cache, &ways[way]);
    cache->retry = true;
}

/* The state format has the replay queue in the TMU's section, so tmu_serialize() saves that. */
void texture_cache_serialize(TextureCache *cache, State *state)
{
    state_enter(state, "cache");
    fills_serialize(&cache->fills, state, TEXTURE_LINES);
    STATE_FIELD(state, cache, prefetch);
    STATE_FIELD(state, cache, prefetches);
    STATE_BUFFER(state, "tags", (uint32_t *)cache->tags, MAX_TEXTURE_SETS * TEXTURE_WAYS);
    STATE_ARRAY(state, cache, victim);
    if (state_loading(state))
        index_tags(cache);
    state_require(state, cache->prefetch < TEXTURE_LINES || cache->prefetch == NO_LINE, "prefetch");
    state_leave(state);
}
