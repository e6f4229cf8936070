/*
 * How long the CPU is held by an x87 instruction, and how long the x87 then works on alone
 * (x87_unit.sv, x87_bridge.sv, x87_control.sv, and the CPU's microcode as seen on the RTL).
 *
 * The CPU talks to the x87 as a 386 does to a 387: it polls BUSY or PEREQ, then sends the opcode
 * and moves the operand through the data port, a dword at a time. Only a 32-bit float operand has a
 * direct path, through a queue of one.
 *
 * Not modelled: the RTL takes an interrupt while it polls, where we finish the instruction first.
 */
#pragma once

#include "cpu/timing/microcode.h"
#include "cpu/timing/pipeline.h"

/* From the instruction's issue to its delay slot. */
void x87_timing_run(PipelineSim *sim, const Insn *insn, unsigned mode);

typedef struct X87Cost {
    unsigned typical; /* for fast timing */
    unsigned worst;   /* if the x87 is free and every access hits; includes the x87's own work */
    unsigned accesses;
} X87Cost;

X87Cost x87_timing_cost(const Insn *insn, unsigned mode);

/* The longest that the x87 can still be busy when a block begins: FPATAN, and FDIV in the queue. */
enum { X87_LONGEST_CLK = 3120 };

/* When the x87 finishes what it has been given. */
RelativeClock x87_timing_done(const CpuPipeline *pipeline);
