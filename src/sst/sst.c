/* The card's wiring, and the step that joins the front end to either timing's back end. */
#include "sst/sst.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "sst/device.h"
#include "sst/fast/render.h"
#include "sst/inspect/watch.h"
#include "sst/upscale/picture.h"

enum { BOARD_MHZ = CLOCKS_PER_US, LONG_WAIT_CLK = CLOCK_HZ / 2 };

void device_configure(Sst *sst)
{
    const SstConfig *config = &sst->config;
    sst->frontend.fifo_depth = config->params.fifo;
    sst->frontend.in_order = config->timing == TIMING_FAST;
    sst->tmu.rob_slots = config->params.rob;
    texture_cache_configure(&sst->tmu.cache, &config->params);
    fbi_configure(&sst->fbi, &config->params);
    if (config->timing == TIMING_EXACT && config->surroundings == SST_ON_BOARD)
        scanout_start(&sst->scanout, sst->now);
    else
        scanout_stop(&sst->scanout);
}

void device_sync(Sst *sst)
{
    sst->frontend.quiet.until = 0;
    pipeline_catch_up(sst, sst->now);
    schedule_sync(&sst->schedule);
    rasterizer_sync(sst->raster);
}

static void sync_port(void *device)
{
    device_sync(device);
}

static void start_job(void *device, Clock now, const RenderJob *job)
{
    Sst *sst = device;
    const SstAccess *access = job->access;
    if (UNLIKELY(sst->observers.watch))
        sst_watch_job(sst, job);
    sst->fbi_working |= job->kind != JOB_UPLOAD;
    if (job->kind == JOB_LFB_WRITE)
        sst->draw.counts[COUNT_OUT] += lfb_raw_pixels_counted(job->registers, access->lanes);
    if (sst->config.timing == TIMING_FAST) {
        uint64_t cycles = fast_run_job(sst->raster, job, &sst->frontend.read.data);
        uint64_t parts = cycles * BOARD_MHZ + sst->spare_cycles;
        sst->busy_until = now + MAX(parts / sst->config.mhz, 1);
        sst->spare_cycles = (uint32_t)(parts % sst->config.mhz);
        if (job->kind == JOB_LFB_READ)
            sst->frontend.read.answered = sst->busy_until;
    } else if (job->kind == JOB_UPLOAD) {
        sst->tmu.upload =
            texture_upload(job->registers, access->offset, access->data, access->lanes);
    } else {
        fbi_start(&sst->fbi, job);
    }
}

static void wire(Sst *sst)
{
    Fbi *fbi = &sst->fbi;
    sst->frontend.ports = (FrontendPorts){&sst->video, &sst->draw, &sst->observers, &sst->stages,
                                          sst,         start_job,  sync_port};
    fbi->ports =
        (FbiPorts){&sst->tmu, &sst->draw, &sst->frontend.read, &sst->video.displayed, sst->log};
    sst->arbiter.ports = (ArbiterPorts){fbi->combiners, fbi->caches,   &fbi->serial,    &sst->tmu,
                                        sst->ddr,       &sst->scanout, sst->draw.memory};
    sst->scanout.ports = (ScanoutPorts){sst->ddr, &sst->video, &sst->frontend.registers};
    sst->schedule = (Schedule){fbi,      &sst->tmu,    &sst->arbiter,
                               sst->ddr, &sst->stages, .vectors = batch_best_vectors()};
}

Sst *sst_create(const SstConfig *config, Ddr *ddr, Log *log)
{
    Sst *sst = alloc_zeroed(sizeof *sst);
    sst->config = *config;
    sst->ddr = ddr;
    sst->log = log;
    sst->busy_until = TAG_CLEARING_CLK;
    ramdac_reset(&sst->frontend.dac);
    video_init(&sst->video, config->surroundings);
    draw_state_init(&sst->draw);
    sst->raster = rasterizer_create(&sst->draw, &sst->observers, config, batch_best_vectors());
    wire(sst);
    device_configure(sst);
    frontend_set_straps(&sst->frontend, sst_straps_of(&config->card, config->rules));
    return sst;
}

