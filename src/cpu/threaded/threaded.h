/*
 * The quick forms of common instructions, specialised by operation, operands and size.
 *
 * Each does its work and jumps straight to the next instruction's handler. At anything unusual it
 * changes nothing and hands over to the general form in exec/, so none of them can fault.
 */
#pragma once

#include "cpu/insn.h"

/* Sets Insn.run. With `plain`, every instruction gets the general form. */
void thread_insn(Insn *insn, unsigned mode, bool plain);

/* The handler that follows a block's last instruction. */
Handler end_block;

/* Does up to `most` elements of a REP at once, but never its last. Returns how many. */
uint32_t repeat_in_bulk(Cpu *cpu, const Insn *insn, uint64_t most);
