/*
 * Forms that spend less on the flags: those that leave them alone because nothing will look, and
 * those that go on to the conditional jump that does.
 */
#include "cpu/threaded/handler.h"

static ALWAYS_INLINE uint32_t source(const Cpu *cpu, const Insn *insn, bool immediate,
                                     unsigned size)
{
    return immediate ? insn->immediate : read_register(cpu, insn->src, size);
}

/* Each works on a copy of the flags, which the compiler then drops. */
static ALWAYS_INLINE const Insn *quiet(Cpu *cpu, const Insn *insn, Operation op, unsigned variant,
                                       bool immediate, unsigned size)
{
    Flags flags = cpu->flags;
    uint32_t a = read_register(cpu, insn->dst, size), count = insn->immediate & SHIFT_COUNT_MASK;
    switch (op) {
    case OP_ALU:
        a = alu_binary(&flags, variant, a, source(cpu, insn, immediate, size), size);
        break;
    case OP_UNARY: a = alu_unary(&flags, variant, a, size); break;
    case OP_SHIFT: a = alu_shift(&flags, variant, a, count, size); break;
    default:
        a = alu_double_shift(&flags, op == OP_SHLD, a, read_register(cpu, insn->src, size), count,
                             size);
    }
    write_register(cpu, insn->dst, a, size);
    return next(cpu, insn);
}

typedef enum { CMP_REGISTER, CMP_IMMEDIATE, TEST_REGISTER, DEC, LEADER_COUNT } Leader;

static ALWAYS_INLINE const Insn *fused(Cpu *cpu, const Insn *insn, Leader leader,
                                       unsigned condition)
{
    Flags flags = cpu->flags;
    uint32_t a = read_register(cpu, insn->dst, 4);
    if (leader == DEC)
        write_register(cpu, insn->dst, alu_unary(&flags, UNARY_DEC, a, 4), 4);
    else
        alu_binary(&flags, leader == TEST_REGISTER ? ALU_TEST : ALU_CMP, a,
                   source(cpu, insn, leader == CMP_IMMEDIATE, 4), 4);
    cpu->flags.result = flags.result;
    cpu->flags.carries = flags.carries;
    return branch(cpu, insn + 1, flags_condition(&flags, condition), 4);
}

// clang-format off
#define QUIET_ALU(name, variant) \
    WIDE_HANDLERS(name##_rr, quiet, OP_ALU, variant, false) WIDE_HANDLERS(name##_ri, quiet, OP_ALU, variant, true)
#define QUIET(name, op, variant) WIDE_HANDLERS(name, quiet, op, variant, true)
#define SIZES(name) {name##_2, name##_4}
#define SOURCES(name) {SIZES(name##_rr), SIZES(name##_ri)}

QUIET_ALU(add, ALU_ADD) QUIET_ALU(or, ALU_OR) QUIET_ALU(adc, ALU_ADC) QUIET_ALU(sbb, ALU_SBB)
QUIET_ALU(and, ALU_AND) QUIET_ALU(sub, ALU_SUB) QUIET_ALU(xor, ALU_XOR)
QUIET(inc, OP_UNARY, UNARY_INC) QUIET(dec, OP_UNARY, UNARY_DEC) QUIET(neg, OP_UNARY, UNARY_NEG)
QUIET(rol, OP_SHIFT, SHIFT_ROL) QUIET(ror, OP_SHIFT, SHIFT_ROR) QUIET(shl, OP_SHIFT, SHIFT_SHL)
QUIET(shr, OP_SHIFT, SHIFT_SHR) QUIET(sar, OP_SHIFT, SHIFT_SAR)
QUIET(shld, OP_SHLD, 0) QUIET(shrd, OP_SHRD, 0)

static Handler *const quiet_alus[ALU_COUNT][2][2] = {
    SOURCES(add), SOURCES(or), SOURCES(adc), SOURCES(sbb), SOURCES(and), SOURCES(sub), SOURCES(xor),
};
static Handler *const quiet_unaries[][2] = {SIZES(inc), SIZES(dec), [UNARY_NEG] = SIZES(neg)};
static Handler *const quiet_shifts[][2] = {
    SIZES(rol), SIZES(ror), [SHIFT_SHL] = SIZES(shl), SIZES(shr), SIZES(shl), SIZES(sar),
};

/* All but those on overflow and parity. */
#define CONDITIONS(X) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(12) X(13) X(14) X(15)
#define FUSED_HANDLERS(condition) \
    HANDLER(cmp_rr_j##condition, fused, CMP_REGISTER, condition) \
    HANDLER(cmp_ri_j##condition, fused, CMP_IMMEDIATE, condition) \
    HANDLER(test_j##condition, fused, TEST_REGISTER, condition) HANDLER(dec_j##condition, fused, DEC, condition)
#define FUSED_ENTRY(condition) \
    [condition] = {cmp_rr_j##condition, cmp_ri_j##condition, test_j##condition, dec_j##condition},

CONDITIONS(FUSED_HANDLERS)
static Handler *const pairs[16][LEADER_COUNT] = {CONDITIONS(FUSED_ENTRY)};
// clang-format on

Handler *pick_quiet_handler(const Insn *insn)
{
    bool wide = insn->size == 4;
    if (insn->size == 1)
        return NULL;
    switch (insn->op) {
    case OP_ALU: return quiet_alus[insn->variant][insn->src == IMMEDIATE][wide];
    case OP_UNARY: return quiet_unaries[insn->variant][wide];
    case OP_SHIFT: return quiet_shifts[insn->variant][wide];
    case OP_SHLD: return WIDE(shld, insn);
    case OP_SHRD: return WIDE(shrd, insn);
    default: return NULL;
    }
}

Handler *pick_fused_handler(const Insn *insn)
{
    if (insn[1].op != OP_JCC || insn[1].size != 4 || insn->size != 4 || insn_has_memory(insn))
        return NULL;
    Handler *const *handlers = pairs[insn[1].variant];
    bool immediate = insn->src == IMMEDIATE;
    if (insn->op == OP_ALU && insn->variant == ALU_CMP)
        return handlers[immediate ? CMP_IMMEDIATE : CMP_REGISTER];
    if (insn->op == OP_ALU && insn->variant == ALU_TEST && !immediate)
        return handlers[TEST_REGISTER];
    return insn->op == OP_UNARY && insn->variant == UNARY_DEC ? handlers[DEC] : NULL;
}
