/*
 * The x87's formats in memory and in registers. A value is "ordinary" if it is normal or zero.
 * The inline functions convert those, and return false for the general code to take over.
 */
#pragma once

#include "cpu/x87/real.h"

/* The first four are in the order of an opcode's MF field. */
typedef enum {
    FORMAT_FLOAT32,
    FORMAT_INT32,
    FORMAT_FLOAT64,
    FORMAT_INT16,
    FORMAT_INT64,
    FORMAT_BCD,
    FORMAT_FLOAT80,
    FORMAT_COUNT,
} X87Format;

enum {
    FLOAT80_BYTES = 10,
    FLOAT80_BIAS = 0x3FFF,
    FLOAT80_EXPONENT = 0x7FFF,
    FLOAT80_SIGN = 0x8000,
};

/* FORMAT_COUNT stands for no operand. */
static inline unsigned format_bytes(X87Format format)
{
    static const uint8_t bytes[FORMAT_COUNT + 1] = {4, 4, 8, 2, 8, 10, FLOAT80_BYTES, 0};
    return bytes[format];
}

static inline bool format_is_short_float(X87Format format)
{
    return format == FORMAT_FLOAT32 || format == FORMAT_FLOAT64;
}

static inline unsigned format_precision(X87Format format)
{
    return format == FORMAT_FLOAT32 ? 24 : 53;
}

/* Also the greatest exponent. */
static inline int32_t format_bias(X87Format format)
{
    return format == FORMAT_FLOAT32 ? 127 : 1023;
}

/* The bits of a format of up to 8 bytes. */
static ALWAYS_INLINE uint64_t format_read(X87Format format, const uint8_t *from)
{
    unsigned bytes = format_bytes(format);
    return bytes == 2 ? load_le16(from) : bytes == 4 ? load_le32(from) : load_le64(from);
}

static ALWAYS_INLINE void format_write(X87Format format, uint8_t *to, uint64_t image)
{
    memcpy(to, &image, format_bytes(format));
}

/* Takes any short float as if it were normal. */
static ALWAYS_INLINE Real short_float_split(X87Format format, uint64_t image)
{
    unsigned sign = 8 * format_bytes(format) - 1, precision = format_precision(format);
    return (Real){image << (64 - precision) | INTEGER_BIT, 0,
                  (int32_t)bits(image, sign - 1, precision - 1) - format_bias(format),
                  .negative = bit(image, sign)};
}

/* The reverse, which drops the integer bit. */
static ALWAYS_INLINE uint64_t short_float_join(X87Format format, Real x)
{
    unsigned sign = 8 * format_bytes(format) - 1, precision = format_precision(format);
    return (uint64_t)x.negative << sign |
           (uint64_t)(x.exponent + format_bias(format)) << (precision - 1) |
           x.high << 1 >> (65 - precision);
}

static ALWAYS_INLINE bool exponent_is_normal(int32_t exponent, int32_t bias)
{
    return exponent > -bias && exponent <= bias;
}

/* For short floats and binary integers. */
static ALWAYS_INLINE bool format_load_ordinary(X87Format format, const uint8_t *from, Real *x)
{
    uint64_t image = format_read(format, from);
    unsigned width = 8 * format_bytes(format);
    if (!format_is_short_float(format)) {
        *x = real_from_integer(sign_extend(image, width));
        return true;
    }
    *x = short_float_split(format, image);
    if (LIKELY(exponent_is_normal(x->exponent, format_bias(format))))
        return true;
    *x = real_zero(x->negative);
    return !(image << (65 - width));
}

/* Rounds an ordinary value to a short float or a binary integer, unless it is out of range. */
static ALWAYS_INLINE bool format_round_ordinary(FloatEnv *env, X87Format format, Real x,
                                                uint64_t *image)
{
    unsigned sign = 8 * format_bytes(format) - 1;
    if (!format_is_short_float(format)) {
        if (UNLIKELY(x.exponent > 63))
            return false;
        uint64_t magnitude = real_round_magnitude(env, x);
        *image = (magnitude ^ -(uint64_t)x.negative) + x.negative;
        return magnitude < (UINT64_C(1) << sign) + x.negative;
    }
    if (UNLIKELY(real_is_zero(x))) {
        *image = (uint64_t)x.negative << sign;
        return true;
    }
    x = real_round_bits(env, x, format_precision(format));
    *image = short_float_join(format, x);
    return exponent_is_normal(x.exponent, format_bias(format));
}

/* Any value in any format but FORMAT_FLOAT80. A store rounds, and raises what it must. */
Real x87_format_load(X87Format format, const uint8_t *from);
void x87_format_store(FloatEnv *env, X87Format format, Real x, uint8_t *to);

static inline Float80 float80_load(const uint8_t *from)
{
    return (Float80){load_le64(from), load_le16(from + 8)};
}

static inline void float80_store(uint8_t *to, Float80 value)
{
    store_le64(to, value.significand);
    store_le16(to + 8, value.sign_exponent);
}

/* Right for ordinary values. Zero comes out with an exponent below that of any other. */
static ALWAYS_INLINE Real float80_split(Float80 value)
{
    return (Real){value.significand, 0, (value.sign_exponent & FLOAT80_EXPONENT) - FLOAT80_BIAS,
                  .negative = value.sign_exponent & FLOAT80_SIGN};
}

static ALWAYS_INLINE Float80 float80_join(Real x)
{
    return (Float80){x.high, (uint16_t)(x.negative * FLOAT80_SIGN + x.exponent + FLOAT80_BIAS)};
}

X87Tag x87_float80_tag(Float80 value);
Real x87_float80_unpack(Float80 value);
Float80 x87_float80_round(FloatEnv *env, Real x, unsigned precision);
