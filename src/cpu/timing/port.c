/*
 * The data port (paging_unit.sv, paging_walker.sv, l1_cache.sv): one access at a time, from the
 * step that makes it, through any page walk and second half, into the L1 or onto the bus.
 */
#include "cpu/paging.h"
#include "cpu/timing/microcode.h"
#include "cpu/timing/pipeline.h"

static bool is_walking(const DataPort *port)
{
    return port->phase < WALK_STEPS;
}

bool cpu_port_serving(const DataPort *port)
{
    return port->stage != PORT_IDLE && !port->just_began;
}

bool cpu_l1_is_open(const PipelineSim *sim)
{
    return sim->now >= sim->pipeline.at.l1_open &&
           sim->pipeline.bus.store_count < sim->params->store_queue;
}

bool cpu_port_stalls(const PipelineSim *sim, char step)
{
    const DataPort *port = &sim->pipeline.port;
    if (step == STEP_FAST_STORE)
        return port->stage != PORT_IDLE || !cpu_l1_is_open(sim);
    if (port->stage == PORT_IDLE)
        return false;
    if (port->for_fetch || sim->now == sim->pipeline.at.grace)
        return step_uses_port(step);
    return port->blocks_all || step != STEP_PLAIN;
}

CpuReason cpu_port_reason(const PipelineSim *sim)
{
    const CpuPipeline *pipeline = &sim->pipeline;
    const DataPort *port = &pipeline->port;
    if (port->stage != PORT_IDLE && (is_walking(port) || port->for_fetch))
        return REASON_TLB;
    if (port->phase == PHASE_X87)
        return REASON_X87;
    switch (outcome_cycle(port->outcome)) {
    case BUS_PORT: return REASON_IO;
    case BUS_WINDOW: return pipeline->bus.store_count ? REASON_STORE_QUEUE : REASON_VOODOO_FIFO;
    case BUS_UNCACHED:
    case BUS_VGA_PACKED:
    case BUS_VGA_PLANES: return REASON_VGA;
    default: break;
    }
    if (port->stage == PORT_WAITING && port->outcome & OUTCOME_L1_MISS)
        return miss_reason(outcome_cycle(port->outcome));
    if (pipeline->bus.store_count >= sim->params->store_queue)
        return REASON_STORE_QUEUE;
    return pipeline->at.l1_open > sim->now + 1 ? REASON_L1_MISS : REASON_INTERLOCK;
}

static void present(PipelineSim *sim, unsigned phase, uint32_t outcome, RelativeClock when)
{
    CpuPipeline *pipeline = &sim->pipeline;
    pipeline->port.stage = PORT_PRESENTING;
    pipeline->port.phase = (uint8_t)phase;
    pipeline->port.outcome = (uint16_t)outcome;
    pipeline->at.present = when;
    pipeline->at.complete = NEVER;
    /* Only a line that is in the code L1, or has just left it, can be in the target buffer. */
    bool to_code =
        outcome & OUTCOME_HIT_CODE || (pipeline->port.store && pipeline->fetcher.target_dropped);
    if (to_code && phase == PHASE_ACCESS &&
        cpu_probe(sim, PROBE_STORED_LINE, 0) == pipeline->fetcher.target_line)
        cpu_fetch_forget_target(&pipeline->fetcher);
}

static void present_walk_step(PipelineSim *sim, unsigned step, unsigned delay)
{
    const CpuPipeline *pipeline = &sim->pipeline;
    uint32_t page =
        pipeline->port.for_fetch ? page_of(pipeline->fetcher.line) | ARGUMENT_FOR_FETCH : 0;
    sim->counts[CPU_COUNT_WALKS] += step == WALK_READ_DIRECTORY;
    present(sim, step,
            cpu_probe(sim, PROBE_WALK, page | sim->insn << ARGUMENT_WALK_INSN_SHIFT | step),
            sim->now + (RelativeClock)delay);
}

