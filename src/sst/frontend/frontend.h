/*
 * The front end (frontend/sst1_frontend.sv, and the interlocks in sst1_device.sv). Both timings use
 * it, clock for clock.
 *
 *   host -> FIFO -+-> registers -> command register -> job
 *                 +-> LFB and texture writes --------> job
 *
 * Under exact timing it has the RTL's races: an LFB or texture write can pass the command register,
 * and a triangle can pass a pending swap. Under fast timing, or with the races fixed, they wait.
 */
#pragma once

#include "sst/frontend/dac.h"
#include "sst/frontend/fifo.h"
#include "sst/latency.h"
#include "sst/observer.h"
#include "sst/stages.h"
#include "sst/video.h"

/* An access that the host offers in every clock until it is accepted. */
typedef struct HostRequest {
    SstAccess access;
    bool is_write, accepted;
} HostRequest;

/* What can hold the front end up: the state of the rest of the card at the start of a clock. */
typedef struct Interlocks {
    bool units_idle;  /* the FBI and the TMU */
    bool writes_idle; /* the DDR's write queue */
    bool swap_pending;
} Interlocks;

/* The clocks before `until` have these interlocks, and no command starts in them. */
typedef struct QuietInterval {
    Clock until;
    Interlocks locks;
    SstReason command; /* what the command register does meanwhile */
} QuietInterval;

typedef struct FrontendPorts {
    SstVideo *video;
    DrawState *draw; /* for the stipple register, the pixel counters and the texel tables */
    Observers *observers;
    StageCounters *stages;
    void *device;
    void (*start)(void *device, Clock now, const RenderJob *job); /* with both units idle */
    void (*sync)(void *device);                                   /* see device_sync() */
} FrontendPorts;

typedef struct Frontend {
    FrontendPorts ports;
    uint32_t fifo_depth; /* of the host FIFO alone */
    bool in_order;       /* under fast timing */
    QuietInterval quiet; /* for the fast path; not saved */

    uint32_t init_enable;
    Registers registers;
    SstDac dac;

    uint64_t accesses;
    HostRead read;
    uint32_t poll_delay_clk; /* what SST_FIX_SLOW_POLLING added to the last read */

    bool has_command;
    SstAccess command;
    Registers command_registers; /* as they were when the command left the FIFO */

    uint64_t commands, triangles;
    uint32_t command_clocks_crc;

    WriteFifo fifo;
} Frontend;

void frontend_serialize(Frontend *frontend, State *state);

/* Wires the card up as the straps say. It follows power-on, and the loading of a state. */
void frontend_set_straps(Frontend *frontend, SstStraps straps);

/* The entries that the memory FIFO adds to the host FIFO's; 0 unless it is enabled. */
uint32_t frontend_memory_fifo_depth(const Frontend *frontend);

/* One clock. `request` may be NULL. Returns false if the clock changed nothing. */
bool frontend_clock(Frontend *frontend, Clock now, Interlocks locks, HostRequest *request);

/* What a write does once it reaches a register or table. */
void frontend_write_register(Frontend *frontend, const SstAccess *write);

/* Begins a quiet interval, given interlocks that hold until then, unless a command would start. */
void frontend_expect_quiet(Frontend *frontend, Interlocks locks, Clock until);

/*
 * The fast path for queued writes and status polls, which clocks only the FIFO. It carries out the
 * quiet clocks from `now` to the access's last, but none from `limit` on, and returns the first
 * clock not carried out. No read may be outstanding, and observers get no events.
 */
Clock frontend_quiet_write(Frontend *frontend, Clock now, HostRequest *request, Clock offered,
                           Clock limit);
Clock frontend_quiet_read(Frontend *frontend, Clock now, HostRequest *request, Clock offered,
                          Clock limit);

/*
 * The same for writes that follow an accepted one without a pause, while the FIFO is not empty.
 * Both return how many they took. The first goes on while the FIFO's head only sets a register,
 * which takes a clock. The second is for fast timing, with no command or swap under way. It goes on
 * while the FIFO is full of uploads, each of which moves `*busy_until`.
 */
size_t frontend_quiet_burst(Frontend *frontend, Clock now, Clock limit,
                            const SstRegisterWrite *writes, size_t count);
size_t frontend_upload_burst(Frontend *frontend, Clock *now, const Clock *busy_until, Clock limit,
                             const SstRegisterWrite *writes, size_t count);

/* The same while the host offers nothing. It may await a read, and this stops at the answer. */
Clock frontend_quiet_drain(Frontend *frontend, Clock now, Clock limit);

static inline uint32_t frontend_fifo_level(const Frontend *frontend)
{
    return fifo_level(&frontend->fifo);
}

static ALWAYS_INLINE SstAccess frontend_access(const Frontend *frontend, uint32_t offset,
                                               uint32_t data, unsigned lanes)
{
    offset %= WINDOW_BYTES;
    unsigned reg = offset < LFB_WINDOW ? registers_decode(&frontend->registers, offset)
                                       : offset / 4 % REG_COUNT;
    return (SstAccess){0, offset, data, lanes & ALL_LANES, (uint8_t)reg};
}

static inline bool frontend_busy(const Frontend *frontend, Interlocks locks)
{
    return frontend_fifo_level(frontend) || frontend->has_command || !locks.units_idle ||
           !locks.writes_idle || locks.swap_pending;
}
