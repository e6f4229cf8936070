/*
 * The TMU's timing (tmu/sst1_tmu.sv). A sample takes a slot in the reorder buffer, crosses the
 * front end, and looks its texels up. One that misses waits in the replay queue while later ones
 * go on. Results leave in order. The token is the texels' addresses; their colour is computed
 * when the FBI takes the result.
 */
#pragma once

#include "sst/tmu/texture_cache.h"

enum {
    TMU_FRONT_CLK = 6, /* from a sample to its look-up: perspective, LOD, addresses */
    TMU_BACK_CLK = 5,  /* from reading the cache to the result: decode, filter, combine */
};

typedef struct RobSlot {
    TexelFetch fetch;
    Clock looks_up, done; /* `done` is CLOCK_NEVER until the cache has been read */
} RobSlot;

typedef struct Tmu {
    uint32_t rob_slots, replay_slots;
    Queue rob, replays;
    uint64_t lookups;     /* the next slot to look up, counted like rob.in */
    TextureUpload upload; /* waits for the memory port if it has lanes */
    uint64_t uploads, replayed;

    /* Whether the waiting look-ups and the prefetch may fare differently than when last tried. */
    bool stirred;

    uint8_t replay[MAX_TOKENS]; /* slots of the ROB */
    RobSlot slots[MAX_TOKENS];
    TextureCache cache;
} Tmu;

/* Sizes an idle TMU, and empties its cache. */
void tmu_configure(Tmu *tmu, const SstParams *params);
void tmu_serialize(Tmu *tmu, State *state);

/* A prefetch that has no slot yet does not count. */
static inline bool tmu_idle(const Tmu *tmu)
{
    return queue_empty(&tmu->rob) && queue_empty(&tmu->replays) && !tmu->cache.fills.used &&
           !tmu->upload.lanes;
}

/*
 * Ask at the start of a clock: a result that leaves in it does not make room. The RTL also waits
 * for an upload, but one that starts together with a triangle is gone before the first sample.
 */
static inline bool tmu_has_room(const Tmu *tmu)
{
    return queue_level(&tmu->rob) < tmu->rob_slots;
}

/* Returns the token, for the caller to fill in. */
static ALWAYS_INLINE TexelFetch *tmu_sample(Tmu *tmu, Clock now)
{
    RobSlot *slot = &tmu->slots[queue_push(&tmu->rob, now)];
    slot->looks_up = now + TMU_FRONT_CLK;
    slot->done = CLOCK_NEVER;
    return &slot->fetch;
}

/* SST_WORKING if the oldest sample's result is there. */
static ALWAYS_INLINE SstReason tmu_result(const Tmu *tmu, Tick *tick)
{
    Clock done = tmu->slots[queue_head(&tmu->rob)].done;
    if (tick_reached(tick, done))
        return SST_WORKING;
    return done == CLOCK_NEVER && tmu->lookups != tmu->rob.out ? SST_TEXTURE_MISS : SST_LATENCY;
}

static inline const TexelFetch *tmu_take_result(Tmu *tmu, Clock now)
{
    const TexelFetch *fetch = &tmu->slots[queue_head(&tmu->rob)].fetch;
    queue_pop(&tmu->rob, now);
    return fetch;
}

/* What the cache's two shared resources are given to in a clock. */
typedef struct TmuClaims {
    bool read;
    uint32_t fill; /* a line, or TAG_EMPTY */
} TmuClaims;

/*
 * Only the first two waiting look-ups probe the tags again. The second may pass a first that still
 * misses; it then stays in the queue, and takes a clock to drop out at the head.
 */
static ALWAYS_INLINE TmuClaims tmu_replay(Tmu *tmu, Tick *tick)
{
    RobSlot *first = &tmu->slots[tmu->replay[queue_head(&tmu->replays)]], *served = NULL;
    bool missing = !texture_cache_hits(&tmu->cache, texel_lines_of(&first->fetch));
    bool already_served = first->done != CLOCK_NEVER;
    if (already_served || !missing) {
        served = already_served ? NULL : first;
        queue_pop(&tmu->replays, tick->now);
        tmu->stirred = true;
    } else if (queue_level(&tmu->replays) >= 2) {
        RobSlot *second = &tmu->slots[tmu->replay[(tmu->replays.out + 1) % MAX_TOKENS]];
        if (second->done == CLOCK_NEVER &&
            texture_cache_hits(&tmu->cache, texel_lines_of(&second->fetch)))
            served = second;
    }
    if (served) {
        served->done = tick->now + TMU_BACK_CLK;
        tmu->replayed++;
        tick_worked(tick, SST_STAGE_TEXTURE_CACHE);
        TICK_EVENT(tick, SST_EVENT_TEXTURE_REPLAY);
    }
    return (TmuClaims){served != NULL,
                       missing ? texture_cache_wanted(&tmu->cache, texel_lines_of(&first->fetch))
                               : TAG_EMPTY};
}

static ALWAYS_INLINE void tmu_look_up(Tmu *tmu, Tick *tick, TmuClaims *claims, bool queue_full)
{
    RobSlot *slot = &tmu->slots[tmu->lookups % MAX_TOKENS];
    bool missing = !texture_cache_hits(&tmu->cache, texel_lines_of(&slot->fetch));
    if (missing && claims->fill == TAG_EMPTY)
        claims->fill = texture_cache_wanted(&tmu->cache, texel_lines_of(&slot->fetch));
    if (missing ? queue_full : claims->read)
        return;
    if (missing) {
        tmu->replay[queue_push(&tmu->replays, tick->now)] = tmu->lookups % MAX_TOKENS;
        tmu->stirred |= queue_level(&tmu->replays) <= 2;
    } else {
        slot->done = tick->now + TMU_BACK_CLK;
    }
    tmu->lookups++;
    tick_worked(tick, SST_STAGE_TEXTURE_CACHE);
    TICK_EVENT(tick, missing ? SST_EVENT_TEXTURE_MISS : SST_EVENT_TEXTURE_HIT);
}

static ALWAYS_INLINE void tmu_clock(Tmu *tmu, Tick *tick)
{
    TextureCache *cache = &tmu->cache;
    uint32_t waiting = queue_level(&tmu->replays);
    bool retry = tmu->stirred;
    tmu->stirred = false;
    tick_note(tick, SST_STAGE_TEXTURE_CACHE, waiting ? SST_TEXTURE_MISS : SST_IDLE);

    TmuClaims claims = {false, TAG_EMPTY};
    if (retry && waiting)
        claims = tmu_replay(tmu, tick);
    if (tmu->lookups != tmu->rob.in &&
        tick_reached(tick, tmu->slots[tmu->lookups % MAX_TOKENS].looks_up))
        tmu_look_up(tmu, tick, &claims, waiting >= tmu->replay_slots);

    if (claims.fill != TAG_EMPTY) {
        texture_cache_demand(cache, tick->now, claims.fill);
        tmu->stirred = true;
    } else if (retry && texture_cache_prefetch(cache, tick->now)) {
        tmu->stirred = true;
    }
    if (tmu->stirred)
        tick_changed(tick);
}

static inline void tmu_filled(Tmu *tmu, unsigned slot)
{
    texture_cache_filled(&tmu->cache, slot);
    tmu->stirred = true;
}
