#include "sst/moment.h"

#include "sst/device.h"

void sst_observe_moments(Sst *sst, SstMomentObserver observer)
{
    sst->watch.moments = observer;
    sst->calm.until = 0;
}

void sst_observe_front(Sst *sst, SstObserver observer)
{
    sst_observe(sst, observer);
    sst->watch.front_only = true;
}

const DdrPort *sst_ddr_port(const Sst *sst, DdrPortName port)
{
    return &sst->ddr.ports[port];
}

static SstWork work_of(const Fbi *fbi)
{
    return fbi_streaming(fbi)                    ? SST_WORK_STREAM
           : fbi->access.offset >= LFB_WINDOW    ? SST_WORK_LFB
           : fbi->access.reg == REG_FASTFILL_CMD ? SST_WORK_FASTFILL
                                                 : SST_WORK_TRIANGLE;
}

void moment_tell(Sst *sst, Clock from)
{
    const Fbi *fbi = &sst->fbi;
    const Tmu *tmu = &sst->tmu;
    const Surface *surface = &fbi->draw.surface;
    uint64_t dispatched = fbi->credits.in - fbi->issuing;
    uint64_t before_lookup = fbi_streaming(fbi) ? tmu->rob.in - tmu->lookups : 0;
    SstMoment moment = {
        .clock = from,
        .until = sst->now,
        .work = work_of(fbi),
        .swap_pending = video_swap_pending(&sst->video),
        .draws_back = surface->draws_back,
        .fifo = (uint16_t)(sst->frontend.fifo_in - sst->frontend.fifo_out),
        .rob = (uint16_t)queue_level(&tmu->rob),
        .replays = (uint16_t)queue_level(&tmu->replays),
        .reads = (uint16_t)(sst->ddr.waiting_count + (sst->ddr.burst.beats != 0)),
        .flip_height = (uint16_t)(surface->flipped ? surface->height : 0),
        .pixels = {(uint32_t)fbi->credits.in, (uint32_t)dispatched,
                   (uint32_t)(dispatched - before_lookup), (uint32_t)fbi->shaded,
                   (uint32_t)fbi->credits.out},
        .triangles = sst->frontend.triangles,
    };
#pragma GCC unroll 16
    for (SstStage stage = 0; stage < SST_STAGES; stage++)
        moment.reasons[stage] = stages_last(&sst->stages, stage);
    watch_flush(&sst->watch);
    sst->watch.moments.moment(sst->watch.moments.user, &moment);
}
