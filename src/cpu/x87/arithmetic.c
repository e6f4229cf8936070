/*
 * Add, subtract, multiply, divide and compare. Each has an operation for each form of operand,
 * which deals with ordinary values and leaves the rest, untouched, to the general code.
 */
#include "cpu/x87/operations.h"
#include "cpu/x87/stack.h"

/* The reg field. ST(0) is the left operand, wherever the result goes. */
typedef enum {
    ADD,
    MULTIPLY,
    COMPARE,
    COMPARE_POP,
    SUBTRACT,
    SUBTRACT_FROM,
    DIVIDE,
    DIVIDE_INTO
} Operator;

/* The right operand is in memory, in one of the first four formats, or else it is ST(i): */
typedef enum { TO_ST0 = FORMAT_INT16 + 1, TO_STI, TO_STI_POP, FORM_COUNT } X87OperandForm;

static ALWAYS_INLINE bool in_memory(X87OperandForm form)
{
    return form != TO_ST0 && form != TO_STI && form != TO_STI_POP;
}

static X87OperandForm form_of(unsigned opcode)
{
    if (opcode_has_memory(opcode))
        return (X87OperandForm)opcode_format(opcode);
    return !bit(opcode, 10) ? TO_ST0 : bit(opcode, 9) ? TO_STI_POP : TO_STI;
}

static ALWAYS_INLINE void set_order(X87 *x87, Order order)
{
    static const uint16_t conditions[] = {[ORDER_LESS] = X87_C0,
                                          [ORDER_EQUAL] = X87_C3,
                                          [ORDER_UNORDERED] = X87_C0 | X87_C2 | X87_C3};
    x87->status = (uint16_t)((x87->status & ~X87_CONDITIONS) | conditions[order]);
}

static bool compare(X87 *x87, FloatEnv *env, Real right, bool quiet, unsigned pops)
{
    set_order(x87, x87_real_compare(env, stack_operand(x87, env, x87->top), right, quiet));
    if (stack_end(x87, env))
        while (pops--)
            stack_pop(x87);
    return true;
}

static bool compare_register(X87 *x87, unsigned opcode, bool quiet, unsigned pops)
{
    FloatEnv env = stack_begin(x87);
    Real right = stack_operand(x87, &env, x87_st(x87, opcode_rm(opcode)));
    return compare(x87, &env, right, quiet, pops);
}

static Real compute(FloatEnv *env, Operator op, Real left, Real right)
{
    switch (op) {
    case ADD: return x87_real_add(env, left, right);
    case MULTIPLY: return x87_real_multiply(env, left, right);
    case SUBTRACT: return x87_real_subtract(env, left, right);
    case SUBTRACT_FROM: return x87_real_subtract(env, right, left);
    case DIVIDE: return x87_real_divide(env, left, right);
    default: return x87_real_divide(env, right, left);
    }
}

static NEVER_INLINE OPERATION(general)
{
    Operator op = (Operator)opcode_reg(opcode);
    X87OperandForm form = form_of(opcode);
    FloatEnv env = stack_begin(x87);
    unsigned other = x87_st(x87, opcode_rm(opcode));
    Real right = in_memory(form) ? x87_format_load((X87Format)form, operand)
                                 : stack_operand(x87, &env, other);
    if (op == COMPARE || op == COMPARE_POP)
        return compare(x87, &env, right, false, (op == COMPARE_POP) + (form == TO_STI_POP));

    Real exact = compute(&env, op, stack_operand(x87, &env, x87->top), right);
    Float80 result = x87_float80_round(&env, exact, control_precision(env.control));
    if (stack_end(x87, &env)) {
        stack_set(x87, (form == TO_STI || form == TO_STI_POP) ? other : x87->top, result);
        if (form == TO_STI_POP)
            stack_pop(x87);
    }
    return true;
}

/* These return false, with nothing changed, for a case that they leave to the general code. */
static ALWAYS_INLINE bool fetch_ordinary(const X87 *x87, X87OperandForm form, unsigned other,
                                         const uint8_t *operand, Real *left, Real *right)
{
    *left = float80_split(x87_register(x87, x87->top));
    if (in_memory(form))
        return format_load_ordinary((X87Format)form, operand, right) &&
               stack_is_ordinary(x87, x87->top);
    *right = float80_split(x87_register(x87, other));
    return stack_is_ordinary(x87, x87->top) && stack_is_ordinary(x87, other);
}

