/*
 * The data port (paging_unit.sv, paging_walker.sv, l1_cache.sv): one access at a time, from the
 * step that makes it, through any page walk and second half, into the L1 or onto the bus.
 */
#include "cpu/paging.h"
#include "cpu/timing/microcode.h"
#include "cpu/timing/pipeline.h"

/* Clocks from the end of one part of an access to the offer of the next. */
enum {
    TO_DATA_WALK_CLK = 4,
    TO_FETCH_WALK_CLK = 3,
    TO_SECOND_HALF_CLK = 3,
    TO_SECOND_WALK_CLK = 5,
    L1_BUSY_CLK = 2,
};
static const uint8_t after_walk_step_clk[] = {[WALK_READ_DIRECTORY] = 2,
                                              [WALK_READ_TABLE] = 3,
                                              [WALK_MARK_DIRECTORY] = 2,
                                              [WALK_MARK_TABLE] = 2};

bool port_serving(const Port *port)
{
    return port->stage != PORT_IDLE && !port->just_began;
}

bool port_stalls(const Run *run, char step)
{
    const Port *port = &run->pipeline.port;
    if (port->stage == PORT_IDLE)
        return false;
    if (port->for_fetch || run->now == run->pipeline.at.grace)
        return step_uses_port(step);
    return port->blocks_all || step != STEP_PLAIN;
}

Reason port_reason(const Run *run)
{
    const Pipeline *pipeline = &run->pipeline;
    const Port *port = &pipeline->port;
    if (port->phase < PHASE_ACCESS || port->for_fetch)
        return REASON_TLB;
    if (port->phase == PHASE_X87)
        return REASON_X87;
    switch (outcome_job(port->outcome)) {
    case JOB_PORT: return REASON_IO;
    case JOB_WINDOW: return pipeline->bus.store_count ? REASON_STORE_QUEUE : REASON_VOODOO_FIFO;
    case JOB_UNCACHED:
    case JOB_VGA_PACKED:
    case JOB_VGA_PLANES: return REASON_VGA;
    default: break;
    }
    if (port->stage == PORT_WAITING && port->outcome & OUTCOME_L1_MISS)
        return miss_reason(outcome_job(port->outcome));
    if (pipeline->bus.store_count >= run->params->store_queue)
        return REASON_STORE_QUEUE;
    return pipeline->at.l1_open > run->now + 1 ? REASON_L1_MISS : REASON_INTERLOCK;
}

static void present(Run *run, unsigned phase, uint32_t outcome, Tick when)
{
    Pipeline *pipeline = &run->pipeline;
    pipeline->port.stage = PORT_PRESENTING;
    pipeline->port.phase = (uint8_t)phase;
    pipeline->port.outcome = (uint16_t)outcome;
    pipeline->at.present = when;
    pipeline->at.complete = TICK_NEVER;
    if (outcome & OUTCOME_HIT_CODE && phase == PHASE_ACCESS &&
        ask(run, ASK_STORED_LINE, 0) == pipeline->fetcher.target_line)
        fetch_forget_target(&pipeline->fetcher);
}

static void present_walk_step(Run *run, WalkStep step, unsigned delay)
{
    const Pipeline *pipeline = &run->pipeline;
    uint32_t page =
        pipeline->port.for_fetch ? page_of(pipeline->fetcher.line) | ARGUMENT_FOR_FETCH : 0;
    run->tally[TALLY_WALKS] += step == WALK_READ_DIRECTORY;
    present(run, step, ask(run, ASK_WALK, page | run->insn << ARGUMENT_WALK_INSN_SHIFT | step),
            run->now + (Tick)delay);
}

void port_begin(Run *run, char step, uint32_t outcome)
{
    Pipeline *pipeline = &run->pipeline;
    Port *port = &pipeline->port;
    bool store = step_stores(step), crosses = outcome & OUTCOME_CROSSES;
    bool in_memory = outcome_job(outcome) != JOB_PORT, walks = outcome & OUTCOME_TLB_MISS;
    *port =
        (Port){.store = store,
               .second_half_due = crosses,
               .optimistic = in_memory && !store && step != STEP_LATE_LOAD && !crosses && !walks,
               .blocks_all = in_memory && store,
               .just_began = true,
               .takes_tlb = in_memory,
               .code_page = outcome & OUTCOME_CODE_PAGE};
    if (step == STEP_CHECK) {
        present(run, PHASE_CHECK, 0, run->now + 1);
    } else if (walks) {
        present_walk_step(run, WALK_READ_DIRECTORY, TO_DATA_WALK_CLK);
    } else {
        /* A store, or a load from the address that D2 made, can skip the clock for the TLB. */
        bool early = in_memory && !crosses && (store || step == STEP_OPERAND_LOAD);
        present(run, PHASE_ACCESS, outcome, run->now + !early);
        if (early && store)
            pipeline->at.grace = run->now + 1;
    }
}