void cpu_port_begin(PipelineSim *sim, char step, uint32_t outcome)
{
    CpuPipeline *pipeline = &sim->pipeline;
    DataPort *port = &pipeline->port;
    bool store = step_stores(step), crosses = outcome & OUTCOME_CROSSES;
    bool in_memory = outcome_cycle(outcome) != BUS_PORT, walks = outcome & OUTCOME_TLB_MISS;
    *port = (DataPort){.store = store,
                       .second_half_due = crosses,
                       .optimistic =
                           in_memory && !store && step != STEP_LATE_LOAD && !crosses && !walks,
                       .blocks_all = in_memory && store,
                       .just_began = true,
                       .takes_tlb = in_memory,
                       .code_page = outcome & OUTCOME_CODE_PAGE};
    if (step == STEP_CHECK) {
        present(sim, PHASE_CHECK, 0, sim->now + 1);
    } else if (walks) {
        present_walk_step(sim, WALK_READ_DIRECTORY, TO_DATA_WALK_CLK);
    } else {
        /* A store, or a load from the address that D2 made, can skip the clock for the TLB. */
        bool early = in_memory && !crosses && (store || step == STEP_OPERAND_LOAD);
        present(sim, PHASE_ACCESS, outcome, sim->now + !early);
        if (early && store)
            pipeline->at.grace = sim->now + 1;
    }
}

/* The x87 has its own bridge, so this needs neither the L1 nor the bus. */
void cpu_port_begin_x87(PipelineSim *sim, RelativeClock complete)
{
    sim->pipeline.port = (DataPort){.stage = PORT_WAITING, .phase = PHASE_X87, .just_began = true};
    sim->pipeline.at.complete = complete;
}

void cpu_port_begin_fetch_walk(PipelineSim *sim)
{
    sim->pipeline.port = (DataPort){.for_fetch = true};
    present_walk_step(sim, WALK_READ_DIRECTORY, TO_FETCH_WALK_CLK);
}

static void finish(PipelineSim *sim)
{
    sim->pipeline.port = (DataPort){0};
    sim->pipeline.at.grace = -1;
}

static void finish_walk(PipelineSim *sim, bool present_in_memory)
{
    DataPort *port = &sim->pipeline.port;
    if (port->for_fetch) {
        cpu_fetch_after_walk(sim, present_in_memory);
        port->phase = PHASE_FETCH;
        return;
    }
    uint32_t outcome = present_in_memory
                           ? cpu_probe(sim, PROBE_AGAIN, port->store ? ARGUMENT_STORE : 0)
                           : OUTCOME_DROPPED;
    port->second_half_due = outcome & OUTCOME_CROSSES;
    present(sim, PHASE_ACCESS, outcome, sim->now + WALK_STEP_CLK);
    port->releases = !port->second_half_due;
}

static void begin_second_half(PipelineSim *sim)
{
    CpuPipeline *pipeline = &sim->pipeline;
    pipeline->port.second_half_due = false;
    uint32_t outcome = cpu_probe(sim, PROBE_SECOND_HALF,
                                 access_argument(0, 0, pipeline->fetcher.paged) |
                                     (pipeline->port.store ? ARGUMENT_STORE : 0));
    if (outcome & OUTCOME_TLB_MISS) {
        present_walk_step(sim, WALK_READ_DIRECTORY, TO_SECOND_WALK_CLK);
    } else {
        present(sim, PHASE_ACCESS, outcome, sim->now + TO_SECOND_HALF_CLK);
        pipeline->port.releases = true;
    }
}

