#include "cpu/timing/timing.h"

#include "cpu/timing/charge.h"
#include "cpu/timing/x87_timing.h"

/* Raised whenever the saved timing state changes its meaning. An older one then starts cold. */
enum { MODEL_VERSION = 1 };

enum {
    FIXED_HANDLER_CYCLES = 59, /* an INT in protected mode */
    WINDOW_READ_OFFER_CLK = 2, /* its step, then the bus's register */
    IDLE_CHUNK_CLK = 64,
};

static bool is_exact(const Cpu *cpu)
{
    return cpu->config.timing == TIMING_EXACT;
}

void timing_drop_reports(Cpu *cpu)
{
    cpu->reports.dirtied_page = false;
    if (is_exact(cpu))
        reopen_reports(&cpu->reports);
}

void timing_init(Cpu *cpu)
{
    CpuTiming *timing = &cpu->timing;
    timing->profile = profile_of(cpu->config.profile);
    caches_init(&timing->caches, &cpu->config.params, timing->profile);
    memo_init(&timing->memo);
    timing_drop_reports(cpu);
}

void timing_free(Cpu *cpu)
{
    caches_free(&cpu->timing.caches);
    memo_free(&cpu->timing.memo);
}

void timing_reset(Cpu *cpu)
{
    cpu_pipeline_start(memo_edit(&cpu->timing.memo), cpu->segments[CS].base + cpu->eip);
}

/* Fast timing takes every chain, but pays for the L1's second clock after a store. */
static unsigned fixed_cycles(const Insn *insn, const Profile *profile, unsigned mode)
{
    if (insn->op == OP_X87 || insn->op == OP_WAIT)
        return x87_timing_cost(insn, mode).typical;
    Circumstances typical = {.mode = mode, .resumed = true, .repeating = true};
    Script script = microcode_of(insn, &typical);
    ScriptSize size = script_size(&script);
    bool stores = size.accesses && insn->src != MEMORY && insn->op != OP_POP;
    return size.steps - (shape_of(insn, profile).hardwired && !stores);
}

/* What a block can take if every access misses everything, and every branch asks for a line. */
static uint32_t worst_cycles(const Cpu *cpu, const Block *block)
{
    enum {
        DECODE_AND_RETRY_CLK = 8,
        ACCESS_CLK = 8,
        WALK_CLK = 20,
        JOBS_A_WALK = 4,
        REFETCH_LINES = 3
    };
    const CpuParams *params = &cpu->config.params;
    unsigned steps = block->bytes, accesses = 0, lookups = block->bytes / LINE_BYTES + 4;
    bool uses_x87 = false;
    for (const Insn *insn = block->insns; insn < block->insns + block->count; insn++) {
        Circumstances longest = {.mode = block_mode(block), .facts = 32, .flags_unsettled = true};
        Script script = microcode_of(insn, &longest);
        ScriptSize size = script_size(&script);
        if (insn->op == OP_X87 || insn->op == OP_WAIT) {
            X87Cost cost = x87_timing_cost(insn, block_mode(block));
            size = (ScriptSize){cost.worst, cost.accesses};
            uses_x87 = true;
        }
        steps += size.steps + DECODE_AND_RETRY_CLK;
        accesses += size.accesses * (insn->size == 1 ? 1 : 2);
        lookups += insn->op == OP_JCC;
        if (insn->op == OP_CLI || insn->op == OP_STI || insn->op == OP_LOOP)
            lookups += REFETCH_LINES;
    }
    /* The access that the block before left unfinished counts too. */
    lookups += accesses + 2;
    bool paged = block_mode(block) & MODE_PAGED;
    unsigned jobs = lookups * (paged ? 1 + JOBS_A_WALK : 1) + params->store_queue + 1;
    return steps + lookups * (ACCESS_CLK + (paged ? WALK_CLK : 0)) +
           jobs * bus_worst_job(params, cpu->pins.ddr.worst_clk) + (uses_x87 ? X87_LONGEST_CLK : 0);
}

void timing_prepare(const Cpu *cpu, Block *block)
{
    if (is_exact(cpu)) {
        block->worst_cycles = worst_cycles(cpu, block);
        return;
    }
    unsigned total = 0;
    for (Insn *insn = block->insns; insn < block->insns + block->count; insn++) {
        total += fixed_cycles(insn, cpu->timing.profile, block_mode(block));
        insn->fixed_cycles = total;
    }
    block->worst_cycles = total + FIXED_JUMP_CYCLES;
}

void timing_enter_handler(Cpu *cpu)
{
    if (!is_exact(cpu)) {
        cpu->cycles += FIXED_HANDLER_CYCLES;
        return;
    }
    close_reports(&cpu->reports);
    memo_time_handler_entry(cpu);
    timing_drop_reports(cpu);
}

