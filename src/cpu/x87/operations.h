/* The instructions, for the decoder to choose from. */
#pragma once

#include "cpu/x87/format.h"

#define OPERATION(name) bool name(X87 *x87, UNUSED unsigned opcode, UNUSED uint8_t *operand)

/* The fields of an opcode. */
static inline unsigned opcode_escape(unsigned opcode)
{
    return bits(opcode, 10, 8);
}

static inline bool opcode_has_memory(unsigned opcode)
{
    return bits(opcode, 7, 6) != 3;
}

static inline unsigned opcode_reg(unsigned opcode)
{
    return bits(opcode, 5, 3);
}

static inline unsigned opcode_rm(unsigned opcode)
{
    return bits(opcode, 2, 0);
}

static inline X87Format opcode_format(unsigned opcode)
{
    return (X87Format)bits(opcode, 10, 9);
}

/* arithmetic.c: all that D8, DA, DC and DE do by their reg field, and the other comparisons. */
X87Form x87_arithmetic(unsigned opcode);
X87Operation x87_fucom, x87_fucomp, x87_fucompp, x87_ftst;

/* transfer.c */
X87Form x87_transfer(X87Format format, bool stores, bool pop);
X87Operation x87_fld, x87_fld_constant, x87_fst, x87_fstp, x87_fstp_unchecked, x87_fxch;

/* functions.c */
X87Operation x87_fchs, x87_fabs, x87_fxam, x87_fsqrt, x87_frndint, x87_fscale, x87_fxtract,
    x87_fprem, x87_fprem1, x87_f2xm1, x87_fyl2x, x87_fyl2xp1, x87_fpatan, x87_fsin, x87_fcos,
    x87_fsincos, x87_fptan;

/* control.c */
X87Operation x87_fnop, x87_fninit, x87_fnclex, x87_fldcw, x87_fnstcw, x87_fnstsw, x87_ffree,
    x87_ffreep, x87_fincstp, x87_fdecstp;
X87Form x87_image_form(unsigned opcode, bool operand32, bool real_mode);
