#include "cpu/idle.h"

#include "cpu/core.h"

/* At the longest back-off, checks that find nothing cost well under a percent. */
enum { MAX_ITERATION_INSNS = 1500, MIN_BACKOFF = 1 << 13, MAX_BACKOFF = 1 << 23 };

/* When one instruction has read the same value from a port this often, the check is made at once.
 */
enum { POLLS_TO_CHECK = 8 };

/* A check steps, at about this many times the cost of running. It must skip more to be worth it. */
enum { STEP_COST = 4 };

typedef struct LoopIteration {
    uint64_t cycles, instructions;
    uint64_t counts[CPU_COUNTERS];
} LoopIteration;

/* Everything that an instruction can change but memory, and the pipeline's state. */
typedef struct LoopStart {
    uint8_t visible[offsetof(Cpu, cycles)];
    uint32_t eip, state;
} LoopStart;

static bool is_back(const Cpu *cpu, const LoopStart *start)
{
    return cpu->eip == start->eip && cpu->timing.memo.state == start->state &&
           memcmp(cpu, start->visible, sizeof start->visible) == 0;
}

static bool may_step(const Cpu *cpu)
{
    return cpu->idle.watching && cpu->cycles < cpu->cycle_limit && !cpu->devices.queued &&
           !cpu->halted && !cpu->debug_checks && !cpu->debug_causes && !cpu->timing.memo.full &&
           !cpu->observation.watch.watcher.clock;
}

static void add_counts(uint64_t *restrict sums, const uint32_t *restrict counts)
{
#pragma GCC unroll 32
    for (unsigned what = 0; what < CPU_COUNTERS; what++)
        sums[what] += counts[what];
}

/* Runs until the CPU is back at `start`, and adds the cost to `iteration`. */
static bool run_iteration(Cpu *cpu, void (*step)(Cpu *cpu), const LoopStart *start,
                          LoopIteration *iteration)
{
    bool exact = cpu->config.timing == TIMING_EXACT;
    uint64_t cycles = cpu->cycles, instructions = cpu->instructions;
    for (unsigned i = 0; i < MAX_ITERATION_INSNS && may_step(cpu); i++) {
        step(cpu);
        if (exact)
            add_counts(iteration->counts, cpu_memo_counts(&cpu->timing.memo));
        if (is_back(cpu, start)) {
            iteration->cycles += cpu->cycles - cycles;
            iteration->instructions += cpu->instructions - instructions;
            return may_step(cpu);
        }
    }
    return false;
}

/* The DDR's latency depends on the time. */
static bool uses_ddr(const LoopIteration *iteration)
{
    return iteration->counts[CPU_COUNT_L2_MISSES] || iteration->counts[CPU_COUNT_L2_BYPASSES];
}

/* Two iterations with the same stores leave the same memory, so the third begins as the second did.
 */
static bool find_iteration(Cpu *cpu, void (*step)(Cpu *cpu), LoopIteration *iteration)
{
    Idle *idle = &cpu->idle;
    const Caches *caches = &cpu->timing.caches;
    const Tags *tags[] = {&caches->code, &caches->data, &caches->tlb};
    size_t tag_count = cpu->config.timing == TIMING_EXACT ? COUNT_OF(tags) : 0;
    LoopStart start = {.eip = cpu->eip, .state = cpu->timing.memo.state};
    memcpy(start.visible, cpu, sizeof start.visible);
    if (!run_iteration(cpu, step, &start, &(LoopIteration){0}))
        return false;

    unsigned stores = idle->store_count;
    for (size_t i = 0; i < tag_count; i++)
        cpu_tags_copy(&idle->tags[i], tags[i]);
    /* DOS stores into a line of its code, which moves to the next way each time it is refetched. */
    for (unsigned way = 0; way < TAG_WAYS; way++) {
        idle->store_count = stores;
        if (!run_iteration(cpu, step, &start, iteration) || uses_ddr(iteration) ||
            idle->store_count != 2 * stores ||
            memcmp(idle->stores, idle->stores + stores, stores * sizeof *idle->stores) != 0)
            return false;
        size_t equal = 0;
        while (equal < tag_count && cpu_tags_equal(&idle->tags[equal], tags[equal]))
            equal++;
        if (equal == tag_count)
            return true;
    }
    return false;
}

void cpu_idle_note_poll(Cpu *cpu, uint16_t port, unsigned size, uint32_t value)
{
    Idle *idle = &cpu->idle;
    if (idle->watching) {
        Clock steady = size == 1 ? cpu->pins.port_steady(cpu->pins.context, port) : 0;
        if (steady != CLOCK_NEVER)
            idle->steady_until = MIN(idle->steady_until, cycle_of_clock(cpu, steady));
        idle->polled = true;
        idle->watching = idle->steady_until > cpu->cycles;
    } else if (idle->poll_eip != cpu->restart_eip || idle->poll_value != value) {
        idle->poll_eip = cpu->restart_eip;
        idle->poll_value = value;
        idle->polls = 0;
    } else if (++idle->polls == POLLS_TO_CHECK) {
        idle->next_check = 0;
    }
}

void cpu_idle_skip(Cpu *cpu, void (*step)(Cpu *cpu))
{
    Idle *idle = &cpu->idle;
    /* Set first, since a fault does not come back here. */
    idle->backoff = MIN(MAX(2 * idle->backoff, MIN_BACKOFF), MAX_BACKOFF);
    idle->next_check = cpu->cycles + idle->backoff;
    idle->steady_until = UINT64_MAX;
    idle->store_count = 0;
    idle->polled = false;
    idle->watching = true;
    LoopIteration iteration = {0};
    uint64_t before = cpu->instructions;
    bool found = find_iteration(cpu, step, &iteration);
    uint64_t stepped = cpu->instructions - before;
    idle->watching = false;
    if (!found)
        return;

    uint64_t end = MIN(cpu->cycle_limit, idle->steady_until);
    uint64_t iterations = end > cpu->cycles ? (end - cpu->cycles - 1) / iteration.cycles : 0;
    /* The last iteration is run, since a device may catch up with the time when it is read. */
    iterations -= idle->polled && iterations;
    cpu->cycles += iterations * iteration.cycles;
    cpu->instructions += iterations * iteration.instructions;
    for (unsigned what = 0; what < CPU_COUNTERS; what++)
        cpu->timing.memo.totals[what] += iterations * iteration.counts[what];
    if (idle->polled) {
        idle->polls = 0;
    } else if (iterations * iteration.instructions >= STEP_COST * stepped) {
        idle->backoff = 0;
        idle->next_check = cpu->cycle_limit;
    }
}
