/*
 * The run loop. An instruction starts if the CPU is free before the deadline, and takes effect at
 * once. A block runs in one go only if it is sure to end before then; nearer than that it is
 * stepped. So neither blocks nor the slicing of a run can move an interrupt by a single clock.
 */
#include "cpu/breakpoints.h"
#include "cpu/exec/exec.h"
#include "cpu/threaded/threaded.h"

static ALWAYS_INLINE bool fits_segment(const Cpu *cpu, const Block *block)
{
    return LIKELY((uint64_t)cpu->eip + block->bytes - 1 <= cpu->segments[CS].limit);
}

/* The fast path of cpu_blocks_find(). Returns NULL if it does not apply. */
static ALWAYS_INLINE Block *known_block(const Cpu *cpu)
{
    uint32_t linear = cpu->segments[CS].base + cpu->eip;
    const HostTlbEntry *host = &cpu->host_code_tlb[(linear >> PAGE_BITS) % CODE_TLB_ENTRIES];
    uint32_t physical = linear + host->to_physical;
    Block *block = cpu->blocks.buckets[block_bucket(physical)];
    return LIKELY(host->read_tag == (linear | PAGE_OFFSET) && block &&
                  block->key == block_key(physical, cpu->code_mode) && fits_segment(cpu, block))
               ? block
               : NULL;
}

static NEVER_INLINE Block *unknown_block(Cpu *cpu)
{
    cpu->insn = NULL;
    cpu->restart_eip = cpu->eip;
    return cpu_blocks_find(cpu);
}

static ALWAYS_INLINE Block *enter(Cpu *cpu, Block *block)
{
    cpu->block = block;
    cpu->block_eip = cpu->eip;
    cpu->untimed = block->insns;
    cpu->jumped = false;
    return block;
}

static ALWAYS_INLINE Block *current_block(Cpu *cpu)
{
    Block *block = known_block(cpu);
    return enter(cpu, LIKELY(block) ? block : unknown_block(cpu));
}

/* Cpu.exit_block is clear, so the mode, CS and the mapping of this page are as they were. */
static ALWAYS_INLINE Block *following_block(Cpu *cpu, const Block *block, const Insn *last)
{
    Insn *exit = (Insn *)last + !cpu->jumped;
    Block *next = (Block *)(cpu->blocks.arena + exit->link);
    uint32_t in_this_page = block_physical(block) + (cpu->eip - cpu->block_eip);
    if (LIKELY(next->linkable_at == in_this_page) && fits_segment(cpu, next))
        return enter(cpu, next);

    next = known_block(cpu);
    if (UNLIKELY(!next))
        return enter(cpu, unknown_block(cpu));
    if (!insn_is(exit, OP_IS_INDIRECT) &&
        page_of(block_physical(next)) == page_of(block_physical(block)))
        exit->link = (uint32_t)((uint8_t *)next - cpu->blocks.arena);
    return enter(cpu, next);
}

static bool may_go_on(const Cpu *cpu)
{
    return !cpu->exit_block && cpu->cycles < cpu->cycle_limit;
}

static ALWAYS_INLINE void charge(Cpu *cpu, const Insn *insn)
{
    if (is_observed(cpu))
        cpu_observe_insn(cpu, insn);
    else
        cpu_timing_charge_one(cpu, insn);
}

static void step(Cpu *cpu, const Insn *insn)
{
    cpu->untimed = insn;
    cpu->repeating = false;
    if (is_observed(cpu))
        cpu_observe_position(cpu, insn);
    cpu_execute(cpu, insn);
    cpu->instructions += !cpu->repeating;
    charge(cpu, insn);
}

/* With link-time optimisation, flattening inlines the memo's replay into each loop. */
#define RUN_LOOP static NEVER_INLINE FLATTEN void

RUN_LOOP repeat_simply(Cpu *cpu, const Insn *insn)
{
    while (may_go_on(cpu) && cpu_repeat_element(cpu, insn))
        charge(cpu, insn);
}

static void repeat(Cpu *cpu, const Insn *insn)
{
    bool quickly = !is_observed(cpu) || is_filtered(cpu);
    while (cpu->repeating && may_go_on(cpu)) {
        if (quickly && cpu->config.timing == TIMING_FAST) {
            uint64_t room = (cpu->cycle_limit - cpu->cycles - 1) / insn->fixed_cycles;
            cpu->cycles += (uint64_t)insn->fixed_cycles * cpu_repeat_in_bulk(cpu, insn, room);
        }
        if (quickly)
            repeat_simply(cpu, insn);
        if (may_go_on(cpu))
            step(cpu, insn);
    }
}

