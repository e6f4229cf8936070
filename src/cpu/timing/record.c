/* A miss in the memo: runs the pipeline model, and records its path in the tree (memo.h). */
#include "cpu/timing/memo_tree.h"

/*
 * Every cache miss, and every cost that depends on values, multiplies the paths behind it. But
 * those paths soon reach the same few states again. So a path ends after this many instructions
 * with such a result, and the rest of the block is looked up as a new chunk from the state there.
 */
enum { UNUSUAL_INSNS_IN_CHUNK = 2 };

static void begin_simulation(PipelineSim *sim, Cpu *cpu, unsigned known_results)
{
    *sim = (PipelineSim){.pipeline = *cpu_memo_state(&cpu->timing.memo),
                         .cpu = cpu,
                         .watched = cpu->observation.watch.watcher.clock != NULL,
                         .rules = cpu->timing.rules,
                         .params = &cpu->config.params,
                         .probes = cpu->timing.memo.tables->probes,
                         .known_count = known_results};
}

/* Takes over the clocks, the counts and the state. Returns false if the path cannot be recorded. */
static bool end_simulation(Cpu *cpu, const PipelineSim *sim)
{
    Memo *memo = &cpu->timing.memo;
    uint32_t *latest = cpu_memo_edit_counts(memo);
    for (unsigned i = 0; i < CPU_COUNTERS; i++)
        memo->totals[i] += latest[i] = sim->counts[i];
    cpu->cycles += sim->elapsed;

    /* The run loop empties a full memo, between blocks. */
    if (!cpu_memo_has_room(memo))
        memo->full = cpu->exit_block = true;
    if (memo->full || cpu->config.plain || sim->watched) {
        *cpu_memo_edit_state(memo) = sim->pipeline;
        return false;
    }
    memo->state = cpu_memo_intern_state(memo, &sim->pipeline);
    return true;
}

static bool any_unusual_result(const PipelineSim *sim, unsigned first_probe)
{
    const uint32_t usual = OUTCOME_SAME_DWORD | OUTCOME_CODE_PAGE;
    for (unsigned i = first_probe; i < MIN(sim->probe_count, MAX_PROBES); i++)
        if (sim->probes[i].result & ~usual &&
            outcome_cycle(sim->probes[i].result) != BUS_VGA_PLANES)
            return true;
    return false;
}

/* Returns the instruction with which the next chunk begins, or 0. */
static unsigned simulate_chunk(PipelineSim *sim, MemoKey key)
{
    if (key.stalls) {
        cpu_pipeline_idle(sim, key.stall_clocks, key.stall_reason);
        return 0;
    }
    unsigned number = key.first, last = ((const Insn *)(sim->cpu->blocks.arena + key.last))->number;
    BlockExit exit = {key.jumped, key.repeating, key.next_linear};
    for (unsigned unusual = 0; number <= last && unusual < UNUSUAL_INSNS_IN_CHUNK; number++) {
        unsigned first_probe = sim->probe_count;
        cpu_pipeline_run(sim, sim->cpu->block, number, number == last ? &exit : NULL);
        unusual += any_unusual_result(sim, first_probe);
    }
    return number <= last ? number : 0;
}

static const PathNode *node_before(const Memo *memo, const PathNode *node)
{
    return node[-1].kind == NODE_BACK_LINK ? MEMO_AT(memo, node[-1].back.previous) : node - 1;
}

/*
 * The replay has made its probes already, and making them again would change the caches twice. It
 * kept no list of their results, but the path that it took gives them. Returns how many there are.
 */
static unsigned recover_results(Memo *memo, const PathNode *fork, uint32_t result)
{
    memo->tables->probes[fork->probe.depth].result = result;
    for (const PathNode *node = fork; node->probe.depth > 0;) {
        node = node_before(memo, node);
        memo->tables->probes[node->probe.depth].result = node->probe.result;
    }
    return fork->probe.depth + 1u;
}