void sst_destroy(Sst *sst)
{
    if (!sst)
        return;
    rasterizer_destroy(sst->raster);
    free(sst->upscaled_picture);
    video_free(&sst->video);
    draw_state_free(&sst->draw);
    free(sst);
}

static ALWAYS_INLINE Interlocks interlocks_of(const Sst *sst)
{
    return (Interlocks){.units_idle = sst->now >= sst->busy_until && pipeline_idle(sst),
                        .writes_idle = sst->now >= ddr_writes_idle(sst->ddr),
                        .swap_pending = video_swap_pending(&sst->video)};
}

bool sst_busy(const Sst *sst)
{
    return frontend_busy(&sst->frontend, interlocks_of(sst));
}

static Clock sooner(Clock until, Clock now, Clock change)
{
    return change > now ? MIN(until, change) : until;
}

/* The next clock that can unblock the front end, apart from the end of the pipeline's work. */
static ALWAYS_INLINE Clock next_change(const Sst *sst, Clock limit)
{
    Clock until = sooner(limit, sst->now, sst->busy_until);
    until = sooner(until, sst->now, sst->frontend.read.answered);
    until = sooner(until, sst->now, sst->video.swap_due);
    return pipeline_idle(sst) ? sooner(until, sst->now, ddr_writes_idle(sst->ddr)) : until;
}

static void count_idle_pipeline(StageCounters *stages, uint64_t clocks)
{
    stages->pipeline = 0;
    stages_count_pipeline(stages, stages->pipeline, clocks);
}

static ALWAYS_INLINE void announce_end(Sst *sst)
{
    if (sst->fbi_working && sst->fbi.phase == FBI_IDLE && sst->now >= sst->busy_until) {
        sst->fbi_working = false;
        EMIT_EVENT(&sst->observers, sst->now, SST_EVENT_END);
    }
}

static void complete_swap(Sst *sst)
{
    SstVideo *video = &sst->video;
    bool is_exact = sst->config.timing == TIMING_EXACT;
    if (is_exact)
        device_sync(sst);
    video_complete_swap(video, &sst->frontend.registers);
    uint32_t bytes = (uint32_t)video->shown_bytes;
    rasterizer_snapshot(sst->raster, video->displayed * bytes, bytes, video->shown);
    if (is_exact) /* its units write the memory behind the rasterizer's back */
        rasterizer_sync(sst->raster);
}

/* Carries out the present clock. If the front end is blocked, goes on until it may not be. */
static void step(Sst *sst, HostRequest *request, Clock limit)
{
    Clock now = sst->now;
    Interlocks locks = interlocks_of(sst);
    bool busy = frontend_busy(&sst->frontend, locks), swaps = now >= sst->video.swap_due;
    bool working = !pipeline_idle(sst);

    /* An idle TMU may still start a prefetch. That comes before any job that it is given now. */
    bool prefetches = !working && sst->tmu.cache.retry;
    if (prefetches)
        pipeline_run(sst, now, now + 1);

    bool moved = frontend_clock(&sst->frontend, now, locks, request);
    bool one_clock = moved || swaps || prefetches;
    Clock until = one_clock ? now + 1 : next_change(sst, limit);
    if (working)
        until = pipeline_run(sst, now, until);
    else if (!prefetches)
        count_idle_pipeline(&sst->stages, until - now);

    stages_count_front(&sst->stages, busy, until - now);
    sst->now = until;
    if (!sst->schedule.in_use)
        scanout_run(&sst->scanout, until);
    if (UNLIKELY(sst->observers.intervals.interval))
        device_report_interval(sst, MAX(now, sst->observers.reported_until), until);
    announce_end(sst);
    if (swaps) {
        complete_swap(sst);
        EMIT_EVENT(&sst->observers, until, SST_EVENT_SHOW, .value = sst->video.displayed);
    }
    observers_flush(&sst->observers);
}

/* The first clock that the front end's fast path cannot take, since more than the FIFO may act. */
static Clock quiet_until(const Sst *sst)
{
    const Observers *all = &sst->observers;
    if (sst->config.plain || sst->now >= sst->video.swap_due || all->observer.event ||
        all->intervals.interval)
        return 0;
    if (sst->schedule.in_use && !observers_watch_pixels(all))
        return next_change(sst, sst->schedule.streams_until);
    return pipeline_idle(sst) && !sst->tmu.cache.retry ? next_change(sst, CLOCK_NEVER) : 0;
}

