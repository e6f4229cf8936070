#include "cpu/bench.h"
#include "cpu/timing/x87_timing.h"
#include "cpu/timing/x87_work.h"
#include "cpu/x87/operations.h"

enum { FLD_M64 = 0x500, OPCODES = 0x800 };

static void push(X87 *x87, double value)
{
    x87_decode(FLD_M64, false, true).run(x87, FLD_M64, (uint8_t *)&value);
}

static X87Steps steps_of(const X87 *x87, unsigned opcode, const void *operand)
{
    X87Command command = x87_command(opcode);
    return x87_steps_vary(command) ? x87_unpack_steps(command, x87_pack_steps(x87, opcode, operand))
                                   : x87_typical_steps(command);
}

/* The clocks for which the RTL's executor was busy. `other` is ST(1), or the integer to load. */
static const struct {
    const char *name;
    unsigned opcode, steps;
    double top, other;
} measured[] = {
    {"FADD ST1", 0x0C1, 9, 1.0, 1.25},
    {"FADD ST1", 0x0C1, 8, 1.0, 0.5},
    {"FADD ST1", 0x0C1, 2, 1.0, 0.0},
    {"FADD ST1", 0x0C1, 14, 1000.0, 0.001},
    {"FADD ST1", 0x0C1, 8, 10000000000.0, 1e-10},
    {"FSUB ST1", 0x0E1, 6, 1.5, 1.5},
    {"FSUB ST1", 0x0E1, 12, 1.0, 0.999},
    {"FSUB ST1", 0x0E1, 9, 1.0, 1e-30},
    {"FSUBR ST1", 0x0E9, 9, -3.0, 3.5},
    {"FMUL ST1", 0x0C9, 5, 3.0, 7.0},
    {"FMUL ST1", 0x0C9, 2, 0.0, 7.0},
    {"FDIV ST1", 0x0F1, 62, 3.0, 7.0},
    {"FDIV ST1", 0x0F1, 3, 0.0, 7.0},
    {"FCOM ST1", 0x0D1, 2, 1.0, 2.0},
    {"FSQRT", 0x1FA, 64, 2.0, 0.0},
    {"FSQRT", 0x1FA, 3, -2.0, 0.0},
    {"FRNDINT", 0x1FC, 102, 100.25, 0.0},
    {"FRNDINT", 0x1FC, 6, 0.25, 0.0},
    {"FRNDINT", 0x1FC, 5, 0.0, 0.0},
    {"FSIN", 0x1FE, 2409, 0.001, 0.0},
    {"FSIN", 0x1FE, 2417, 100.25, 0.0},
    {"FSIN", 0x1FE, 3, 1e-10, 0.0},
    {"FCOS", 0x1FF, 2413, 1.5, 0.0},
    {"FPTAN", 0x1F2, 2483, 0.5, 0.0},
    {"FPATAN", 0x1F3, 2333, 100.0, 3.0},
    {"FPATAN", 0x1F3, 11, 0.0, 3.0},
    {"FPATAN", 0x1F3, 12, -1.0, 0.0},
    {"FILD DWORD", 0x307, 3, 0.0, 0.0},
    {"FILD DWORD", 0x307, 23, 0.0, 1.0},
    {"FILD DWORD", 0x307, 19, 0.0, -12345.0},
    {"FILD QWORD", 0x72F, 8, 0.0, 4503599627370496.0},
    {"FILD QWORD", 0x72F, 15, 0.0, 1.152921504606847e+18},
    {"FIST DWORD", 0x317, 7, 0.0, 0.0},
    {"FIST DWORD", 0x317, 27, 0.01, 0.0},
    {"FIST DWORD", 0x317, 24, 1234.5, 0.0},
    {"FIST WORD", 0x717, 22, 1000000.0, 0.0},
    {"FISTP QWORD", 0x73F, 10, 4503599627370496.0, 0.0},
    {"FISTP QWORD", 0x73F, 15, 1e+18, 0.0},
    {"FISTP QWORD", 0x73F, 5, 1e+30, 0.0},
};

