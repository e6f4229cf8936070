#include "x87/values.h"

X87Form form_of(unsigned code)
{
    return x87_decode(bits(code, 10, 0), true, false);
}

bool run(X87 *x87, unsigned code, void *operand)
{
    return form_of(code).run(x87, bits(code, 10, 0), operand);
}

void push(X87 *x87, Float80 value)
{
    uint8_t image[FLOAT80_BYTES];
    float80_store(image, value);
    run(x87, MEMORY_FORM(0xDB, 5), image);
}

Float80 st(const X87 *x87, unsigned i)
{
    return x87_register(x87, x87_st(x87, i));
}

/* Runs of ones and zeros make ties, carries and exact results. */
static uint64_t random_bits(Random *random)
{
    uint64_t value = random_next(random);
    uint64_t ones = UINT64_MAX >> random_below(random, 64);
    uint64_t other = UINT64_MAX >> random_below(random, 64);
    switch (random_below(random, 10)) {
    case 0: return 0;
    case 1: return value & ~ones;
    case 2: return value | ones;
    case 3: return ones;
    case 4: return ones ^ other;
    case 5: return ~(ones ^ other);
    case 6: return (ones + 1) ^ (other + 1);
    default: return value;
    }
}

static unsigned random_exponent(Random *random, unsigned near)
{
    /* Where each format's range ends. */
    static const int edges[] = {-16383, -1074, -1023, -149, -127, 0,    15,
                                31,     59,    63,    127,  1023, 16384};
    unsigned small = random_below(random, 5) - 2, wide = random_below(random, 141) - 70;
    switch (random_below(random, 16)) {
    case 0: return 0;
    case 1: return FLOAT80_EXPONENT;
    case 2: return random_below(random, FLOAT80_EXPONENT);
    case 3:
    case 4: return FLOAT80_BIAS + edges[random_below(random, COUNT_OF(edges))] + small;
    case 5: return FLOAT80_BIAS + edges[random_below(random, COUNT_OF(edges))] + wide;
    case 6:
    case 7: return near + small;
    case 8:
    case 9: return near + wide;
    case 10:
    case 11: return FLOAT80_BIAS + wide;
    default: return FLOAT80_BIAS + small;
    }
}

Float80 random_float80(Random *random, unsigned near)
{
    unsigned exponent = random_exponent(random, near) & FLOAT80_EXPONENT;
    uint64_t significand = random_bits(random) & ~INTEGER_BIT;
    if (random_below(random, 40) == 0)
        exponent = significand = 0;
    if ((exponent != 0) != (random_below(random, 50) == 0))
        significand |= INTEGER_BIT;
    return (Float80){significand, (uint16_t)(random_below(random, 2) * FLOAT80_SIGN | exponent)};
}

static uint64_t random_short_float(Random *random, X87Format format)
{
    int32_t bias = format_bias(format);
    int32_t exponents[] = {-bias,    1 - bias, bias,
                           bias + 1, 0,        (int32_t)random_below(random, 80) - 40};
    unsigned choice = random_below(random, 10);
    Real x = {random_bits(random), 0, exponents[MIN(choice, COUNT_OF(exponents) - 1)],
              .negative = random_below(random, 2)};
    return short_float_join(format, x);
}

void random_operand(Random *random, X87Format format, uint8_t *operand)
{
    if (format == FORMAT_FLOAT80) {
        float80_store(operand, random_float80(random, FLOAT80_BIAS));
    } else if (format == FORMAT_BCD) {
        unsigned length = random_below(random, 10);
        for (unsigned i = 0; i < 9; i++)
            operand[i] = i < length ? random_below(random, 10) << 4 | random_below(random, 10) : 0;
        operand[9] = (uint8_t)random_next(random);
    } else {
        format_write(format, operand,
                     format_is_short_float(format)
                         ? random_short_float(random, format)
                         : random_bits(random) >> random_below(random, 2) * 32);
    }
}
