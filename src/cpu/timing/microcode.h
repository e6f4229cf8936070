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
    STEP_LATE_LOAD = 'Q',  /* its data is an address, so nothing runs ahead of it */
    STEP_EARLY_LOAD = 'E', /* done as it issued, if it was a plain hit */
    STEP_STORE = 'W',
    STEP_WRITE_BACK = 'B', /* a descriptor's accessed bit, which is always written */
    STEP_CHECK = 'C',      /* that a store would be allowed */
    STEP_IN = 'I',
    STEP_OUT = 'O',
    STEP_ACKNOWLEDGE = 'A',
    STEP_JUMP = 'J',      /* flushes the queue */
    STEP_ALSO_JUMP = 'j', /* the step before does */
    STEP_SLOT = '|',
};

enum { ROUTINE_MAX_PARTS = 8 };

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
    bool early_load;
    bool flags_unsettled, after_shift; /* as a Jcc issues */
} RoutineInputs;

/* Whether a routine can depend on RoutineInputs.dynamic, which must then be probed. */
bool cpu_routine_is_dynamic(const Insn *insn, unsigned mode);

Routine cpu_routine_of(const Insn *insn, const RoutineInputs *now);

/* From a faulting instruction, or with NULL from between two, into a handler. */
Routine cpu_routine_of_entry(const Insn *insn, Entering entering, const Exception *exception,
                             const RoutineInputs *now);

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
