/*
 * The fast forms of common instructions, specialised by operation, operands and size.
 *
 * Each does its work and jumps straight to the next instruction's handler. At anything unusual it
 * changes nothing and hands over to the general form in exec/, so none of them can fault.
 */
#pragma once

#include "cpu/cpu.h"
#include "cpu/insn.h"

/* Sets Insn.run. */
void cpu_thread_insn(Insn *insn, unsigned mode, Timing timing);

/* Improves the handlers of a block that will run from its start, by what follows each. */
void cpu_thread_together(Insn *insns, unsigned count);

/* Whether instructions that differ only in their constants can have the same handler. */
bool cpu_threads_alike(const Insn *a, const Insn *b);

/* The handler that follows a block's last instruction. */
Handler cpu_end_block;

/* Does the next element of a REP, if that is simple and is not its last. */
bool cpu_repeat_element(Cpu *cpu, const Insn *insn);

/* Does up to `most` elements of a REP at once, but never its last. Returns how many. */
uint32_t cpu_repeat_in_bulk(Cpu *cpu, const Insn *insn, uint64_t most);
