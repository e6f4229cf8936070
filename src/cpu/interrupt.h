/*
 * Raising exceptions, and entering and leaving handlers.
 *
 * A fault abandons its instruction with a long jump to the run loop, which puts EIP back. So an
 * instruction changes no register until everything that can fault is behind it.
 */
#pragma once

#include "cpu/core.h"

enum {
    VECTOR_DIVIDE = 0,
    VECTOR_DEBUG = 1,
    VECTOR_BREAKPOINT = 3,
    VECTOR_OVERFLOW = 4,
    VECTOR_BOUND = 5,
    VECTOR_INVALID_OPCODE = 6,
    VECTOR_NO_X87 = 7,
    VECTOR_DOUBLE_FAULT = 8,
    VECTOR_INVALID_TSS = 10,
    VECTOR_NOT_PRESENT = 11,
    VECTOR_STACK = 12,
    VECTOR_PROTECTION = 13,
    VECTOR_PAGE_FAULT = 14,
    VECTOR_X87 = 16,
    VECTOR_ALIGNMENT = 17,
};

/* What sigsetjmp() returns in the run loop. */
typedef enum { ABORTED_BY_FAULT = 1, ABORTED_FOR_READ, ABORTED_FOR_X87 } AbortCause;

_Noreturn void cpu_raise_fault(Cpu *cpu, unsigned vector);
_Noreturn void cpu_raise_fault_code(Cpu *cpu, unsigned vector, unsigned code);
_Noreturn void cpu_suspend_instruction(Cpu *cpu);
/* Asserts FERR#, and halts before the instruction until an interrupt comes. */
_Noreturn void cpu_freeze_for_x87(Cpu *cpu);

/* Goes to `eip`, and makes that the place where a fault in the rest of the instruction returns. */
void cpu_instruction_committed(Cpu *cpu, uint32_t eip);

/* Enters the handler for Cpu.raised, or for a double fault, or resets the CPU after a triple. */
void cpu_enter_exception(Cpu *cpu);
void cpu_enter_hardware_interrupt(Cpu *cpu, uint8_t vector);

/* INT, INT3 and INTO, which must be allowed through the gate, and ICEBP, which need not be. */
void cpu_enter_software_interrupt(Cpu *cpu, uint8_t vector, bool check_privilege);

void cpu_return_from_interrupt(Cpu *cpu, unsigned size);

/* The flags that POPF and IRET may change in the current ring. */
uint32_t cpu_changeable_flags(const Cpu *cpu, unsigned size);
