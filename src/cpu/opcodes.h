/* The opcode map, in the terms of Intel's. */
#pragma once

#include "cpu/insn.h"

/* Where an operand comes from.  */
typedef enum {
    FROM_NOWHERE,
    FROM_RM,
    FROM_RM8,         /* r/m, but a byte whatever the operand size */
    FROM_RM_MEMORY,   /* r/m, invalid as a register */
    FROM_RM_REGISTER, /* r/m, a register whatever the mod field says */
    FROM_REG,
    FROM_OPCODE, /* the register in its low three bits */
    FROM_ACCUMULATOR,
    FROM_CL,
    FROM_DX,
    FROM_OFFSET, /* memory at an address in the instruction */
    FROM_ONE,
    FROM_IMM,
    FROM_IMM8,
    FROM_IMM8_SIGNED,
    FROM_IMM16,
    FROM_FAR_POINTER,
} OperandSource;

typedef enum { SIZE_VARIABLE = 0, SIZE_BYTE = 1, SIZE_WORD = 2, SIZE_DWORD = 4 } OperandSize;

enum { VARIANT_IN_REG = 0xFF };

typedef struct Opcode {
    uint8_t op;
    uint8_t size;
    uint8_t dst, src, third;
    uint8_t variant;
    const struct Opcode *group; /* eight entries, chosen by the ModRM byte's reg field */
} Opcode;

/* An entry of zeros is an invalid opcode. */
extern const Opcode cpu_one_byte_opcodes[256], cpu_two_byte_opcodes[256];
/* What a Pentium adds to the two-byte map. */
extern const Opcode cpu_pentium_opcodes[256];
