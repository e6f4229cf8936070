/* The counters, under the names of the RTL's (sst1_perf_counters.sv). */
#include "sst/device.h"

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
    const FillSlots *fills = &tmu->cache.fills;
    put(bank, "tex_", "lookups", tmu->lookups);
    put(bank, "tex_", "hits", tmu->lookups - tmu->cache.replays.in);
    put(bank, "tex_", "misses", tmu->cache.replays.in);
    put(bank, "tex_", "replays", tmu->cache.replayed);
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
    const DdrPort *port = &sst->ddr->ports[DDR_RENDERER];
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

static void put_level(Bank *bank, const char *prefix, const SstQueue *queue, Clock now)
{
    put(bank, prefix, "sum", queue_level_sum(queue, now));
    put(bank, prefix, "max", queue->peak);
}

static void put_levels(Bank *bank, const Sst *sst)
{
    const Fbi *fbi = &sst->fbi;
    put_level(bank, "rob_", &sst->tmu.rob, sst->now);
    put_level(bank, "tex_queue_", &sst->tmu.cache.replays, sst->now);
    put_level(bank, "tex_slots_", &sst->tmu.cache.fills.count, sst->now);
    put_level(bank, "credits_", &fbi->credits, sst->now);
    put_level(bank, "join_", &fbi->joins, sst->now);
    put(bank, "color_", "queue_max", fbi->caches[BUFFER_COLOR].waits.peak);
    put(bank, "color_", "slots_max", fbi->caches[BUFFER_COLOR].fills.count.peak);
    put(bank, "aux_", "queue_max", fbi->caches[BUFFER_AUX].waits.peak);
    put(bank, "aux_", "slots_max", fbi->caches[BUFFER_AUX].fills.count.peak);
}

void sst_counters(Sst *sst, const Counters *counters)
{
    static const char *const names[PIXEL_COUNTS] = {"pixelsIn", "chromaFail", "zfuncFail",
                                                    "afuncFail", "pixelsOut"};
    device_sync(sst);
    counters_put(counters, sst->frontend.commands, "commands");
    counters_put(counters, sst->frontend.triangles, "triangles");
    counters_put(counters, sst->video.swaps, "swaps");
    for (PixelCount count = 0; count < PIXEL_COUNTS; count++)
        counters_put(counters, field_of(sst->draw.counts[count], COUNTER_VALUE), "%s",
                     names[count]);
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
    stages_counters(&sst->stages, counters);
}
