/*
 * The load pipe of the September revision, which z486.sv calls the VIPT path.
 *
 * A MOV, a 32-bit MOVZX or MOVSX, or an ALU operation from memory runs no microcode. It reads the
 * L1's tags and a small TLB as it issues, compares them in the next clock, and writes back in the
 * one after, so one load can issue in every clock:
 *
 *   hit                  issue  execute  write back
 *   miss                 issue  execute  data port ...  write back
 *   read port not free   issue  -        replay ...     execute  write back
 *
 * A miss starts again through the data port, in the background. A load that issues behind it waits
 * to be replayed; any other instruction waits to issue.
 */
#include "cpu/timing/microcode.h"
#include "cpu/timing/pipeline.h"

/* The L1 is looking up the store that it took in the last clock. Its read port is free. */
static bool store_in_lookup(const PipelineSim *sim)
{
    return sim->now == sim->pipeline.at.enqueue;
}

/* A fast store has entered the L1 in this very clock. */
static bool fast_store_enters(const PipelineSim *sim)
{
    return sim->now < sim->pipeline.at.enqueue;
}

static bool l1_is_readable(const PipelineSim *sim)
{
    return cpu_l1_is_open(sim) || store_in_lookup(sim);
}

static bool port_is_busy(const DataPort *port)
{
    return port->stage != PORT_IDLE && !port->for_fetch;
}

static bool on_slow_path(const LoadPipe *load)
{
    return load->stage == LOAD_REQUESTING || load->stage == LOAD_WAITING;
}

bool cpu_load_pipe_admits(const PipelineSim *sim, const DecodeEntry *entry)
{
    const LoadPipe *load = &sim->pipeline.load;
    uint8_t pending = (load->stage != LOAD_NONE ? load->result : 0) |
                      (load->alu_written_back ? load->written_back : 0);
    uint8_t needed = entry->modrm_registers | (entry->uses_stack ? 1 << ESP / 4 : 0);
    if (pending & needed || on_slow_path(load))
        return false;
    if (entry->early_load)
        return l1_is_readable(sim);
    if (entry->fast_rmw && !entry->locked &&
        (port_is_busy(&sim->pipeline.port) || !(l1_is_readable(sim) || fast_store_enters(sim))))
        return false;
    return load->stage == LOAD_NONE || (load->stage == LOAD_HITS && !load->is_alu);
}

/* The data port has priority on the read port. With `may_share`, a store to the same dword shares.
 */
static EarlyResult read_tags(PipelineSim *sim, ProbeKind kind, bool may_share)
{
    const DataPort *port = &sim->pipeline.port;
    bool demand = port->stage == PORT_PRESENTING && port->phase != PHASE_FETCH &&
                  sim->now >= sim->pipeline.at.present;
    if (!demand && !fast_store_enters(sim))
        return cpu_probe_access(sim, kind, store_in_lookup(sim) ? ARGUMENT_IF_OTHER_SET : 0);
    bool store = !demand || (port->store && port->phase == PHASE_ACCESS &&
                             !bit(DIRECT_CYCLES, outcome_cycle(port->outcome)));
    return may_share && store && !store_in_lookup(sim)
               ? cpu_probe_access(sim, kind, ARGUMENT_IF_SAME_DWORD)
               : EARLY_REFUSED;
}

static void next_clock(PipelineSim *sim)
{
    cpu_pipeline_tick(sim);
    cpu_age_results(&sim->pipeline.hazards);
    sim->reason = cpu_load_pipe_reason(sim);
}

/* From the load's issue to its execute clock. */
void cpu_load_pipe_run(PipelineSim *sim, const DecodeEntry *entry)
{
    CpuPipeline *pipeline = &sim->pipeline;
    bool behind_miss = pipeline->load.stage == LOAD_MISSES;
    EarlyResult result = behind_miss || sim->store_is_resident
                             ? EARLY_REFUSED
                             : read_tags(sim, PROBE_EARLY_LOAD, true);
    if (result == EARLY_REFUSED && !behind_miss)
        next_clock(sim);
    while (result == EARLY_REFUSED && cpu_pipeline_alive(sim)) {
        next_clock(sim);
        if (pipeline->load.stage == LOAD_NONE && !port_is_busy(&pipeline->port) &&
            l1_is_readable(sim))
            result = read_tags(sim, PROBE_EARLY_LOAD, false);
    }
    next_clock(sim);
    sim->reason = REASON_EXECUTING;
    sim->counts[CPU_COUNT_LOADS] += result == EARLY_HIT;
    pipeline->load.stage = result == EARLY_HIT ? LOAD_HITS : LOAD_MISSES;
    pipeline->load.result = entry->result;
    pipeline->load.is_alu = entry->writes_flags;
}

/* In the clock in which a read-modify-write issues. It is not replayed: its microcode takes over.
 */
bool cpu_load_pipe_reads_rmw(PipelineSim *sim)
{
    bool hit = !sim->upcoming[0].locked && read_tags(sim, PROBE_EARLY_RMW, true) == EARLY_HIT;
    sim->counts[CPU_COUNT_LOADS] += hit;
    return hit;
}

void cpu_load_pipe_advance(PipelineSim *sim)
{
    LoadPipe *load = &sim->pipeline.load;
    const DataPort *port = &sim->pipeline.port;
    if (load->stage == LOAD_HITS || (load->stage == LOAD_WAITING && !port_is_busy(port))) {
        *load = (LoadPipe){.written_back = load->result, .alu_written_back = load->is_alu};
        return;
    }
    load->written_back = load->alu_written_back = 0;
    if (load->stage == LOAD_MISSES) {
        load->stage = LOAD_REQUESTING;
    } else if (load->stage == LOAD_REQUESTING && port->stage == PORT_IDLE) {
        load->stage = LOAD_WAITING;
        cpu_port_begin(sim, STEP_OPERAND_LOAD, cpu_probe_access(sim, PROBE_SLOW_LOAD, 0));
    }
}

/* Why a clock is lost to the load pipe. */
CpuReason cpu_load_pipe_reason(const PipelineSim *sim)
{
    bool starts_again = on_slow_path(&sim->pipeline.load) && sim->pipeline.port.stage == PORT_IDLE;
    return starts_again ? REASON_L1_MISS : cpu_port_reason(sim);
}
