/* The instructions from D9 E0 on, whose operands are ST(0) and ST(1). */
#include "cpu/x87/operations.h"
#include "cpu/x87/stack.h"
#include "cpu/x87/transcendental.h"

typedef Real Unary(FloatEnv *env, Real x);
typedef Real Binary(FloatEnv *env, Real a, Real b);

static bool change_sign(X87 *x87, unsigned clear, unsigned flip)
{
    if (LIKELY(!stack_is_empty(x87, x87->top))) {
        uint16_t *sign_exponent = &x87->sign_exponents[x87->top];
        *sign_exponent = (uint16_t)((*sign_exponent & ~clear) ^ flip);
        return stack_end_masked(x87, 0);
    }
    if (stack_end(x87, &(FloatEnv){x87->control, STACK_UNDERFLOW}))
        stack_set(x87, x87->top, FLOAT80_INDEFINITE);
    return true;
}

OPERATION(x87_fchs)
{
    return change_sign(x87, 0, FLOAT80_SIGN);
}

OPERATION(x87_fabs)
{
    return change_sign(x87, FLOAT80_SIGN, 0);
}

static unsigned class_of(Real x)
{
    switch (x.kind) {
    case REAL_NUMBER: return x.denormal ? X87_C3 | X87_C2 : real_is_zero(x) ? X87_C3 : X87_C2;
    case REAL_INFINITY: return X87_C2 | X87_C0;
    case REAL_UNSUPPORTED: return 0;
    default: return X87_C0;
    }
}

OPERATION(x87_fxam)
{
    Real x = x87_float80_unpack(x87_register(x87, x87->top));
    unsigned conditions = stack_is_empty(x87, x87->top) ? X87_C3 | X87_C0 : class_of(x);
    x87->status = (uint16_t)((x87->status & ~X87_CONDITIONS) | conditions | x.negative * X87_C1);
    return true;
}

/* Returns false if an exception kept the result back. */
static bool replace(X87 *x87, FloatEnv *env, unsigned i, Real exact, unsigned precision)
{
    Float80 result = x87_float80_round(env, exact, precision);
    if (!stack_end(x87, env))
        return false;
    stack_set(x87, x87_st(x87, i), result);
    return true;
}

/* ST(0) = function(ST(0)) */
static bool unary(X87 *x87, Unary *function, unsigned precision)
{
    FloatEnv env = stack_begin(x87);
    replace(x87, &env, 0, function(&env, stack_operand(x87, &env, x87->top)), precision);
    return true;
}

/* ST(1) = function(ST(1), ST(0)), then a pop. */
static bool binary_pop(X87 *x87, Binary *function)
{
    FloatEnv env = stack_begin(x87);
    Real x = stack_operand(x87, &env, x87->top), y = stack_operand(x87, &env, x87_st(x87, 1));
    if (replace(x87, &env, 1, function(&env, y, x), 64))
        stack_pop(x87);
    return true;
}

/* ST(0) = first(ST(0)), then a push of second(ST(0)). */
static bool unary_push(X87 *x87, Unary *first, Unary *second)
{
    FloatEnv env = stack_begin(x87);
    Real x = stack_operand(x87, &env, x87->top);
    if (!env.raised && !stack_is_empty(x87, stack_next(x87))) {
        env.raised = STACK_OVERFLOW;
        x.kind = REAL_UNSUPPORTED;
    }
    Float80 pushed = x87_float80_round(&env, second(&env, x), 64);
    if (replace(x87, &env, 0, first(&env, x), 64))
        stack_push(x87, pushed);
    return true;
}

OPERATION(x87_fsqrt)
{
    return unary(x87, x87_real_square_root, control_precision(x87->control));
}

OPERATION(x87_frndint)
{
    return unary(x87, x87_real_round_to_integer, 64);
}

OPERATION(x87_fscale)
{
    FloatEnv env = stack_begin(x87);
    Real x = stack_operand(x87, &env, x87->top), power = stack_operand(x87, &env, x87_st(x87, 1));
    replace(x87, &env, 0, x87_real_scale(&env, x, power), 64);
    return true;
}

static Real exponent_of(FloatEnv *env, Real x)
{
    if (x87_real_propagate_nan(env, x, x, &x))
        return x;
    if (real_is_zero(x)) {
        env->raised |= X87_ZERO_DIVIDE;
        return real_infinity(true);
    }
    x87_real_check_denormal(env, x, x);
    return x.kind == REAL_INFINITY ? real_infinity(false) : real_from_integer(x.exponent);
}

static Real significand_of(FloatEnv *env, Real x)
{
    if (!x87_real_propagate_nan(env, x, x, &x) && x.kind == REAL_NUMBER && !real_is_zero(x))
        x.exponent = 0;
    return x;
}

OPERATION(x87_fxtract)
{
    return unary_push(x87, exponent_of, significand_of);
}

static bool partial_remainder(X87 *x87, bool nearest)
{
    FloatEnv env = stack_begin(x87);
    Real a = stack_operand(x87, &env, x87->top), b = stack_operand(x87, &env, x87_st(x87, 1));
    Real rest = x87_real_remainder(&env, a, b, nearest);
    x87->status &= ~X87_C2;
    if (replace(x87, &env, 0, rest, 64) && rest.kind == REAL_NUMBER)
        x87->status = (uint16_t)((x87->status & ~X87_CONDITIONS) | (env.raised & X87_CONDITIONS));
    return true;
}

OPERATION(x87_fprem)
{
    return partial_remainder(x87, false);
}

OPERATION(x87_fprem1)
{
    return partial_remainder(x87, true);
}

OPERATION(x87_f2xm1)
{
    return unary(x87, x87_real_exp2_minus_1, 64);
}

OPERATION(x87_fyl2x)
{
    return binary_pop(x87, x87_real_y_log2);
}

OPERATION(x87_fyl2xp1)
{
    return binary_pop(x87, x87_real_y_log2_1_plus);
}

OPERATION(x87_fpatan)
{
    return binary_pop(x87, x87_real_arctangent);
}

/* C2 says that the angle is out of range and nothing was done. A stack fault comes before that. */
static bool trigonometric(X87 *x87, Unary *first, Unary *pushed)
{
    bool faults =
        stack_is_empty(x87, x87->top) || (pushed && !stack_is_empty(x87, stack_next(x87)));
    if (!faults && real_angle_too_large(x87_float80_unpack(x87_register(x87, x87->top))))
        return stack_end_masked(x87, X87_C2);
    x87->status &= ~X87_C2;
    return pushed ? unary_push(x87, first, pushed) : unary(x87, first, 64);
}

OPERATION(x87_fsin)
{
    return trigonometric(x87, x87_real_sine, NULL);
}

OPERATION(x87_fcos)
{
    return trigonometric(x87, x87_real_cosine, NULL);
}

OPERATION(x87_fsincos)
{
    return trigonometric(x87, x87_real_sine, x87_real_cosine);
}

/* FPTAN pushes 1 after a tangent, and otherwise the same NaN again. */
static Real tangent_denominator(FloatEnv *env, Real x)
{
    return x.kind == REAL_NUMBER ? x87_real_constant(CONSTANT_ONE) : x87_real_tangent(env, x);
}

OPERATION(x87_fptan)
{
    return trigonometric(x87, x87_real_tangent, tangent_denominator);
}
