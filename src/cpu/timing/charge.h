/* Charging for instructions that have run. Inline, since it follows every block. */
#pragma once

#include "cpu/core.h"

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
    }
}

/* Instructions of the current block, from number `first`. The reports are left as they are. */
static ALWAYS_INLINE void charge_keeping_reports(Cpu *cpu, Timing timing, unsigned first,
                                                 const Insn *last, bool repeating)
{
    if (timing == TIMING_FAST) {
        cpu->cycles += last->fixed_cycles + (cpu->jumped ? FIXED_JUMP_CYCLES : 0u) -
                       (first ? cpu->block->insns[first - 1].fixed_cycles : 0);
        return;
    }
    close_reports(&cpu->reports);
    Exit exit = {cpu->jumped, repeating, cpu->jumped ? cpu->segments[CS].base + cpu->eip : 0};
    memo_time(cpu, stretch_of(cpu->block, first, last->number, exit));
}

static ALWAYS_INLINE void charge(Cpu *cpu, Timing timing, unsigned first, const Insn *last,
                                 bool repeating)
{
    charge_keeping_reports(cpu, timing, first, last, repeating);
    if (timing == TIMING_EXACT)
        reopen_reports(&cpu->reports);
}

static inline void charge_one(Cpu *cpu, const Insn *insn)
{
    charge(cpu, cpu->config.timing, insn->number, insn, cpu->repeating);
}
