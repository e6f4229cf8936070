/*
 * The run loop. An instruction starts if the CPU is free before the deadline, and takes effect at
 * once. A block runs in one go only if it is sure to end before then; nearer than that it is
 * stepped. So neither blocks nor the slicing of a run can move an interrupt by a single clock.
 */
#include "cpu/breakpoints.h"
#include "cpu/exec/exec.h"
#include "cpu/threaded/threaded.h"
#include "cpu/timing/charge.h"

static ALWAYS_INLINE Block *current_block(Cpu *cpu)
{
    const Segment *cs = &cpu->segments[CS];
    uint32_t linear = cs->base + cpu->eip;
    const Shortcut *shortcut = &cpu->code_shortcuts[(linear >> PAGE_BITS) % CODE_TLB_ENTRIES];
    uint32_t physical = linear + shortcut->to_physical;
    Block *block = cpu->blocks.buckets[block_bucket(physical)];
    if (UNLIKELY(shortcut->read_tag != (linear | PAGE_OFFSET) || !block ||
                 block->key != block_key(physical, cpu->code_mode) ||
                 (uint64_t)cpu->eip + block->bytes - 1 > cs->limit)) {
        cpu->insn = NULL;
        cpu->restart_eip = cpu->eip;
        block = blocks_find(cpu);
    }
    cpu->block = block;
    cpu->block_eip = cpu->eip;
    cpu->untimed = block->insns;
    cpu->jumped = false;
    return block;
}

static bool may_go_on(const Cpu *cpu)
{
    return !cpu->leave && cpu->cycles < cpu->cycle_limit;
}

static void step(Cpu *cpu, const Insn *insn)
{
    cpu->untimed = insn;
    cpu->repeating = false;
    if (is_observed(cpu))
        observe_place(cpu, insn);
    execute(cpu, insn);
    cpu->instructions += !cpu->repeating;
    if (is_observed(cpu))
        observe_insn(cpu, insn);
    else
        charge_one(cpu, insn);
}

static void repeat(Cpu *cpu, const Insn *insn)
{
    while (cpu->repeating && may_go_on(cpu)) {
        if (cpu->config.timing == TIMING_FAST && !cpu->config.plain && !is_observed(cpu)) {
            uint64_t room = (cpu->cycle_limit - cpu->cycles - 1) / insn->fixed_cycles;
            cpu->cycles += (uint64_t)insn->fixed_cycles * repeat_in_bulk(cpu, insn, room);
        }
        step(cpu, insn);
    }
}

static NEVER_INLINE void step_block(Cpu *cpu, const Block *block)
{
    const Insn *insn = block->insns;
    do
        step(cpu, insn);
    while (++insn < block->insns + block->count && !cpu->jumped && may_go_on(cpu));
    /* A loose instruction is not watched for stores to itself, so it is fetched each time. */
    if (block != cpu->blocks.loose)
        repeat(cpu, block->insns);
}

static ALWAYS_INLINE void run_blocks(Cpu *cpu, Timing timing)
{
    uint64_t until =
        MIN(cpu->cycle_limit, cpu->idle.next_look > cpu->cycles ? cpu->idle.next_look : UINT64_MAX);
    do {
        Block *block = current_block(cpu);
        if (UNLIKELY(cpu->cycles + block->worst_cycles >= cpu->cycle_limit)) {
            step_block(cpu, block);
            continue;
        }
        const Insn *last = block->insns->run(cpu, block->insns);
        cpu->instructions += last->number + 1u;
        charge(cpu, timing, 0, last, false);
    } while (!cpu->leave && cpu->cycles < until);
}

/* One instruction, with everything that can stand in the way of a whole block. */
static void step_carefully(Cpu *cpu)
{
    bool begun = cpu->repeating || cpu->devices.answered;
    cpu->insn = NULL;
    cpu->restart_eip = cpu->eip;
    if (cpu->eflags & FLAG_RF)
        cpu_set_eflags(cpu, 0, FLAG_RF);
    else if (cpu->careful && !begun && !cpu->shadowed)
        breakpoints_check_code(cpu);
    if (cpu->eflags & FLAG_TF)
        cpu->debug_causes |= DR6_STEPPED;
    cpu->shadowed = false;
    step(cpu, current_block(cpu)->insns);
    devices_forget_answers(&cpu->devices);
}

