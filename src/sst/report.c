/* The counters, under the names of the RTL's (sst1_perf_counters.sv), and the stages' reasons. */
#include "sst/device.h"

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
                                        MAY(ISSUE_FULL) | MAY(PIXEL_DRAIN) | MAY(TEXTURE_UPLOAD) |
                                        MAY(TEXTURE_MISS) | MAY(COLOR_MISS) | MAY(AUX_MISS) |
                                        MAY(WRITE_BACKPRESSURE)},
    [SST_STAGE_ISSUE] = {"issue", MAY(ROB_FULL) | MAY(TEXTURE_UPLOAD) | MAY(JOIN_WAIT)},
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
        [SST_TEXTURE_UPLOAD] = "texture_upload",
        [SST_JOIN_WAIT] = "join_wait",
        [SST_TEXTURE_MISS] = "texture_miss",
        [SST_COLOR_MISS] = "color_miss",
        [SST_AUX_MISS] = "aux_miss",
        [SST_READS_FULL] = "reads_full",
        [SST_WRITE_BACKPRESSURE] = "write_backpressure",
    };
    return names[reason];
}

SstReason sst_reason(const Sst *sst, SstStage stage)
{
    return sst->stages.last[stage];
}

static void put_stages(const Stages *stages, const Counters *counters)
{
    for (SstStage stage = 0; stage < SST_STAGES; stage++) {
        for (SstReason reason = 0; reason < SST_REASONS; reason++) {
            uint64_t clocks = stages->clocks[stage][reason];
            if (reason == SST_IDLE && stage >= FIRST_PIPELINE_STAGE)
                clocks += stages->resting_clk;
            if (reason <= SST_WORKING || bit(stage_info[stage].reasons, reason))
                counters_put(counters, clocks, "stages.%s.%s", sst_stage_name(stage),
                             sst_reason_name(reason));
        }
    }
}

/* The RTL numbers its counters from 2, in the order in which they are put here. */
typedef struct Bank {
    const Counters *counters;
    unsigned next;
} Bank;

static void put(Bank *bank, const char *prefix, const char *name, uint64_t value)
{
    counters_put(bank->counters, value, "p%02u_%s%s", bank->next++, prefix, name);
}

static void put_pixel_flow(Bank *bank, const Sst *sst)
{
    const Fbi *fbi = &sst->fbi;
    put(bank, "", "cycles", sst->now);
    put(bank, "", "busy", sst->stages.busy_clk);
    put(bank, "", "candidates", fbi->candidates);
    put(bank, "", "issued", fbi->credits.in);
    put(bank, "", "retired", fbi->credits.out);
    put(bank, "tmu_", "samples", sst->tmu.rob.in);
    put(bank, "tmu_", "results", sst->tmu.rob.out);
    put(bank, "join_", "in", fbi->joins.in);
    put(bank, "join_", "out", fbi->joins.out);
    put(bank, "", "passed", fbi->verdicts[SST_PIXEL_PASSED]);
    put(bank, "", "chroma_fail", fbi->verdicts[SST_PIXEL_CHROMA]);
    put(bank, "", "depth_fail", fbi->verdicts[SST_PIXEL_DEPTH]);
    put(bank, "", "alpha_fail", fbi->verdicts[SST_PIXEL_ALPHA]);

    const ReadCache *color = &fbi->caches[BUFFER_COLOR], *aux = &fbi->caches[BUFFER_AUX];
    put(bank, "color_", "reads", color->hits + color->misses);
    put(bank, "aux_", "reads", aux->hits + aux->misses);
    put(bank, "color_", "updates", fbi->combiners[BUFFER_COLOR].updates);
    put(bank, "aux_", "updates", fbi->combiners[BUFFER_AUX].updates);
    put(bank, "color_", "drains", fbi->combiners[BUFFER_COLOR].drains);
    put(bank, "aux_", "drains", fbi->combiners[BUFFER_AUX].drains);
    put(bank, "color_", "forwards", fbi->combiners[BUFFER_COLOR].forwards);
    put(bank, "aux_", "forwards", fbi->combiners[BUFFER_AUX].forwards);
}

static void put_texture_cache(Bank *bank, const Tmu *tmu)
{
    const Fills *fills = &tmu->cache.fills;
    put(bank, "tex_", "lookups", tmu->lookups);
    put(bank, "tex_", "hits", tmu->lookups - tmu->replays.in);
    put(bank, "tex_", "misses", tmu->replays.in);
    put(bank, "tex_", "replays", tmu->replayed);
    put(bank, "tex_", "demand_allocs", fills->count.in - tmu->cache.prefetches);
    put(bank, "tex_", "prefetch_allocs", tmu->cache.prefetches);
    put(bank, "tex_", "fill_requests", fills->requests);
    put(bank, "tex_", "fill_beats", fills->count.out * LINE_BEATS);
    put(bank, "tex_", "fills_done", fills->count.out);
    put(bank, "tex_", "fill_errors", 0); /* the DDR model reports none */
    put(bank, "tex_", "invalidations", tmu->uploads);
}