static NEVER_INLINE bool find_quiet_interval(Sst *sst)
{
    frontend_expect_quiet(&sst->frontend, interlocks_of(sst), quiet_until(sst));
    return sst->now < sst->frontend.quiet.until;
}

static ALWAYS_INLINE bool is_quiet(Sst *sst)
{
    return sst->now < sst->frontend.quiet.until || find_quiet_interval(sst);
}

/* The front end's fast path has come as far as `until`. Returns whether that was any clock at all.
 */
static ALWAYS_INLINE bool follow_quiet(Sst *sst, Clock until)
{
    Clock from = sst->now;
    sst->now = until;
    if (until != from && !sst->schedule.in_use) {
        count_idle_pipeline(&sst->stages, until - from);
        scanout_run(&sst->scanout, until);
        announce_end(sst);
    }
    return until != from;
}

/* A step in which the host offers nothing. The fast path pays only for the memory FIFO's backlog.
 */
static ALWAYS_INLINE void step_alone(Sst *sst, Clock limit)
{
    Frontend *frontend = &sst->frontend;
    if (frontend_fifo_level(frontend) <= frontend->fifo_depth || !is_quiet(sst) ||
        !follow_quiet(sst, frontend_quiet_drain(frontend, sst->now, limit)))
        step(sst, NULL, limit);
}

static void advance(Sst *sst, Clock until)
{
    while (sst->now < until)
        step_alone(sst, until);
}

/*
 * Ends a call that has reached its limit, where a debugger may look at the pipeline. Fast timing
 * has no pipeline to look at, so its threads can go on drawing.
 */
static Clock stop_at_limit(Sst *sst)
{
    if (sst->config.timing == TIMING_EXACT)
        device_sync(sst);
    return CLOCK_NEVER;
}

void sst_run(Sst *sst, Clock until)
{
    advance(sst, until);
    stop_at_limit(sst);
}

Clock sst_run_until_idle(Sst *sst, Clock from, Clock limit)
{
    advance(sst, MIN(from, limit));
    while (sst->now < limit && sst_busy(sst))
        step(sst, NULL, limit);
    return sst->now < limit ? sst->now : stop_at_limit(sst);
}

void sst_yield_ddr(Sst *sst, Clock at)
{
    advance(sst, at);
    pipeline_catch_up(sst, sst->now);
    scanout_run(&sst->scanout, at + 1);
}

/* Takes the front end's fast path as far as it goes. Returns whether that was any clock at all. */
static ALWAYS_INLINE bool step_quiet(Sst *sst, HostRequest *request, Clock offered, Clock limit)
{
    Frontend *frontend = &sst->frontend;
    if (sst->now <= frontend->read.answered || !is_quiet(sst))
        return false;
    return follow_quiet(
        sst, request->is_write ? frontend_quiet_write(frontend, sst->now, request, offered, limit)
                               : frontend_quiet_read(frontend, sst->now, request, offered, limit));
}

