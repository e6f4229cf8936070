/* How long the CPU is held by an x87 instruction, and how long the x87 then works on alone. */
#pragma once

#include "cpu/timing/microcode.h"
#include "cpu/timing/pipeline.h"

/* From the instruction's issue to the end of its delay slot. */
void x87_timing_run(Run *run, const Insn *insn);

typedef struct X87Cost {
    unsigned typical; /* for fast timing */
    unsigned worst;   /* with the x87 free and every access a hit, and all that it then owes */
    unsigned accesses;
} X87Cost;

X87Cost x87_timing_cost(const Insn *insn);

/* The longest that the x87 can still be busy when a block begins. */
enum { X87_LONGEST_CLK = 2600 };
