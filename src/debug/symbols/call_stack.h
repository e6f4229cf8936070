/*
 * The guest's calls in progress. Calls that an observer sees are exact. Older ones are recovered
 * from the return addresses on the guest's stack, since most DOS code keeps no frame pointers.
 */
#pragma once

#include "debug/symbols/symbols.h"
#include "debug/views/disassembly.h"

enum { CALL_STACK_FRAMES = 128 };

/* How control leaves an instruction. INT is a call; an IRQ or a fault is an interrupt. */
typedef enum { TRANSFER_NONE, TRANSFER_CALL, TRANSFER_INTERRUPT, TRANSFER_RETURN } ControlTransfer;

ControlTransfer call_stack_transfer(const CpuStep *step);

typedef struct CallFrame {
    CodePlace site;     /* the call, or the instruction that was interrupted */
    uint32_t return_to; /* linear, as are the next two */
    uint32_t stack;     /* where the return address is */
    uint32_t target;    /* of a recovered direct call; otherwise 0 */
    uint16_t ss;
    bool is_interrupt, is_recovered;
} CallFrame;

/* It starts zeroed. */
typedef struct CallStack {
    CallFrame frames[CALL_STACK_FRAMES]; /* the outermost first */
    unsigned depth;
    bool is_returning; /* the last step was a return, whose destination is not known yet */
    uint32_t stack;    /* the stack pointer after that return */
    uint16_t ss;
} CallStack;

/*
 * An observer calls both for each step that is not a wait: the first with the step's address, which
 * leaves `depth` right for that step, and then the second.
 */
void call_stack_arrive(CallStack *calls, uint32_t linear);
void call_stack_follow(CallStack *calls, const Cpu *cpu, const CpuStep *step);

/* Adds the callers of the outermost frame, or of the CPU's next instruction, from the stack. */
void call_stack_recover(CallStack *calls, const Cpu *cpu, const Symbols *symbols);
