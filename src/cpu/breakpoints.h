/* The guest's own debug registers. */
#pragma once

#include "cpu/core.h"

#define DR6_ALWAYS 0xFFFF0FF0u

/* DR7's fields for breakpoint i, as arguments for bits(). */
#define DR7_ENABLE(i) 2 * (i) + 1, 2 * (i)
#define DR7_KIND(i)   4 * (i) + 17, 4 * (i) + 16
#define DR7_LENGTH(i) 4 * (i) + 19, 4 * (i) + 18

enum {
    DR6_MATCHES = 0xF,
    DR6_DETECTED = 1 << 13,
    DR6_STEPPED = 1 << 14,
    DR6_TASK = 1 << 15,
    DR7_ENABLES = 0xFF,
    DR7_LOCAL_ENABLES = 0x155,
    DR7_ALWAYS = 1 << 10,
    DR7_DETECT = 1 << 13,
};

/* Notes a match in Cpu.debug_causes, to trap after the instruction. */
void cpu_breakpoints_check_data(Cpu *cpu, uint32_t linear, unsigned size, bool write);

/* Faults if the instruction at CS:EIP matches. */
void cpu_breakpoints_check_code(Cpu *cpu);

/* Records the causes in DR6 and raises the debug exception. */
_Noreturn void cpu_raise_debug(Cpu *cpu, uint32_t causes);