static void finish_entering(Cpu *cpu, uint8_t vector)
{
    if (is_observed(cpu))
        observe_handler(cpu, vector);
    else
        timing_enter_handler(cpu);
    cpu->halted = cpu->repeating = cpu->shadowed = false;
    cpu->entering = ENTERING_NOTHING;
    devices_forget_answers(&cpu->devices);
}

static void take_interrupt(Cpu *cpu)
{
    cpu->restart_eip = cpu->eip;
    uint8_t vector = cpu->pins.acknowledge(cpu->pins.context);
    enter_hardware_interrupt(cpu, vector);
    finish_entering(cpu, vector);
}

/* Charges for the instructions before the abandoned one, and deals with what abandoned it. */
static void recover(Cpu *cpu, Abandoned cause)
{
    cpu->eip = cpu->restart_eip;
    cpu->jumped = cpu->idle.watching = false;
    if (cpu->insn && cpu->untimed < cpu->insn) {
        cpu->instructions += (uint64_t)(cpu->insn - cpu->untimed);
        charge_keeping_reports(cpu, cpu->config.timing, cpu->untimed->number, cpu->insn - 1, false);
        cpu->untimed = cpu->insn;
    }
    if (cause == ABANDONED_FOR_READ) {
        cpu->devices.used = 0;
        timing_drop_reports(cpu);
        return;
    }
    cpu->instructions += cpu->insn && cpu->entering == ENTERING_NOTHING;
    enter_exception(cpu);
    finish_entering(cpu, cpu->exception.vector);
}

/* Does the next thing, which starts before the limit. */
static void advance(Cpu *cpu)
{
    bool held = cpu->shadowed || cpu->devices.answered;
    cpu->leave = false;
    cpu->insn = NULL;
    if (is_observed(cpu) && (!cpu->halted || cpu->interrupt_line))
        observe_place(cpu, NULL);
    if (UNLIKELY(cpu->timing.memo.full))
        blocks_drop_all(cpu);
    if (!held && cpu->debug_causes) {
        cpu->restart_eip = cpu->eip;
        raise_debug(cpu, cpu->debug_causes);
    } else if (!held && cpu->interrupt_line && cpu->eflags & FLAG_IF) {
        take_interrupt(cpu);
    } else if (cpu->halted) {
        timing_stall(cpu, cpu->cycle_limit, REASON_HALTED);
    } else if (held || cpu->careful || cpu->repeating) {
        step_carefully(cpu);
        if (!cpu->careful && cpu->block != cpu->blocks.loose)
            repeat(cpu, cpu->block->insns);
    } else if (is_observed(cpu)) {
        step_block(cpu, current_block(cpu));
    } else if (cpu->cycles >= cpu->idle.next_look && !cpu->interrupt_line && !cpu->config.plain) {
        idle_look(cpu, step_carefully);
    } else if (cpu->config.timing == TIMING_FAST) {
        run_blocks(cpu, TIMING_FAST);
    } else {
        run_blocks(cpu, TIMING_EXACT);
    }
}

/* Apart from cpu_run(), because a function that calls sigsetjmp() is compiled timidly. */
static NEVER_INLINE bool run_until(Cpu *cpu, Clock until, bool stop_on_halt)
{
    Scheduler *scheduler = cpu->scheduler;
    while ((!cpu->devices.queued || devices_drain(cpu, until)) && cpu_clock(cpu) < until) {
        scheduler_advance(scheduler, cpu_clock(cpu));
        if (stop_on_halt && cpu->halted && !(cpu->eflags & FLAG_IF))
            return false;
        /* A limit in the far future must not overflow when it is scaled or added to. */
        Clock limit = MIN(MIN(until, scheduler->deadline), scheduler->now + CLOCK_HZ);
        cpu->cycle_limit = cycle_of_clock(cpu, limit);
        advance(cpu);
    }
    scheduler_advance(scheduler, until);
    return true;
}

bool cpu_run(Cpu *cpu, Clock until, bool stop_on_halt)
{
    switch (sigsetjmp(cpu->abandon, 0)) {
    case ABANDONED_BY_FAULT: recover(cpu, ABANDONED_BY_FAULT); break;
    case ABANDONED_FOR_READ: recover(cpu, ABANDONED_FOR_READ); break;
    default: break;
    }
    return run_until(cpu, until, stop_on_halt);
}
