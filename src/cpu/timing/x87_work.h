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
    /* From here on, arithmetic: the x87 shows BUSY. */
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

/* Stands for the format of an instruction that has no number in memory. */
#define FORMAT_NONE FORMAT_COUNT

typedef struct X87Task {
    uint8_t work, format;
} X87Task;

/* Steps of the x87's microprogram. */
typedef struct X87Effort {
    unsigned converting; /* the operand or the result in memory; 0 if it needs no microprogram */
    unsigned computing;
    bool unmasked; /* a 32-bit float must take the long way */
} X87Effort;

X87Task x87_task(unsigned opcode);

/* Whether the effort depends on values. If not, it is the typical one. */
bool x87_effort_varies(X87Task task);
X87Effort x87_typical_effort(X87Task task);
X87Effort x87_worst_effort(X87Task task);

/* The effort as an instruction's facts, from the state before it runs; 0 if it does not vary. */
unsigned x87_effort_facts(const X87 *x87, unsigned opcode, const uint8_t *operand);
X87Effort x87_effort_from_facts(X87Task task, unsigned facts);
