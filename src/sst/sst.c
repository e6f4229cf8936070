#include "sst/sst.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "sst/device.h"
#include "sst/fast/render.h"

enum { BOARD_MHZ = CLOCKS_PER_US, TAG_CLEARING_CLK = 64 };

const Param sst_params[] = {
    {"sst.fifo", offsetof(SstParams, fifo), 64, 1, MAX_FIFO, false, "Entries in the host FIFO"},
    {0},
};

Sst *sst_create(const SstConfig *config, Log *log)
{
    Sst *sst = alloc_zeroed(sizeof *sst);
    sst->config = *config;
    sst->log = log;
    sst->busy_until = TAG_CLEARING_CLK;
    dac_reset(&sst->frontend.dac);
    video_init(&sst->video, config->surroundings);
    draw_state_init(&sst->draw);
    return sst;
}

void sst_destroy(Sst *sst)
{
    if (!sst)
        return;
    video_free(&sst->video);
    draw_state_free(&sst->draw);
    free(sst);
}

void sst_serialize(Sst *sst, State *state)
{
    STATE_FIELD(state, sst, now);
    frontend_serialize(&sst->frontend, state);
    video_serialize(&sst->video, state);
    draw_state_serialize(&sst->draw, state);
    STATE_FIELD(state, sst, busy_until);
    STATE_FIELD(state, sst, spare_cycles);
}

static FastJob job_for(Sst *sst, const Access *access, const Registers *registers)
{
    return (FastJob){&sst->draw, registers, access, &sst->watch, sst->video.displayed};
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
    charge(sst, fast_command(&job));
}

void device_start_lfb_write(Sst *sst, const Access *access)
{
    FastJob job = job_for(sst, access, &sst->frontend.registers);
    charge(sst, fast_lfb_write(&job));
}

void device_start_lfb_read(Sst *sst, const Access *access)
{
    FastJob job = job_for(sst, access, &sst->frontend.registers);
    charge(sst, fast_lfb_read(&job, &sst->frontend.read.data));
    sst->frontend.read.answered = sst->busy_until;
}

void device_start_upload(Sst *sst, const Access *access)
{
    FastJob job = job_for(sst, access, &sst->frontend.registers);
    charge(sst, fast_upload(&job));
}

static Gates gates_of(const Sst *sst)
{
    return (Gates){.units_idle = sst->now >= sst->busy_until,
                   .writes_idle = true,
                   .swap_pending = video_swap_pending(&sst->video)};
}

static Clock sooner(Clock until, Clock now, Clock change)
{
    return change > now ? MIN(until, change) : until;
}

/* Carries out the present clock, and those before `limit` that can only repeat it. */
static void step(Sst *sst, Offer *offer, Clock limit)
{
    Clock now = sst->now, until = now + 1;
    bool swaps = now >= sst->video.swap_due;
    if (!frontend_clock(sst, gates_of(sst), offer) && !swaps) {
        until = sooner(limit, now, sst->busy_until);
        until = sooner(until, now, sst->frontend.read.answered);
        until = sooner(until, now, sst->video.swap_due);
    }
    sst->now = until;
    if (swaps) {
        video_complete_swap(&sst->video, &sst->frontend.registers, sst->draw.memory);
        WATCH_EVENT(&sst->watch, until, SST_EVENT_SHOW, .value = sst->video.displayed);
    }
    watch_flush(&sst->watch);
}

void sst_run(Sst *sst, Clock until)
{
    while (sst->now < until)
        step(sst, NULL, until);
}

Clock sst_run_until_idle(Sst *sst, Clock from, Clock limit)
{
    sst_run(sst, MIN(from, limit));
    while (sst->now < limit && frontend_busy(&sst->frontend, gates_of(sst)))
        step(sst, NULL, limit);
    return sst->now < limit ? sst->now : CLOCK_NEVER;
}

static Clock hold_out(Sst *sst, Offer *offer, Clock offered, Clock limit)
{
    sst_run(sst, MIN(offered, limit));
    Access *access = &offer->access;
    access->offset %= WINDOW_BYTES;
    access->reg = (uint8_t)(access->offset < LFB_WINDOW
                                ? registers_decode(&sst->frontend.registers, access->offset)
                                : bits(access->offset, 9, 2));
    while (sst->now < limit && !offer->accepted)
        step(sst, offer, limit);
    return offer->accepted ? sst->now - 1 : CLOCK_NEVER;
}

Clock sst_write(Sst *sst, Clock offered, Clock limit, uint32_t offset, uint32_t data,
                unsigned lanes)
{
    Offer offer = {{.offset = offset, .data = data, .lanes = lanes & ALL_LANES}, .is_write = true};
    return hold_out(sst, &offer, offered, limit);
}

Clock sst_read(Sst *sst, Clock offered, Clock limit, uint32_t offset, uint32_t *data)
{
    PendingRead *read = &sst->frontend.read;
    bool resumed = read->open && read->offset == offset % WINDOW_BYTES;
    if (!resumed && hold_out(sst, &(Offer){.access.offset = offset}, offered, limit) == CLOCK_NEVER)
        return CLOCK_NEVER;
    while (sst->now < limit && sst->now <= read->answered)
        step(sst, NULL, limit);
    if (sst->now <= read->answered)
        return CLOCK_NEVER;
    read->open = false;
    *data = read->data;
    return MAX(read->answered, offered);
}

void sst_set_init_enable(Sst *sst, Clock now, uint32_t value)
{
    sst_run(sst, now);
    sst->frontend.init_enable = value;
}

void sst_observe(Sst *sst, SstObserver observer)
{
    sst->watch.observer = observer;
}

bool sst_drives_display(const Sst *sst)
{
    return video_is_on(&sst->frontend.registers);
}

Frame sst_frame(Sst *sst, bool gamma)
{
    return video_frame(&sst->video, &sst->frontend.registers, sst->draw.memory, gamma);
}

SstLayout sst_layout(const Sst *sst)
{
    return video_layout(&sst->video, &sst->frontend.registers);
}

const uint8_t *sst_fbi_memory(Sst *sst)
{
    return sst->draw.memory;
}

const uint8_t *sst_tmu_memory(Sst *sst)
{
    return sst->draw.memory + SST_FBI_BYTES;
}

uint32_t sst_crc_display(Sst *sst)
{
    return video_shown_crc(&sst->video);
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
}
