/*
 * The store queue and the CPU bus (l1_cache.sv, memory.sv), and what the far end takes to answer.
 *
 * A request is raised in one clock, wins the bus's one register in the next at best, and is
 * accepted in the third. Direct accesses go first, then data, then code.
 */
#include "cpu/timing/pipeline.h"

enum {
    /* z486_l2_wb_controller.sv. A dirty victim's write-back overlaps the fill. */
    DIRTY_READ_EXTRA_CLK = 12,
    DIRTY_WRITE_EXTRA_CLK = 8,
    BYPASS_CLK = 2,
    L2_LINE_BEATS = 4,
    /* main_memory.sv */
    PACKED_WRITE_CLK = 1,
    PACKED_READ_CLK = 3,
    PLANE_WRITE_ACCEPT_CLK = 1,
};

uint32_t bus_worst_job(const CpuParams *params, uint32_t ddr_clk)
{
    enum { ARBITRATION_AND_FILL_CLK = 16 };
    return MAX(params->l2_hit, params->l2_miss + DIRTY_READ_EXTRA_CLK + ddr_clk) +
           params->bus_extra + ARBITRATION_AND_FILL_CLK;
}

static Tick ddr(Run *run, bool write, unsigned beats)
{
    return (Tick)ask(run, write ? ASK_DDR_WRITE : ASK_DDR_READ,
                     (run->elapsed + (uint32_t)run->now) * 8 + beats);
}

/* Clocks from acceptance to the data. The memory takes its next request a clock after that. */
static Tick serve(Run *run, uint32_t outcome, bool write)
{
    const CpuParams *params = run->params;
    Job job = outcome_job(outcome);
    Tick extra = (Tick)params->bus_extra, miss = (Tick)params->l2_miss;
    switch (job) {
    case JOB_L2_HIT: run->tally[TALLY_L2_HITS]++; return extra + (Tick)params->l2_hit;
    case JOB_L2_MISS:
        run->tally[TALLY_L2_MISSES]++;
        return extra + miss + ddr(run, false, L2_LINE_BEATS);
    case JOB_L2_MISS_DIRTY: {
        run->tally[TALLY_L2_MISSES]++;
        run->tally[TALLY_L2_WRITE_BACKS]++;
        Tick written = DIRTY_WRITE_EXTRA_CLK + ddr(run, true, L2_LINE_BEATS);
        Tick read = DIRTY_READ_EXTRA_CLK + ddr(run, false, L2_LINE_BEATS);
        return extra + miss + MAX(read, written);
    }
    case JOB_VGA_PLANES:
        return (Tick)outcome_detail(outcome) - (write ? PLANE_WRITE_ACCEPT_CLK : 0);
    case JOB_VGA_PACKED: extra += write ? PACKED_WRITE_CLK : PACKED_READ_CLK; /* fall through */
    default: run->tally[TALLY_L2_BYPASSES]++; return extra + BYPASS_CLK + ddr(run, write, 1);
    }
}

/* Returns the clock of the first data. */
static Tick occupy_memory(Run *run, uint32_t outcome, bool write, unsigned beats)
{
    Times *at = &run->pipeline.at;
    Tick data = run->now + serve(run, outcome, write);
    at->memory_open = data + 1;
    if (!write)
        at->bus_read_end = data + (Tick)beats - 1;
    return data;
}

static void accept_direct(Run *run)
{
    Pipeline *pipeline = &run->pipeline;
    const Port *port = &pipeline->port;
    Tick done = run->now;
    if (outcome_job(port->outcome) < JOB_WINDOW) {
        Tick data = occupy_memory(run, port->outcome, port->store, 1);
        done = port->store ? done : data;
    }
    pipeline->at.complete = done;
}

static void accept_fill(Run *run)
{
    Pipeline *pipeline = &run->pipeline;
    unsigned beats = run->profile->fill_beats;
    Tick data = occupy_memory(run, pipeline->bus.fill, false, beats);
    pipeline->at.complete = data + 1 + (Tick)outcome_detail(pipeline->bus.fill);
    pipeline->at.l1_open = data + (Tick)beats + run->profile->fill_closes;
    pipeline->bus.fill = 0;
}

