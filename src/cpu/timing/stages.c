/* Describes the pipeline model's present clock to a watcher (cpu/stages.h). */
#include "cpu/core.h"
#include "cpu/timing/x87_timing.h"

const char *const cpu_stage_names[] = {"fetch",     "d1",          "d2", "execute",
                                       "data_port", "store_queue", "x87"};

static const CpuStageState idle = {.state = "idle"};

void cpu_watch_clocks(Cpu *cpu, CpuClockWatcher watcher)
{
    CpuClockWatch *watch = &cpu->observation.watch;
    if (watcher.clock != watch->watcher.clock || watcher.user != watch->watcher.user)
        *watch = (CpuClockWatch){.watcher = watcher};
    /* A private state has no recorded paths, so the model runs. */
    if (watcher.clock)
        cpu_memo_edit_state(&cpu->timing.memo);
}

static CpuStageState working_on(uint32_t linear)
{
    return (CpuStageState){"working", .holds = true, .linear = linear};
}

static CpuStageState stalled_with(uint32_t linear, const char *state)
{
    return (CpuStageState){state, .stalled = true, .holds = true, .linear = linear};
}

static CpuStageState fetch_state(const Fetcher *fetcher)
{
    if (fetcher->stage == FETCH_IDLE)
        return idle;
    if (fetcher->stage == FETCH_WALKING)
        return stalled_with(fetcher->line, cpu_reason_name(REASON_TLB));
    return fetcher->missed
               ? stalled_with(fetcher->line, cpu_reason_name(miss_reason(fetcher->cycle)))
               : working_on(fetcher->line);
}

static CpuStageState d1_state(const PipelineSim *sim, uint32_t linear, RelativeClock decoded)
{
    if (cpu_byte_visible(&sim->pipeline, linear) > sim->now)
        return idle;
    if (decoded >= NEVER)
        return stalled_with(linear, cpu_reason_name(REASON_FETCH));
    CpuStageState state = working_on(linear);
    state.state = decoded < sim->now ? "decoded" : state.state;
    return state;
}

/* D1 is shown with the instruction that is next to enter D2, even once it has decoded that. */
static void describe_decoder(const PipelineSim *sim, CpuClock *clock)
{
    const DecodeEntry *entry = &sim->upcoming[sim->next_upcoming];
    const DecodeEntry *end = sim->upcoming + COUNT_OF(sim->upcoming);
    uint32_t linear = sim->pipeline.fetcher.next_insn;
    clock->stages[CPU_STAGE_D1] = clock->stages[CPU_STAGE_D2] = idle;
    if (entry == end || !entry->length)
        return;
    RelativeClock decoded = cpu_leaves_d1(sim, 0);
    if (decoded >= sim->now && !sim->issuing) {
        clock->stages[CPU_STAGE_D1] = d1_state(sim, linear, decoded);
        return;
    }
    clock->stages[CPU_STAGE_D2] = working_on(linear);
    clock->stages[CPU_STAGE_D2].state = sim->issuing ? "issuing" : "waiting";
    if (entry + 1 < end && entry[1].length)
        clock->stages[CPU_STAGE_D1] = d1_state(sim, linear + entry->length, cpu_leaves_d1(sim, 1));
}

static int awaited_register(const PipelineSim *sim)
{
    if (sim->reason != REASON_INTERLOCK || sim->next_upcoming || cpu_port_stalls(sim, STEP_PLAIN))
        return CPU_NO_REGISTER;
    const Hazards *hazards = &sim->pipeline.hazards;
    const DecodeEntry *next = sim->upcoming;
    unsigned addresses = next->address_registers | (next->uses_stack ? 1 << ESP / 4 : 0);
    unsigned awaited = (addresses & hazards->result) | (next->watched_registers & hazards->late);
    if (hazards->blocks_data)
        awaited |= next->data_registers & hazards->result;
    if (hazards->is_load)
        awaited |= next->modrm_registers & hazards->result;
    return awaited ? __builtin_ctz(awaited) : CPU_NO_REGISTER;
}

static CpuStageState port_state(const PipelineSim *sim)
{
    if (sim->pipeline.port.stage == PORT_IDLE)
        return idle;
    CpuReason reason = cpu_port_reason(sim);
    if (reason == REASON_INTERLOCK)
        return (CpuStageState){.state = sim->pipeline.port.store ? "storing" : "loading"};
    return (CpuStageState){cpu_reason_name(reason), .stalled = true};
}

static CpuStageState store_queue_state(const PipelineSim *sim)
{
    unsigned count = sim->pipeline.bus.store_count;
    bool full = count >= sim->params->store_queue;
    return count ? (CpuStageState){full ? "full" : "draining", .stalled = full} : idle;
}

static CpuStageState x87_state(const PipelineSim *sim, CpuClockWatch *watch, uint64_t cycle)
{
    RelativeClock left = x87_timing_done(&sim->pipeline) - sim->now;
    if (left <= 0 || !watch->has_issued)
        return idle;
    /* A later command waits in its queue, and takes over when the earlier work is done. */
    if (cycle >= watch->x87_done) {
        watch->x87_user = watch->x87_latest;
        watch->x87_done = cycle + (uint64_t)left;
    }
    return watch->x87_user ? working_on(watch->x87_user) : (CpuStageState){.state = "working"};
}

static void note_issue(const PipelineSim *sim, CpuClockWatch *watch)
{
    watch->has_issued = true;
    watch->executing = sim->pipeline.fetcher.next_insn;
    if (sim->cpu->block->insns[sim->insn].op == OP_X87)
        watch->x87_latest = watch->executing;
    for (unsigned i = 0; i < COUNT_OF(watch->producers); i++)
        if (bit(sim->upcoming[sim->next_upcoming].result, i))
            watch->producers[i] = watch->executing;
}

NEVER_INLINE void cpu_tell_stages(const PipelineSim *sim)
{
    CpuClockWatch *watch = &sim->cpu->observation.watch;
    const CpuStep *step = &sim->cpu->observation.step;
    uint64_t cycle = sim->cpu->cycles + sim->elapsed + (uint64_t)sim->now;
    CpuClock clock = {
        .clock = clock_of_cycle(sim->cpu, cycle),
        .stages = {[CPU_STAGE_FETCH] = fetch_state(&sim->pipeline.fetcher),
                   [CPU_STAGE_EXECUTE] = {cpu_reason_name(sim->reason),
                                          sim->reason != REASON_EXECUTING &&
                                              sim->reason != REASON_HALTED,
                                          watch->has_issued, watch->executing},
                   [CPU_STAGE_DATA_PORT] = port_state(sim),
                   [CPU_STAGE_STORE_QUEUE] = store_queue_state(sim),
                   [CPU_STAGE_X87] = x87_state(sim, watch, cycle)},
        .reason = sim->reason,
        .issues = sim->issuing,
        .queued_stores = sim->pipeline.bus.store_count,
        .awaited = awaited_register(sim),
        .cs = step->cs,
        .cs_base = step->linear - step->eip,
        .code32 = step->code32,
    };
    describe_decoder(sim, &clock);
    if (clock.awaited != CPU_NO_REGISTER)
        clock.producer = watch->producers[clock.awaited];
    if (sim->issuing)
        note_issue(sim, watch);
    watch->watcher.clock(watch->watcher.user, &clock);
}
