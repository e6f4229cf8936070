#include "cpu/idle.h"

#include "cpu/core.h"

/* Looking in vain costs well under a percent at the longest patience. */
enum { MAX_TURN_INSNS = 1500, LEAST_PATIENCE = 1 << 13, MOST_PATIENCE = 1 << 23 };

/* So many equal reads by one instruction call for a look at once. */
enum { POLLS_TO_LOOK = 8 };

typedef struct Turn {
    uint64_t cycles, instructions;
    uint64_t tally[TALLY_COUNT];
} Turn;

/* Everything that an instruction can change but memory, and the pipeline's state. */
typedef struct Mark {
    uint8_t visible[offsetof(Cpu, cycles)];
    uint32_t moment;
} Mark;

static bool is_back(const Cpu *cpu, const Mark *mark)
{
    return cpu->timing.memo.moment == mark->moment &&
           memcmp(cpu, mark->visible, sizeof mark->visible) == 0;
}

static bool may_step(const Cpu *cpu)
{
    return cpu->idle.watching && cpu->cycles < cpu->cycle_limit && !cpu->devices.queued &&
           !cpu->halted && !cpu->careful && !cpu->debug_causes && !cpu->timing.memo.full;
}

/* Adds what it takes to `turn`. */
static bool run_turn(Cpu *cpu, void (*step)(Cpu *cpu), const Mark *mark, Turn *turn)
{
    bool exact = cpu->config.timing == TIMING_EXACT;
    uint64_t cycles = cpu->cycles, instructions = cpu->instructions;
    for (unsigned i = 0; i < MAX_TURN_INSNS && may_step(cpu); i++) {
        step(cpu);
        for (unsigned what = 0; what < TALLY_COUNT && exact; what++)
            turn->tally[what] += memo_latest(&cpu->timing.memo)[what];
        if (is_back(cpu, mark)) {
            turn->cycles += cpu->cycles - cycles;
            turn->instructions += cpu->instructions - instructions;
            return may_step(cpu);
        }
    }
    return false;
}

/* The DDR's latency depends on the time. */
static bool uses_ddr(const Turn *turn)
{
    return turn->tally[TALLY_L2_MISSES] || turn->tally[TALLY_L2_BYPASSES];
}

/* Two turns with the same stores leave the same memory, so the third begins as the second did. */
static bool find_turn(Cpu *cpu, void (*step)(Cpu *cpu), Turn *turn)
{
    Idle *idle = &cpu->idle;
    const Caches *caches = &cpu->timing.caches;
    const Tags *tags[] = {&caches->code, &caches->data, &caches->tlb};
    size_t tag_count = cpu->config.timing == TIMING_EXACT ? COUNT_OF(tags) : 0;
    Mark mark = {.moment = cpu->timing.memo.moment};
    memcpy(mark.visible, cpu, sizeof mark.visible);
    if (!run_turn(cpu, step, &mark, &(Turn){0}))
        return false;

    unsigned stores = idle->store_count;
    for (size_t i = 0; i < tag_count; i++)
        tags_copy(&idle->tags[i], tags[i]);
    /* DOS keeps data beside its code, so a line is dropped each turn and fills each way in turn. */
    for (unsigned way = 0; way < WAYS; way++) {
        idle->store_count = stores;
        if (!run_turn(cpu, step, &mark, turn) || uses_ddr(turn) ||
            idle->store_count != 2 * stores ||
            memcmp(idle->stores, idle->stores + stores, stores * sizeof *idle->stores) != 0)
            return false;
        size_t equal = 0;
        while (equal < tag_count && tags_equal(&idle->tags[equal], tags[equal]))
            equal++;
        if (equal == tag_count)
            return true;
    }
    return false;
}

void idle_note_poll(Cpu *cpu, uint16_t port, unsigned size, uint32_t value)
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
    } else if (++idle->polls == POLLS_TO_LOOK) {
        idle->next_look = 0;
    }
}

void idle_look(Cpu *cpu, void (*step)(Cpu *cpu))
{
    Idle *idle = &cpu->idle;
    /* Set first, since a fault does not come back here. */
    idle->patience = MIN(MAX(2 * idle->patience, LEAST_PATIENCE), MOST_PATIENCE);
    idle->next_look = cpu->cycles + idle->patience;
    idle->steady_until = UINT64_MAX;
    idle->store_count = 0;
    idle->polled = false;
    idle->watching = true;
    Turn turn = {0};
    bool found = find_turn(cpu, step, &turn);
    idle->watching = false;
    if (!found)
        return;

    uint64_t end = MIN(cpu->cycle_limit, idle->steady_until);
    uint64_t turns = end > cpu->cycles ? (end - cpu->cycles - 1) / turn.cycles : 0;
    /* The last turn is run, since a device may catch up with the time when it is read. */
    turns -= idle->polled && turns;
    cpu->cycles += turns * turn.cycles;
    cpu->instructions += turns * turn.instructions;
    for (unsigned what = 0; what < TALLY_COUNT; what++)
        cpu->timing.memo.totals[what] += turns * turn.tally[what];
    if (idle->polled) {
        idle->polls = 0;
    } else {
        idle->patience = 0;
        idle->next_look = cpu->cycle_limit;
    }
}
