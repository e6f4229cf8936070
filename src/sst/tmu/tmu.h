/*
 * The TMU's timing (tmu/sst1_tmu.sv):
 *
 *   sample -> address stages -> texture cache -> decode, filter, combine -> result
 *              TMU_FRONT_CLK                          TMU_BACK_CLK
 *
 * Misses let samples finish out of order, and the reorder buffer (ROB) puts them back in order. A
 * slot holds only the texels' addresses; their colour is computed when the FBI takes the result.
 */
#pragma once

#include "sst/tmu/texture_cache.h"

typedef struct RobSlot {
    TexelFetch fetch;
    Clock looks_up, done; /* `done` is CLOCK_NEVER until the cache has been read */
} RobSlot;

typedef struct Tmu {
    uint32_t rob_slots;
    SstQueue rob;
    uint64_t lookups;     /* the next sample to look up, counted like rob.in */
    TextureUpload upload; /* waits for the memory port if it has lanes */
    uint64_t uploads;
    RobSlot slots[QUEUE_SLOTS];
    TextureCache cache;
} Tmu;

void tmu_serialize(Tmu *tmu, State *state);
void tmu_clock(Tmu *tmu, SstTick *tick);
TexelLines tmu_texel_lines(const TexelFetch *fetch);

/* Accepts a sample. The caller fills in the addresses that this returns. */
TexelFetch *tmu_sample(Tmu *tmu, Clock now);

/* If the oldest sample's result is ready, SST_WORKING; otherwise what it waits for. */
SstReason tmu_result(const Tmu *tmu, SstTick *tick);
const TexelFetch *tmu_take_result(Tmu *tmu, Clock now);

/* A prefetch that has no fill slot yet does not count. */
static inline bool tmu_idle(const Tmu *tmu)
{
    return queue_empty(&tmu->rob) && queue_empty(&tmu->cache.replays) && !tmu->cache.fills.used &&
           !tmu->upload.lanes;
}
