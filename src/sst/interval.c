#include "sst/interval.h"

#include "sst/cause.h"
#include "sst/device.h"

void sst_observe_intervals(Sst *sst, SstIntervalObserver observer)
{
    sst->observers.intervals = observer;
    sst->frontend.quiet.until = 0;
}

void sst_observe_front(Sst *sst, SstObserver observer)
{
    sst_observe(sst, observer);
    sst->observers.front_only = true;
}

const DdrPort *sst_ddr_port(const Sst *sst, DdrPortName port)
{
    return &sst->ddr->ports[port];
}

static SstWork work_of(const Fbi *fbi)
{
    return fbi_streaming(fbi)                    ? SST_WORK_STREAM
           : !access_is_register(&fbi->access)   ? SST_WORK_LFB
           : fbi->access.reg == REG_FASTFILL_CMD ? SST_WORK_FASTFILL
                                                 : SST_WORK_TRIANGLE;
}

VoodooCause sst_stage_cause(const Sst *sst, SstStage stage)
{
    SstReason reason = sst_reason(sst, stage);
    bool walks =
        stage == SST_STAGE_WALKER && reason == SST_WORKING && sst->config.timing == TIMING_EXACT;
    return walks ? sst_cause_of_work(work_of(&sst->fbi), sst->fbi.issuing) : (VoodooCause)reason;
}

const char *sst_cause_name(VoodooCause cause)
{
    static const char *const names[] = {"empty_walk", "fastfill", "lfb", "upload", "host_writes"};
    return cause < CAUSE_EMPTY_WALK ? sst_reason_name((SstReason)cause)
                                    : names[cause - CAUSE_EMPTY_WALK];
}

void sst_describe_interval(const Sst *sst, Clock from, Clock until, SstInterval *interval)
{
    const Fbi *fbi = &sst->fbi;
    const Tmu *tmu = &sst->tmu;
    const Surface *surface = &fbi->draw.surface;
    uint64_t dispatched = fbi->credits.in - fbi->issuing;
    uint64_t before_lookup = fbi_streaming(fbi) ? tmu->rob.in - tmu->lookups : 0;
    *interval = (SstInterval){
        .clock = from,
        .until = until,
        .work = work_of(fbi),
        .swap_pending = video_swap_pending(&sst->video),
        .draws_back = surface->draws_back,
        .fifo = (uint16_t)MIN(frontend_fifo_level(&sst->frontend), MAX_FIFO),
        .rob = (uint16_t)queue_level(&tmu->rob),
        .replays = (uint16_t)queue_level(&tmu->cache.replays),
        .reads = (uint16_t)(sst->ddr->waiting_count + (sst->ddr->burst.beats != 0)),
        .flip_height = (uint16_t)(surface->flipped ? surface->height : 0),
        .pixels = {(uint32_t)fbi->credits.in, (uint32_t)dispatched,
                   (uint32_t)(dispatched - before_lookup), (uint32_t)fbi->shaded,
                   (uint32_t)fbi->credits.out},
        .triangles = sst->frontend.triangles,
    };
#pragma GCC unroll 16
    for (SstStage stage = 0; stage < SST_STAGES; stage++)
        interval->reasons[stage] = stages_last(&sst->stages, stage);
}

void device_report_interval(Sst *sst, Clock from, Clock until)
{
    Observers *observers = &sst->observers;
    observers->intervals.interval(observers->intervals.user, from, until, observers->held_kinds,
                                  observers->held);
    observers->held_kinds = 0;
    observers->reported_until = until;
}
