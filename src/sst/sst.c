#include "sst/sst.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "sst/device.h"
#include "sst/fast/render.h"

enum { BOARD_MHZ = CLOCKS_PER_US, TAG_CLEARING_CLK = 64, LONG_WAIT_CLK = CLOCK_HZ / 2 };

void device_configure(Sst *sst)
{
    const SstConfig *config = &sst->config;
    sst->ddr.params = config->params.ddr;
    fbi_configure(&sst->fbi, &config->params);
    tmu_configure(&sst->tmu, &config->params);
    if (config->timing == TIMING_EXACT && config->surroundings == SST_ON_BOARD)
        scanout_start(&sst->scanout, &sst->video, sst->now);
    else
        scanout_stop(&sst->scanout);
}

Sst *sst_create(const SstConfig *config, Log *log)
{
    Sst *sst = alloc_zeroed(sizeof *sst);
    sst->config = *config;
    sst->log = log;
    sst->busy_until = TAG_CLEARING_CLK;
    dac_reset(&sst->frontend.dac);
    video_init(&sst->video, config->surroundings);
    draw_state_init(&sst->draw);
    sst->painter = painter_create(&sst->draw, &sst->watch, config->threads, batch_best_vectors());
    sst->timetable.vectors = batch_best_vectors();
    ddr_init(&sst->ddr, &config->params.ddr);
    device_configure(sst);
    sst->frontend.registers.straps = card_straps(&config->card, config->rules);
    return sst;
}

void sst_destroy(Sst *sst)
{
    if (!sst)
        return;
    painter_destroy(sst->painter);
    video_free(&sst->video);
    draw_state_free(&sst->draw);
    free(sst);
}

static FastJob job_for(Sst *sst, const Access *access, const Registers *registers)
{
    return (FastJob){&sst->draw, registers, access, sst->painter, sst->video.displayed};
}

static void charge(Sst *sst, uint64_t cycles)
{
    uint64_t hundredths = cycles * BOARD_MHZ + sst->spare_cycles;
    sst->busy_until = sst->now + MAX(hundredths / sst->config.mhz, 1);
    sst->spare_cycles = (uint32_t)(hundredths % sst->config.mhz);
}

void device_start_command(Sst *sst, const Access *command, const Registers *registers)
{
    FastJob job = job_for(sst, command, registers);
    sst->fbi_working = true;
    if (sst->config.timing == TIMING_EXACT)
        fbi_start_command(&sst->fbi, &sst->draw, command, registers);
    else
        charge(sst, fast_command(&job));
}

void device_start_lfb_write(Sst *sst, const Access *access)
{
    FastJob job = job_for(sst, access, &sst->frontend.registers);
    sst->fbi_working = true;
    sst->draw.counts[COUNT_OUT] += lfb_raw_pixels_counted(job.registers, access->lanes);
    if (sst->config.timing == TIMING_EXACT)
        fbi_start_lfb_write(&sst->fbi, &sst->draw, access, job.registers, job.displayed);
    else
        charge(sst, fast_lfb_write(&job));
}

void device_start_lfb_read(Sst *sst, const Access *access)
{
    FastJob job = job_for(sst, access, &sst->frontend.registers);
    sst->fbi_working = true;
    if (sst->config.timing == TIMING_EXACT) {
        fbi_start_lfb_read(&sst->fbi, access, job.registers, job.displayed);
    } else {
        charge(sst, fast_lfb_read(&job, &sst->frontend.read.data));
        sst->frontend.read.answered = sst->busy_until;
    }
}

void device_start_upload(Sst *sst, const Access *access)
{
    TextureUpload upload =
        texture_upload(&sst->frontend.registers, access->offset, access->data, access->lanes);
    if (sst->config.timing == TIMING_EXACT)
        sst->tmu.upload = upload;
    else
        charge(sst, fast_upload(sst->painter, upload));
}

static ALWAYS_INLINE Gates gates_of(const Sst *sst)
{
    return (Gates){.units_idle = sst->now >= sst->busy_until && device_units_idle(sst),
                   .writes_idle = sst->now >= ddr_writes_idle(&sst->ddr),
                   .swap_pending = video_swap_pending(&sst->video)};
}

static Clock sooner(Clock until, Clock now, Clock change)
{
    return change > now ? MIN(until, change) : until;
}

/* The first clock in which a front end that has stood still might not, the pipeline aside. */
static ALWAYS_INLINE Clock next_change(const Sst *sst, Clock limit)
{
    Clock until = sooner(limit, sst->now, sst->busy_until);
    until = sooner(until, sst->now, sst->frontend.read.answered);
    until = sooner(until, sst->now, sst->video.swap_due);
    return device_units_idle(sst) ? sooner(until, sst->now, ddr_writes_idle(&sst->ddr)) : until;
}

