#include "sst/stages.h"

#define MAY(reason) (1u << SST_##reason)

typedef struct StageInfo {
    const char *name;
    uint32_t reasons; /* beside idle and working */
} StageInfo;

static const StageInfo stage_info[SST_STAGES] = {
    [SST_STAGE_HOST] = {"host", MAY(LATENCY) | MAY(FIFO_FULL) | MAY(PIPELINE_BUSY)},
    [SST_STAGE_FIFO] = {"fifo", MAY(COMMAND_FULL) | MAY(PIPELINE_BUSY) | MAY(SWAP_PENDING) |
                                    MAY(WRITE_DRAIN)},
    [SST_STAGE_COMMAND] = {"command", MAY(PIPELINE_BUSY) | MAY(SWAP_PENDING) | MAY(WRITE_DRAIN)},
    [SST_STAGE_WALKER] = {"walker", MAY(LATENCY) | MAY(WRITE_DRAIN) | MAY(NO_CREDIT) |
                                        MAY(ISSUE_FULL) | MAY(PIXEL_DRAIN) | MAY(TEXTURE_MISS) |
                                        MAY(COLOR_MISS) | MAY(AUX_MISS) | MAY(WRITE_BACKPRESSURE)},
    [SST_STAGE_ISSUE] = {"issue", MAY(ROB_FULL) | MAY(JOIN_WAIT)},
    [SST_STAGE_TEXTURE_CACHE] = {"texture_cache", MAY(TEXTURE_MISS)},
    [SST_STAGE_COLOR_CACHE] = {"color_cache", MAY(COLOR_MISS) | MAY(JOIN_WAIT)},
    [SST_STAGE_AUX_CACHE] = {"aux_cache", MAY(AUX_MISS) | MAY(JOIN_WAIT)},
    [SST_STAGE_JOIN] = {"join", MAY(LATENCY) | MAY(TEXTURE_MISS) | MAY(COLOR_MISS) | MAY(AUX_MISS)},
    [SST_STAGE_RETIRE] = {"retire", MAY(LATENCY) | MAY(WRITE_BACKPRESSURE)},
    [SST_STAGE_MEMORY] = {"memory", MAY(READS_FULL) | MAY(WRITE_BACKPRESSURE)},
};

const char *sst_stage_name(SstStage stage)
{
    return stage_info[stage].name;
}

const char *sst_reason_name(SstReason reason)
{
    static const char *const names[SST_REASONS] = {
        [SST_IDLE] = "idle",
        [SST_WORKING] = "working",
        [SST_LATENCY] = "latency",
        [SST_FIFO_FULL] = "fifo_full",
        [SST_COMMAND_FULL] = "command_full",
        [SST_PIPELINE_BUSY] = "pipeline_busy",
        [SST_SWAP_PENDING] = "swap_pending",
        [SST_WRITE_DRAIN] = "write_drain",
        [SST_NO_CREDIT] = "no_credit",
        [SST_ISSUE_FULL] = "issue_full",
        [SST_PIXEL_DRAIN] = "pixel_drain",
        [SST_ROB_FULL] = "rob_full",
        [SST_JOIN_WAIT] = "join_wait",
        [SST_TEXTURE_MISS] = "texture_miss",
        [SST_COLOR_MISS] = "color_miss",
        [SST_AUX_MISS] = "aux_miss",
        [SST_READS_FULL] = "reads_full",
        [SST_WRITE_BACKPRESSURE] = "write_backpressure",
    };
    return names[reason];
}

static NEVER_INLINE void add_up_set(StageCounters *stages, ReasonSetCount *set)
{
    for (SstStage stage = FIRST_PIPELINE_STAGE; stage < SST_STAGES; stage++)
        stages->clocks[stage][reason_in(set->reasons, stage)] += set->clocks;
    set->clocks = 0;
}

void stages_count_pipeline(StageCounters *stages, ReasonSet reasons, uint64_t clocks)
{
    ReasonSetCount *set =
        &stages->sets[reasons * UINT64_C(0x9E3779B97F4A7C15) >> (64 - SET_HASH_BITS)];
    if (UNLIKELY(set->reasons != reasons)) {
        add_up_set(stages, set);
        set->reasons = reasons;
    }
    set->clocks += clocks;
}

void stages_add_up(StageCounters *stages)
{
    for (size_t i = 0; i < COUNT_OF(stages->sets); i++)
        add_up_set(stages, &stages->sets[i]);
}

void stages_serialize(StageCounters *stages, State *state)
{
    stages_add_up(stages);
    state_enter(state, "stages");
    STATE_ARRAY(state, stages, front);
    STATE_FIELD(state, stages, pipeline);
    STATE_FIELD(state, stages, busy_clk);
    for (SstStage stage = 0; stage < SST_STAGES; stage++) {
        state_enter(state, "%s", sst_stage_name(stage));
        state_require(state, stages_last(stages, stage) < SST_REASONS, "reason");
        for (SstReason reason = 0; reason < SST_REASONS; reason++)
            STATE_VALUE(state, sst_reason_name(reason), stages->clocks[stage][reason]);
        state_leave(state);
    }
    state_leave(state);
}

void stages_counters(StageCounters *stages, const Counters *counters)
{
    stages_add_up(stages);
    for (SstStage stage = 0; stage < SST_STAGES; stage++)
        for (SstReason reason = 0; reason < SST_REASONS; reason++)
            if (bit(stage_info[stage].reasons | MAY(IDLE) | MAY(WORKING), reason))
                counters_put(counters, stages->clocks[stage][reason], "stages.%s.%s",
                             sst_stage_name(stage), sst_reason_name(reason));
}
