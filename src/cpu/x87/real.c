#include "cpu/x87/real.h"

/* What an unmasked overflow or underflow does to the exponent that goes to a register. */
enum { EXPONENT_WRAP = 3 << 13 };

Real x87_real_invalid(FloatEnv *env)
{
    env->raised |= X87_INVALID;
    return (Real){INTEGER_BIT | QUIET_BIT, 0, INFINITE_EXPONENT, true, .kind = REAL_QUIET_NAN};
}

static bool is_nan(Real x)
{
    return x.kind == REAL_QUIET_NAN || x.kind == REAL_SIGNALING_NAN;
}

bool x87_real_propagate_nan(FloatEnv *env, Real a, Real b, Real *result)
{
    if (a.kind == REAL_UNSUPPORTED || b.kind == REAL_UNSUPPORTED) {
        *result = x87_real_invalid(env);
        return true;
    }
    if (!is_nan(a) && !is_nan(b))
        return false;
    if (a.kind == REAL_SIGNALING_NAN || b.kind == REAL_SIGNALING_NAN)
        env->raised |= X87_INVALID;

    /* Of two NaNs the larger significand wins, and so a quiet one beats a signaling one. */
    bool first = is_nan(a);
    if (is_nan(a) && is_nan(b))
        first = a.high == b.high ? !a.negative : a.high > b.high;
    *result = first ? a : b;
    result->high |= QUIET_BIT;
    result->kind = REAL_QUIET_NAN;
    return true;
}

void x87_real_check_denormal(FloatEnv *env, Real a, Real b)
{
    if (a.denormal || b.denormal)
        env->raised |= X87_DENORMAL;
}

static Real overflow_to_infinity(FloatEnv *env, bool negative)
{
    env->raised |= X87_OVERFLOW | X87_PRECISION | X87_C1;
    return real_infinity(negative);
}

static Real masked_overflow(FloatEnv *env, bool negative, unsigned precision, int32_t max_exponent)
{
    Rounding rounding = control_rounding(env->control);
    if (rounding == ROUND_NEAREST || rounding == (negative ? ROUND_DOWN : ROUND_UP))
        return overflow_to_infinity(env, negative);
    env->raised |= X87_OVERFLOW | X87_PRECISION;
    return (Real){UINT64_MAX << (64 - precision), 0, max_exponent, .negative = negative};
}

static Real masked_underflow(FloatEnv *env, Real x, unsigned precision, int32_t min_exponent)
{
    FloatEnv own = {.control = env->control};
    x = real_denormalize(x, (unsigned)(min_exponent - x.exponent));
    x = real_round_bits(&own, x, precision);
    env->raised |= own.raised;
    if (env->raised & X87_PRECISION)
        env->raised |= X87_UNDERFLOW;
    return real_normalize(x.negative, x.exponent, real_significand(x));
}

Real x87_real_round(FloatEnv *env, Real x, unsigned precision, int32_t max_exponent)
{
    if (x.kind != REAL_NUMBER || real_is_zero(x))
        return x;

    /* Both limits apply after rounding as if the exponent had none. */
    int32_t min_exponent = 1 - max_exponent;
    FloatEnv own = {.control = env->control};
    Real rounded = real_round_bits(&own, x, precision);
    if (rounded.exponent > max_exponent) {
        if (env->control & X87_OVERFLOW)
            return masked_overflow(env, x.negative, precision, max_exponent);
        own.raised |= X87_OVERFLOW;
        rounded.exponent -= EXPONENT_WRAP;
        if (rounded.exponent > max_exponent)
            return overflow_to_infinity(env, x.negative);
    } else if (rounded.exponent < min_exponent) {
        if (env->control & X87_UNDERFLOW)
            return masked_underflow(env, x, precision, min_exponent);
        own.raised |= X87_UNDERFLOW;
        rounded.exponent += EXPONENT_WRAP;
        if (rounded.exponent < min_exponent) {
            env->raised |= X87_UNDERFLOW | X87_PRECISION;
            return real_zero(x.negative);
        }
    }
    env->raised |= own.raised;
    return rounded;
}

Real x87_real_add(FloatEnv *env, Real a, Real b)
{
    Real nan;
    if (x87_real_propagate_nan(env, a, b, &nan))
        return nan;
    if (a.kind == REAL_INFINITY && b.kind == REAL_INFINITY && a.negative != b.negative)
        return x87_real_invalid(env);
    x87_real_check_denormal(env, a, b);
    if (a.kind == REAL_INFINITY || b.kind == REAL_INFINITY)
        return a.kind == REAL_INFINITY ? a : b;
    return real_sum(a, b, control_rounding(env->control));
}

Real x87_real_subtract(FloatEnv *env, Real a, Real b)
{
    return x87_real_add(env, a, is_nan(b) ? b : real_negate(b));
}

Real x87_real_multiply(FloatEnv *env, Real a, Real b)
{
    Real nan;
    if (x87_real_propagate_nan(env, a, b, &nan))
        return nan;
    bool infinite = a.kind == REAL_INFINITY || b.kind == REAL_INFINITY;
    if (infinite && (real_is_zero(a) || real_is_zero(b)))
        return x87_real_invalid(env);
    x87_real_check_denormal(env, a, b);
    return infinite ? real_infinity(a.negative != b.negative) : real_product(a, b);
}

