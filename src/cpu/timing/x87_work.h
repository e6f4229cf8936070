/*
 * What an instruction asks of the z486's x87, and how many steps of its microprogram that takes
 * (x87_executor.sv, build_x87_microcode.py). Shifts go 4 places or 1 a step, so values matter.
 *
 * Not modelled: the longer conversions of denormals, and the shorter way out of a stack fault.
 */
#pragma once

#include "cpu/x87/format.h"

typedef enum {
    WORK_NONE,    /* the tags or the status change */
    WORK_COPY,    /* between registers */
    WORK_REWRITE, /* a sign or a constant */
    WORK_LOAD,
    WORK_STORE,
    WORK_CLEAR, /* FNINIT and its kin */
    WORK_LOAD_CONTROL,
    WORK_STORE_WORD, /* the control or the status word */
    WORK_LOAD_ENVIRONMENT,
    WORK_STORE_ENVIRONMENT,
    WORK_RESTORE,
    WORK_SAVE,

    WORK_COMPARE,
    WORK_ADD,
    WORK_SUBTRACT,
    WORK_MULTIPLY,
    WORK_DIVIDE,
    WORK_ROOT,
    WORK_ROUND,
    WORK_SINE,
    WORK_COSINE,
    WORK_TANGENT,
    WORK_ARCTANGENT,
    /* The RTL ignores these. */
    WORK_SCALE,
    WORK_REMAINDER,
    WORK_OTHER_FUNCTION,
    WORK_COUNT,
} X87Work;

/* The work whose steps depend on its operands, and all during which the x87 shows BUSY. */
#define VARIABLE_WORK                                                                              \
    (1 << WORK_ADD | 1 << WORK_SUBTRACT | 1 << WORK_MULTIPLY | 1 << WORK_DIVIDE | 1 << WORK_ROOT | \
     1 << WORK_ROUND | 1 << WORK_SINE | 1 << WORK_COSINE | 1 << WORK_TANGENT |                     \
     1 << WORK_ARCTANGENT)
#define ARITHMETIC_WORK                                                                            \
    (VARIABLE_WORK | 1 << WORK_COMPARE | 1 << WORK_SCALE | 1 << WORK_REMAINDER |                   \
     1 << WORK_OTHER_FUNCTION)

/* Stands for the format of an instruction that has no number in memory. */
#define FORMAT_NONE FORMAT_COUNT

typedef struct X87Command {
    uint8_t work, format;
} X87Command;

/* Steps of the x87's microprogram. */
typedef struct X87Steps {
    unsigned converting; /* the operand or the result in memory; 0 if it needs no microprogram */
    unsigned computing;
    bool unmasked; /* a 32-bit float must take the long way */
} X87Steps;

X87Command x87_command(unsigned opcode);

/* Whether the steps depend on values. If not, they are the typical ones. */
bool x87_steps_vary(X87Command command);
X87Steps x87_typical_steps(X87Command command);
X87Steps x87_worst_steps(X87Command command);

/* The steps as ExecTrace.dynamic holds them, from the state before it runs; 0 if they do not vary.
 */
unsigned x87_pack_steps(const X87 *x87, unsigned opcode, const uint8_t *operand);
X87Steps x87_unpack_steps(X87Command command, unsigned dynamic);