static NEVER_INLINE void step_block(Cpu *cpu, const Block *block)
{
    const Insn *insn = block->insns;
    do
        step(cpu, insn);
    while (++insn < block->insns + block->count && !cpu->jumped && may_go_on(cpu));
    /* A store to an uncached instruction goes unnoticed, so it is decoded again for each element.
     */
    if (block != cpu->blocks.uncached)
        repeat(cpu, block->insns);
}

static ALWAYS_INLINE bool holds_watched_code(const Cpu *cpu, const Block *block)
{
    return filter_has_code(&cpu->observation.filter, cpu->segments[CS].base + cpu->eip,
                           block->bytes);
}

static ALWAYS_INLINE void run_blocks(Cpu *cpu, Timing timing, bool paged, bool filtered)
{
    uint64_t until = MIN(cpu->cycle_limit,
                         cpu->idle.next_check > cpu->cycles ? cpu->idle.next_check : UINT64_MAX);
    for (const Block *block = current_block(cpu);;) {
        if (UNLIKELY(cpu->cycles + block->worst_cycles >= cpu->cycle_limit) ||
            (filtered && holds_watched_code(cpu, block))) {
            step_block(cpu, block);
            if (cpu->exit_block || cpu->cycles >= until)
                return;
            block = current_block(cpu);
            continue;
        }
        const Insn *last = block->insns->run(cpu, block->insns);
        cpu->instructions += last->number + 1u;
        if (filtered && cpu->exit_block)
            cpu_observe_accesses(cpu);
        cpu_timing_charge_block(cpu, timing, paged, last);
        if (filtered && passes_filter(cpu))
            cpu_observe_block(cpu);
        if (UNLIKELY(cpu->exit_block || cpu->cycles >= until))
            return;
        block = following_block(cpu, block, last);
    }
}

RUN_LOOP run_fast(Cpu *cpu)
{
    run_blocks(cpu, TIMING_FAST, false, false);
}

RUN_LOOP run_exact(Cpu *cpu)
{
    run_blocks(cpu, TIMING_EXACT, false, false);
}

RUN_LOOP run_exact_paged(Cpu *cpu)
{
    run_blocks(cpu, TIMING_EXACT, true, false);
}

RUN_LOOP run_filtered(Cpu *cpu)
{
    run_blocks(cpu, cpu->config.timing, cpu->code_mode & MODE_PAGED, true);
}

/* One instruction, with the checks that a whole block skips: RF, TF and code breakpoints. */
static void step_with_checks(Cpu *cpu)
{
    bool begun = cpu->repeating || cpu->devices.answered;
    cpu->insn = NULL;
    cpu->restart_eip = cpu->eip;
    if (cpu->eflags & FLAG_RF)
        cpu_set_eflags(cpu, 0, FLAG_RF);
    else if (cpu->debug_checks && !begun && !cpu->interrupts_inhibited)
        cpu_breakpoints_check_code(cpu);
    if (cpu->eflags & FLAG_TF)
        cpu->debug_causes |= DR6_STEPPED;
    cpu->interrupts_inhibited = false;
    Block *block =
        cpu->timing.stale_code.size ? enter(cpu, unknown_block(cpu)) : current_block(cpu);
    step(cpu, block->insns);
    cpu_devices_forget_answers(&cpu->devices);
}

static void finish_entering(Cpu *cpu, uint8_t vector)
{
    if (is_observed(cpu))
        cpu_observe_handler(cpu, vector);
    else
        cpu_timing_enter_handler(cpu);
    cpu->halted = cpu->repeating = cpu->interrupts_inhibited = false;
    cpu->entering = ENTERING_NOTHING;
    cpu_devices_forget_answers(&cpu->devices);
}

static void take_interrupt(Cpu *cpu)
{
    cpu->restart_eip = cpu->eip;
    uint8_t vector = cpu->pins.acknowledge(cpu->pins.context);
    cpu_enter_hardware_interrupt(cpu, vector);
    finish_entering(cpu, vector);
}

/* After a long jump: charges for the instructions before the aborted one, and enters any handler.
 */