static void rest_pipeline(Stages *stages, uint64_t clocks)
{
    stages->pipeline = 0;
    stages_count_pipeline(stages, stages->pipeline, clocks);
}

static ALWAYS_INLINE void announce_end(Sst *sst)
{
    if (sst->fbi_working && sst->fbi.phase == FBI_IDLE && sst->now >= sst->busy_until) {
        sst->fbi_working = false;
        WATCH_EVENT(&sst->watch, sst->now, SST_EVENT_END);
    }
}

/* Carries out the present clock, and those before `limit` in which the front end only repeats it.
 */
static void step(Sst *sst, Offer *offer, Clock limit)
{
    Clock now = sst->now;
    sst->calm.until = 0;
    Gates gates = gates_of(sst);
    bool busy = frontend_busy(&sst->frontend, gates), swaps = now >= sst->video.swap_due;
    bool working = !device_units_idle(sst);

    /* An idle TMU may yet start a prefetch. That comes before any work that it is given now. */
    bool prefetches = !working && sst->tmu.stirred;
    if (prefetches)
        device_run_units(sst, now, now + 1);

    bool moved = frontend_clock(sst, gates, offer);
    bool one_by_one = working && sst->watch.moments.moment;
    Clock until = moved || swaps || prefetches || one_by_one ? now + 1 : next_change(sst, limit);
    if (working)
        until = device_run_units(sst, now, until);
    else if (!prefetches)
        rest_pipeline(&sst->stages, until - now);

    stages_count_front(&sst->stages, busy, until - now);
    sst->now = until;
    if (!sst->timetable.in_use)
        device_run_scanout(sst, until);
    if (UNLIKELY(sst->watch.moments.moment))
        moment_tell(sst, now);
    announce_end(sst);
    if (swaps) {
        painter_finish(sst->painter);
        video_complete_swap(&sst->video, &sst->frontend.registers, sst->draw.memory);
        WATCH_EVENT(&sst->watch, until, SST_EVENT_SHOW, .value = sst->video.displayed);
    }
    watch_flush(&sst->watch);
}

static void advance(Sst *sst, Clock until)
{
    while (sst->now < until)
        step(sst, NULL, until);
}

void sst_run(Sst *sst, Clock until)
{
    advance(sst, until);
    device_settle(sst);
}

/* For a call that has come to its limit, where its caller may well look at the device. */
static Clock never(Sst *sst)
{
    device_settle(sst);
    return CLOCK_NEVER;
}

Clock sst_run_until_idle(Sst *sst, Clock from, Clock limit)
{
    advance(sst, MIN(from, limit));
    while (sst->now < limit && frontend_busy(&sst->frontend, gates_of(sst)))
        step(sst, NULL, limit);
    return sst->now < limit ? sst->now : never(sst);
}

static void log_long_wait(Sst *sst, const Offer *offer)
{
    const char *what = offer->is_write ? "room in the FIFO" : "a read";
    if (video_swap_pending(&sst->video))
        log_once(sst->log,
                 "voodoo: the host has waited over half a second for %s, behind a swap "
                 "that waits for its retraces",
                 what);
    else
        log_once(sst->log,
                 "voodoo: the host has waited over half a second for %s, behind "
                 "drawing that is still under way",
                 what);
}

static ALWAYS_INLINE Access access_at(const Sst *sst, uint32_t offset, uint32_t data,
                                      unsigned lanes)
{
    offset %= WINDOW_BYTES;
    unsigned reg = offset < LFB_WINDOW ? registers_decode(&sst->frontend.registers, offset)
                                       : bits(offset, 9, 2);
    return (Access){
        .offset = offset, .data = data, .lanes = lanes & ALL_LANES, .reg = (uint8_t)reg};
}

/* The first clock in which more than the FIFO may act, or somebody watches it. */
static Clock calm_until(const Sst *sst)
{
    const Watch *watch = &sst->watch;
    if (sst->now >= sst->video.swap_due || watch->observer.event || watch->moments.moment)
        return 0;
    if (sst->timetable.in_use && !watch->observer.store)
        return next_change(sst, sst->timetable.sure_until);
    return device_units_idle(sst) && !sst->tmu.stirred ? next_change(sst, CLOCK_NEVER) : 0;
}

static NEVER_INLINE bool find_calm(Sst *sst)
{
    sst->calm = frontend_calm(sst, gates_of(sst), calm_until(sst));
    return sst->now < sst->calm.until;
}

