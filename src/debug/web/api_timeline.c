/* One tile of the timeline: each stage's clocks by reason, in buckets of equal length. */
#include <stdlib.h>

#include "base/alloc.h"
#include "base/host/system.h"
#include "debug/views/disassembly.h"
#include "debug/web/api.h"
#include "debug/web/rerun.h"

enum {
    MOST_BUCKETS = 512,
    LONGEST_BUCKET_CLK = 1 << 18,
    FIRST_CPU_STAGE = PLACE_CPU + 1, /* after the Voodoo's stages and the CPU as a whole */
    LANES = FIRST_CPU_STAGE + CPU_STAGES,
    MOST_REASONS = MAX((int)SST_REASONS, (int)REASON_COUNT),
    LEAD_CLK = 1000,      /* so that the instruction under way at the start is seen to begin */
    LABELLED_CLK = 256,   /* longer buckets leave no room to draw a triangle */
    BUDGET_NS = 200000000 /* after which the page gets the buckets so far, and asks for the rest */
};

typedef struct Tile {
    Rerun rerun;
    Clock from, bucket_clk;
    uint64_t deadline_ns;
    uint32_t clocks[MOST_BUCKETS][LANES][MOST_REASONS];
    json_t *swaps, *triangles, *insns;
} Tile;

static void add_marks(Tile *tile, const ProfileSpan *span)
{
    json_int_t clock = JSON_INT(span->clock);
    if (span_has_event(span, SST_EVENT_SHOW))
        json_array_append_new(tile->swaps, json_integer(clock));
    if (tile->bucket_clk <= LABELLED_CLK && profile_span_starts_triangle(span))
        json_array_append_new(
            tile->triangles,
            json_pack("[Is]", clock,
                      phrase("%ju", (uintmax_t)span->voodoo->interval.triangles).text));
    if (tile->bucket_clk == 1 && span->step_begins && span->cpu->kind == CPU_STEP_INSN) {
        Disassembly code = debug_disassemble(tile->rerun.twin, span->cpu->place);
        json_array_append_new(tile->insns, json_pack("[Io]", clock, web_json_text(code.text.text)));
    }
}

static void add_span(void *user, const ProfileSpan *span)
{
    Tile *tile = user;
    Clock end = MIN(span->clock + span->clocks, tile->rerun.until);
    if (span->clock >= tile->rerun.from && span->clock < tile->rerun.until)
        add_marks(tile, span);
    for (Clock at = MAX(span->clock, tile->rerun.from), next; at < end; at = next) {
        size_t bucket = (at - tile->from) / tile->bucket_clk;
        next = MIN(end, tile->from + (bucket + 1) * tile->bucket_clk);
        for (SstStage stage = 0; stage < SST_STAGES; stage++)
            tile->clocks[bucket][stage][span->voodoo->interval.reasons[stage]] += next - at;
        if (span->cpu)
            tile->clocks[bucket][PLACE_CPU][span->cpu->reason] += next - at;
    }
}

/* A stage that is stalled takes the reason that the clock is counted under, unless it has its own.
 */
static CpuReason reason_of_stage(const CpuClock *clock, CpuStage stage)
{
    const CpuStageState *state = &clock->stages[stage];
    for (CpuReason reason = 0; reason < REASON_COUNT; reason++)
        if (strcmp(state->state, cpu_reason_name(reason)) == 0)
            return reason;
    if (!state->stalled)
        return strcmp(state->state, "idle") == 0 ? REASON_HALTED : REASON_EXECUTING;
    return stage == CPU_STAGE_STORE_QUEUE ? REASON_STORE_QUEUE : clock->reason;
}

static bool add_cpu_clock(void *user, const CpuClock *clock)
{
    Tile *tile = user;
    if (clock->clock < tile->rerun.from || clock->clock >= tile->rerun.until)
        return true;
    size_t bucket = (clock->clock - tile->from) / tile->bucket_clk;
    for (CpuStage stage = 0; stage < CPU_STAGES; stage++)
        tile->clocks[bucket][FIRST_CPU_STAGE + stage][reason_of_stage(clock, stage)]++;
    return true;
}