static void the_microprogram_takes_as_many_steps_as_on_the_rtl(UNUSED void **state)
{
    for (unsigned i = 0; i < COUNT_OF(measured); i++) {
        X87 x87;
        x87_reset(&x87);
        push(&x87, measured[i].other);
        push(&x87, measured[i].top);
        int64_t integer = (int64_t)measured[i].other;
        X87Steps parts = steps_of(&x87, measured[i].opcode, &integer);
        unsigned steps = parts.converting + parts.computing;
        if (steps != measured[i].steps)
            fail_msg("%s of %g and %g: %u steps, not %u", measured[i].name, measured[i].top,
                     measured[i].other, steps, measured[i].steps);
    }
}

/* Of any size, and often close to the one before. */
static void fill_at_random(X87 *x87, Random *random)
{
    x87_reset(x87);
    uint64_t significand = 0;
    for (unsigned i = 0; i < X87_REGISTERS; i++) {
        significand ^= random_next(random) >> random_below(random, 64);
        unsigned spread = 1u << random_below(random, 10);
        Float80 value = {significand | INTEGER_BIT,
                         (uint16_t)(FLOAT80_BIAS - spread / 2 + random_below(random, spread) +
                                    FLOAT80_SIGN * random_below(random, 2))};
        x87->significands[i] = value.significand;
        x87->sign_exponents[i] = value.sign_exponent;
        x87->tags[i] = x87_float80_tag(value);
    }
}

static void no_value_takes_longer_than_the_worst(UNUSED void **state)
{
    Random random = {1};
    for (unsigned round = 0; round < 200 * OPCODES; round++) {
        unsigned opcode = round % OPCODES;
        X87 x87;
        fill_at_random(&x87, &random);
        uint64_t operand = random_next(&random) >> random_below(&random, 64);
        X87Steps steps = steps_of(&x87, opcode, &operand);
        X87Steps worst = x87_worst_steps(x87_command(opcode));
        assert_in_range(steps.converting, 0, worst.converting);
        assert_in_range(steps.computing, 0, worst.computing);
    }
}

static Bench *run_code(const uint8_t *code, size_t size, const X87 *x87, bool plain)
{
    CpuConfig config = bench_config(TIMING_EXACT);
    config.plain = plain;
    Bench *bench = bench_create(config, NULL);
    bench_load(bench, code, size);
    bench->cpu->x87 = *x87;
    bench_run_to_halt(bench, 100000000);
    return bench;
}

/* A loop of every kind of instruction, on operands at [bx + d8] that it stores itself. */
static void the_memo_and_the_threaded_form_change_no_clock(UNUSED void **state)
{
    enum { INSNS = 200, DATA = 0x40, REGISTER_FORM = 0xC0, AT_BX_PLUS_BYTE = 0x47 };
    Random random = {2};
    for (unsigned round = 0; round < 10; round++) {
        uint8_t code[3 * INSNS + 16] = {0xBB, 0, DATA, 0xB1, 8}; /* mov bx; mov cl */
        size_t start = 5, size = start;
        for (unsigned i = 0; i < INSNS; i++) {
            unsigned opcode = random_below(&random, OPCODES);
            if (random_below(&random, 2))
                opcode |= REGISTER_FORM;
            if (opcode_has_memory(opcode))
                opcode = (opcode & ~(REGISTER_FORM | 7u)) | AT_BX_PLUS_BYTE;
            X87Form form = x87_decode(opcode, false, true);
            if (!form.run || (form.control && form.load_bytes))
                continue;
            code[size++] = (uint8_t)(0xD8 + opcode_escape(opcode));
            code[size++] = (uint8_t)opcode;
            if (opcode_has_memory(opcode))
                code[size++] = (uint8_t)random_below(&random, 32);
        }
        memcpy(code + size, (uint8_t[]){0xFE, 0xC9, 0x0F, 0x85, 0, 0, 0xFA, 0xF4}, 8);
        store_le16(code + size + 4, (uint16_t)(start - size - 6)); /* dec cl; jnz; cli; hlt */

        X87 x87;
        fill_at_random(&x87, &random);
        Bench *plain = run_code(code, size + 8, &x87, true);
        Bench *quick = run_code(code, size + 8, &x87, false);
        assert_int_equal(quick->cpu->cycles, plain->cpu->cycles);
        bench_destroy(plain);
        bench_destroy(quick);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_microprogram_takes_as_many_steps_as_on_the_rtl),
        cmocka_unit_test(no_value_takes_longer_than_the_worst),
        cmocka_unit_test(the_memo_and_the_threaded_form_change_no_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
