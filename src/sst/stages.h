/* What each stage did in each clock, added up by reason. */
#pragma once

#include "sst/sst.h"

#define FIRST_PIPELINE_STAGE SST_STAGE_WALKER

/* The reasons of the stages from the walker on, a byte each. 0 has them all idle. */
typedef uint64_t ReasonSet;

typedef uint64_t StageClocks[SST_STAGES][SST_REASONS];

enum { SET_HASH_BITS = 10 };

typedef struct ReasonSetCount {
    ReasonSet reasons;
    uint64_t clocks;
} ReasonSetCount;

typedef struct StageCounters {
    SstReason front[FIRST_PIPELINE_STAGE]; /* this and `pipeline` are the last clock's */
    ReasonSet pipeline;
    uint64_t busy_clk;
    StageClocks clocks; /* without those still in `sets` */

    /* Few sets occur, so the pipeline counts whole sets in a hash table: one addition a clock. */
    ReasonSetCount sets[1 << SET_HASH_BITS];
} StageCounters;

void stages_count_pipeline(StageCounters *stages, ReasonSet reasons, uint64_t clocks);

/* Moves all of `sets` into `clocks`. */
void stages_add_up(StageCounters *stages);
void stages_serialize(StageCounters *stages, State *state);
void stages_counters(StageCounters *stages, const Counters *counters);

static inline ReasonSet reason_set(SstStage stage, SstReason reason)
{
    return (ReasonSet)reason << 8 * (stage - FIRST_PIPELINE_STAGE);
}

static inline SstReason reason_in(ReasonSet reasons, SstStage stage)
{
    return (uint8_t)(reasons >> 8 * (stage - FIRST_PIPELINE_STAGE));
}

static inline SstReason stages_last(const StageCounters *stages, SstStage stage)
{
    return stage < FIRST_PIPELINE_STAGE ? stages->front[stage] : reason_in(stages->pipeline, stage);
}

/* For a fast path, which counts a whole interval as idle, and then corrects that with this. */
static inline void stages_charge(StageClocks clocks, SstStage stage, SstReason reason,
                                 uint64_t count)
{
    clocks[stage][reason] += count;
    clocks[stage][SST_IDLE] -= count;
}

static inline void stages_count_front(StageCounters *stages, bool busy, uint64_t clocks)
{
#pragma GCC unroll 3
    for (SstStage stage = 0; stage < FIRST_PIPELINE_STAGE; stage++)
        stages->clocks[stage][stages->front[stage]] += clocks;
    stages->busy_clk += busy ? clocks : 0;
}
