/*
 * The steps that each instruction takes, as seen on the RTL: a letter a step, with a number before
 * it to repeat it. What follows the bar is the delay slot, in which the next instruction issues.
 */
#pragma once

#include "cpu/core.h"

enum {
    STEP_PLAIN = '.',
    STEP_WAIT = 'd',         /* for the access before it */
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

enum { SCRIPT_MAX_PARTS = 8 };

typedef struct Script {
    struct {
        const char *steps;
        unsigned times;
    } parts[SCRIPT_MAX_PARTS];
    unsigned count;
} Script;

/* What a script depends on, beside the instruction. */
typedef struct Circumstances {
    unsigned mode, facts;
    bool jumped, halted;
    bool resumed, repeating; /* an element of a REP that is not its first, or not its last */
    bool early_load;
    bool flags_unsettled, after_shift; /* as a Jcc issues */
} Circumstances;

/* Whether a script can depend on Circumstances.facts, which then must be asked for. */
bool microcode_needs_facts(const Insn *insn, unsigned mode);

Script microcode_of(const Insn *insn, const Circumstances *now);

/* From a faulting instruction, or with NULL from between two, into a handler. */
Script microcode_of_entry(const Insn *insn, Entering entering, const Exception *exception,
                          const Circumstances *now);

typedef struct ScriptSize {
    unsigned steps, accesses;
} ScriptSize;

ScriptSize script_size(const Script *script);

/* Takes one letter and its count from a string of steps. */
static inline char next_step(const char **steps, unsigned *times)
{
    unsigned number = 0;
    for (; **steps >= '0' && **steps <= '9'; ++*steps)
        number = 10 * number + (unsigned)(**steps - '0');
    *times = MAX(number, 1);
    return *(*steps)++;
}

static inline bool step_uses_port(char step)
{
    return step >= 'A' && step <= 'Z' && step != STEP_JUMP;
}

static inline bool step_stores(char step)
{
    return step == STEP_STORE || step == STEP_WRITE_BACK || step == STEP_OUT;
}
