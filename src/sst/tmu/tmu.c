#include "sst/tmu/tmu.h"

static void index_tags(TextureCache *cache)
{
    memset(cache->holds, 0, sizeof cache->holds);
    for (unsigned set = 0; set < MAX_TEXTURE_SETS; set++) {
        const uint32_t *ways = cache->tags[set];
        cache->filling[set] = (ways[0] | ways[1]) & TAG_FILLING;
        for (unsigned way = 0; way < TEXTURE_WAYS; way++)
            if (ways[way] < TEXTURE_LINES)
                cache->holds[ways[way]] = true;
    }
}

void tmu_configure(Tmu *tmu, const SstParams *params)
{
    tmu->rob_slots = params->rob;
    tmu->replay_slots = params->replay_queue;

    TextureCache *cache = &tmu->cache;
    cache->set_mask = params->texture_cache_kib * 1024 / LINE_BYTES / TEXTURE_WAYS - 1;
    cache->fill_slots = params->texture_fills;
    cache->prefetch_lines = params->prefetch_lines;
    cache->prefetch = TAG_EMPTY;
    for (unsigned set = 0; set < MAX_TEXTURE_SETS; set++) {
        cache->tags[set][0] = cache->tags[set][1] = TAG_EMPTY;
        cache->victim[set] = false;
    }
    index_tags(cache);
}

static void serialize_cache(TextureCache *cache, State *state)
{
    state_enter(state, "cache");
    fills_serialize(&cache->fills, state, TEXTURE_LINES);
    STATE_FIELD(state, cache, prefetch);
    STATE_FIELD(state, cache, prefetches);
    state_values(state, "tags", cache->tags, sizeof(uint32_t), MAX_TEXTURE_SETS * TEXTURE_WAYS,
                 sizeof(uint32_t), false);
    STATE_ARRAY(state, cache, victim);
    if (state_loading(state))
        index_tags(cache);
    state_require(state, cache->prefetch < TEXTURE_LINES || cache->prefetch == TAG_EMPTY,
                  "prefetch");
    state_leave(state);
}

static void serialize_slots(RobSlot *slots, State *state)
{
    state_enter(state, "slots");
    STATE_COLUMN(state, slots, MAX_TOKENS, fetch.address[0]);
    STATE_COLUMN(state, slots, MAX_TOKENS, fetch.address[1]);
    STATE_COLUMN(state, slots, MAX_TOKENS, fetch.address[2]);
    STATE_COLUMN(state, slots, MAX_TOKENS, fetch.address[3]);
    STATE_COLUMN(state, slots, MAX_TOKENS, fetch.s_fraction);
    STATE_COLUMN(state, slots, MAX_TOKENS, fetch.t_fraction);
    STATE_COLUMN(state, slots, MAX_TOKENS, fetch.lod);
    STATE_COLUMN(state, slots, MAX_TOKENS, looks_up);
    STATE_COLUMN(state, slots, MAX_TOKENS, done);
    for (unsigned i = 0; i < MAX_TOKENS; i++)
        for (unsigned texel = 0; texel < COUNT_OF(slots->fetch.address); texel++)
            state_require(state, slots[i].fetch.address[texel] < TEXTURE_BYTES, "fetch.address");
    state_leave(state);
}

void tmu_serialize(Tmu *tmu, State *state)
{
    /* A timetable leaves other things in the places that nothing will read. */
    for (unsigned place = 0; place < MAX_TOKENS; place++) {
        if (!queue_holds(&tmu->rob, place))
            tmu->slots[place] = (RobSlot){0};
        if (!queue_holds(&tmu->replays, place))
            tmu->replay[place] = 0;
    }
    state_enter(state, "tmu");
    queue_serialize(&tmu->rob, state, "rob");
    queue_serialize(&tmu->replays, state, "replays");
    STATE_FIELD(state, tmu, lookups);
    STATE_FIELD(state, tmu, upload.address);
    STATE_FIELD(state, tmu, upload.data);
    STATE_FIELD(state, tmu, upload.lanes);
    STATE_FIELD(state, tmu, uploads);
    STATE_FIELD(state, tmu, replayed);
    STATE_FIELD(state, tmu, stirred);
    STATE_ARRAY(state, tmu, replay);
    serialize_slots(tmu->slots, state);
    serialize_cache(&tmu->cache, state);
    state_require(state, tmu->lookups - tmu->rob.out <= queue_level(&tmu->rob), "lookups");
    state_require(state, tmu->upload.address < TEXTURE_BYTES, "upload.address");
    state_leave(state);
}
