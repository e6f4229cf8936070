#include "cpu/x87/format.h"

enum { BCD_DIGITS = 18, BCD_SIGN_BYTE = 9 };
#define BCD_LIMIT UINT64_C(1000000000000000000)

/* Finishes a value that was split as if it were normal, and whose integer bit is now right. */
static Real classify(Real x, int32_t bias)
{
    if (x.exponent == -bias) {
        x = real_normalize(x.negative, 1 - bias, real_significand(x));
        x.denormal = !real_is_zero(x);
    } else if (!(x.high & INTEGER_BIT)) {
        x.kind = REAL_UNSUPPORTED;
        x.high = INTEGER_BIT;
    } else if (x.exponent > bias) {
        x.exponent = INFINITE_EXPONENT;
        x.kind = x.high == INTEGER_BIT ? REAL_INFINITY
                 : x.high & QUIET_BIT  ? REAL_QUIET_NAN
                                       : REAL_SIGNALING_NAN;
    }
    return x;
}

/* Gives a rounded value the exponent and significand that a format has for it. */
static Real encode(Real x, int32_t bias)
{
    if (x.kind != REAL_NUMBER) {
        x.exponent = bias + 1;
    } else if (x.exponent <= -bias) {
        x = real_denormalize(x, (unsigned)(1 - bias - x.exponent));
        x.exponent = -bias;
    }
    return x;
}

X87Tag x87_float80_tag(Float80 value)
{
    Real x = float80_split(value);
    if (x.exponent == -FLOAT80_BIAS && !x.high)
        return X87_TAG_ZERO;
    bool normal = exponent_is_normal(x.exponent, FLOAT80_BIAS) && x.high & INTEGER_BIT;
    return normal ? X87_TAG_VALID : X87_TAG_SPECIAL;
}

Real x87_float80_unpack(Float80 value)
{
    return classify(float80_split(value), FLOAT80_BIAS);
}

Float80 x87_float80_round(FloatEnv *env, Real x, unsigned precision)
{
    return float80_join(encode(x87_real_round(env, x, precision, FLOAT80_BIAS), FLOAT80_BIAS));
}

/* Digits above 9 are undefined; they count with their binary value. */
static Real load_bcd(const uint8_t *from)
{
    uint64_t magnitude = 0;
    for (unsigned i = BCD_DIGITS / 2; i-- > 0;)
        magnitude = magnitude * 100 + bits(from[i], 7, 4) * 10 + bits(from[i], 3, 0);
    return real_from_magnitude(bit(from[BCD_SIGN_BYTE], 7), magnitude);
}

Real x87_format_load(X87Format format, const uint8_t *from)
{
    if (format == FORMAT_BCD)
        return load_bcd(from);
    Real x;
    if (format_load_ordinary(format, from, &x))
        return x;
    x = short_float_split(format, format_read(format, from));
    if (x.exponent == -format_bias(format))
        x.high &= ~INTEGER_BIT;
    return classify(x, format_bias(format));
}

static void store_short_float(FloatEnv *env, X87Format format, Real x, uint8_t *to)
{
    if (!x87_real_propagate_nan(env, x, x, &x))
        x = x87_real_round(env, x, format_precision(format), format_bias(format));
    format_write(format, to, short_float_join(format, encode(x, format_bias(format))));
}

static void store_integer(FloatEnv *env, X87Format format, Real x, uint8_t *to)
{
    FloatEnv own = {.control = env->control};
    uint64_t image;
    if (x.kind != REAL_NUMBER || !format_round_ordinary(&own, format, x, &image)) {
        own.raised = X87_INVALID;
        image = UINT64_C(1) << (8 * format_bytes(format) - 1);
    }
    env->raised |= own.raised;
    format_write(format, to, image);
}

static void store_bcd(FloatEnv *env, Real x, uint8_t *to)
{
    FloatEnv own = {.control = env->control};
    uint64_t magnitude = BCD_LIMIT;
    if (x.kind == REAL_NUMBER && x.exponent <= 63)
        magnitude = real_round_magnitude(&own, x);
    if (magnitude >= BCD_LIMIT) {
        float80_store(to, x87_float80_round(env, x87_real_invalid(env), 64));
        return;
    }
    env->raised |= own.raised;
    for (unsigned i = 0; i < BCD_DIGITS / 2; i++, magnitude /= 100)
        to[i] = (uint8_t)(magnitude / 10 % 10 << 4 | magnitude % 10);
    to[BCD_SIGN_BYTE] = (uint8_t)(x.negative << 7);
}

void x87_format_store(FloatEnv *env, X87Format format, Real x, uint8_t *to)
{
    if (format_is_short_float(format))
        store_short_float(env, format, x, to);
    else if (format == FORMAT_BCD)
        store_bcd(env, x, to);
    else
        store_integer(env, format, x, to);
}
