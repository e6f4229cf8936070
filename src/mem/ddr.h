/*
 * The DDR's timing, with its three ports. It holds no data.
 *
 * The renderer's port is zSST's own model, sim/models/sst1_ddr_model.sv, clock for clock: reads
 * come due after a jittered latency and are served newest first, and writes wait in a short queue.
 *
 * How the ports contend is assumed, since upstream has no model of that. A burst occupies the
 * controller for a fixed time, and waits for the other ports' bursts but not for its own port's.
 * Requests must be made in order of time; of those in one clock, the first made goes first.
 * Refresh, banks and the traffic of the board's Linux are not modelled, beyond the jitter.
 */
#pragma once

#include "base/clock.h"
#include "base/counters.h"
#include "base/param.h"

enum { DDR_BEAT_BYTES = 16, DDR_MAX_READS = 64, DDR_MAX_WRITES = 64 };

typedef enum { DDR_SCANOUT, DDR_PC, DDR_RENDERER, DDR_PORTS } DdrPortName;

typedef struct DdrParams {
    uint32_t latency_clk, jitter_clk;
    uint32_t slow_period, slow_clk; /* about one read in so many takes so much longer */
    uint32_t reads, writes;         /* that the renderer may have in flight */
    uint32_t write_clk;             /* between one write and the next leaving the queue */
    uint32_t burst_clk;             /* in the controller */
} DdrParams;

/* "ddr.*" */
extern const Param ddr_params[];

typedef struct DdrPort {
    uint32_t random; /* the jitter's shift register */
    Clock occupies_until;
    uint64_t reads, writes, beats, contention_clk;
} DdrPort;

typedef struct DdrRead {
    Clock due; /* of a burst under way: the clock that loaded its first beat */
    uint32_t address;
    uint16_t tag, beats;
} DdrRead;

typedef struct Ddr {
    DdrParams params;
    DdrPort ports[DDR_PORTS];

    /* The renderer's. */
    DdrRead waiting[DDR_MAX_READS]; /* oldest first */
    uint32_t waiting_count;
    Clock first_due;
    DdrRead burst;                    /* under way, unless it has no beats */
    Clock write_gone[DDR_MAX_WRITES]; /* when each of the latest writes is out of the queue */
} Ddr;

void ddr_init(Ddr *ddr, const DdrParams *params);
void ddr_serialize(Ddr *ddr, State *state);

/* Puts "ddr.PORT.reads" and so on. */
void ddr_counters(const Ddr *ddr, const Counters *counters);

/* Returns the clocks until a read's first beat or a write's response. */
uint32_t ddr_pc_request(Ddr *ddr, Clock now, bool write, unsigned beats);
uint32_t ddr_pc_worst_clk(const DdrParams *params);

/* Returns the clock after the last beat. */
Clock ddr_scanout_read(Ddr *ddr, Clock now, unsigned beats);

/* Begins the burst of the newest read that is due. There must be one, and no burst under way. */
void ddr_begin_burst(Ddr *ddr, Clock now);

/* For a fast path that looks only when that burst is over: it takes the read out of the DDR. */
DdrRead ddr_take_read(Ddr *ddr, Clock now);

static inline Clock ddr_next_event(const Ddr *ddr)
{
    return ddr->burst.beats ? ddr->burst.due + ddr->burst.beats : ddr->first_due;
}

static inline bool ddr_can_read(const Ddr *ddr)
{
    return ddr->waiting_count + (ddr->burst.beats != 0) < ddr->params.reads;
}

static inline Clock ddr_write_gone(const Ddr *ddr, unsigned writes_ago)
{
    return ddr->write_gone[(ddr->ports[DDR_RENDERER].writes - writes_ago) % DDR_MAX_WRITES];
}

/* Whether the renderer's write queue has room for so many more. */
static inline bool ddr_can_write(const Ddr *ddr, Clock now, unsigned count)
{
    return ddr->params.writes >= count &&
           now >= ddr_write_gone(ddr, ddr->params.writes + 1 - count);
}

/* The first clock in which the renderer has no write queued. */
static inline Clock ddr_writes_idle(const Ddr *ddr)
{
    return ddr_write_gone(ddr, 1);
}

/*
 * The renderer's port. In a clock from ddr_next_event() on, call ddr_serve() first. It returns the
 * read whose last beat the renderer sees in that clock, or one with no beats. Then make at most
 * one request.
 */
DdrRead ddr_serve(Ddr *ddr, Clock now);
void ddr_read(Ddr *ddr, Clock now, uint32_t address, unsigned tag, unsigned beats);
void ddr_write(Ddr *ddr, Clock now);
