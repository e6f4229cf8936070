/*
 * The whole card (sst1_device.sv). Only the files that wire its units together, save them or
 * inspect them include this. A unit sees its own struct and its ports, and other blocks use sst.h.
 */
#pragma once

#include "sst/fast/rasterizer.h"
#include "sst/frontend/frontend.h"
#include "sst/schedule/schedule.h"

struct Sst {
    SstConfig config;
    Log *log;
    Ddr *ddr;  /* borrowed */
    Clock now; /* the first clock not carried out yet */

    Clock busy_until;       /* no job starts before this; it is all of fast timing's pipeline */
    uint32_t spare_cycles;  /* fast timing's remainder, in units of 1 / --sst-mhz of a clock */
    uint64_t host_wait_clk; /* how long the host's request has waited; only for the log */
    bool fbi_working;       /* SST_EVENT_END is still to be sent for its job */

    Arbiter arbiter;
    Scanout scanout;
    SstVideo video;
    Observers observers;
    Tmu tmu;
    Fbi fbi;
    Frontend frontend;
    StageCounters stages;
    DrawState draw;

    /* The fast paths. They are not saved. */
    Schedule schedule;
    Rasterizer *raster;
    uint32_t *upscaled_picture;
};

/* Sizes the units by the configuration, with their caches cold. They must be idle. */
void device_configure(Sst *sst);

/*
 * Brings the whole card up to its clock. The fast paths put work off, so call this before reading
 * or changing the memory, a counter or a unit. It changes no result, and costs little if repeated.
 */
void device_sync(Sst *sst);

/* Sends the interval observer the clocks from `from` to the present. */
void device_report_interval(Sst *sst, Clock from, Clock until);

/*
 * Runs the FBI, the TMU and the arbiter for at least one clock, and returns the first clock not
 * carried out. That is `until` or sooner, and at the latest when the FBI or the TMU falls idle.
 * While a schedule is in use they may lag behind that clock, until pipeline_catch_up().
 */
Clock pipeline_run(Sst *sst, Clock from, Clock until);
void pipeline_catch_up(Sst *sst, Clock until);

static inline bool pipeline_idle(const Sst *sst)
{
    return sst->fbi.phase == FBI_IDLE && tmu_idle(&sst->tmu);
}
