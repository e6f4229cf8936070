/* The parameters that no revision of the z486 has. Each takes away one cost, and no other. */
#include "cpu/bench.h"

enum { COPIES = 64 };

typedef struct Kernel {
    const char *parameter;
    uint8_t length, code[15];
    unsigned board_clk, ideal_clk;
} Kernel;

static const Kernel kernels[] = {
    /* add ax, bx, with its prefix */
    {"cpu.wide_decode", 3, {0x66, 0x01, 0xD8}, 2, 1},
    /* jmp next */
    {"cpu.predict_jumps", 2, {0xEB, 0x00}, 3, 2},
    /* add eax, ebx; adc ecx, edx */
    {"cpu.no_interlocks", 4, {0x01, 0xD8, 0x11, 0xD1}, 3, 2},
    /* imul eax, ebx */
    {"cpu.one_step", 3, {0x0F, 0xAF, 0xC3}, 15, 2},
    /* fxch */
    {"cpu.x87_direct", 2, {0xD9, 0xC9}, 10, 5},
    /* fdiv st0, st1 */
    {"cpu.x87_one_step", 2, {0xD8, 0xF1}, 70, 10},
};

/* The clocks that one more copy of the kernel adds to a loop, once the caches are warm. */
static unsigned clocks_of(const Kernel *kernel, const char *parameter)
{
    CpuConfig config = bench_config(TIMING_EXACT);
    Error error;
    assert_true(!parameter ||
                param_set(param_find(cpu_params, parameter), &config.params, "1", &error));

    Clock taken[2];
    for (unsigned twice = 0; twice < 2; twice++) {
        /* fld1; fld1; mov edi, 3; again: out 80h, al */
        uint8_t code[2048] = {0xD9, 0xE8, 0xD9, 0xE8, 0xBF, LE32(3), 0xE6, 0x80};
        size_t again = 9, end = again + 2;
        for (unsigned i = 0; i < COPIES * (1 + twice); i++, end += kernel->length)
            memcpy(code + end, kernel->code, kernel->length);
        /* dec edi; jnz again; hlt */
        const uint8_t last[] = {0x4F, 0x0F, 0x85, LE32((uint32_t)(again - end - 7)), 0xF4};
        memcpy(code + end, last, sizeof last);

        Bench *bench = bench_create(config, NULL);
        bench_load(bench, code, sizeof code);
        bench_go_flat(bench);
        bench_run_to_halt(bench, 1000000);
        taken[twice] = bench->markers[2] - bench->markers[1];
        bench_destroy(bench);
    }
    return (unsigned)(taken[1] - taken[0] + COPIES / 2) / COPIES;
}

static void each_parameter_takes_away_its_own_cost(UNUSED void **unused)
{
    for (const Kernel *kernel = kernels; kernel < kernels + COUNT_OF(kernels); kernel++) {
        assert_int_equal(clocks_of(kernel, NULL), kernel->board_clk);
        for (const Kernel *other = kernels; other < kernels + COUNT_OF(kernels); other++)
            assert_int_equal(clocks_of(kernel, other->parameter),
                             other == kernel ? kernel->ideal_clk : kernel->board_clk);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_parameter_takes_away_its_own_cost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