static void log_long_wait(Sst *sst, const HostRequest *request)
{
    const char *what = request->is_write ? "room in the FIFO" : "a read";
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

static void wait_for_ready(Sst *sst, HostRequest *request, Clock offered, Clock limit)
{
    advance(sst, MIN(offered, limit));
    while (sst->now < limit && !request->accepted) {
        if (request->is_write && register_traits[request->access.reg] & REG_IS_DIRECT)
            pipeline_catch_up(sst, sst->now); /* scan-out lags with it, and reads those registers */
        Clock from = sst->now, until = MIN(limit, from + LONG_WAIT_CLK);
        if (!step_quiet(sst, request, offered, until))
            step(sst, request, until);
        bool was_short = sst->host_wait_clk < LONG_WAIT_CLK;
        sst->host_wait_clk = request->accepted ? 0 : sst->host_wait_clk + (sst->now - from);
        if (UNLIKELY(sst->host_wait_clk >= LONG_WAIT_CLK) && was_short)
            log_long_wait(sst, request);
    }
}

/* Returns whether the access was accepted before `limit`. */
static ALWAYS_INLINE bool offer(Sst *sst, HostRequest *request, Clock offered, Clock limit)
{
    /* Long enough for a register read. A longer wait goes the way that can log it. */
    enum { NO_WAIT_CLK = REGISTER_READ_CLK + 1 };
    step_quiet(sst, request, offered, MIN(limit, MAX(offered, sst->now) + NO_WAIT_CLK));
    if (request->accepted)
        sst->host_wait_clk = 0;
    else
        wait_for_ready(sst, request, offered, limit);
    return request->accepted;
}

Clock sst_write(Sst *sst, Clock offered, Clock limit, uint32_t offset, uint32_t data,
                unsigned lanes)
{
    HostRequest request = {frontend_access(&sst->frontend, offset, data, lanes), .is_write = true};
    return offer(sst, &request, offered, limit) ? sst->now - 1 : stop_at_limit(sst);
}

/* Whether only the last upload's time keeps the FIFO's head waiting. */
static bool only_uploads(const Sst *sst)
{
    return sst->config.timing == TIMING_FAST && !sst->fbi_working && !sst->frontend.has_command &&
           !video_swap_pending(&sst->video) && sst->frontend.quiet.locks.writes_idle;
}

/* Takes as many of the writes that follow an accepted one as the front end's bursts can. */
static size_t continue_burst(Sst *sst, Clock limit, const SstRegisterWrite *writes, size_t count)
{
    Frontend *frontend = &sst->frontend;
    if (!frontend_fifo_level(frontend) || !is_quiet(sst))
        return 0;
    Clock now = sst->now;
    size_t done = frontend_quiet_burst(frontend, now, limit, writes, count);
    now += done;
    if (!done && only_uploads(sst))
        done = frontend_upload_burst(frontend, &now, &sst->busy_until, limit, writes, count);
    follow_quiet(sst, now);
    return done;
}

size_t sst_write_burst(Sst *sst, Clock *offered, Clock limit, const SstRegisterWrite *writes,
                       size_t count)
{
    size_t done = 0;
    while (done < count && *offered < limit &&
           sst_write(sst, *offered, limit, writes[done].offset, writes[done].data, ALL_LANES) !=
               CLOCK_NEVER) {
        if (++done < count)
            done += continue_burst(sst, limit, writes + done, count - done);
        *offered = sst->now;
    }
    return done;
}

Clock sst_read(Sst *sst, Clock offered, Clock limit, uint32_t offset, uint32_t *data)
{
    HostRead *read = &sst->frontend.read;
    bool resumed = read->open && read->offset == offset % WINDOW_BYTES;
    HostRequest request = {.access = frontend_access(&sst->frontend, offset, 0, 0)};
    if (!resumed && !offer(sst, &request, offered, limit))
        return stop_at_limit(sst);
    while (sst->now < limit && sst->now <= read->answered)
        step_alone(sst, limit);
    if (sst->now <= read->answered)
        return stop_at_limit(sst);
    read->open = false;
    *data = read->data;
    return MAX(read->answered, offered);
}

bool sst_read_is_open(const Sst *sst)
{
    return sst->frontend.read.open;
}

void sst_set_init_enable(Sst *sst, Clock now, uint32_t value)
{
    sst_run(sst, now);
    sst->frontend.init_enable = value;
}

void sst_observe(Sst *sst, SstObserver observer)
{
    sst->observers.observer = observer;
    sst->observers.front_only = false;
    sst->observers.watch = NULL;
    sst->frontend.quiet.until = 0;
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
    device_sync(sst);
    if (sst_upscale(sst) > 1)
        return upscaled_frame(sst, gamma);
    return video_frame(&sst->video, &sst->frontend.registers, sst->draw.memory, gamma);
}

SstLayout sst_layout(const Sst *sst)
{
    return video_layout(&sst->video, &sst->frontend.registers);
}

const uint8_t *sst_fbi_memory(Sst *sst)
{
    device_sync(sst);
    return sst->draw.memory;
}

const uint8_t *sst_tmu_memory(Sst *sst)
{
    return sst_fbi_memory(sst) + SST_FBI_BYTES;
}

uint32_t sst_crc_display(Sst *sst)
{
    rasterizer_sync(sst->raster);
    return video_shown_crc(&sst->video);
}
