/*
 * Numbers as the x87 works on them: unpacked, with 128 bits and an exponent that cannot overflow.
 * An instruction unpacks its operands, computes here, and rounds once on the way out.
 *
 * The inline functions take plain numbers and raise nothing; the fast paths and the series of the
 * transcendentals are made of them. The others know the special values and the exceptions.
 */
#pragma once

#include "cpu/x87/x87.h"

typedef unsigned __int128 Uint128;

#define INTEGER_BIT (UINT64_C(1) << 63)
#define QUIET_BIT   (UINT64_C(1) << 62)

/* Zero and infinity have exponents beyond any number's, so that they compare and align as such. */
enum { ZERO_EXPONENT = -(1 << 20), INFINITE_EXPONENT = 1 << 20 };

typedef enum {
    REAL_NUMBER,
    REAL_INFINITY,
    REAL_QUIET_NAN,
    REAL_SIGNALING_NAN,
    REAL_UNSUPPORTED, /* an unnormal, pseudo-NaN or pseudo-infinity, or an empty register */
} RealKind;

/* high.low * 2^(exponent - 63). Bit 0 of `low` is set if bits below it were lost. */
typedef struct Real {
    uint64_t high, low; /* `high` has its integer bit set, except in zero */
    int32_t exponent;
    bool negative;
    bool denormal; /* in the format that it came from */
    uint8_t kind;  /* RealKind */
} Real;

/* The control word that one instruction runs under, and the status bits that it has raised. */
typedef struct FloatEnv {
    unsigned control, raised;
} FloatEnv;

typedef enum { ROUND_NEAREST, ROUND_DOWN, ROUND_UP, ROUND_CHOP } Rounding;
typedef enum { ORDER_GREATER, ORDER_LESS, ORDER_EQUAL, ORDER_UNORDERED } Order;

static inline Rounding control_rounding(unsigned control)
{
    return (Rounding)bits(control, X87_ROUNDING_CONTROL);
}

static inline unsigned control_precision(unsigned control)
{
    static const uint8_t widths[] = {24, 64 /* reserved */, 53, 64};
    return widths[bits(control, X87_PRECISION_CONTROL)];
}

static inline Real real_zero(bool negative)
{
    return (Real){.exponent = ZERO_EXPONENT, .negative = negative};
}

static inline Real real_infinity(bool negative)
{
    return (Real){INTEGER_BIT, 0, INFINITE_EXPONENT, negative, .kind = REAL_INFINITY};
}

static inline bool real_is_zero(Real x)
{
    return !x.high;
}

static inline Real real_with_sign(Real x, bool negative)
{
    x.negative = negative;
    return x;
}

static inline Real real_negate(Real x)
{
    return real_with_sign(x, !x.negative);
}

static inline Uint128 real_significand(Real x)
{
    return (Uint128)x.high << 64 | x.low;
}

/* significand * 2^(exponent - 127) */
static ALWAYS_INLINE Real real_normalize(bool negative, int32_t exponent, Uint128 significand)
{
    uint64_t high = (uint64_t)(significand >> 64), low = (uint64_t)significand;
    if (UNLIKELY(!high)) {
        if (!low)
            return real_zero(negative);
        high = low;
        low = 0;
        exponent -= 64;
    }
    int shift = __builtin_clzll(high);
    return (Real){high << shift | low >> 1 >> (63 - shift), low << shift, exponent - shift,
                  .negative = negative};
}

static ALWAYS_INLINE Real real_from_magnitude(bool negative, uint64_t magnitude)
{
    return real_normalize(negative, 63, (Uint128)magnitude << 64);
}