/* The memory path goes on working for a while. Once a chunk changes nothing, no more will. */
void timing_stall(Cpu *cpu, uint64_t until, Reason reason)
{
    Memo *memo = &cpu->timing.memo;
    uint64_t first_cycle = cpu->cycles;
    while (is_exact(cpu) && cpu->cycles < until) {
        Pipeline before = *memo_pipeline(memo);
        memo_time(cpu,
                  stretch_of_idling((uint32_t)MIN(until - cpu->cycles, IDLE_CHUNK_CLK), reason));
        if (cpu->cycles < until && memcmp(&before, memo_pipeline(memo), sizeof before) == 0)
            break;
    }
    if (cpu->cycles < until) {
        memo->totals[reason] += until - cpu->cycles;
        cpu->cycles = until;
    }
    if (is_observed(cpu))
        observe_wait(cpu, first_cycle, reason);
}

uint64_t timing_window_offer(const Cpu *cpu, bool read)
{
    return cpu->cycles + (read ? WINDOW_READ_OFFER_CLK : 0);
}

/* A read's instruction has yet to run, and its steps stand for the last clocks of the wait. */
void timing_window_done(Cpu *cpu, bool read, uint64_t cycle)
{
    timing_stall(cpu, cycle - read, read ? REASON_VOODOO_READ : REASON_VOODOO_FIFO);
}

/* Fast timing tells only its stalls apart. */
static void total_up(Cpu *cpu)
{
    uint64_t *totals = cpu->timing.memo.totals, counted = 0;
    memo_total(&cpu->timing.memo);
    if (is_exact(cpu))
        return;
    for (unsigned reason = 0; reason < REASON_COUNT; reason++)
        counted += totals[reason];
    totals[REASON_EXECUTING] += cpu->cycles - counted;
}

/*
 * A run stops while the CPU is still busy with its last instruction, or waits for the window.
 * Gives the clocks by reason that have been charged but are yet to come, or the reverse.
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
    for (unsigned reason = REASON_COUNT; is_exact(cpu) && reason-- > REASON_EXECUTING + 1;)
        ahead -= unspent[reason] = MIN(ahead, memo_latest(&cpu->timing.memo)[reason]);
    unspent[REASON_EXECUTING] = ahead;
}

#define REASON_KEY(name, key) #key,
#define EVENT_KEY(name, key)  key,
static const char *const tally_keys[TALLY_COUNT] = {REASONS(REASON_KEY) EVENTS(EVENT_KEY)};

void timing_counters(Cpu *cpu, const Counters *counters)
{
    const uint64_t *totals = cpu->timing.memo.totals;
    int64_t unspent[REASON_COUNT];
    total_up(cpu);
    find_unspent(cpu, unspent);
    for (unsigned i = 0; i < REASON_COUNT; i++)
        counters_put(counters, totals[i] - (uint64_t)unspent[i], "cpu.clocks.%s", tally_keys[i]);
    for (unsigned i = REASON_COUNT; i < TALLY_COUNT && is_exact(cpu); i++)
        counters_put(counters, totals[i], "%s", tally_keys[i]);
}

/* Returns whether the state was saved under this very model. */
static bool serialize_model(const Cpu *cpu, State *state)
{
    CpuConfig saved = cpu->config;
    uint32_t version = MODEL_VERSION;
    STATE_VALUE(state, "version", version);
    STATE_FIELD(state, &saved, timing);
    STATE_FIELD(state, &saved, profile);
    params_serialize(cpu_params, &saved.params, state);
    return version == MODEL_VERSION && saved.timing == cpu->config.timing &&
           saved.profile == cpu->config.profile &&
           memcmp(&saved.params, &cpu->config.params, sizeof saved.params) == 0;
}

void timing_serialize(Cpu *cpu, State *state)
{
    Memo *memo = &cpu->timing.memo;
    int64_t unspent[REASON_COUNT] = {0};
    if (!state_loading(state)) {
        total_up(cpu);
        find_unspent(cpu, unspent);
    }
    for (unsigned i = 0; i < TALLY_COUNT; i++)
        STATE_VALUE(state, tally_keys[i], memo->totals[i]);
    STATE_BUFFER(state, "unspent", unspent, REASON_COUNT);
    if (state_loading(state)) {
        for (unsigned i = 0; i < REASON_COUNT; i++)
            memo_edit_latest(memo)[i] = (uint32_t)MAX(unspent[i], 0);
        timing_reset(cpu);
    }

    bool same_model = serialize_model(cpu, state);
    if (!is_exact(cpu))
        return;
    if (!same_model) {
        log_line(cpu->log, "cpu: the state was saved under other timing, so the caches start cold");
        return;
    }
    caches_serialize(&cpu->timing.caches, state);
    Pipeline pipeline = *memo_pipeline(memo);
    cpu_pipeline_serialize(state_loading(state) ? memo_edit(memo) : &pipeline, state);
}
