/* What each stage did in each clock, added up by reason. */
#pragma once

#include "sst/sst.h"

#define FIRST_PIPELINE_STAGE SST_STAGE_WALKER

/* The reasons of the stages from the walker on, a byte each. 0 has them all idle. */
typedef uint64_t ReasonSet;

enum { TALLY_BITS = 10 };

typedef struct Tally {
    ReasonSet reasons;
    uint64_t clocks;
} Tally;

typedef struct Stages {
    SstReason front[FIRST_PIPELINE_STAGE]; /* these two are of the last clock */
    ReasonSet pipeline;
    uint64_t busy_clk;
    uint64_t clocks[SST_STAGES][SST_REASONS]; /* up to date after stages_settle() */

    /* Few sets occur, so the pipeline counts whole sets in a hash table: one addition a clock. */
    Tally tallies[1 << TALLY_BITS];
} Stages;

void stages_settle_tally(Stages *stages, Tally *tally);
void stages_settle(Stages *stages);
void stages_serialize(Stages *stages, State *state);
void stages_counters(Stages *stages, const Counters *counters);

static inline unsigned reason_shift(SstStage stage)
{
    return 8 * (stage - FIRST_PIPELINE_STAGE);
}

static inline ReasonSet reason_set(SstStage stage, SstReason reason)
{
    return (ReasonSet)reason << reason_shift(stage);
}

static inline SstReason reason_in(ReasonSet reasons, SstStage stage)
{
    return (uint8_t)(reasons >> reason_shift(stage));
}

static inline SstReason stages_last(const Stages *stages, SstStage stage)
{
    return stage < FIRST_PIPELINE_STAGE ? stages->front[stage] : reason_in(stages->pipeline, stage);
}

static inline void stages_count_pipeline(Stages *stages, ReasonSet reasons, uint64_t clocks)
{
    Tally *tally = &stages->tallies[reasons * UINT64_C(0x9E3779B97F4A7C15) >> (64 - TALLY_BITS)];
    if (UNLIKELY(tally->reasons != reasons)) {
        stages_settle_tally(stages, tally);
        tally->reasons = reasons;
    }
    tally->clocks += clocks;
}

static inline void stages_count_front(Stages *stages, bool busy, uint64_t clocks)
{
#pragma GCC unroll 3
    for (SstStage stage = 0; stage < FIRST_PIPELINE_STAGE; stage++)
        stages->clocks[stage][stages->front[stage]] += clocks;
    stages->busy_clk += busy ? clocks : 0;
}