/* The x87 has its own bridge, so this needs neither the L1 nor the bus. */
void port_begin_x87(Run *run, Tick complete)
{
    run->pipeline.port = (Port){.stage = PORT_WAITING, .phase = PHASE_X87, .just_began = true};
    run->pipeline.at.complete = complete;
}

void port_begin_fetch_walk(Run *run)
{
    run->pipeline.port = (Port){.for_fetch = true};
    present_walk_step(run, WALK_READ_DIRECTORY, TO_FETCH_WALK_CLK);
}

static void finish(Run *run)
{
    run->pipeline.port = (Port){0};
    run->pipeline.at.grace = -1;
}

static void finish_walk(Run *run, bool present_in_memory)
{
    Port *port = &run->pipeline.port;
    if (port->for_fetch) {
        fetch_after_walk(run, present_in_memory);
        port->phase = PHASE_FETCH;
        return;
    }
    uint32_t outcome =
        present_in_memory ? ask(run, ASK_AGAIN, port->store ? ARGUMENT_STORE : 0) : OUTCOME_DROPPED;
    port->second_half_due = outcome & OUTCOME_CROSSES;
    present(run, PHASE_ACCESS, outcome, run->now + after_walk_step_clk[WALK_MARK_TABLE]);
    port->releases = !port->second_half_due;
}

static void begin_second_half(Run *run)
{
    Pipeline *pipeline = &run->pipeline;
    pipeline->port.second_half_due = false;
    uint32_t outcome = ask(run, ASK_SECOND_HALF,
                           access_argument(0, 0, pipeline->fetcher.paged) |
                               (pipeline->port.store ? ARGUMENT_STORE : 0));
    if (outcome & OUTCOME_TLB_MISS) {
        present_walk_step(run, WALK_READ_DIRECTORY, TO_SECOND_WALK_CLK);
    } else {
        present(run, PHASE_ACCESS, outcome, run->now + TO_SECOND_HALF_CLK);
        pipeline->port.releases = true;
    }
}

static void complete(Run *run)
{
    Port *port = &run->pipeline.port;
    run->pipeline.at.complete = -1;
    if (port->phase >= PHASE_ACCESS) {
        if (port->second_half_due)
            begin_second_half(run);
        else
            finish(run);
    } else if (port->outcome & OUTCOME_ABSENT || port->phase == WALK_MARK_TABLE) {
        finish_walk(run, !(port->outcome & OUTCOME_ABSENT));
    } else {
        present_walk_step(run, port->phase + 1, after_walk_step_clk[port->phase]);
    }
}

static void enter_l1(Run *run, bool store)
{
    Pipeline *pipeline = &run->pipeline;
    Times *at = &pipeline->at;
    uint16_t outcome = pipeline->port.outcome;
    at->l1_open = run->now + L1_BUSY_CLK;
    run->tally[store ? TALLY_STORES : TALLY_LOADS]++;
    if (store) {
        at->complete = run->now;
        if (!(outcome & OUTCOME_DROPPED)) {
            pipeline->bus.enqueuing = outcome;
            at->enqueue = run->now + 1;
        }
    } else if (outcome & OUTCOME_L1_MISS) {
        run->tally[TALLY_DATA_MISSES]++;
        pipeline->bus.fill = outcome;
        at->fill_wanted = run->now + L1_BUSY_CLK;
        at->l1_open = TICK_NEVER;
    } else {
        at->complete = run->now + 1;
    }
}

static void offer(Run *run, bool l1_open)
{
    Pipeline *pipeline = &run->pipeline;
    Port *port = &pipeline->port;
    if (port->phase == PHASE_CHECK) {
        pipeline->at.complete = run->now;
    } else if (outcome_job(port->outcome) >= JOB_UNCACHED) {
        /* The bus sets the time when it takes the access. */
        if (pipeline->at.complete == TICK_NEVER)
            return;
    } else if (l1_open) {
        enter_l1(run,
                 port->phase == PHASE_ACCESS ? port->store : port->phase >= WALK_MARK_DIRECTORY);
    } else {
        return;
    }
    port->stage = PORT_WAITING;
    if (port->optimistic) {
        pipeline->at.grace = run->now + 1;
        port->blocks_all = true;
    }
}

void port_advance(Run *run, bool l1_open)
{
    Pipeline *pipeline = &run->pipeline;
    Port *port = &pipeline->port;
    if (port->stage == PORT_IDLE)
        return;
    if (port->takes_tlb)
        fetch_lose_tlb(&pipeline->fetcher, port->code_page);
    port->just_began = port->takes_tlb = port->code_page = false;

    if (port->phase == PHASE_FETCH) {
        if (pipeline->fetcher.stage == FETCH_ARRIVING && run->now >= pipeline->at.fetch)
            finish(run);
        return;
    }
    if (port->stage == PORT_PRESENTING && run->now >= pipeline->at.present)
        offer(run, l1_open);
    if (port->stage == PORT_WAITING && run->now >= pipeline->at.complete)
        complete(run);
    /* Once a store's last part is translated it cannot fault, and other steps may go on. */
    if (port->releases && run->now + 1 >= pipeline->at.present)
        port->blocks_all = port->releases = false;
}