static ALWAYS_INLINE Real real_from_integer(int64_t value)
{
    return real_from_magnitude(value < 0, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

/* The same value, but for lost bits, with an exponent that is greater by `shift`. */
static ALWAYS_INLINE Real real_denormalize(Real x, unsigned shift)
{
    if (LIKELY(shift < 64)) {
        bool lost = x.low << 1 << (63 - shift);
        x.low = x.high << 1 << (63 - shift) | x.low >> shift | lost;
        x.high >>= shift;
    } else {
        bool lost = x.low || (shift < 128 ? x.high << 1 << (127 - shift) : x.high);
        x.low = (shift < 128 ? x.high >> (shift - 64) : 0) | lost;
        x.high = 0;
    }
    x.exponent += (int32_t)shift;
    return x;
}

/* Keeps the top `precision` bits of `high`, normalized or not. Raises precision and C1. */
static ALWAYS_INLINE Real real_round_bits(FloatEnv *env, Real x, unsigned precision)
{
    unsigned dropped = 64 - precision;
    uint64_t kept = x.high >> dropped;
    uint64_t rest = dropped ? x.high << precision | (x.low != 0) : x.low;
    Rounding rounding = control_rounding(env->control);
    bool up = LIKELY(rounding == ROUND_NEAREST)
                  ? rest > INTEGER_BIT - (kept & 1)
                  : (rest != 0) & (rounding == (Rounding)(ROUND_UP - x.negative));
    env->raised |= (rest != 0) * X87_PRECISION | up * X87_C1;
    x.high = (kept + up) << dropped;
    x.low = 0;
    if (UNLIKELY(!x.high) && up) {
        x.high = INTEGER_BIT;
        x.exponent++;
    }
    return x;
}

/* |x| rounded to an integer as its sign and the control word ask. x must be below 2^64. */
static ALWAYS_INLINE uint64_t real_round_magnitude(FloatEnv *env, Real x)
{
    return real_round_bits(env, real_denormalize(x, (unsigned)(63 - x.exponent)), 64).high;
}

static ALWAYS_INLINE Real real_sum(Real a, Real b, Rounding rounding)
{
    /* Signs and sizes are as good as random, so selecting beats branching. */
    int32_t difference = a.exponent - b.exponent;
    bool swap =
        (difference < 0) | ((difference == 0) & (real_significand(a) < real_significand(b)));
    uint64_t swap_high = (a.high ^ b.high) & -(uint64_t)swap;
    uint64_t swap_low = (a.low ^ b.low) & -(uint64_t)swap;
    Real large = {a.high ^ swap_high, a.low ^ swap_low, .exponent = MAX(a.exponent, b.exponent)};
    Real small = {.high = b.high ^ swap_high, .low = b.low ^ swap_low};
    bool opposite = a.negative != b.negative;

    /* One more place leaves room for the carry. */
    large = real_denormalize(large, 1);
    small = real_denormalize(small, (unsigned)__builtin_abs(difference) + 1);
    uint64_t invert = -(uint64_t)opposite;
    small.high ^= invert;
    small.low ^= invert;
    Uint128 sum = real_significand(large) + real_significand(small) + opposite;
    if (UNLIKELY(!sum))
        return real_zero(opposite ? rounding == ROUND_DOWN : a.negative);
    return real_normalize(a.negative ^ (opposite & swap), large.exponent, sum);
}

/* Exact for operands of 64 bits, and otherwise good to 125. */
static ALWAYS_INLINE Real real_product(Real a, Real b)
{
    bool negative = a.negative != b.negative;
    Uint128 product = (Uint128)a.high * b.high + ((Uint128)a.high * b.low >> 64) +
                      ((Uint128)a.low * b.high >> 64);
    uint64_t high = (uint64_t)(product >> 64), low = (uint64_t)product;
    if (UNLIKELY(!high))
        return real_zero(negative);
    unsigned shift = !bit(high, 63);
    return (Real){high << shift | (low >> 63 & shift), low << shift,
                  a.exponent + b.exponent + 1 - (int32_t)shift, .negative = negative};
}

/* Divides the top 64 bits of each; `low` holds only what rounding needs. b must not be zero. */
static ALWAYS_INLINE Real real_quotient(Real a, Real b)
{
    bool negative = a.negative != b.negative;
    if (UNLIKELY(real_is_zero(a)))
        return real_zero(negative);
    unsigned smaller = a.high < b.high;
    Uint128 dividend = (Uint128)a.high << 63 << smaller;
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): it cannot follow the callers' checks */
    uint64_t quotient = (uint64_t)(dividend / b.high);
    uint64_t rest = (uint64_t)dividend - quotient * b.high;
    return (Real){quotient, (uint64_t)(rest > b.high - rest) << 63 | (rest != 0),
                  a.exponent - b.exponent - (int32_t)smaller, .negative = negative};
}

/* Orders numbers and infinities by their top 64 bits. */
static ALWAYS_INLINE Order real_order(Real a, Real b)
{
    if (UNLIKELY(!(a.high | b.high)))
        return ORDER_EQUAL;
    bool level = a.exponent == b.exponent, opposite = a.negative != b.negative;
    bool equal = level & (a.high == b.high) & !opposite;
    bool smaller = (a.exponent < b.exponent) | (level & (a.high < b.high));
    bool less = (a.negative ^ (smaller & !opposite)) & !equal;
    return (Order)(equal * ORDER_EQUAL + less * ORDER_LESS);
}

/* Raises invalid, and returns the indefinite. */
Real x87_real_invalid(FloatEnv *env);

/* If an operand is a NaN or unsupported, gives the result that follows and returns true. */
bool x87_real_propagate_nan(FloatEnv *env, Real a, Real b, Real *result);

/* Call this once the operation is known to be valid and no division by zero. */
void x87_real_check_denormal(FloatEnv *env, Real a, Real b);

/* Rounds to a format, with the masked or unmasked response to overflow and underflow. */
Real x87_real_round(FloatEnv *env, Real x, unsigned precision, int32_t max_exponent);

/* Results are not yet rounded. */
Real x87_real_add(FloatEnv *env, Real a, Real b);
Real x87_real_subtract(FloatEnv *env, Real a, Real b);
Real x87_real_multiply(FloatEnv *env, Real a, Real b);
Real x87_real_divide(FloatEnv *env, Real a, Real b);
Real x87_real_square_root(FloatEnv *env, Real x);
Real x87_real_round_to_integer(FloatEnv *env, Real x);
Real x87_real_scale(FloatEnv *env, Real x, Real power);

/* One step of FPREM or FPREM1. Raises C2 if more are needed, or else the quotient's low bits. */
Real x87_real_remainder(FloatEnv *env, Real a, Real b, bool nearest);

/* A quiet comparison lets quiet NaNs pass without raising invalid. */
Order x87_real_compare(FloatEnv *env, Real a, Real b, bool quiet);
