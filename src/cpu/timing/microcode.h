/*
 * The path of each instruction through the z486's microcode, as a string with a letter for each
 * step. A number repeats the letter after it. The step after the bar is the delay slot, in which
 * the next instruction issues. So "Ld.W|d" is: load, wait for it, compute, store, and wait for
 * that.
 *
 * Only what affects timing is kept: a step's bus operation, and whether it has the DLY flag.
 */
#pragma once

#include "cpu/core.h"

enum {
    STEP_PLAIN = '.',
    STEP_WAIT = 'd',         /* DLY: waits for the access before it */
    STEP_OPERAND_LOAD = 'L', /* from the address that D2 made */
    STEP_LOAD = 'R',
    STEP_LATE_LOAD = 'Q', /* its data is an address, so nothing runs ahead of it */
    STEP_REREAD = 'X',    /* a load that the next load repeats */
    STEP_STORE = 'W',
    STEP_FAST_STORE = 'f', /* straight into the L1, past the data port */
    STEP_WRITE_BACK = 'B', /* a descriptor's accessed bit, which is always written */
    STEP_CHECK = 'C',      /* that a store would be allowed */
    STEP_IN = 'I',
    STEP_OUT = 'O',
    STEP_ACKNOWLEDGE = 'A',
    STEP_JUMP = 'J',            /* flushes the queue */
    STEP_ALSO_JUMP = 'j',       /* the step before does */
    STEP_TESTS_INTERRUPT = 't', /* the step before does, in a REP */
    STEP_SLOT = '|',
};

enum { ROUTINE_MAX_PARTS = 10 };

typedef struct Routine {
    struct {
        const char *steps;
        unsigned times;
    } parts[ROUTINE_MAX_PARTS];
    unsigned count;
} Routine;

/* What a routine depends on, beside the instruction. */
typedef struct RoutineInputs {
    unsigned mode, dynamic;
    bool jumped, halted;
    bool resumed, repeating; /* an element of a REP that is not its first, or not its last */
    RtlRules rules;
    bool early_load, fast_rmw, rmw_hit; /* it took the load pipe, and what came of that */
    bool flags_unsettled, after_shift;  /* as a Jcc issues */
} RoutineInputs;

/* Whether a routine can depend on RoutineInputs.dynamic, which must then be probed. */
bool cpu_routine_is_dynamic(const Insn *insn, unsigned mode);

Routine cpu_routine_of(const Insn *insn, const RoutineInputs *now);

/* From a faulting instruction, or with NULL from between two, into a handler. */
Routine cpu_routine_of_entry(const Insn *insn, Entering entering, const Exception *exception,
                             const RoutineInputs *now);

/* From an element of a REP that has seen an interrupt to the boundary at which it is taken. */
Routine cpu_routine_of_repeat_exit(Operation op, RtlRules rules);

typedef struct RoutineSize {
    unsigned steps, accesses;
} RoutineSize;

RoutineSize cpu_routine_size(const Routine *routine);

/* Takes one letter and its count from a string of steps. */
char cpu_next_step(const char **steps, unsigned *times);

static inline bool step_uses_port(char step)
{
    return step >= 'A' && step <= 'Z' && step != STEP_JUMP;
}

static inline bool step_stores(char step)
{
    return step == STEP_STORE || step == STEP_WRITE_BACK || step == STEP_OUT;
}
