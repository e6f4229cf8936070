/*
 * The store queue and the CPU bus (l1_cache.sv, memory.sv), and what the far end takes to answer.
 *
 * A request is raised in one clock, wins the bus's one register in the next at best, and is
 * accepted in the third. Direct accesses go first, then data, then code.
 */
#include "cpu/timing/pipeline.h"

enum { L2_LINE_BEATS = 4 };

uint32_t cpu_bus_worst_clk(const CpuParams *params, uint32_t ddr_clk)
{
    enum { ARBITRATION_AND_FILL_CLK = 16 };
    return MAX(params->l2_hit, params->l2_miss + DIRTY_READ_EXTRA_CLK + ddr_clk) +
           params->bus_extra + ARBITRATION_AND_FILL_CLK;
}

static RelativeClock ddr(PipelineSim *sim, bool write, unsigned beats)
{
    return (RelativeClock)cpu_probe(sim, write ? PROBE_DDR_WRITE : PROBE_DDR_READ,
                                    (sim->elapsed + (uint32_t)sim->now) * 8 + beats);
}

/* Clocks from acceptance to the data. The memory takes its next request a clock after that. */
static RelativeClock serve(PipelineSim *sim, uint32_t outcome, bool write)
{
    const CpuParams *params = sim->params;
    BusCycle cycle = outcome_cycle(outcome);
    RelativeClock extra = (RelativeClock)params->bus_extra, miss = (RelativeClock)params->l2_miss;
    switch (cycle) {
    case BUS_L2_HIT: sim->counts[CPU_COUNT_L2_HITS]++; return extra + (RelativeClock)params->l2_hit;
    case BUS_L2_MISS:
        sim->counts[CPU_COUNT_L2_MISSES]++;
        return extra + miss + ddr(sim, false, L2_LINE_BEATS);
    case BUS_L2_MISS_DIRTY: {
        sim->counts[CPU_COUNT_L2_MISSES]++;
        sim->counts[CPU_COUNT_L2_WRITE_BACKS]++;
        RelativeClock written = DIRTY_WRITE_EXTRA_CLK + ddr(sim, true, L2_LINE_BEATS);
        RelativeClock read = DIRTY_READ_EXTRA_CLK + ddr(sim, false, L2_LINE_BEATS);
        return extra + miss + MAX(read, written);
    }
    case BUS_VGA_PLANES:
        return (RelativeClock)outcome_detail(outcome) - (write ? PLANE_WRITE_ACCEPT_CLK : 0);
    case BUS_VGA_PACKED: extra += write ? 0 : PACKED_READ_CLK; /* fall through */
    default: sim->counts[CPU_COUNT_L2_BYPASSES]++; return extra + BYPASS_CLK + ddr(sim, write, 1);
    }
}

/* Returns the clock of the first data. */
static RelativeClock occupy_memory(PipelineSim *sim, uint32_t outcome, bool write, unsigned beats)
{
    PipelineTimes *at = &sim->pipeline.at;
    RelativeClock data = sim->now + serve(sim, outcome, write);
    at->memory_open = MAX(at->memory_open, data + 1);
    /* The VGA's planes hold the L2 up, but do not wait for it. */
    if (outcome_cycle(outcome) == BUS_VGA_PLANES)
        at->planes_open = data + 1;
    if (!write)
        at->bus_read_end = data + (RelativeClock)beats - 1;
    return data;
}

static void accept_direct(PipelineSim *sim)
{
    CpuPipeline *pipeline = &sim->pipeline;
    const DataPort *port = &pipeline->port;
    RelativeClock done = sim->now;
    if (!bit(DEVICE_CYCLES, outcome_cycle(port->outcome))) {
        RelativeClock data = occupy_memory(sim, port->outcome, port->store, 1);
        done = port->store ? done : data;
    }
    pipeline->at.complete = done;
}

static void accept_fill(PipelineSim *sim)
{
    CpuPipeline *pipeline = &sim->pipeline;
    unsigned beats = fill_beats(sim->rules);
    RelativeClock data = occupy_memory(sim, pipeline->bus.fill, false, beats);
    pipeline->at.complete = data + 1 + (RelativeClock)outcome_detail(pipeline->bus.fill);
    pipeline->at.l1_open =
        data + (RelativeClock)beats + (sim->rules & RULE_WIDE_FILL ? L1_INSTALL_CLK : 0);
    pipeline->bus.fill = 0;
}

