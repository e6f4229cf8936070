/*
 * The front end (frontend/sst1_frontend.sv, and the gates in sst1_device.sv): the host's port, the
 * FIFO, the registers and the one-entry command register. Both timings use it, clock for clock.
 *
 * Under exact timing it has the RTL's races: an LFB or texture write can pass the command
 * register, and a triangle can pass a pending swap. Under fast timing, or with the races
 * mended, they wait their turn.
 */
#pragma once

#include "sst/frontend/dac.h"
#include "sst/frontend/registers.h"
#include "sst/sst.h"

enum { MAX_FIFO = 1024, LFB_WINDOW = 4 << 20, TEXTURE_WINDOW = 8 << 20, WINDOW_BYTES = 16 << 20 };

typedef struct Access {
    uint64_t number;
    uint32_t offset, data;
    uint8_t lanes;
    uint8_t reg; /* what address bits 9:2 name, even outside the registers' region */
} Access;

/* What the host holds out in a clock. */
typedef struct Offer {
    Access access;
    bool is_write, accepted;
} Offer;

typedef struct PendingRead {
    bool open;       /* until the host has been given the answer */
    Clock answered;  /* CLOCK_NEVER while an LFB read waits for memory */
    uint64_t number; /* of the access */
    uint32_t offset, data;
} PendingRead;

typedef struct Frontend {
    uint32_t init_enable;
    Registers registers;
    Dac dac;

    uint64_t accesses;
    PendingRead read;
    uint32_t fifo_in, fifo_out;
    Access fifo[MAX_FIFO];

    bool has_command;
    Access command;
    Registers command_registers; /* as they were when the command left the FIFO */

    uint64_t commands, triangles;
    uint32_t command_clocks_crc;
} Frontend;

/* What the front end sees of the rest of the device at the start of a clock. */
typedef struct Gates {
    bool units_idle; /* the FBI and the TMU */
    bool writes_idle;
    bool swap_pending;
} Gates;

/* Clocks in which the gates stay as they are and no command starts. */
typedef struct Calm {
    Clock until;
    Gates gates;
    SstReason command;
} Calm;

void accesses_serialize(Access *accesses, size_t count, State *state, const char *name);
void frontend_serialize(Frontend *frontend, State *state);

/*
 * Carries out the present clock, and notes its three stages' reasons. Returns false if it changed
 * nothing. `offer` may be NULL.
 */
bool frontend_clock(Sst *sst, Gates gates, Offer *offer);

/* Of gates that stay until the given clock. */
Calm frontend_calm(const Sst *sst, Gates gates, Clock until);

/*
 * Shortcuts for queued writes and for polling the status. They carry out calm clocks before
 * `limit`, up to the access's last, and move the device's clock on. The calm ends when anything but
 * a plain register leaves the FIFO. No read may be waiting, and no events are given.
 */
void frontend_stream_write(Sst *sst, Offer *offer, Clock offered, Clock limit);
void frontend_stream_read(Sst *sst, Offer *offer, Clock offered, Clock limit);

/* What a write does once it reaches a register or table. */
void frontend_write_register(Sst *sst, const Access *access);

static inline bool gates_idle(Gates gates)
{
    return gates.units_idle && gates.writes_idle && !gates.swap_pending;
}

static inline bool frontend_busy(const Frontend *frontend, Gates gates)
{
    return frontend->fifo_in != frontend->fifo_out || frontend->has_command || !gates_idle(gates);
}
