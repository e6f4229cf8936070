/* The pipeline's clock, and its state between instructions. */
#include "cpu/timing/pipeline.h"

#include "cpu/core.h"

/* No instruction spends longer in D1 than this, so nothing older can hold one up. */
enum { HORIZON_CLK = MAX_INSN_BYTES + 5 };

/* Far beyond any real wait. Only a damaged saved state gets here. */
enum { WEDGED_CLK = 1 << 20 };

_Static_assert(sizeof(CpuPipeline) == sizeof(PipelineTimes) + sizeof(Fetcher) + sizeof(DataPort) +
                                          sizeof(CpuBus) + sizeof(LoadPipe) + sizeof(Hazards),
               "Pipeline must have no padding");

uint32_t cpu_probe(PipelineSim *sim, ProbeKind kind, uint32_t argument)
{
    if (!sim->cpu)
        return 0;
    unsigned index = sim->probe_count++;
    uint32_t result = index < sim->known_count ? sim->probes[index].result
                                               : cpu_caches_probe(sim->cpu, kind, argument);
    if (index < MAX_PROBES)
        sim->probes[index] = (Probe){kind, argument, result};
    return result;
}

uint32_t cpu_probe_access(PipelineSim *sim, ProbeKind kind, uint32_t flags)
{
    const Fetcher *fetcher = &sim->pipeline.fetcher;
    return cpu_probe(sim, kind,
                     access_argument(sim->insn, fetcher->next_insn, fetcher->paged) | flags);
}

/* Each unit acts on what the others were doing when the clock began, hence the order. */
void cpu_pipeline_tick(PipelineSim *sim)
{
    if (UNLIKELY(sim->watched))
        cpu_tell_stages(sim);
    bool l1_open = cpu_l1_is_open(sim);
    cpu_load_pipe_advance(sim);
    cpu_fetch_look_up(sim);
    cpu_bus_advance(sim);
    cpu_port_advance(sim, l1_open);
    cpu_fetch_advance(sim);
    if (sim->issuing)
        cpu_complete_issue(sim);
    sim->counts[sim->reason]++;
    sim->now++;
}

bool cpu_pipeline_alive(PipelineSim *sim)
{
    if (LIKELY(sim->now < WEDGED_CLK))
        return true;
    if (sim->cpu)
        log_once(sim->cpu->log, "cpu: the timing model was stuck, and starts afresh");
    return false;
}

/* Clamps a past time to the horizon. Times up to the chaining decision keep their distance from it.
 */
static RelativeClock past(RelativeClock time, RelativeClock decided, RelativeClock now)
{
    if (time > decided)
        return MAX(time - now, 1 - HORIZON_CLK);
    return MAX(decided - now, -HORIZON_CLK) + MAX(time - decided, -HORIZON_CLK);
}

static RelativeClock future(RelativeClock time, RelativeClock now)
{
    return time == NEVER ? time : MAX(time - now, -1);
}

/* Makes the present clock 0 and clamps old times, so that equivalent states become equal. */
void cpu_pipeline_retire(PipelineSim *sim)
{
    PipelineTimes *at = &sim->pipeline.at;
    RelativeClock now = sim->now, decided = at->decided;
#define SHIFT_PAST(name)   at->name = past(at->name, decided, now);
#define SHIFT_FUTURE(name) at->name = future(at->name, now);
    PAST_TIMES(SHIFT_PAST)
    FUTURE_TIMES(SHIFT_FUTURE)
    at->issued_before = MAX(at->issued_before, at->decoded);
    at->older_line = MAX(at->older_line, at->decoded);
    at->newer_line = MAX(at->newer_line, at->decoded);
    sim->elapsed += (uint32_t)now;
    sim->now = 0;
    if (now >= WEDGED_CLK)
        cpu_pipeline_start(&sim->pipeline, sim->pipeline.fetcher.next_insn);
}

void cpu_pipeline_idle(PipelineSim *sim, unsigned clocks, CpuReason reason)
{
    Hazards *hazards = &sim->pipeline.hazards;
    *hazards =
        (Hazards){.in_repeat = hazards->in_repeat, .tests_interrupt = hazards->tests_interrupt};
    sim->reason = reason;
    while (clocks--)
        cpu_pipeline_tick(sim);
    cpu_pipeline_retire(sim);
}

void cpu_pipeline_start(CpuPipeline *pipeline, uint32_t linear)
{
    memset(pipeline, 0, sizeof *pipeline);
#define SET_PAST(name) pipeline->at.name = -1;
    PAST_TIMES(SET_PAST)
    FUTURE_TIMES(SET_PAST)
    pipeline->fetcher.next_insn = linear;
    pipeline->fetcher.queue_end = linear & -(uint32_t)L1_LINE_BYTES;
}

