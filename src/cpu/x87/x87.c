/* The opcode map, reset and saved state. */
#include "cpu/x87/x87.h"

#include "cpu/x87/operations.h"
#include "cpu/x87/stack.h"

/* An opcode's first byte with its reg field, as in "D9 /5", or with its whole second byte. */
#define GROUP(first, reg)     (((first)&7) << 3 | (reg))
#define OPCODE(first, second) (((first)&7) << 8 | (second))

static unsigned group_of(unsigned opcode)
{
    return GROUP(opcode_escape(opcode), opcode_reg(opcode));
}

static X87Form on_registers(X87Operation *run)
{
    return (X87Form){run, .waits = true};
}

static X87Form decode_memory(unsigned opcode, bool operand32, bool real_mode)
{
    X87Format format = opcode_format(opcode);
    if (opcode_escape(opcode) % 2 == 0)
        return x87_arithmetic(opcode);
    switch (opcode_reg(opcode)) {
    case 0: return x87_transfer(format, false, false);
    case 2: return x87_transfer(format, true, false);
    case 3: return x87_transfer(format, true, true);
    default: break;
    }
    switch (group_of(opcode)) {
    case GROUP(0xD9, 4):
    case GROUP(0xD9, 6):
    case GROUP(0xDD, 4):
    case GROUP(0xDD, 6): return x87_image_form(opcode, operand32, real_mode);
    case GROUP(0xD9, 5):
        return (X87Form){x87_fldcw, .load_bytes = 2, .waits = true, .control = true};
    case GROUP(0xD9, 7): return (X87Form){x87_fnstcw, .store_bytes = 2, .control = true};
    case GROUP(0xDD, 7): return (X87Form){x87_fnstsw, .store_bytes = 2, .control = true};
    case GROUP(0xDB, 5): return x87_transfer(FORMAT_FLOAT80, false, false);
    case GROUP(0xDB, 7): return x87_transfer(FORMAT_FLOAT80, true, true);
    case GROUP(0xDF, 4): return x87_transfer(FORMAT_BCD, false, false);
    case GROUP(0xDF, 5): return x87_transfer(FORMAT_INT64, false, false);
    case GROUP(0xDF, 6): return x87_transfer(FORMAT_BCD, true, true);
    case GROUP(0xDF, 7): return x87_transfer(FORMAT_INT64, true, true);
    default: return on_registers(NULL);
    }
}

/* Instructions that name no register. */
static X87Form decode_single(unsigned opcode)
{
    /* clang-format off */
    static X87Operation *const from_d9_e0[32] = {
        x87_fchs, x87_fabs, NULL, NULL, x87_ftst, x87_fxam, NULL, NULL,
        x87_fld_constant, x87_fld_constant, x87_fld_constant, x87_fld_constant,
        x87_fld_constant, x87_fld_constant, x87_fld_constant, NULL,
        x87_f2xm1, x87_fyl2x, x87_fptan, x87_fpatan, x87_fxtract, x87_fprem1, x87_fdecstp, x87_fincstp,
        x87_fprem, x87_fyl2xp1, x87_fsqrt, x87_fsincos, x87_frndint, x87_fscale, x87_fsin, x87_fcos,
    };
    /* clang-format on */
    if (opcode >= OPCODE(0xD9, 0xE0) && opcode <= OPCODE(0xD9, 0xFF))
        return on_registers(from_d9_e0[opcode - OPCODE(0xD9, 0xE0)]);
    switch (opcode) {
    case OPCODE(0xD9, 0xD0): return on_registers(x87_fnop);
    case OPCODE(0xDA, 0xE9): return on_registers(x87_fucompp);
    case OPCODE(0xDB, 0xE0): /* the 8087's FNENI and FNDISI, and the 287's FNSETPM */
    case OPCODE(0xDB, 0xE1):
    case OPCODE(0xDB, 0xE4): return (X87Form){x87_fnop, .control = true};
    case OPCODE(0xDB, 0xE2): return (X87Form){x87_fnclex, .control = true};
    case OPCODE(0xDB, 0xE3): return (X87Form){x87_fninit, .control = true};
    case OPCODE(0xDE, 0xD9): return x87_arithmetic(opcode); /* FCOMPP */
    case OPCODE(0xDF, 0xE0):
        return (X87Form){x87_fnstsw, .store_bytes = 2, .control = true, .to_ax = true};
    default: return on_registers(NULL);
    }
}

static X87Form decode_register(unsigned opcode)
{
    switch (group_of(opcode)) {
    case GROUP(0xD9, 0): return on_registers(x87_fld);
    case GROUP(0xD9, 1):
    case GROUP(0xDD, 1): /* undocumented, as is the next */
    case GROUP(0xDF, 1): return on_registers(x87_fxch);
    case GROUP(0xD9, 3): return on_registers(x87_fstp_unchecked);
    case GROUP(0xDD, 0): return on_registers(x87_ffree);
    case GROUP(0xDD, 2): return on_registers(x87_fst);
    case GROUP(0xDD, 3):
    case GROUP(0xDF, 2): /* undocumented, as is the next */
    case GROUP(0xDF, 3): return on_registers(x87_fstp);
    case GROUP(0xDD, 4): return on_registers(x87_fucom);
    case GROUP(0xDD, 5): return on_registers(x87_fucomp);
    case GROUP(0xDF, 0): return on_registers(x87_ffreep);
    case GROUP(0xDE, 3): return decode_single(opcode);
    default: break;
    }
    /* The undocumented FCOM and FCOMP under DC and DE fall out of the regular pattern. */
    unsigned first = 0xD8 + opcode_escape(opcode);
    if (first == 0xD8 || first == 0xDC || first == 0xDE)
        return x87_arithmetic(opcode);
    return decode_single(opcode);
}

X87Form x87_decode(unsigned opcode, bool operand32, bool real_mode)
{
    return opcode_has_memory(opcode) ? decode_memory(opcode, operand32, real_mode)
                                     : decode_register(opcode);
}

void x87_reset(X87 *x87)
{
    *x87 = (X87){0};
    x87_fninit(x87, 0, NULL);
}

void x87_serialize(X87 *x87, State *state)
{
    STATE_ARRAY(state, x87, significands);
    STATE_ARRAY(state, x87, sign_exponents);
    STATE_ARRAY(state, x87, tags);
    STATE_FIELD(state, x87, control);
    STATE_FIELD(state, x87, status);
    STATE_FIELD(state, x87, top);
    STATE_FIELD(state, x87, last.ip);
    STATE_FIELD(state, x87, last.dp);
    STATE_FIELD(state, x87, last.cs);
    STATE_FIELD(state, x87, last.ds);
    STATE_FIELD(state, x87, last.opcode);

    state_require(state, x87->top < X87_REGISTERS, "the x87's top of stack");
    for (unsigned i = 0; i < X87_REGISTERS; i++)
        state_require(
            state, stack_is_empty(x87, i) || x87->tags[i] == x87_float80_tag(x87_register(x87, i)),
            "an x87 tag");
}
