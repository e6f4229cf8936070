/* The basic operations against the cases that Berkeley TestFloat's generator prints. */
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "x87/values.h"

typedef enum { UNARY, BINARY, LOAD, STORE, REMAINDER } Shape;

typedef struct Function {
    const char *name;
    unsigned code;
    Shape shape;
    unsigned precisions, roundings; /* how many of each make a difference */
} Function;

static const Function functions[] = {
    {"extF80_add", 0xD8C1, BINARY, 3, 4},
    {"extF80_sub", 0xD8E1, BINARY, 3, 4},
    {"extF80_mul", 0xD8C9, BINARY, 3, 4},
    {"extF80_div", 0xD8F1, BINARY, 3, 4},
    {"extF80_sqrt", 0xD9FA, UNARY, 3, 4},
    {"extF80_rem", 0xD9F5, REMAINDER, 1, 1},
    {"extF80_roundToInt", 0xD9FC, UNARY, 1, 4},
    {"extF80_to_f32", MEMORY_FORM(0xD9, 2), STORE, 1, 4},
    {"extF80_to_f64", MEMORY_FORM(0xDD, 2), STORE, 1, 4},
    {"extF80_to_i32", MEMORY_FORM(0xDB, 2), STORE, 1, 4},
    {"extF80_to_i64", MEMORY_FORM(0xDF, 7), STORE, 1, 4},
    {"f32_to_extF80", MEMORY_FORM(0xD9, 0), LOAD, 1, 1},
    {"f64_to_extF80", MEMORY_FORM(0xDD, 0), LOAD, 1, 1},
    {"i32_to_extF80", MEMORY_FORM(0xDB, 0), LOAD, 1, 1},
    {"i64_to_extF80", MEMORY_FORM(0xDF, 5), LOAD, 1, 1},
};

/* A hexadecimal field of up to 80 bits. */
static Float80 next_field(char **line)
{
    char *field = strsep(line, " \n");
    assert_non_null(field);
    char *low = field + MAX(strlen(field), 16) - 16;
    uint64_t significand = strtoull(low, NULL, 16);
    *low = '\0';
    return (Float80){significand, (uint16_t)strtoul(field, NULL, 16)};
}

static unsigned testfloat_flags(unsigned status)
{
    static const unsigned order[] = {X87_PRECISION, X87_UNDERFLOW, X87_OVERFLOW, X87_ZERO_DIVIDE,
                                     X87_INVALID};
    unsigned flags = 0;
    for (unsigned i = 0; i < COUNT_OF(order); i++)
        flags |= (status & order[i] ? 1U : 0U) << i;
    return flags;
}

static bool case_passes(const Function *function, uint16_t control, char *line)
{
    X87 x87;
    x87_reset(&x87);
    run(&x87, MEMORY_FORM(0xD9, 5), &control);
    Float80 first = next_field(&line), result = {0};
    if (function->shape == BINARY || function->shape == REMAINDER)
        push(&x87, next_field(&line));
    if (function->shape != LOAD)
        push(&x87, first);
    do
        run(&x87, function->code, function->shape == STORE ? &result : &first);
    while (function->shape == REMAINDER && x87.status & X87_C2);
    if (function->shape != STORE)
        result = st(&x87, 0);

    Float80 expected = next_field(&line);
    return result.significand == expected.significand &&
           result.sign_exponent == expected.sign_exponent &&
           testfloat_flags(x87.status) == next_field(&line).significand;
}

static unsigned check_function(const char *generator, const Function *function, unsigned precision,
                               Rounding rounding)
{
    static const char *const roundings[] = {"near_even", "min", "max", "minMag"};
    static const struct {
        unsigned name, field;
    } precisions[] = {{80, 3}, {64, 2}, {32, 0}};
    uint16_t control = X87_EXCEPTIONS | precisions[precision].field << 8 | rounding << 10;

    assert_int_equal(setenv("TESTFLOAT_GEN", generator, 1), 0);
    char *command = alloc_printf("\"$TESTFLOAT_GEN\" -exact -tininessafter -precision%u -r%s %s",
                                 precisions[precision].name, roundings[rounding], function->name);
    FILE *cases = popen(command, "r");
    assert_non_null(cases);
    unsigned count = 0;
    for (char line[128], fields[sizeof line]; fgets(line, sizeof line, cases); count++)
        if (!case_passes(function, control, memcpy(fields, line, sizeof line)))
            fail_msg("%s: %s", command, line);
    assert_int_equal(pclose(cases), 0);
    assert_true(count > 0);
    free(command);
    return count;
}

static void results_and_flags_equal_testfloats(UNUSED void **state)
{
    Path generator = software_path("testfloat/testfloat_gen");
    unsigned count = 0;
    for (const Function *f = functions; f < functions + COUNT_OF(functions); f++)
        for (unsigned precision = 0; precision < f->precisions; precision++)
            for (unsigned rounding = 0; rounding < f->roundings; rounding++)
                count += check_function(generator.text, f, precision, (Rounding)rounding);
    print_message("%u cases\n", count);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(results_and_flags_equal_testfloats)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