static void put_read_cache(Bank *bank, const char *prefix, const ReadCache *cache)
{
    put(bank, prefix, "lookups", cache->hits + cache->misses);
    put(bank, prefix, "hits", cache->hits);
    put(bank, prefix, "misses", cache->misses);
    put(bank, prefix, "replays", cache->waits.out);
    put(bank, prefix, "allocs", cache->fills.count.in);
    put(bank, prefix, "fill_requests", cache->fills.requests);
    put(bank, prefix, "fill_beats", cache->fills.count.out * LINE_BEATS);
}

static uint64_t requests_for(const Sst *sst, BufferKind kind)
{
    return sst->fbi.combiners[kind].drains + sst->fbi.caches[kind].fills.requests +
           sst->arbiter.serial_reads[kind];
}

static void put_memory(Bank *bank, const Sst *sst)
{
    const DdrPort *port = &sst->ddr.ports[DDR_RENDERER];
    const Arbiter *arbiter = &sst->arbiter;
    put(bank, "mem_", "requests", port->reads + port->writes);
    put(bank, "mem_", "writes", port->writes);
    put(bank, "mem_", "beats_asked", port->beats - port->writes);
    put(bank, "mem_", "beats", arbiter->beats);
    put(bank, "mem_", "reads_done", arbiter->reads_done);
    put(bank, "mem_", "errors", 0);
    put(bank, "mem_", "write_bytes", arbiter->bytes_written);
    put(bank, "req_", "texture", sst->tmu.cache.fills.requests);
    put(bank, "req_", "color", requests_for(sst, BUFFER_COLOR));
    put(bank, "req_", "aux", requests_for(sst, BUFFER_AUX));
    put(bank, "req_", "fb_write", 0); /* the RTL makes no request under these two names */
    put(bank, "req_", "scanout", 0);
    put(bank, "req_", "upload", sst->tmu.uploads);
    put(bank, "tmu_", "wait", arbiter->tmu_wait_clk);
    put(bank, "fbi_", "wait", arbiter->fbi_wait_clk);
    put(bank, "beat_", "wait", 0); /* a read is made only when there is room for its data */
}

static void put_level(Bank *bank, const char *prefix, const Queue *queue, Clock now)
{
    put(bank, prefix, "sum", queue_level_sum(queue, now));
    put(bank, prefix, "max", queue->most);
}

static void put_levels(Bank *bank, const Sst *sst)
{
    const Fbi *fbi = &sst->fbi;
    put_level(bank, "rob_", &sst->tmu.rob, sst->now);
    put_level(bank, "tex_queue_", &sst->tmu.replays, sst->now);
    put_level(bank, "tex_slots_", &sst->tmu.cache.fills.count, sst->now);
    put_level(bank, "credits_", &fbi->credits, sst->now);
    put_level(bank, "join_", &fbi->joins, sst->now);
    put(bank, "color_", "queue_max", fbi->caches[BUFFER_COLOR].waits.most);
    put(bank, "color_", "slots_max", fbi->caches[BUFFER_COLOR].fills.count.most);
    put(bank, "aux_", "queue_max", fbi->caches[BUFFER_AUX].waits.most);
    put(bank, "aux_", "slots_max", fbi->caches[BUFFER_AUX].fills.count.most);
}

void sst_counters(Sst *sst, const Counters *counters)
{
    static const char *const names[PIXEL_COUNTS] = {"pixelsIn", "chromaFail", "zfuncFail",
                                                    "afuncFail", "pixelsOut"};
    counters_put(counters, sst->frontend.commands, "commands");
    counters_put(counters, sst->frontend.triangles, "triangles");
    counters_put(counters, sst->video.swaps, "swaps");
    for (PixelCount count = 0; count < PIXEL_COUNTS; count++)
        counters_put(counters, bits(sst->draw.counts[count], 23, 0), "%s", names[count]);
    if (sst->config.timing != TIMING_EXACT)
        return;

    counters_put(counters, sst->frontend.command_clocks_crc, "crc_cmd_clocks");
    Bank bank = {counters, 2};
    put_pixel_flow(&bank, sst);
    put_texture_cache(&bank, &sst->tmu);
    put_read_cache(&bank, "color_", &sst->fbi.caches[BUFFER_COLOR]);
    put_read_cache(&bank, "aux_", &sst->fbi.caches[BUFFER_AUX]);
    put_memory(&bank, sst);
    put_levels(&bank, sst);
    put_stages(&sst->stages, counters);
}

void sst_ddr_counters(const Sst *sst, const Counters *counters)
{
    ddr_counters(&sst->ddr, counters);
}