static void accept(Run *run)
{
    Pipeline *pipeline = &run->pipeline;
    Bus *bus = &pipeline->bus;
    unsigned beats = run->profile->fill_beats;
    switch (bus->holder) {
    case CLIENT_DIRECT: accept_direct(run); break;
    case CLIENT_FILL: accept_fill(run); break;
    case CLIENT_STORE:
        occupy_memory(run, outcome_of_job(bus->stores[0], 0), true, 0);
        memmove(bus->stores, bus->stores + 1, MAX_STORE_QUEUE - 1);
        bus->stores[MAX_STORE_QUEUE - 1] = 0;
        bus->store_count -= bus->store_count > 0;
        break;
    default:
        pipeline->at.fetch =
            occupy_memory(run, outcome_of_job(pipeline->fetcher.job, 0), false, beats) +
            (Tick)beats;
        pipeline->fetcher.stage = FETCH_ARRIVING;
        break;
    }
    if (bus->holder == bus->data_request)
        bus->data_request = CLIENT_NONE;
    bus->holder = CLIENT_NONE;
}

static bool direct_wanted(const Run *run)
{
    const Pipeline *pipeline = &run->pipeline;
    Job job = outcome_job(pipeline->port.outcome);
    if (pipeline->port.stage != PORT_PRESENTING || job < JOB_UNCACHED ||
        run->now < pipeline->at.present)
        return false;
    bool waits = job == JOB_WINDOW || (job == JOB_PORT && run->profile->ports_wait);
    return !waits || (!pipeline->bus.store_count && pipeline->at.enqueue < run->now);
}

static void grant(Run *run)
{
    Pipeline *pipeline = &run->pipeline;
    Bus *bus = &pipeline->bus;
    Tick offered = run->now + 1, accepted = MAX(offered, pipeline->at.memory_open);
    if (direct_wanted(run)) {
        uint16_t outcome = pipeline->port.outcome;
        bus->holder = CLIENT_DIRECT;
        if (outcome_job(outcome) >= JOB_WINDOW)
            accepted = offered + (Tick)outcome_detail(outcome);
        else if (outcome_job(outcome) == JOB_VGA_PLANES && pipeline->port.store)
            accepted += PLANE_WRITE_ACCEPT_CLK;
    } else if (bus->data_request) {
        bus->holder = bus->data_request;
    } else if (pipeline->fetcher.stage == FETCH_ON_BUS) {
        bus->holder = CLIENT_FETCH;
    } else {
        return;
    }
    pipeline->at.bus_accept = accepted;
}

/* A miss goes ahead of every store that has not started. */
static void raise_requests(Run *run)
{
    Pipeline *pipeline = &run->pipeline;
    Bus *bus = &pipeline->bus;
    if (bus->fill)
        bus->data_request = run->now >= pipeline->at.fill_wanted ? CLIENT_FILL : CLIENT_NONE;
    else if (bus->store_count)
        bus->data_request = CLIENT_STORE;
    if (pipeline->fetcher.stage == FETCH_WANTS_BUS && run->now >= pipeline->at.fetch)
        pipeline->fetcher.stage = FETCH_ON_BUS;
}

void bus_advance(Run *run)
{
    Pipeline *pipeline = &run->pipeline;
    Bus *bus = &pipeline->bus;
    /* A store joins the newest entry if that is for the same dword and has not started. */
    bool merges = bus->enqueuing & OUTCOME_SAME_DWORD &&
                  bus->store_count > (bus->data_request == CLIENT_STORE);

    if (bus->holder) {
        if (run->now >= pipeline->at.bus_accept)
            accept(run);
    } else if (run->now > pipeline->at.bus_read_end) {
        grant(run);
        if (!bus->data_request)
            raise_requests(run);
    }

    if (run->now == pipeline->at.enqueue) {
        if (!merges && bus->store_count < MAX_STORE_QUEUE)
            bus->stores[bus->store_count++] = (uint8_t)outcome_job(bus->enqueuing);
        bus->enqueuing = 0;
    }
}
