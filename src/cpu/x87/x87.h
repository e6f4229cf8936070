/*
 * The x87 as the CPU sees it. It never touches memory and never faults: the CPU fetches the
 * operand, makes sure that a result can be stored, and only then runs the instruction.
 */
#pragma once

#include "base/state.h"

enum { X87_MAX_OPERAND_BYTES = 108, X87_STATUS_ERROR_SUMMARY = 1 << 7 };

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
    Float80 registers[8];
    uint16_t control;
    uint16_t status; /* without TOP */
    uint8_t top;
    uint8_t occupied; /* one bit a register */
    X87Pointers last;
} X87;

/*
 * `opcode` is as in X87Pointers. `operand` holds load_bytes or receives store_bytes, at any
 * alignment. Returns false, with the operand untouched, if an exception keeps a store back.
 */
typedef bool X87Operation(X87 *x87, unsigned opcode, uint8_t *operand);

typedef struct X87Form {
    X87Operation *run; /* NULL for an invalid opcode */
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
