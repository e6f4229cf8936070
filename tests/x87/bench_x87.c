/* Prints the host time per instruction of short x87 sequences on random, ordinary operands. */
#include <stdio.h>
#include <time.h>

#include "x87/values.h"

enum { OPERANDS = 4096, ROUNDS = 300, MAX_STEPS = 4 };
enum { FLD = MEMORY_FORM(0xD9, 0), FSTP = MEMORY_FORM(0xD9, 3), DROP = 0xDDD8 };

/* Each leaves the stack, of two values, as deep as it was. */
static const struct {
    const char *name;
    unsigned codes[MAX_STEPS];
} sequences[] = {
    {"fld fstp", {FLD, FSTP}},
    {"fild fistp", {MEMORY_FORM(0xDB, 0), MEMORY_FORM(0xDB, 3)}},
    {"fld fistp", {FLD, MEMORY_FORM(0xDB, 3)}},
    {"fxch", {0xD9C9}},
    {"fcom", {MEMORY_FORM(0xD8, 2)}},
    {"fadd", {MEMORY_FORM(0xD8, 0)}},
    {"fld fmul fstp", {FLD, 0xD8C9, FSTP}},
    {"fld fmul faddp", {FLD, MEMORY_FORM(0xD8, 1), 0xDEC1}},
    {"fld fdiv fstp", {FLD, 0xD8F1, FSTP}},
    {"fld fabs fsqrt fstp", {FLD, 0xD9E1, 0xD9FA, DROP}},
    {"fld fsin fstp", {FLD, 0xD9FE, DROP}},
};

static double nanoseconds(const unsigned *codes, uint16_t control, float *operands)
{
    X87 x87;
    x87_reset(&x87);
    run(&x87, MEMORY_FORM(0xD9, 5), &control);
    run(&x87, FLD, &operands[0]);
    run(&x87, FLD, &operands[1]);
    X87Form forms[MAX_STEPS];
    unsigned steps = 0;
    for (; steps < MAX_STEPS && codes[steps]; steps++)
        forms[steps] = form_of(codes[steps]);

    uint8_t result[FLOAT80_BYTES];
    clock_t start = clock();
    for (unsigned i = 0; i < ROUNDS * OPERANDS; i++)
        for (unsigned step = 0; step < steps; step++)
            forms[step].run(&x87, bits(codes[step], 10, 0),
                            forms[step].store_bytes ? result : (uint8_t *)&operands[i % OPERANDS]);
    return (double)(clock() - start) / CLOCKS_PER_SEC * 1e9 / (ROUNDS * OPERANDS * steps);
}

int main(void)
{
    Random random = {5};
    float operands[OPERANDS];
    for (unsigned i = 0; i < OPERANDS; i++)
        operands[i] = (float)(int32_t)random_next(&random) / (float)(1 << (12 + i % 16));

    printf("%-20s %8s %8s %8s\n", "ns per instruction", "64 bits", "53 bits", "24, chop");
    for (unsigned i = 0; i < COUNT_OF(sequences); i++)
        printf("%-20s %8.1f %8.1f %8.1f\n", sequences[i].name,
               nanoseconds(sequences[i].codes, 0x037F, operands),
               nanoseconds(sequences[i].codes, 0x027F, operands),
               nanoseconds(sequences[i].codes, 0x0C7F, operands));
    return 0;
}
