/* Charging for instructions that have run. Inline, since it follows every block. */
#pragma once

#include "cpu/timing/replay.h"

/* Fast timing has one cost for each instruction, whatever is around it, and this for a jump. */
enum { FIXED_JUMP_CYCLES = 3 };

static ALWAYS_INLINE void close_reports(Reports *reports)
{
    reports->loads.end->insn = reports->stores.end->insn = UINT8_MAX;
}

static ALWAYS_INLINE void reopen_reports(Reports *reports)
{
    reports->loads.unread = reports->loads.end = reports->loads.entries;
    reports->stores.unread = reports->stores.end = reports->stores.entries;
    if (UNLIKELY(reports->any_facts)) {
        memset(reports->facts, 0, sizeof reports->facts);
        reports->any_facts = false;
        reports->spill.size = 0;
    }
}

static ALWAYS_INLINE void charge_fixed(Cpu *cpu, unsigned first, const Insn *last)
{
    cpu->cycles += last->fixed_cycles + (cpu->jumped ? FIXED_JUMP_CYCLES : 0u) -
                   (first ? cpu->block->insns[first - 1].fixed_cycles : 0);
}

/* Instructions of the current block, from number `first`, which have just run. */
static ALWAYS_INLINE Stretch close_stretch(Cpu *cpu, unsigned first, const Insn *last,
                                           bool repeating)
{
    close_reports(&cpu->reports);
    Exit exit = {cpu->jumped, repeating, cpu->segments[CS].base + cpu->eip};
    return stretch_of(&cpu->blocks, first, last, exit);
}

static ALWAYS_INLINE void charge_keeping_reports(Cpu *cpu, unsigned first, const Insn *last,
                                                 bool repeating)
{
    if (cpu->config.timing == TIMING_FAST)
        charge_fixed(cpu, first, last);
    else
        memo_time(cpu, close_stretch(cpu, first, last, repeating));
}

static inline void charge_one(Cpu *cpu, const Insn *insn)
{
    charge_keeping_reports(cpu, insn->number, insn, cpu->repeating);
    if (cpu->config.timing == TIMING_EXACT)
        reopen_reports(&cpu->reports);
}

/* From the block's start. The timing and the paging mode are constants where this is used. */
static ALWAYS_INLINE void charge_block(Cpu *cpu, Timing timing, bool paged, const Insn *last)
{
    if (timing == TIMING_FAST) {
        charge_fixed(cpu, 0, last);
        return;
    }
    replay(cpu, close_stretch(cpu, 0, last, false), paged);
    reopen_reports(&cpu->reports);
}
