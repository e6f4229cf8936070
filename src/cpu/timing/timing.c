#include "cpu/timing/timing.h"

#include "cpu/inspect.h"
#include "cpu/timing/x87_timing.h"

/* Raise this when the saved timing state changes its meaning. Older states then load cold. */
enum { MODEL_VERSION = 2 };

enum { IDLE_CHUNK_CLK = 64 };

static bool is_exact(const Cpu *cpu)
{
    return cpu->config.timing == TIMING_EXACT;
}

/* Ends each list of accesses with an entry that belongs to no instruction. */
static void close_trace(ExecTrace *trace)
{
    trace->loads.end->insn = trace->stores.end->insn = UINT8_MAX;
}

static void empty_trace(ExecTrace *trace)
{
    trace->loads.unread = trace->loads.end = trace->loads.entries;
    trace->stores.unread = trace->stores.end = trace->stores.entries;
    if (UNLIKELY(trace->needs_clearing)) {
        memset(trace->dynamic, 0, sizeof trace->dynamic);
        trace->needs_clearing = false;
        trace->spill.size = 0;
    }
}

void cpu_timing_drop_trace(Cpu *cpu)
{
    cpu->trace.dirtied_page = false;
    if (is_exact(cpu))
        empty_trace(&cpu->trace);
}

static void charge_fixed(Cpu *cpu, unsigned first, const Insn *last)
{
    cpu->cycles += last->fixed_cycles + (cpu->jumped ? FIXED_JUMP_CYCLES : 0u) -
                   (first ? cpu->block->insns[first - 1].fixed_cycles : 0);
}

static void charge_exact(Cpu *cpu, unsigned first, const Insn *last, bool repeating, bool paged)
{
    close_trace(&cpu->trace);
    MemoKey key = {.jumped = cpu->jumped,
                   .repeating = repeating,
                   .first = first,
                   .last = (uint32_t)((const uint8_t *)last - cpu->blocks.arena),
                   .next_linear = cpu->segments[CS].base + cpu->eip};
    cpu_memo_time(cpu, key, paged);
}

void cpu_timing_charge(Cpu *cpu, unsigned first, const Insn *last, bool repeating)
{
    if (is_exact(cpu))
        charge_exact(cpu, first, last, repeating, block_mode(cpu->block) & MODE_PAGED);
    else
        charge_fixed(cpu, first, last);
}

void cpu_timing_charge_one(Cpu *cpu, const Insn *insn)
{
    cpu_timing_charge(cpu, insn->number, insn, cpu->repeating);
    if (is_exact(cpu))
        empty_trace(&cpu->trace);
}

void cpu_timing_charge_block(Cpu *cpu, Timing timing, bool paged, const Insn *last)
{
    if (timing == TIMING_FAST) {
        charge_fixed(cpu, 0, last);
    } else {
        charge_exact(cpu, 0, last, false, paged);
        empty_trace(&cpu->trace);
    }
}

void cpu_timing_init(Cpu *cpu)
{
    CpuTiming *timing = &cpu->timing;
    timing->rules = cpu_rules_of(&cpu->config);
    cpu_caches_init(&timing->caches, &cpu->config.params, timing->rules);
    cpu_memo_init(&timing->memo);
    cpu_timing_drop_trace(cpu);
}

void cpu_timing_free(Cpu *cpu)
{
    l2_free(&cpu->timing.caches.l2);
    cpu_memo_free(&cpu->timing.memo);
}

void cpu_timing_reset(Cpu *cpu)
{
    cpu->timing.stale_code = (StaleCode){0};
    cpu_pipeline_start(cpu_memo_edit_state(&cpu->timing.memo), cpu->segments[CS].base + cpu->eip);
}

/* Fast timing assumes that a hardwired instruction chains, unless it stores and so holds the L1. */
static unsigned fixed_cycles(const Insn *insn, unsigned mode)
{
    if (insn->op == OP_X87 || insn->op == OP_WAIT)
        return x87_timing_cost(insn, mode).typical;
    RoutineInputs typical = {.mode = mode, .resumed = true, .repeating = true};
    Routine routine = cpu_routine_of(insn, &typical);
    RoutineSize size = cpu_routine_size(&routine);
    bool stores = size.accesses && insn->src != MEMORY && insn->op != OP_POP;
    return size.steps - (cpu_decode_entry(insn, 0).hardwired && !stores);
}

