/*
 * The 486DX's x87, after Intel's i486 Programmer's Reference Manual: all 80 bits, in integer
 * arithmetic. Its timing is in timing/x87_timing.c, and the z486 RTL's gaps (53 bits, missing
 * instructions) are not copied. docs/x87.md lists what we chose where the manual is silent.
 *
 * This is the x87 as the CPU sees it. It never touches memory and never faults: the CPU fetches
 * the operand, makes sure that a result can be stored, and only then runs the instruction.
 */
#pragma once

#include "base/state.h"

enum { X87_REGISTERS = 8, X87_MAX_OPERAND_BYTES = 108 };

/* The status word. An exception's mask has the same place in the control word. */
enum {
    X87_INVALID = 1 << 0,
    X87_DENORMAL = 1 << 1,
    X87_ZERO_DIVIDE = 1 << 2,
    X87_OVERFLOW = 1 << 3,
    X87_UNDERFLOW = 1 << 4,
    X87_PRECISION = 1 << 5,
    X87_EXCEPTIONS = (1 << 6) - 1,
    X87_STACK_FAULT = 1 << 6,
    X87_STATUS_ERROR_SUMMARY = 1 << 7,
    X87_C0 = 1 << 8,
    X87_C1 = 1 << 9,
    X87_C2 = 1 << 10,
    X87_TOP_SHIFT = 11,
    X87_C3 = 1 << 14,
    X87_BUSY = 1 << 15,
    X87_CONDITIONS = X87_C0 | X87_C1 | X87_C2 | X87_C3,
};

/* Fields of the control word, as arguments for bits(). */
#define X87_PRECISION_CONTROL 9, 8
#define X87_ROUNDING_CONTROL  11, 10

typedef enum { X87_TAG_VALID, X87_TAG_ZERO, X87_TAG_SPECIAL, X87_TAG_EMPTY } X87Tag;

typedef struct Float80 {
    uint64_t significand;
    uint16_t sign_exponent;
} Float80;

/* Where the last instruction that was not a control instruction was. The CPU fills this in. */
typedef struct X87Pointers {
    uint32_t ip, dp; /* offsets */
    uint16_t cs, ds; /* selectors */
    uint16_t opcode; /* the low 3 bits of the first byte, then the ModRM byte */
} X87Pointers;

typedef struct X87 {
    /* By physical register. As structs, they would be copied in one load that stalls the host. */
    uint64_t significands[X87_REGISTERS];
    uint16_t sign_exponents[X87_REGISTERS];
    uint8_t tags[X87_REGISTERS]; /* X87Tag: empty, or else always true to the value */
    uint16_t control;
    uint16_t status; /* without TOP */
    uint8_t top;
    X87Pointers last;
} X87;

/*
 * `opcode` is as in X87Pointers. `operand` holds load_bytes or receives store_bytes, at any
 * alignment. Returns false, with the operand untouched, if an exception keeps a store back.
 */
typedef bool X87Operation(X87 *x87, unsigned opcode, uint8_t *operand);

typedef struct X87Form {
    X87Operation *run;     /* NULL for an invalid opcode */
    X87Operation *general; /* the same without its fast path, if it has one */
    uint8_t load_bytes, store_bytes;
    bool waits;   /* reports a pending exception first: all but the FN forms */
    bool control; /* leaves X87.last alone */
    bool to_ax;   /* FNSTSW AX: the operand is that register */
} X87Form;

/* The operand size and the mode choose the layout of the environment. V86 mode counts as real. */
X87Form x87_decode(unsigned opcode, bool operand32, bool real_mode);

void x87_reset(X87 *x87);
void x87_serialize(X87 *x87, State *state);

static inline bool x87_exception_pending(const X87 *x87)
{
    return x87->status & X87_STATUS_ERROR_SUMMARY;
}

static inline uint16_t x87_status_word(const X87 *x87)
{
    return (uint16_t)(x87->status | x87->top << X87_TOP_SHIFT);
}

/* The physical register that ST(i) names. */
static inline unsigned x87_st(const X87 *x87, unsigned i)
{
    return (x87->top + i) % X87_REGISTERS;
}

static inline Float80 x87_register(const X87 *x87, unsigned physical)
{
    return (Float80){x87->significands[physical], x87->sign_exponents[physical]};
}
