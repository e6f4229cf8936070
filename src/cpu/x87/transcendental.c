#include "cpu/x87/transcendental.h"

/* A series ends with the first term that is this many bits below the sum. */
enum { SERIES_BITS = 84 };

static const Real constants[CONSTANT_COUNT] = {
    [CONSTANT_ONE] = {INTEGER_BIT, 0, .exponent = 0},
    [CONSTANT_LOG2_10] = {0xD49A784BCD1B8AFE, 0x492BF6FF4DAFDB4C, .exponent = 1},
    [CONSTANT_LOG2_E] = {0xB8AA3B295C17F0BB, 0xBE87FED0691D3E88, .exponent = 0},
    [CONSTANT_PI] = {0xC90FDAA22168C234, 0xC4C6628B80DC1CD1, .exponent = 1},
    [CONSTANT_LOG10_2] = {0x9A209A84FBCFF798, 0x8F8959AC0B7C9178, .exponent = -2},
    [CONSTANT_LN_2] = {0xB17217F7D1CF79AB, 0xC9E3B39803F2F6AF, .exponent = -1},
    [CONSTANT_ZERO] = {0, 0, .exponent = ZERO_EXPONENT},
};

#define ONE constants[CONSTANT_ONE]
#define PI  constants[CONSTANT_PI]

Real x87_real_constant(Constant constant)
{
    return constants[constant];
}

static Real plus(Real a, Real b)
{
    return real_sum(a, b, ROUND_NEAREST);
}

static Real minus(Real a, Real b)
{
    return plus(a, real_negate(b));
}

static Real times(Real a, Real b)
{
    return real_product(a, b);
}

/* A quotient of 64 bits, then that of what it leaves. */
static Real over(Real a, Real b)
{
    Real first = real_quotient(a, b);
    first.low = 0;
    return plus(first, real_quotient(minus(a, times(first, b)), b));
}

static Real over_integer(Real x, unsigned divisor)
{
    return real_normalize(x.negative, x.exponent, real_significand(x) / divisor);
}

static Real times_power_of_2(Real x, int32_t power)
{
    x.exponent += power;
    return x;
}

/* Marks a value that is irrational, even if the bits that we have of it end in zeros. */
static Real inexact(Real x)
{
    x.low |= !real_is_zero(x);
    return x;
}

static bool negligible(Real term, Real sum)
{
    return real_is_zero(term) || term.exponent < sum.exponent - SERIES_BITS;
}

/* Starts at a term of degree n. Each next one has `step` more factors of the factorial below it. */
static Real factorial_series(Real term, Real ratio, unsigned n, unsigned step)
{
    Real sum = term;
    do {
        n += step;
        term = over_integer(times(term, ratio), step == 1 ? n : n * (n - 1));
        sum = plus(sum, term);
    } while (!negligible(term, sum));
    return sum;
}

/* x + x * ratio / 3 + x * ratio^2 / 5 + ...: atanh for a ratio of x^2, atan for -x^2. */
static Real odd_series(Real x, Real ratio)
{
    Real sum = x;
    unsigned n = 1;
    do {
        n += 2;
        x = times(x, ratio);
        sum = plus(sum, over_integer(x, n));
    } while (!negligible(x, sum));
    return sum;
}

Real x87_real_exp2_minus_1(FloatEnv *env, Real x)
{
    Real nan;
    if (x87_real_propagate_nan(env, x, x, &nan))
        return nan;
    if (x.kind == REAL_INFINITY)
        return x.negative ? real_negate(ONE) : x;
    if (real_is_zero(x))
        return x;
    x87_real_check_denormal(env, x, x);
    if (x.exponent >= 0) {
        /* Beyond 1 the result is undefined, and the operand stays. */
        env->raised |= X87_PRECISION;
        return real_order(x, real_negate(ONE)) == ORDER_EQUAL ? times_power_of_2(x, -1) : x;
    }
    Real power = times(x, constants[CONSTANT_LN_2]);
    return inexact(factorial_series(power, power, 1, 1));
}

/* log2(1 + x) = 2 atanh(x / (2 + x)) log2(e), which keeps every bit of a small x. */
static Real log2_near_1(Real x)
{
    Real s = over(x, plus(times_power_of_2(ONE, 1), x));
    return inexact(
        times(odd_series(s, times(s, s)), times_power_of_2(constants[CONSTANT_LOG2_E], 1)));
}

static Real log2_of(Real x)
{
    /* Brings x between 3/4 and 3/2. */
    int32_t whole = x.exponent + bit(x.high, 62);
    return plus(real_from_integer(whole), log2_near_1(minus(times_power_of_2(x, -whole), ONE)));
}

/* y times the logarithm of x, with the exceptions of a product. */
static Real times_logarithm(FloatEnv *env, Real y, Real logarithm, Real x)
{
    logarithm.denormal = x.denormal;
    Real product = x87_real_multiply(env, y, logarithm);
    if (product.kind != REAL_NUMBER || real_is_zero(product))
        return product;
    env->raised |= X87_PRECISION;
    return logarithm.low ? inexact(product) : product;
}