/* An upper bound: every access misses every cache and the TLB, and every branch fetches a line. */
static uint32_t worst_cycles(const Cpu *cpu, const Block *block)
{
    enum {
        DECODE_AND_RETRY_CLK = 8,
        ACCESS_CLK = 8,
        WALK_CLK = 20,
        BUS_CYCLES_A_WALK = 4,
        REFETCH_LINES = 3
    };
    const CpuParams *params = &cpu->config.params;
    unsigned steps = block->bytes, second_halves = 0, lookups = block->bytes / L1_LINE_BYTES + 4;
    bool uses_x87 = false;
    for (const Insn *insn = block->insns; insn < block->insns + block->count; insn++) {
        RoutineInputs longest = {.mode = block_mode(block), .dynamic = 32, .flags_unsettled = true};
        Routine routine = cpu_routine_of(insn, &longest);
        RoutineSize size = cpu_routine_size(&routine);
        if (cpu_decode_entry(insn, cpu->timing.rules).fast_rmw)
            size = (RoutineSize){size.steps + RMW_FALLBACK_CLK, size.accesses + RMW_REREADS};
        if (insn->op == OP_X87 || insn->op == OP_WAIT) {
            X87Cost cost = x87_timing_cost(insn, block_mode(block));
            size = (RoutineSize){cost.worst, cost.accesses};
            uses_x87 = true;
        }
        steps += size.steps + DECODE_AND_RETRY_CLK;
        second_halves += insn->size > 1 ? size.accesses : 0;
        lookups += size.accesses + (insn->op == OP_JCC);
        if (insn->op == OP_CLI || insn->op == OP_STI || insn->op == OP_LOOP)
            lookups += REFETCH_LINES;
    }
    /* The access that the block before left unfinished counts too. */
    lookups += 2;
    /* A second half walks only in another page, and such an access ends the block. */
    unsigned walks = block_mode(block) & MODE_PAGED ? lookups + 1 : 0;
    lookups += second_halves;
    unsigned bus_cycles = lookups + walks * BUS_CYCLES_A_WALK + params->store_queue + 1;
    return steps + lookups * ACCESS_CLK + walks * WALK_CLK +
           bus_cycles * cpu_bus_worst_clk(params, cpu->pins.ddr.worst_clk) +
           (uses_x87 ? X87_LONGEST_CLK : 0);
}

void cpu_timing_prepare(const Cpu *cpu, Block *block, bool stepped)
{
    if (is_exact(cpu)) {
        block->worst_cycles = stepped ? UINT32_MAX : worst_cycles(cpu, block);
        return;
    }
    unsigned total = 0;
    for (Insn *insn = block->insns; insn < block->insns + block->count; insn++) {
        total += fixed_cycles(insn, block_mode(block));
        insn->fixed_cycles = total;
    }
    block->worst_cycles = stepped ? UINT32_MAX : total + FIXED_JUMP_CYCLES;
}

void cpu_timing_enter_handler(Cpu *cpu)
{
    if (!is_exact(cpu)) {
        cpu->cycles += FIXED_HANDLER_CYCLES;
        return;
    }
    cpu->timing.stale_code = (StaleCode){0};
    close_trace(&cpu->trace);
    cpu_memo_time_handler_entry(cpu);
    cpu_timing_drop_trace(cpu);
}

bool cpu_timing_takes_interrupt(const Cpu *cpu)
{
    enum { LONG_AGO_CLK = 1000 };
    uint64_t pending = cpu->timing.interrupt_cycle;
    if (!is_exact(cpu) || pending == 0)
        return true;
    /* HLT's waiting step runs in the clock in which the interrupt is pending. */
    if (cpu->halted || pending == AFTER_POPF)
        return pending <= cpu->cycles + 1;
    uint8_t bytes[MAX_INSN_BYTES];
    size_t known = cpu_peek(cpu, cpu->segments[CS].base + cpu->eip, bytes, sizeof bytes);
    Insn insn;
    DecodeEntry next = {0};
    if (cpu_decode(&insn, bytes, (unsigned)known, cpu->code_mode))
        next = cpu_decode_entry(&insn, cpu->timing.rules);
    PipelineSim sim = {.pipeline = *cpu_memo_state(&cpu->timing.memo),
                       .rules = cpu->timing.rules,
                       .params = &cpu->config.params};
    int64_t ahead = MIN(MAX((int64_t)(pending - cpu->cycles), -LONG_AGO_CLK), INTERRUPT_CLK);
    return cpu_pipeline_takes_interrupt(&sim, &next, (RelativeClock)ahead);
}

/* Queued stores and fetches go on in a stall. Once the state stops changing, the rest is skipped.
 */
void cpu_timing_stall(Cpu *cpu, uint64_t until, CpuReason reason)
{
    Memo *memo = &cpu->timing.memo;
    uint64_t first_cycle = cpu->cycles;
    while (is_exact(cpu) && cpu->cycles < until) {
        CpuPipeline before = *cpu_memo_state(memo);
        uint32_t clocks = (uint32_t)MIN(until - cpu->cycles, IDLE_CHUNK_CLK);
        MemoKey key = {.stall_reason = reason, .stall_clocks = clocks};
        key.stalls = true;
        cpu_memo_time(cpu, key, false);
        if (cpu->cycles < until && memcmp(&before, cpu_memo_state(memo), sizeof before) == 0)
            break;
    }
    if (cpu->cycles < until) {
        memo->totals[reason] += until - cpu->cycles;
        cpu->cycles = until;
    }
    if (is_observed(cpu))
        cpu_observe_wait(cpu, first_cycle, reason);
}