Real x87_real_divide(FloatEnv *env, Real a, Real b)
{
    Real nan;
    if (x87_real_propagate_nan(env, a, b, &nan))
        return nan;
    if ((a.kind == REAL_INFINITY && b.kind == REAL_INFINITY) ||
        (real_is_zero(a) && real_is_zero(b)))
        return x87_real_invalid(env);
    bool negative = a.negative != b.negative;
    if (real_is_zero(b) && a.kind == REAL_NUMBER) {
        env->raised |= X87_ZERO_DIVIDE;
        return real_infinity(negative);
    }
    x87_real_check_denormal(env, a, b);
    if (a.kind == REAL_INFINITY)
        return real_infinity(negative);
    return b.kind == REAL_INFINITY ? real_zero(negative) : real_quotient(a, b);
}

/* The root of a number of 127 or 128 bits, rounded down. Newton's steps approach it from above. */
static uint64_t integer_root(Uint128 square)
{
    /* The tangent at the middle of the range is within 7%, and each step squares the error. */
    uint64_t top = (uint64_t)(square >> 64);
    uint64_t guess = (top >> 32) * 2 / 3 + (UINT64_C(3) << 29);
    for (unsigned step = 0; step < 3; step++)
        guess = (guess + top / guess) / 2;

    Uint128 start = (Uint128)guess << 32;
    Uint128 better = (start + square / start) / 2;
    uint64_t root = (uint64_t)MIN(better, UINT64_MAX);
    while ((Uint128)root * root > square)
        root--;
    return root;
}

Real x87_real_square_root(FloatEnv *env, Real x)
{
    Real nan;
    if (x87_real_propagate_nan(env, x, x, &nan))
        return nan;
    if (real_is_zero(x))
        return x;
    if (x.negative)
        return x87_real_invalid(env);
    if (x.kind == REAL_INFINITY)
        return x;
    x87_real_check_denormal(env, x, x);

    Uint128 square = (Uint128)x.high << (63 + (x.exponent & 1));
    uint64_t root = integer_root(square);
    Uint128 rest = square - (Uint128)root * root;
    return (Real){root, (uint64_t)(rest > root) << 63 | (rest != 0), .exponent = x.exponent >> 1};
}

Real x87_real_round_to_integer(FloatEnv *env, Real x)
{
    Real nan;
    if (x87_real_propagate_nan(env, x, x, &nan))
        return nan;
    x87_real_check_denormal(env, x, x);
    return x.exponent >= 63 ? x : real_from_magnitude(x.negative, real_round_magnitude(env, x));
}

Real x87_real_scale(FloatEnv *env, Real x, Real power)
{
    Real nan;
    if (x87_real_propagate_nan(env, x, power, &nan))
        return nan;
    if (power.kind == REAL_INFINITY)
        return x87_real_multiply(env, x, power.negative ? real_zero(false) : power);
    x87_real_check_denormal(env, x, power);
    if (x.kind == REAL_INFINITY || real_is_zero(x) || power.exponent < 0)
        return x;

    /* 2^17 and more take any number out of range, wrapped or not. */
    int32_t count = (int32_t)(power.high >> (63 - MIN(power.exponent, 17)));
    x.exponent += power.negative ? -count : count;
    return x;
}

Real x87_real_remainder(FloatEnv *env, Real a, Real b, bool nearest)
{
    Real nan;
    if (x87_real_propagate_nan(env, a, b, &nan))
        return nan;
    if (a.kind == REAL_INFINITY || real_is_zero(b))
        return x87_real_invalid(env);
    x87_real_check_denormal(env, a, b);
    int32_t difference = a.exponent - b.exponent;
    if (difference < -1)
        return a;

    /* The manual allows a partial step any size from 32 to 63; this is what processors take. */
    bool partial = difference >= 64;
    int32_t step = partial ? 32 + difference % 32 : difference;
    Uint128 dividend = (Uint128)a.high << (step + 1), divisor = (Uint128)b.high << 1;
    uint64_t quotient = (uint64_t)(dividend / divisor);
    Uint128 rest = dividend - quotient * divisor;
    bool negative = a.negative;
    if (partial) {
        env->raised |= X87_C2;
    } else {
        if (nearest && rest + (quotient & 1) > b.high) {
            rest = divisor - rest;
            negative = !negative;
            quotient++;
        }
        env->raised |=
            bit(quotient, 2) * X87_C0 | bit(quotient, 1) * X87_C3 | bit(quotient, 0) * X87_C1;
    }
    return real_normalize(negative, a.exponent - step + 63, rest);
}

Order x87_real_compare(FloatEnv *env, Real a, Real b, bool quiet)
{
    Real nan;
    if (x87_real_propagate_nan(env, a, b, &nan)) {
        if (!quiet)
            env->raised |= X87_INVALID;
        return ORDER_UNORDERED;
    }
    x87_real_check_denormal(env, a, b);
    return real_order(a, b);
}