static void accept(PipelineSim *sim)
{
    CpuPipeline *pipeline = &sim->pipeline;
    CpuBus *bus = &pipeline->bus;
    unsigned beats = fill_beats(sim->rules);
    switch (bus->holder) {
    case MASTER_DIRECT: accept_direct(sim); break;
    case MASTER_FILL: accept_fill(sim); break;
    case MASTER_STORE:
        occupy_memory(sim, outcome_of_cycle(bus->stores[0], 0), true, 0);
        memmove(bus->stores, bus->stores + 1, MAX_STORE_QUEUE - 1);
        bus->stores[MAX_STORE_QUEUE - 1] = 0;
        bus->store_count -= bus->store_count > 0;
        break;
    default:
        pipeline->at.fetch =
            occupy_memory(sim, outcome_of_cycle(pipeline->fetcher.cycle, 0), false, beats) +
            (RelativeClock)beats;
        pipeline->fetcher.stage = FETCH_ARRIVING;
        break;
    }
    if (bus->holder == bus->data_request)
        bus->data_request = MASTER_NONE;
    bus->holder = MASTER_NONE;
}

static bool direct_wanted(const PipelineSim *sim)
{
    const CpuPipeline *pipeline = &sim->pipeline;
    BusCycle cycle = outcome_cycle(pipeline->port.outcome);
    if (pipeline->port.stage != PORT_PRESENTING || !bit(DIRECT_CYCLES, cycle) ||
        sim->now < pipeline->at.present)
        return false;
    bool waits = cycle == BUS_WINDOW || (cycle == BUS_PORT && sim->rules & RULE_PORTS_WAIT);
    return !waits || (!pipeline->bus.store_count && pipeline->at.enqueue < sim->now);
}

static void grant(PipelineSim *sim)
{
    CpuPipeline *pipeline = &sim->pipeline;
    CpuBus *bus = &pipeline->bus;
    RelativeClock offered = sim->now + 1, accepted = MAX(offered, pipeline->at.memory_open);
    if (direct_wanted(sim)) {
        uint16_t outcome = pipeline->port.outcome;
        bus->holder = MASTER_DIRECT;
        if (bit(DEVICE_CYCLES, outcome_cycle(outcome)))
            accepted = offered + (RelativeClock)outcome_detail(outcome);
        else if (outcome_cycle(outcome) == BUS_VGA_PACKED && pipeline->port.store)
            accepted = MAX(offered + PACKED_WRITE_CLK, pipeline->at.memory_open);
        else if (outcome_cycle(outcome) == BUS_VGA_PLANES)
            accepted = MAX(offered, pipeline->at.planes_open) +
                       (pipeline->port.store ? PLANE_WRITE_ACCEPT_CLK : 0);
    } else if (bus->data_request) {
        bus->holder = bus->data_request;
    } else if (pipeline->fetcher.stage == FETCH_ON_BUS) {
        bus->holder = MASTER_FETCH;
    } else {
        return;
    }
    pipeline->at.bus_accept = accepted;
}

/* A miss goes ahead of every store that has not started. */
static void raise_requests(PipelineSim *sim)
{
    CpuPipeline *pipeline = &sim->pipeline;
    CpuBus *bus = &pipeline->bus;
    if (bus->fill)
        bus->data_request = sim->now >= pipeline->at.fill_wanted ? MASTER_FILL : MASTER_NONE;
    else if (bus->store_count)
        bus->data_request = MASTER_STORE;
    if (pipeline->fetcher.stage == FETCH_WANTS_BUS && sim->now >= pipeline->at.fetch)
        pipeline->fetcher.stage = FETCH_ON_BUS;
}

void cpu_bus_advance(PipelineSim *sim)
{
    CpuPipeline *pipeline = &sim->pipeline;
    CpuBus *bus = &pipeline->bus;
    /* A store joins the newest entry if that is for the same dword and has not started. */
    bool merges = bus->enqueuing & OUTCOME_SAME_DWORD &&
                  bus->store_count > (bus->data_request == MASTER_STORE);

    if (bus->holder) {
        if (sim->now >= pipeline->at.bus_accept)
            accept(sim);
    } else if (sim->now > pipeline->at.bus_read_end) {
        grant(sim);
        if (!bus->data_request)
            raise_requests(sim);
    }

    if (sim->now == pipeline->at.enqueue) {
        if (!merges && bus->store_count < MAX_STORE_QUEUE)
            bus->stores[bus->store_count++] = (uint8_t)outcome_cycle(bus->enqueuing);
        bus->enqueuing = 0;
    }
}