/* Takes the front end's shortcut, as far as it goes. Returns whether that was any clock at all. */
static ALWAYS_INLINE bool stream(Sst *sst, Offer *offer, Clock offered, Clock limit)
{
    Clock from = sst->now;
    bool is_write = offer->is_write;
    if (from <= sst->frontend.read.answered || (from >= sst->calm.until && !find_calm(sst)))
        return false;
    (is_write ? frontend_stream_write : frontend_stream_read)(sst, offer, offered, limit);
    if (sst->now == from)
        return false;
    if (!sst->timetable.in_use) {
        rest_pipeline(&sst->stages, sst->now - from);
        device_run_scanout(sst, sst->now);
        announce_end(sst);
    }
    return true;
}

/* Returns whether the access was accepted before `limit`. */
static bool hold_out(Sst *sst, Offer *offer, Clock offered, Clock limit)
{
    advance(sst, MIN(offered, limit));
    while (sst->now < limit && !offer->accepted) {
        if (offer->is_write && register_traits[offer->access.reg] & REG_IS_DIRECT)
            device_catch_up(sst); /* scan-out reads those registers */
        Clock from = sst->now, until = MIN(limit, from + LONG_WAIT_CLK);
        if (!stream(sst, offer, offered, until))
            step(sst, offer, until);
        bool was_short = sst->held_out_clk < LONG_WAIT_CLK;
        sst->held_out_clk = offer->accepted ? 0 : sst->held_out_clk + (sst->now - from);
        if (UNLIKELY(sst->held_out_clk >= LONG_WAIT_CLK) && was_short)
            log_long_wait(sst, offer);
    }
    if (!offer->accepted)
        device_settle(sst);
    return offer->accepted;
}

static ALWAYS_INLINE bool make_offer(Sst *sst, Offer *offer, Clock offered, Clock limit)
{
    enum { AT_ONCE_CLK = 3 }; /* a read's included; a longer wait must be watched for the log */
    stream(sst, offer, offered, MIN(limit, MAX(offered, sst->now) + AT_ONCE_CLK));
    if (!offer->accepted)
        return hold_out(sst, offer, offered, limit);
    sst->held_out_clk = 0;
    return true;
}

Clock sst_write(Sst *sst, Clock offered, Clock limit, uint32_t offset, uint32_t data,
                unsigned lanes)
{
    Offer offer = {access_at(sst, offset, data, lanes), .is_write = true};
    return make_offer(sst, &offer, offered, limit) ? sst->now - 1 : CLOCK_NEVER;
}

Clock sst_read(Sst *sst, Clock offered, Clock limit, uint32_t offset, uint32_t *data)
{
    PendingRead *read = &sst->frontend.read;
    bool resumed = read->open && read->offset == offset % WINDOW_BYTES;
    Offer offer = {.access = access_at(sst, offset, 0, 0)};
    if (!resumed && !make_offer(sst, &offer, offered, limit))
        return CLOCK_NEVER;
    while (sst->now < limit && sst->now <= read->answered)
        step(sst, NULL, limit);
    if (sst->now <= read->answered)
        return never(sst);
    read->open = false;
    *data = read->data;
    return MAX(read->answered, offered);
}

bool sst_read_is_open(const Sst *sst)
{
    return sst->frontend.read.open;
}

bool sst_busy(const Sst *sst)
{
    return frontend_busy(&sst->frontend, gates_of(sst));
}

void sst_set_init_enable(Sst *sst, Clock now, uint32_t value)
{
    sst_run(sst, now);
    sst->frontend.init_enable = value;
}

void sst_observe(Sst *sst, SstObserver observer)
{
    sst->watch.observer = observer;
    sst->watch.front_only = false;
    sst->calm.until = 0;
}

SstReason sst_reason(const Sst *sst, SstStage stage)
{
    return stages_last(&sst->stages, stage);
}

bool sst_drives_display(const Sst *sst)
{
    return video_is_on(&sst->frontend.registers);
}

Frame sst_frame(Sst *sst, bool gamma)
{
    device_catch_up(sst);
    painter_finish(sst->painter);
    return video_frame(&sst->video, &sst->frontend.registers, sst->draw.memory, gamma);
}

SstLayout sst_layout(const Sst *sst)
{
    return video_layout(&sst->video, &sst->frontend.registers);
}

const uint8_t *sst_fbi_memory(Sst *sst)
{
    device_catch_up(sst);
    painter_finish(sst->painter);
    return sst->draw.memory;
}

const uint8_t *sst_tmu_memory(Sst *sst)
{
    painter_finish(sst->painter);
    return sst->draw.memory + SST_FBI_BYTES;
}

uint32_t sst_crc_display(Sst *sst)
{
    return video_shown_crc(&sst->video);
}

uint32_t sst_pc_request(Sst *sst, Clock at, bool write, unsigned beats)
{
    advance(sst, at);
    device_catch_up(sst);
    device_run_scanout(sst, at + 1);
    return ddr_pc_request(&sst->ddr, at, write, beats);
}