/* Fast timing counts only stalls, so every other clock goes to `executing`. */
static void total_up(Cpu *cpu)
{
    uint64_t *totals = cpu->timing.memo.totals, counted = 0;
    cpu_memo_sum(&cpu->timing.memo);
    if (is_exact(cpu))
        return;
    for (unsigned reason = 0; reason < REASON_COUNT; reason++)
        counted += totals[reason];
    totals[REASON_EXECUTING] += cpu->cycles - counted;
}

/*
 * A run can stop in the middle of an instruction, whose clocks are all charged, or of a wait for
 * the Voodoo, whose clocks are not yet. Gives that surplus or deficit by reason, so that a report
 * adds up.
 */
static void find_unspent(const Cpu *cpu, int64_t unspent[REASON_COUNT])
{
    int64_t ahead = (int64_t)(cpu->cycles - cycle_of_clock(cpu, cpu->scheduler->now));
    memset(unspent, 0, REASON_COUNT * sizeof *unspent);
    if (ahead < 0) {
        bool read = cpu->devices.queue[0].kind == DEVICE_WINDOW_READ;
        unspent[read ? REASON_VOODOO_READ : REASON_VOODOO_FIFO] = ahead;
        return;
    }
    for (unsigned reason = REASON_COUNT; is_exact(cpu) && reason-- > 0;)
        if (reason != REASON_EXECUTING)
            ahead -= unspent[reason] = MIN(ahead, cpu_memo_counts(&cpu->timing.memo)[reason]);
    unspent[REASON_EXECUTING] = ahead;
}

#define REASON_KEY(name, key) #key,
#define EVENT_KEY(name, key)  key,
static const char *const counter_names[CPU_COUNTERS] = {REASONS(REASON_KEY) EVENTS(EVENT_KEY)};

const char *cpu_reason_name(CpuReason reason)
{
    return counter_names[reason];
}

void cpu_timing_counters(Cpu *cpu, const Counters *counters)
{
    const uint64_t *totals = cpu->timing.memo.totals;
    int64_t unspent[REASON_COUNT];
    total_up(cpu);
    find_unspent(cpu, unspent);
    for (unsigned i = 0; i < REASON_COUNT; i++)
        counters_put(counters, totals[i] - (uint64_t)unspent[i], "cpu.clocks.%s", counter_names[i]);
    for (unsigned i = REASON_COUNT; i < CPU_COUNTERS && is_exact(cpu); i++)
        counters_put(counters, totals[i], "%s", counter_names[i]);
}

/* Returns whether the state was saved under this very model. */
static bool serialize_model(const Cpu *cpu, State *state)
{
    CpuConfig saved = cpu->config;
    uint32_t version = MODEL_VERSION;
    STATE_VALUE(state, "version", version);
    if (version != MODEL_VERSION)
        return false;
    STATE_FIELD(state, &saved, timing);
    STATE_FIELD(state, &saved, profile);
    params_serialize(cpu_params, &saved.params, state);
    return saved.timing == cpu->config.timing && saved.profile == cpu->config.profile &&
           memcmp(&saved.params, &cpu->config.params, sizeof saved.params) == 0;
}

void cpu_timing_serialize(Cpu *cpu, State *state)
{
    Memo *memo = &cpu->timing.memo;
    int64_t unspent[REASON_COUNT] = {0};
    if (!state_loading(state)) {
        total_up(cpu);
        find_unspent(cpu, unspent);
    }
    for (unsigned i = 0; i < CPU_COUNTERS; i++)
        STATE_VALUE(state, counter_names[i], memo->totals[i]);
    STATE_BUFFER(state, "unspent", unspent, REASON_COUNT);
    if (state_loading(state)) {
        for (unsigned i = 0; i < REASON_COUNT; i++)
            cpu_memo_edit_counts(memo)[i] = (uint32_t)MAX(unspent[i], 0);
        cpu_timing_reset(cpu);
    }

    bool same_model = serialize_model(cpu, state);
    if (!is_exact(cpu))
        return;
    if (!same_model) {
        log_line(cpu->log, "cpu: the state was saved under other timing, so the caches start cold");
        return;
    }
    STATE_FIELD(state, &cpu->timing, interrupt_cycle);
    uint64_t pending = cpu->timing.interrupt_cycle;
    state_require(state,
                  pending == AFTER_POPF ||
                      pending <= MAX(cpu->cycles, cycle_of_clock(cpu, cpu->scheduler->now)) +
                                     INTERRUPT_CLK,
                  "interrupt_cycle");
    cpu_stale_code_serialize(&cpu->timing.stale_code, state);
    cpu_caches_serialize(&cpu->timing.caches, state);
    CpuPipeline pipeline = *cpu_memo_state(memo);
    cpu_pipeline_serialize(state_loading(state) ? cpu_memo_edit_state(memo) : &pipeline, state);
}