/* The replay's fast paths assume the block's paging mode, so a probe in the other mode has none. */
static NodeKind node_kind_of(const Probe *probe, bool paged, RtlRules rules)
{
    uint32_t paging_bit = probe->kind == PROBE_FETCH ? ARGUMENT_PAGED : ARGUMENT_ACCESS_PAGED;
    bool same_mode = paged == ((probe->argument & paging_bit) != 0);
    switch (probe->kind) {
    case PROBE_FETCH: return !same_mode ? NODE_OTHER : probe->result ? NODE_FETCH : NODE_FETCH_HIT;
    case PROBE_LOAD: return !same_mode ? NODE_OTHER : probe->result ? NODE_LOAD : NODE_LOAD_HIT;
    case PROBE_STORE: return same_mode ? NODE_STORE : NODE_OTHER;
    case PROBE_FAST_STORE: return NODE_FAST_STORE;
    case PROBE_EARLY_LOAD:
    case PROBE_EARLY_RMW:
        if (!same_mode || !(rules & RULE_EARLY_TLB))
            return NODE_OTHER;
        return probe->kind == PROBE_EARLY_LOAD && probe->result == EARLY_HIT &&
                       !(probe->argument & ARGUMENT_IF_ANY)
                   ? NODE_EARLY_HIT
                   : NODE_EARLY;
    case PROBE_DYNAMIC: return NODE_DYNAMIC;
    default: return NODE_OTHER;
    }
}

/* Appends the nodes of the probes from `depth` on, and the end, to the arena. */
static void append_path(Memo *memo, const PipelineSim *sim, unsigned depth, bool paged,
                        unsigned next_insn)
{
    PathNode *node = cpu_memo_allocate(memo, (sim->probe_count - depth + 1) * sizeof *node);
    for (const Probe *probe = sim->probes + depth; depth < sim->probe_count; probe++, depth++)
        *node++ = (PathNode){.probe = {node_kind_of(probe, paged, sim->rules), probe->kind, depth,
                                       probe->argument, probe->result, .alternative = 0}};
    *node = (PathNode){.end = {NODE_END, next_insn, cpu_memo_intern_counts(memo, sim->counts),
                               sim->elapsed, memo->state, .next_tree = 0}};
}

/* The path that is appended next becomes the last alternative of the fork's probe. */
static void begin_alternative(Memo *memo, PathNode *fork)
{
    PathNode *link = cpu_memo_allocate(memo, sizeof *link), *last = fork;
    uint32_t previous = fork->probe.depth ? MEMO_OFFSET(memo, node_before(memo, fork)) : 0;
    *link = (PathNode){.back = {NODE_BACK_LINK, previous, MEMO_OFFSET(memo, fork)}};
    while (last->probe.alternative)
        last = MEMO_AT(memo, last->probe.alternative);
    last->probe.alternative = MEMO_OFFSET(memo, link + 1);
}

/* The path that is appended next becomes the first of a new tree. */
static void begin_tree(Memo *memo, uint32_t *bucket, MemoKey key)
{
    PathTree *tree = cpu_memo_allocate(memo, sizeof *tree);
    *tree = (PathTree){key, *bucket};
    *bucket = MEMO_OFFSET(memo, tree);
}

NEVER_INLINE unsigned cpu_memo_record(Cpu *cpu, MemoKey key, bool paged, PathNode *fork,
                                      uint32_t result)
{
    Memo *memo = &cpu->timing.memo;
    /* The uncached block is reused for other instructions, so a key in it means nothing later. */
    bool reusable = memo->state && (key.stalls || cpu->block != cpu->blocks.uncached);
    uint32_t *bucket = cpu_memo_bucket(memo, key);
    PipelineSim sim;
    begin_simulation(&sim, cpu, fork ? recover_results(memo, fork, result) : 0);
    unsigned next_insn = simulate_chunk(&sim, key);
    if (!end_simulation(cpu, &sim) || !reusable || sim.probe_count > MAX_PROBES)
        return next_insn;
    if (fork)
        begin_alternative(memo, fork);
    else
        begin_tree(memo, bucket, key);
    append_path(memo, &sim, fork ? fork->probe.depth : 0, paged, next_insn);
    return next_insn;
}

/* Entering a handler is too rare to be worth recording. */
void cpu_memo_time_handler_entry(Cpu *cpu)
{
    PipelineSim sim;
    begin_simulation(&sim, cpu, 0);
    cpu_pipeline_enter_handler(&sim, cpu->segments[CS].base + cpu->eip);
    end_simulation(cpu, &sim);
}
