#include "sst/tmu/texture_cache.h"

static void index_tags(TextureCache *cache)
{
    memset(cache->presence, LINE_ABSENT, sizeof cache->presence);
    for (unsigned set = 0; set < MAX_TEXTURE_SETS; set++) {
        const uint32_t *ways = cache->tags[set];
        cache->filling[set] = (ways[0] | ways[1]) & LINE_FILLING;
        for (unsigned way = 0; way < TEXTURE_WAYS; way++) {
            uint32_t line = ways[way] & ~LINE_FILLING;
            if (line < TEXTURE_LINES)
                cache->presence[line] = line == ways[way] ? LINE_HELD : LINE_COMING;
        }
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

/* The first absent line whose fill can start now, or NO_LINE. A set has one fill at a time. */
static ALWAYS_INLINE uint32_t line_to_fill(const TextureCache *cache, const TexelLines *lines)
{
    /* A mask, since the host would often mispredict a branch for each texel. */
    unsigned skipped = 0;
#pragma GCC unroll 4
    for (unsigned texel = COUNT_OF(lines->line); texel-- > 0;) {
        uint32_t line = lines->line[texel];
        skipped = 4 * skipped + (cache->presence[line] | cache->filling[line & cache->set_mask]);
    }
    unsigned wanted = ~skipped & 0x55;
    return wanted && fills_have_room(&cache->fills) ? lines->line[__builtin_ctz(wanted) / 2]
                                                    : NO_LINE;
}

static void evict_way(TextureCache *cache, uint32_t *way)
{
    if (*way < TEXTURE_LINES)
        cache->presence[*way] = LINE_ABSENT;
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
    cache->presence[line] = LINE_COMING;
    cache->filling[set] = true;
    texture_cache_use(cache, line, false);
    fills_start(&cache->fills, now, line);
}

/* Returns the pending prefetch if it can start. It is dropped if its line is there already. */
static uint32_t take_prefetch(TextureCache *cache)
{
    uint32_t line = cache->prefetch;
    bool is_absent = cache->presence[line] == LINE_ABSENT;
    if (is_absent && (cache->filling[line & cache->set_mask] || !fills_have_room(&cache->fills)))
        return NO_LINE;
    cache->prefetch = NO_LINE;
    cache->prefetches += is_absent;
    return is_absent ? line : NO_LINE;
}

/*
 * Only the first two entries of the replay queue probe the tags again. The second may pass a first
 * that still misses; it then stays in the queue, and takes a clock to drop out at the head.
 * Returns the look-up that is served, or NULL, and sets `fill` to a line that the first needs.
 */
static TextureLookup *replay(TextureCache *cache, Clock now, uint32_t *fill)
{
    TextureLookup *first = &cache->replay[queue_head(&cache->replays)];
    LinePresence presence = texture_cache_probe(cache, &first->lines);
    if (presence == LINE_ABSENT)
        *fill = line_to_fill(cache, &first->lines);
    if (presence == LINE_HELD || first->served) {
        queue_pop(&cache->replays, now);
        cache->retry = true;
        return first->served ? NULL : first;
    }
    TextureLookup *second = &cache->replay[(cache->replays.out + 1) % QUEUE_SLOTS];
    bool waits = (queue_level(&cache->replays) >= 2) & !second->served;
    return (waits & texture_cache_hits(cache, &second->lines)) ? second : NULL;
}

/*
 * A clock has one data read and one allocation. Each goes to a replay before a new look-up, and the
 * prefetch comes last. The RTL probes for what waits in every clock, but that can only succeed
 * after the queue's head has left, a demand fill has started or a line has arrived.
 */
TextureCacheResult texture_cache_clock(TextureCache *cache, SstTick *tick, const TexelLines *lines,
                                       unsigned slot)
{
    TextureCacheResult result = {.read = NO_SAMPLE};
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

    LinePresence presence = lines ? texture_cache_probe(cache, lines) : LINE_HELD;
    if (presence != LINE_HELD) {
        if (presence == LINE_ABSENT && fill == NO_LINE)
            fill = line_to_fill(cache, lines);
        result.accepted = waiting < cache->replay_slots;
        if (result.accepted) {
            cache->replay[queue_push(&cache->replays, tick->now)] =
                (TextureLookup){*lines, slot, false};
            TICK_EVENT(tick, SST_EVENT_TEXTURE_MISS);
        }
    } else if (lines && !replayed) {
        texture_cache_read(cache, lines);
        result = (TextureCacheResult){.accepted = true, .read = slot};
        TICK_EVENT(tick, SST_EVENT_TEXTURE_HIT);
    }

    if (fill != NO_LINE) {
        cache->prefetch =
            cache->prefetch_lines ? (fill + cache->prefetch_lines) % TEXTURE_LINES : NO_LINE;
        cache->retry = true;
    } else if (retry && cache->prefetch != NO_LINE) {
        fill = take_prefetch(cache);
    }
    result.fills = fill != NO_LINE;
    if (result.fills)
        allocate_way(cache, tick->now, fill);
    if (replayed || result.accepted)
        tick_worked(tick, SST_STAGE_TEXTURE_CACHE);
    if (cache->retry || result.fills)
        tick_changed(tick);
    return result;
}

void texture_cache_filled(TextureCache *cache, uint32_t line)
{
    unsigned set = line & cache->set_mask;
    cache->tags[set][0] &= ~LINE_FILLING;
    cache->tags[set][1] &= ~LINE_FILLING;
    cache->presence[line] = LINE_HELD;
    cache->filling[set] = false;
    cache->retry |= !texture_cache_is_quiet(cache);
}

/* An upload empties its set, whatever the tags. A fill under way stays: it reads memory later. */
void texture_cache_invalidate(TextureCache *cache, uint32_t address)
{
    uint32_t *ways = cache->tags[address / LINE_BYTES & cache->set_mask];
    for (unsigned way = 0; way < TEXTURE_WAYS; way++)
        if (!(ways[way] & LINE_FILLING))
            evict_way(cache, &ways[way]);
    cache->retry |= !texture_cache_is_quiet(cache);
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