static void complete(PipelineSim *sim)
{
    DataPort *port = &sim->pipeline.port;
    sim->pipeline.at.complete = -1;
    if (port->second_port_clk) {
        present(sim, PHASE_ACCESS, outcome_of_cycle(BUS_PORT, port->second_port_clk),
                sim->now + TO_SECOND_HALF_CLK);
        port->second_port_clk = 0;
    } else if (!is_walking(port)) {
        if (port->second_half_due)
            begin_second_half(sim);
        else
            finish(sim);
    } else if (port->outcome & OUTCOME_ABSENT || port->phase == WALK_MARK_TABLE) {
        finish_walk(sim, !(port->outcome & OUTCOME_ABSENT));
    } else {
        present_walk_step(sim, port->phase + 1,
                          WALK_STEP_CLK + (port->phase == WALK_READ_TABLE ? WALK_CHECK_CLK : 0));
    }
}

static void enter_l1(PipelineSim *sim, uint16_t outcome, bool store)
{
    CpuPipeline *pipeline = &sim->pipeline;
    PipelineTimes *at = &pipeline->at;
    at->l1_open = sim->now + L1_BUSY_CLK;
    sim->counts[store ? CPU_COUNT_STORES : CPU_COUNT_LOADS]++;
    if (store) {
        at->complete = sim->now;
        if (outcome & OUTCOME_HIT_CODE)
            at->snoop = sim->now + CODE_SNOOP_CLK;
        if (!(outcome & OUTCOME_DROPPED)) {
            pipeline->bus.enqueuing = outcome;
            at->enqueue = sim->now + 1;
        }
    } else if (outcome & OUTCOME_L1_MISS) {
        sim->counts[CPU_COUNT_DATA_MISSES]++;
        pipeline->bus.fill = outcome;
        at->fill_wanted = sim->now + L1_BUSY_CLK;
        at->l1_open = NEVER;
    } else {
        at->complete = sim->now + 1;
    }
}

/* It bypasses the paging unit, so it does not empty the branch target buffer either. */
void cpu_port_fast_store(PipelineSim *sim)
{
    enter_l1(sim, cpu_probe(sim, PROBE_FAST_STORE, sim->insn | cpu_fetch_fill_flag(sim)), true);
}

static void offer(PipelineSim *sim, bool l1_open)
{
    CpuPipeline *pipeline = &sim->pipeline;
    DataPort *port = &pipeline->port;
    if (port->phase == PHASE_CHECK) {
        pipeline->at.complete = sim->now;
    } else if (bit(DIRECT_CYCLES, outcome_cycle(port->outcome))) {
        /* The bus sets the time when it takes the access. */
        if (pipeline->at.complete == NEVER)
            return;
    } else if (l1_open) {
        bool marks = port->phase == WALK_MARK_DIRECTORY || port->phase == WALK_MARK_TABLE;
        enter_l1(sim, port->outcome, port->phase == PHASE_ACCESS ? port->store : marks);
    } else {
        return;
    }
    port->stage = PORT_WAITING;
    if (port->optimistic) {
        pipeline->at.grace = sim->now + 1;
        port->blocks_all = true;
    }
}

void cpu_port_advance(PipelineSim *sim, bool l1_open)
{
    CpuPipeline *pipeline = &sim->pipeline;
    DataPort *port = &pipeline->port;
    if (port->stage == PORT_IDLE)
        return;
    if (port->takes_tlb)
        cpu_fetch_lose_tlb(&pipeline->fetcher, port->code_page);
    port->just_began = port->takes_tlb = port->code_page = false;

    if (port->phase == PHASE_FETCH) {
        if (pipeline->fetcher.stage == FETCH_ARRIVING && sim->now >= pipeline->at.fetch)
            finish(sim);
        return;
    }
    if (port->stage == PORT_PRESENTING && sim->now >= pipeline->at.present)
        offer(sim, l1_open);
    if (port->stage == PORT_WAITING && sim->now >= pipeline->at.complete)
        complete(sim);
    /* Once a store's last part is translated it cannot fault, and other steps may go on. */
    if (port->releases && sim->now + 1 >= pipeline->at.present)
        port->blocks_all = port->releases = false;
}
