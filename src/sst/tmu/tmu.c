#include "sst/tmu/tmu.h"

TexelLines tmu_texel_lines(const TexelFetch *fetch)
{
    return (TexelLines){{fetch->address[0] / LINE_BYTES, fetch->address[1] / LINE_BYTES,
                         fetch->address[2] / LINE_BYTES, fetch->address[3] / LINE_BYTES}};
}

TexelFetch *tmu_sample(Tmu *tmu, Clock now)
{
    RobSlot *slot = &tmu->slots[queue_push(&tmu->rob, now)];
    slot->looks_up = now + TMU_FRONT_CLK;
    slot->done = CLOCK_NEVER;
    return &slot->fetch;
}

void tmu_clock(Tmu *tmu, SstTick *tick)
{
    unsigned next = tmu->lookups % QUEUE_SLOTS;
    TexelLines lines = tmu_texel_lines(&tmu->slots[next].fetch);
    bool offers = tmu->lookups != tmu->rob.in && tick_reached(tick, tmu->slots[next].looks_up);
    TextureCacheResult result =
        texture_cache_clock(&tmu->cache, tick, offers ? &lines : NULL, next);
    tmu->lookups += result.accepted;
    if (result.read != NO_SAMPLE)
        tmu->slots[result.read].done = tick->now + TMU_BACK_CLK;
}

SstReason tmu_result(const Tmu *tmu, SstTick *tick)
{
    Clock done = tmu->slots[queue_head(&tmu->rob)].done;
    if (tick_reached(tick, done))
        return SST_WORKING;
    return done == CLOCK_NEVER && tmu->lookups != tmu->rob.out ? SST_TEXTURE_MISS : SST_LATENCY;
}

const TexelFetch *tmu_take_result(Tmu *tmu, Clock now)
{
    const TexelFetch *fetch = &tmu->slots[queue_head(&tmu->rob)].fetch;
    queue_pop(&tmu->rob, now);
    return fetch;
}

static void serialize_slots(RobSlot *slots, State *state)
{
    state_enter(state, "slots");
    STATE_COLUMN(state, slots, QUEUE_SLOTS, fetch.address[0]);
    STATE_COLUMN(state, slots, QUEUE_SLOTS, fetch.address[1]);
    STATE_COLUMN(state, slots, QUEUE_SLOTS, fetch.address[2]);
    STATE_COLUMN(state, slots, QUEUE_SLOTS, fetch.address[3]);
    STATE_COLUMN(state, slots, QUEUE_SLOTS, fetch.s_fraction);
    STATE_COLUMN(state, slots, QUEUE_SLOTS, fetch.t_fraction);
    STATE_COLUMN(state, slots, QUEUE_SLOTS, fetch.lod);
    STATE_COLUMN(state, slots, QUEUE_SLOTS, looks_up);
    STATE_COLUMN(state, slots, QUEUE_SLOTS, done);
    for (unsigned i = 0; i < QUEUE_SLOTS; i++)
        for (unsigned texel = 0; texel < COUNT_OF(slots->fetch.address); texel++)
            state_require(state, slots[i].fetch.address[texel] < TEXTURE_BYTES, "fetch.address");
    state_leave(state);
}

void tmu_serialize(Tmu *tmu, State *state)
{
    /* Unused entries differ between the clocked path and the schedule, so they are saved as 0. */
    TextureCache *cache = &tmu->cache;
    for (unsigned i = 0; i < QUEUE_SLOTS; i++) {
        if (!queue_holds(&tmu->rob, i))
            tmu->slots[i] = (RobSlot){0};
        cache->replay[i].slot *= queue_holds(&cache->replays, i);
    }
    state_enter(state, "tmu");
    queue_serialize(&tmu->rob, state, "rob");
    queue_serialize(&tmu->cache.replays, state, "replays");
    STATE_FIELD(state, tmu, lookups);
    STATE_FIELD(state, tmu, upload.address);
    STATE_FIELD(state, tmu, upload.data);
    STATE_FIELD(state, tmu, upload.lanes);
    STATE_FIELD(state, tmu, uploads);
    STATE_FIELD(state, cache, replayed);
    STATE_VALUE(state, "stirred", cache->retry);
    state_values(state, "replay", &cache->replay->slot, 1, QUEUE_SLOTS, sizeof *cache->replay,
                 false);
    serialize_slots(tmu->slots, state);
    texture_cache_serialize(cache, state);
    for (unsigned i = 0; i < QUEUE_SLOTS && state_loading(state); i++) {
        const RobSlot *slot = &tmu->slots[cache->replay[i].slot];
        cache->replay[i].lines = tmu_texel_lines(&slot->fetch);
        cache->replay[i].served = slot->done != CLOCK_NEVER;
    }
    state_require(state, tmu->lookups - tmu->rob.out <= queue_level(&tmu->rob), "lookups");
    state_require(state, tmu->upload.address < TEXTURE_BYTES, "upload.address");
    state_leave(state);
}