static void recover(Cpu *cpu, AbortCause cause)
{
    cpu->eip = cpu->restart_eip;
    cpu->jumped = cpu->idle.watching = false;
    if (cpu->insn && cpu->untimed < cpu->insn) {
        cpu->instructions += (uint64_t)(cpu->insn - cpu->untimed);
        cpu_timing_charge(cpu, cpu->untimed->number, cpu->insn - 1, false);
        cpu->untimed = cpu->insn;
    }
    if (cause != ABORTED_BY_FAULT) {
        cpu->devices.used = 0;
        cpu_timing_drop_trace(cpu);
        return;
    }
    if (is_filtered(cpu))
        cpu_observe_position(cpu, NULL);
    cpu->instructions += cpu->insn && cpu->entering == ENTERING_NOTHING;
    cpu_enter_exception(cpu);
    finish_entering(cpu, cpu->exception.vector);
}

/* Takes a trap or an interrupt, halts, or runs code, whichever is due. */
static void advance(Cpu *cpu)
{
    bool held = cpu->interrupts_inhibited || cpu->devices.answered;
    cpu->exit_block = false;
    cpu->insn = NULL;
    if (is_observed(cpu) && (!cpu->halted || cpu->interrupt_line))
        cpu_observe_position(cpu, NULL);
    if (UNLIKELY(cpu->timing.interrupt_cycle == AFTER_POPF))
        cpu->timing.interrupt_cycle = cpu->cycles + POPF_INTERRUPT_CLK;
    if (UNLIKELY(cpu->timing.memo.full))
        cpu_blocks_drop_all(cpu);
    if (UNLIKELY(cpu->timing.stale_code.size))
        cpu_stale_code_trim(cpu);
    if (!held && cpu->debug_causes) {
        cpu->restart_eip = cpu->eip;
        cpu_raise_debug(cpu, cpu->debug_causes);
    } else if (!held && cpu->interrupt_line && cpu->eflags & FLAG_IF) {
        if (cpu_timing_takes_interrupt(cpu))
            take_interrupt(cpu);
        else if (cpu->halted)
            cpu_timing_stall(cpu, MIN(cpu->cycle_limit, cpu->timing.interrupt_cycle - 1),
                             REASON_HALTED);
        else
            step_with_checks(cpu);
    } else if (cpu->halted) {
        cpu_timing_stall(cpu, cpu->cycle_limit, REASON_HALTED);
    } else if (held || cpu->debug_checks || cpu->repeating || cpu->timing.stale_code.size) {
        step_with_checks(cpu);
        /* An interrupt that was held off for one element is due after it. */
        bool interruptible = cpu->interrupt_line && cpu->eflags & FLAG_IF;
        if (!cpu->debug_checks && !interruptible && cpu->block != cpu->blocks.uncached)
            repeat(cpu, cpu->block->insns);
    } else if (is_observed(cpu) && !is_filtered(cpu)) {
        step_block(cpu, current_block(cpu));
    } else if (cpu->cycles >= cpu->idle.next_check && !cpu->interrupt_line && !cpu->config.plain) {
        cpu_idle_skip(cpu, step_with_checks);
    } else if (is_filtered(cpu)) {
        run_filtered(cpu);
    } else if (cpu->config.timing == TIMING_FAST) {
        run_fast(cpu);
    } else if (cpu->code_mode & MODE_PAGED) {
        run_exact_paged(cpu);
    } else {
        run_exact(cpu);
    }
}

/* Separate from cpu_run(), because compilers barely optimise a function that calls sigsetjmp(). */
static NEVER_INLINE bool run_to_end(Cpu *cpu, bool stop_on_halt)
{
    Scheduler *scheduler = cpu->scheduler;
    while ((!cpu->devices.queued || cpu_devices_drain(cpu, cpu->run_end)) &&
           cpu_clock(cpu) < cpu->run_end) {
        scheduler_advance(scheduler, cpu_clock(cpu));
        if (stop_on_halt && cpu->halted && !(cpu->eflags & FLAG_IF))
            return false;
        /* A limit in the far future must not overflow when it is scaled or added to. */
        Clock limit = MIN(MIN(cpu->run_end, scheduler->deadline), scheduler->now + CLOCK_HZ);
        cpu->cycle_limit = cycle_of_clock(cpu, limit);
        advance(cpu);
    }
    scheduler_advance(scheduler, cpu->run_end);
    return true;
}

bool cpu_run(Cpu *cpu, Clock until, bool stop_on_halt)
{
    cpu->run_end = until;
    switch (sigsetjmp(cpu->abort_point, 0)) {
    case ABORTED_BY_FAULT: recover(cpu, ABORTED_BY_FAULT); break;
    case ABORTED_FOR_READ: recover(cpu, ABORTED_FOR_READ); break;
    case ABORTED_FOR_X87: recover(cpu, ABORTED_FOR_X87); break;
    default: break;
    }
    return run_to_end(cpu, stop_on_halt) && cpu->run_end == until;
}
