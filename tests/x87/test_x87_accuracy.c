/* The transcendentals against the C library's functions of 113 bits. */
#include <math.h>

#include "x87/values.h"

#if __HAVE_FLOAT128

static _Float128 widen(Float80 value)
{
    Real x = float80_split(value);
    return ldexpf128(x.negative ? -(_Float128)x.high : x.high, x.exponent - 63);
}

/* A number below 2^limit, and usually not far below. */
static Float80 random_below_power(Random *random, int limit, bool any_sign)
{
    int32_t down = (int32_t)random_below(random, random_below(random, 2) ? 4 : 80);
    return float80_join((Real){random_next(random) | INTEGER_BIT, 0, limit - 1 - down,
                               .negative = any_sign && random_below(random, 2)});
}

/* An angle as the x87 understands it, whose pi has 66 bits. */
static _Float128 true_angle(_Float128 x)
{
    _Float128 short_pi = ldexpf128(floorf128(ldexpf128(acosf128(-1), 64)), -64);
    int quarters;
    _Float128 rest = remquof128(x, short_pi / 2, &quarters);
    return rest + quarters % 4 * acosf128(0);
}

static _Float128 reference(unsigned code, _Float128 x, _Float128 y)
{
    switch (code) {
    case 0xD9F0: return expm1f128(x * logf128(2));
    case 0xD9F1: return y * log2f128(x);
    case 0xD9F2: return tanf128(true_angle(x));
    case 0xD9F3: return atan2f128(y, x);
    case 0xD9F9: return y * log1pf128(x) / logf128(2);
    case 0xD9FE: return sinf128(true_angle(x));
    default: return cosf128(true_angle(x));
    }
}

static void transcendentals_are_within_0_501_ulp(UNUSED void **state)
{
    static const struct {
        unsigned code;
        int limit;
    } cases[] = {{0xD9F0, 0},  {0xD9F1, 2}, {0xD9F1, 70}, {0xD9F2, 3}, {0xD9F2, 63}, {0xD9F3, 2},
                 {0xD9F9, -1}, {0xD9FE, 3}, {0xD9FE, 63}, {0xD9FF, 3}, {0xD9FF, 63}};
    Random random = {3};
    for (unsigned i = 0; i < 5000 * COUNT_OF(cases); i++) {
        unsigned code = cases[i % COUNT_OF(cases)].code;
        Float80 x = random_below_power(&random, cases[i % COUNT_OF(cases)].limit, code != 0xD9F1);
        Float80 y = random_below_power(&random, 2, true);
        X87 x87;
        x87_reset(&x87);
        push(&x87, y);
        push(&x87, x);
        run(&x87, code, NULL);

        _Float128 expected = reference(code, widen(x), widen(y));
        _Float128 error = widen(st(&x87, code == 0xD9F2)) - expected;
        double ulps = (double)ldexpf128(error, 63 - ilogbf128(expected));
        if (!(fabs(ulps) <= 0.501))
            fail_msg("%04X of %a and %a is off by %g", code, (double)widen(x), (double)widen(y),
                     ulps);
    }
}

#else

static void transcendentals_are_within_0_501_ulp(UNUSED void **state)
{
    skip_because("the compiler or the C library lacks _Float128");
}

#endif

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(transcendentals_are_within_0_501_ulp)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
