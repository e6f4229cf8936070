/* Far jumps, calls and returns, through gates and between rings. */
#pragma once

#include "cpu/segments.h"

/* `size` is the operand size. */
void cpu_far_jump(Cpu *cpu, uint16_t selector, uint32_t offset);
void cpu_far_call(Cpu *cpu, uint16_t selector, uint32_t offset, unsigned size);

/*
 * The part that RETF and IRET share, once they have popped the return address from `stack`.
 * `release` is RETF's count of parameter bytes.
 */
void cpu_far_return(Cpu *cpu, Stack *stack, uint16_t selector, uint32_t offset, unsigned size,
                    uint32_t release);

/* A transfer where there are no descriptors. Commits the stack, if there is one. */
void cpu_real_mode_jump(Cpu *cpu, uint16_t selector, uint32_t offset, const Stack *stack);

/* The code segment behind a call, interrupt or trap gate, checked, and the ring it would run in. */
Descriptor cpu_fetch_gate_target(Cpu *cpu, const Gate *gate, unsigned *ring);

/* The stack that the TSS names for an inner ring. `segment` receives its SS. */
Stack cpu_inner_stack(Cpu *cpu, unsigned ring, Segment *segment);

/* The last step of any transfer through a descriptor. Only its limit check can still fault. */
void cpu_complete_transfer(Cpu *cpu, Descriptor *code, unsigned ring, uint32_t eip,
                           const Stack *stack);