static bool has_time(void *user)
{
    const Tile *tile = user;
    return host_thread_time_ns() < tile->deadline_ns ||
           target_clock(tile->rerun.twin) < tile->from + tile->bucket_clk;
}

static bool is_stall(unsigned lane, unsigned reason)
{
    return lane >= PLACE_CPU ? reason != REASON_EXECUTING && reason != REASON_HALTED
                             : sst_is_stall(reason);
}

/* For each bucket: the clocks at work, the clocks stalled, and the reason for most of those. */
static json_t *lane_json(const Tile *tile, unsigned lane, size_t buckets)
{
    bool is_cpu = lane >= PLACE_CPU;
    unsigned reasons = is_cpu ? REASON_COUNT : SST_REASONS;
    json_t *names = json_array(), *cells = json_array();
    for (unsigned reason = 0; reason < reasons; reason++)
        json_array_append_new(
            names, json_string(is_cpu ? cpu_reason_name(reason) : sst_reason_name(reason)));
    for (size_t bucket = 0; bucket < buckets; bucket++) {
        const uint32_t *clocks = tile->clocks[bucket][lane];
        uint32_t stalled = 0, worst = 0;
        for (unsigned reason = 0; reason < reasons; reason++) {
            if (!is_stall(lane, reason))
                continue;
            worst = !stalled || clocks[reason] > clocks[worst] ? reason : worst;
            stalled += clocks[reason];
        }
        uint32_t working =
            is_cpu ? clocks[REASON_EXECUTING] : clocks[SST_WORKING] + clocks[SST_LATENCY];
        json_array_append_new(cells, json_integer(working));
        json_array_append_new(cells, json_integer(stalled));
        json_array_append_new(cells, json_integer(worst));
    }
    return json_pack("{so so}", "reasons", names, "cells", cells);
}

json_t *api_timeline(ApiCall *call)
{
    uint64_t from, bucket_clk, buckets;
    if (!api_take_number(call, "from", 0, LONGEST_TIME, &from) ||
        !api_take_number(call, "bucket", 1, LONGEST_BUCKET_CLK, &bucket_clk) ||
        !api_take_number(call, "buckets", 1, MOST_BUCKETS, &buckets) ||
        !target_require_exact(call->target, "the timeline", &call->error))
        return NULL;
    Tile *tile = alloc_zeroed(sizeof *tile);
    tile->rerun = rerun_begin(call->debugger, from, from + bucket_clk * buckets, LEAD_CLK);
    tile->from = from;
    tile->bucket_clk = bucket_clk;
    tile->deadline_ns = host_thread_time_ns() + BUDGET_NS;
    tile->swaps = json_array(), tile->triangles = json_array(), tile->insns = json_array();
    /* The CPU's stages are slow to count. */
    bool has_cpu_stages = call->target->machine && bucket_clk <= LABELLED_CLK &&
                          json_is_true(json_object_get(call->arguments, "cpuStages"));
    if (tile->rerun.from < tile->rerun.until)
        rerun_spans(&tile->rerun,
                    (SpanListener){tile, .on_span = add_span,
                                   .on_cpu_clock = has_cpu_stages ? add_cpu_clock : NULL},
                    has_time);

    Clock reached = target_clock(tile->rerun.twin);
    size_t filled = MIN((MAX(reached, from) - from + bucket_clk - 1) / bucket_clk, buckets);
    json_t *lanes = json_object();
    for (unsigned lane = 0; lane < (call->target->machine ? FIRST_CPU_STAGE : SST_STAGES); lane++)
        json_object_set_new(lanes, debug_motion_place_name(lane), lane_json(tile, lane, filled));
    for (CpuStage stage = 0; has_cpu_stages && stage < CPU_STAGES; stage++)
        json_object_set_new(lanes, cpu_stage_names[stage],
                            lane_json(tile, FIRST_CPU_STAGE + stage, filled));
    json_t *answer = json_pack("{sI sb so so so so}", "reached", JSON_INT(reached), "ended",
                               tile->rerun.ended, "lanes", lanes, "swaps", tile->swaps, "triangles",
                               tile->triangles, "insns", tile->insns);
    free(tile);
    return answer;
}