static void serialize_times(PipelineTimes *at, State *state)
{
#define SERIALIZE_TIME(name)                                                                       \
    STATE_FIELD(state, at, name);                                                                  \
    state_require(state, at->name >= -2 * HORIZON_CLK && at->name <= NEVER, #name);
    state_enter(state, "at");
    PAST_TIMES(SERIALIZE_TIME)
    FUTURE_TIMES(SERIALIZE_TIME)
    state_leave(state);
}

static void serialize_fetcher(Fetcher *fetcher, State *state)
{
    state_enter(state, "fetcher");
    STATE_FIELD(state, fetcher, next_insn);
    STATE_FIELD(state, fetcher, queue_end);
    STATE_FIELD(state, fetcher, line);
    STATE_FIELD(state, fetcher, target_line);
    STATE_FIELD(state, fetcher, tlb_page);
    STATE_FIELD(state, fetcher, stage);
    STATE_FIELD(state, fetcher, purpose);
    STATE_VALUE(state, "job", fetcher->cycle);
    STATE_FIELD(state, fetcher, target_wanted);
    STATE_FIELD(state, fetcher, target_valid);
    STATE_FIELD(state, fetcher, target_dropped);
    STATE_FIELD(state, fetcher, drop_next);
    STATE_FIELD(state, fetcher, redirected);
    STATE_FIELD(state, fetcher, missed);
    STATE_FIELD(state, fetcher, paged);
    state_leave(state);
}

static void serialize_port(DataPort *port, State *state)
{
    state_enter(state, "port");
    STATE_FIELD(state, port, outcome);
    STATE_FIELD(state, port, stage);
    STATE_FIELD(state, port, phase);
    STATE_FIELD(state, port, store);
    STATE_FIELD(state, port, for_fetch);
    STATE_FIELD(state, port, second_half_due);
    STATE_FIELD(state, port, optimistic);
    STATE_FIELD(state, port, blocks_all);
    STATE_FIELD(state, port, releases);
    STATE_FIELD(state, port, just_began);
    STATE_FIELD(state, port, takes_tlb);
    STATE_FIELD(state, port, code_page);
    STATE_FIELD(state, port, second_port_clk);
    state_require(state, port->phase < PHASES, "phase");
    state_leave(state);
}

static void serialize_bus(CpuBus *bus, State *state)
{
    state_enter(state, "bus");
    STATE_FIELD(state, bus, fill);
    STATE_FIELD(state, bus, enqueuing);
    STATE_ARRAY(state, bus, stores);
    STATE_FIELD(state, bus, store_count);
    STATE_FIELD(state, bus, data_request);
    STATE_FIELD(state, bus, holder);
    state_require(state, bus->store_count <= MAX_STORE_QUEUE, "store_count");
    state_leave(state);
}

static void serialize_load_pipe(LoadPipe *load, State *state)
{
    state_enter(state, "load_pipe");
    STATE_FIELD(state, load, stage);
    STATE_FIELD(state, load, result);
    STATE_FIELD(state, load, written_back);
    STATE_FIELD(state, load, is_alu);
    STATE_FIELD(state, load, alu_written_back);
    state_leave(state);
}

static void serialize_hazards(Hazards *hazards, State *state)
{
    state_enter(state, "lead");
    STATE_FIELD(state, hazards, kind);
    STATE_FIELD(state, hazards, slot);
    STATE_FIELD(state, hazards, last);
    STATE_FIELD(state, hazards, result);
    STATE_FIELD(state, hazards, moves_stack);
    STATE_FIELD(state, hazards, blocks_address);
    STATE_FIELD(state, hazards, blocks_data);
    STATE_FIELD(state, hazards, late);
    STATE_FIELD(state, hazards, is_load);
    STATE_FIELD(state, hazards, is_move);

    STATE_FIELD(state, hazards, writes_flags);
    STATE_FIELD(state, hazards, flags_in_last_step);
    STATE_FIELD(state, hazards, is_shift);
    STATE_FIELD(state, hazards, late_now);
    STATE_FIELD(state, hazards, late_before);
    STATE_FIELD(state, hazards, late_shifts);
    STATE_FIELD(state, hazards, in_repeat);
    STATE_FIELD(state, hazards, tests_interrupt);
    state_leave(state);
}

void cpu_pipeline_serialize(CpuPipeline *pipeline, State *state)
{
    serialize_times(&pipeline->at, state);
    serialize_fetcher(&pipeline->fetcher, state);
    serialize_port(&pipeline->port, state);
    serialize_bus(&pipeline->bus, state);
    serialize_load_pipe(&pipeline->load, state);
    serialize_hazards(&pipeline->hazards, state);
}