Real x87_real_y_log2(FloatEnv *env, Real y, Real x)
{
    Real nan;
    if (x87_real_propagate_nan(env, y, x, &nan))
        return nan;
    if (real_is_zero(x))
        return x87_real_divide(env, y, real_zero(true));
    if (x.negative)
        return x87_real_invalid(env);
    return times_logarithm(env, y, x.kind == REAL_INFINITY ? x : log2_of(x), x);
}

Real x87_real_y_log2_1_plus(FloatEnv *env, Real y, Real x)
{
    Real nan;
    if (x87_real_propagate_nan(env, y, x, &nan))
        return nan;
    if (x.kind == REAL_INFINITY && x.negative)
        return x87_real_invalid(env);
    if (x.kind == REAL_INFINITY || real_is_zero(x))
        return x87_real_multiply(env, y, x);
    if (x.exponent < -1)
        return times_logarithm(env, y, log2_near_1(x), x);

    /* The manual's range ends before this. From -1 down there is no logarithm, and x stays. */
    if (!x.negative || x.exponent < 0)
        return times_logarithm(env, y, log2_of(plus(ONE, x)), x);
    Real product = times_logarithm(env, y, x, x);
    return y.kind == REAL_NUMBER && !real_is_zero(y) ? x : product;
}

/* The angle of (x, y), where 0 <= y <= x and x is not zero. */
static Real first_octant_angle(Real y, Real x)
{
    if (x.kind == REAL_INFINITY)
        return y.kind == REAL_INFINITY ? times_power_of_2(PI, -2) : real_zero(false);
    Real tangent = over(y, x), base = real_zero(false);
    if (tangent.exponent >= -1) {
        base = times_power_of_2(PI, -2);
        tangent = over(minus(y, x), plus(y, x));
    }
    return plus(base, odd_series(tangent, real_negate(times(tangent, tangent))));
}

Real x87_real_arctangent(FloatEnv *env, Real y, Real x)
{
    Real nan;
    if (x87_real_propagate_nan(env, y, x, &nan))
        return nan;
    x87_real_check_denormal(env, y, x);
    Real rise = real_with_sign(y, false), run = real_with_sign(x, false), angle;
    if (real_is_zero(y))
        angle = rise;
    else if (real_order(rise, run) == ORDER_GREATER)
        angle = minus(times_power_of_2(PI, -1), first_octant_angle(run, rise));
    else
        angle = first_octant_angle(rise, run);
    if (x.negative)
        angle = minus(PI, angle);
    return inexact(real_with_sign(angle, y.negative));
}

/* quarters * pi/2 + rest, with the rest within pi/4 of zero. */
typedef struct Angle {
    unsigned quarters;
    Real rest;
} Angle;

/* The hardware reduces exactly, but by a pi of 66 bits, and its results near multiples show it. */
static Angle reduce(Real x)
{
    if (x.exponent < -1)
        return (Angle){0, x};
    Uint128 half_pi = real_significand(PI) >> 62; /* both in units of 2^-65 */
    Uint128 angle = (Uint128)x.high << (x.exponent + 2);
    unsigned quarters = (unsigned)(angle / half_pi);
    Uint128 rest = angle % half_pi;
    bool back = rest > half_pi / 2;
    quarters += back;
    return (Angle){x.negative ? -quarters : quarters,
                   real_normalize(x.negative != back, 62, back ? half_pi - rest : rest)};
}

static Real sine_of(Angle angle, unsigned more_quarters)
{
    unsigned quarters = angle.quarters + more_quarters;
    Real ratio = real_negate(times(angle.rest, angle.rest));
    Real sine = bit(quarters, 0) ? factorial_series(ONE, ratio, 0, 2)
                                 : factorial_series(angle.rest, ratio, 1, 2);
    return inexact(bit(quarters, 1) ? real_negate(sine) : sine);
}

/* Gives the result for what is not a number other than zero, and returns true. */
static bool special_angle(FloatEnv *env, Real x, Real at_zero, Real *result)
{
    if (x87_real_propagate_nan(env, x, x, result))
        return true;
    x87_real_check_denormal(env, x, x);
    *result = x.kind == REAL_INFINITY ? x87_real_invalid(env) : at_zero;
    return x.kind == REAL_INFINITY || real_is_zero(x);
}

Real x87_real_sine(FloatEnv *env, Real x)
{
    Real special;
    return special_angle(env, x, x, &special) ? special : sine_of(reduce(x), 0);
}

Real x87_real_cosine(FloatEnv *env, Real x)
{
    Real special;
    return special_angle(env, x, ONE, &special) ? special : sine_of(reduce(x), 1);
}

Real x87_real_tangent(FloatEnv *env, Real x)
{
    Real special;
    if (special_angle(env, x, x, &special))
        return special;
    Angle angle = reduce(x);
    return inexact(over(sine_of(angle, 0), sine_of(angle, 1)));
}
