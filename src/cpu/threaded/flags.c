/*
 * Two optimisations of the flags: handlers that skip them where they are dead, and handlers that
 * fuse a comparison with the conditional jump after it.
 */
#include "cpu/threaded/handler.h"

static ALWAYS_INLINE uint32_t source(const Cpu *cpu, const Insn *insn, bool immediate,
                                     unsigned size)
{
    return immediate ? insn->immediate : read_register(cpu, insn->src, size);
}

/* Each works on a copy of the flags, which the compiler then drops. */
static ALWAYS_INLINE const Insn *no_flags(Cpu *cpu, const Insn *insn, Operation op,
                                          unsigned variant, bool immediate, unsigned size)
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

typedef enum { CMP_REGISTER, CMP_IMMEDIATE, TEST_REGISTER, DEC, FUSED_COUNT } FusedOp;

static ALWAYS_INLINE const Insn *fused(Cpu *cpu, const Insn *insn, FusedOp op, unsigned condition)
{
    Flags flags = cpu->flags;
    uint32_t a = read_register(cpu, insn->dst, 4);
    if (op == DEC)
        write_register(cpu, insn->dst, alu_unary(&flags, UNARY_DEC, a, 4), 4);
    else
        alu_binary(&flags, op == TEST_REGISTER ? ALU_TEST : ALU_CMP, a,
                   source(cpu, insn, op == CMP_IMMEDIATE, 4), 4);
    cpu->flags.result = flags.result;
    cpu->flags.carries = flags.carries;
    return branch(cpu, insn + 1, flags_condition(&flags, condition), 4);
}

// clang-format off
#define NO_FLAGS_ALU(name, variant) \
    WIDE_HANDLERS(name##_rr, no_flags, OP_ALU, variant, false) WIDE_HANDLERS(name##_ri, no_flags, OP_ALU, variant, true)
#define NO_FLAGS(name, op, variant) WIDE_HANDLERS(name, no_flags, op, variant, true)
#define SIZES(name) {name##_2, name##_4}
#define SOURCES(name) {SIZES(name##_rr), SIZES(name##_ri)}

NO_FLAGS_ALU(add, ALU_ADD) NO_FLAGS_ALU(or, ALU_OR) NO_FLAGS_ALU(adc, ALU_ADC) NO_FLAGS_ALU(sbb, ALU_SBB)
NO_FLAGS_ALU(and, ALU_AND) NO_FLAGS_ALU(sub, ALU_SUB) NO_FLAGS_ALU(xor, ALU_XOR)
NO_FLAGS(inc, OP_UNARY, UNARY_INC) NO_FLAGS(dec, OP_UNARY, UNARY_DEC) NO_FLAGS(neg, OP_UNARY, UNARY_NEG)
NO_FLAGS(rol, OP_SHIFT, SHIFT_ROL) NO_FLAGS(ror, OP_SHIFT, SHIFT_ROR) NO_FLAGS(shl, OP_SHIFT, SHIFT_SHL)
NO_FLAGS(shr, OP_SHIFT, SHIFT_SHR) NO_FLAGS(sar, OP_SHIFT, SHIFT_SAR)
NO_FLAGS(shld, OP_SHLD, 0) NO_FLAGS(shrd, OP_SHRD, 0)

static Handler *const no_flags_alus[ALU_COUNT][2][2] = {
    SOURCES(add), SOURCES(or), SOURCES(adc), SOURCES(sbb), SOURCES(and), SOURCES(sub), SOURCES(xor),
};
static Handler *const no_flags_unaries[][2] = {SIZES(inc), SIZES(dec), [UNARY_NEG] = SIZES(neg)};
static Handler *const no_flags_shifts[][2] = {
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
static Handler *const pairs[16][FUSED_COUNT] = {CONDITIONS(FUSED_ENTRY)};
// clang-format on

Handler *cpu_pick_no_flags_handler(const Insn *insn)
{
    bool wide = insn->size == 4;
    if (insn->size == 1)
        return NULL;
    switch (insn->op) {
    case OP_ALU: return no_flags_alus[insn->variant][insn->src == IMMEDIATE][wide];
    case OP_UNARY: return no_flags_unaries[insn->variant][wide];
    case OP_SHIFT: return no_flags_shifts[insn->variant][wide];
    case OP_SHLD: return WIDE(shld, insn);
    case OP_SHRD: return WIDE(shrd, insn);
    default: return NULL;
    }
}

Handler *cpu_pick_fused_handler(const Insn *insn)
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