static ALWAYS_INLINE bool compute_ordinary(X87 *x87, Operator op, Real left, Real right,
                                           unsigned destination)
{
    FloatEnv env = stack_begin(x87);
    if (UNLIKELY(!(env.control & X87_PRECISION)))
        return false;
    if (op == SUBTRACT_FROM || op == DIVIDE_INTO) {
        Real first = right;
        right = left;
        left = first;
    }

    Real result;
    if (op == MULTIPLY) {
        result = real_product(left, right);
    } else if (op == DIVIDE || op == DIVIDE_INTO) {
        if (UNLIKELY(real_is_zero(right)))
            return false;
        result = real_quotient(left, right);
    } else {
        result =
            real_sum(left, op == ADD ? right : real_negate(right), control_rounding(env.control));
    }

    /* A copy of the rounding for each precision, to have constant shifts. */
    unsigned precision = control_precision(env.control);
    result = precision == 64   ? real_round_bits(&env, result, 64)
             : precision == 53 ? real_round_bits(&env, result, 53)
                               : real_round_bits(&env, result, 24);
    if (UNLIKELY(!exponent_is_normal(result.exponent, FLOAT80_BIAS)) && !real_is_zero(result))
        return false;
    stack_set_ordinary(x87, destination, result);
    return stack_end_masked(x87, env.raised);
}

static ALWAYS_INLINE bool specialized(X87 *x87, unsigned opcode, uint8_t *operand, Operator op,
                                      X87OperandForm form)
{
    unsigned other = x87_st(x87, opcode_rm(opcode));
    Real left, right;
    if (UNLIKELY(!fetch_ordinary(x87, form, other, operand, &left, &right)))
        return general(x87, opcode, operand);
    if (op == COMPARE || op == COMPARE_POP)
        set_order(x87, real_order(left, right));
    else if (UNLIKELY(!compute_ordinary(x87, op, left, right,
                                        (form == TO_STI || form == TO_STI_POP) ? other : x87->top)))
        return general(x87, opcode, operand);
    if (op == COMPARE_POP)
        stack_pop(x87);
    if (form == TO_STI_POP)
        stack_pop(x87);
    return true;
}

/* clang-format off */
#define EACH_FORM(X, op)                                                                           \
    X(op, FORMAT_FLOAT32) X(op, FORMAT_INT32) X(op, FORMAT_FLOAT64) X(op, FORMAT_INT16)            \
    X(op, TO_ST0) X(op, TO_STI) X(op, TO_STI_POP)
#define EACH_OPERATION(X)                                                                          \
    EACH_FORM(X, ADD) EACH_FORM(X, MULTIPLY) EACH_FORM(X, COMPARE) EACH_FORM(X, COMPARE_POP)       \
    EACH_FORM(X, SUBTRACT) EACH_FORM(X, SUBTRACT_FROM) EACH_FORM(X, DIVIDE) EACH_FORM(X, DIVIDE_INTO)
/* clang-format on */

#define DEFINE(op, form)                                                                           \
    static OPERATION(op##_##form)                                                                  \
    {                                                                                              \
        return specialized(x87, opcode, operand, op, (X87OperandForm)(form));                      \
    }
#define LIST(op, form) [op][form] = op##_##form,

EACH_OPERATION(DEFINE)

X87Form x87_arithmetic(unsigned opcode)
{
    static X87Operation *const operations[][FORM_COUNT] = {EACH_OPERATION(LIST)};
    unsigned bytes = opcode_has_memory(opcode) ? format_bytes(opcode_format(opcode)) : 0;
    return (X87Form){operations[opcode_reg(opcode)][form_of(opcode)], general, .load_bytes = bytes,
                     .waits = true};
}

OPERATION(x87_fucom)
{
    return compare_register(x87, opcode, true, 0);
}

OPERATION(x87_fucomp)
{
    return compare_register(x87, opcode, true, 1);
}

OPERATION(x87_fucompp)
{
    return compare_register(x87, opcode, true, 2);
}

OPERATION(x87_ftst)
{
    FloatEnv env = stack_begin(x87);
    return compare(x87, &env, real_zero(false), false, 0);
}
