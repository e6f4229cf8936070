/* What the board's L1, L2 and DDR cost, as programs that stride through memory see it. */
#include "cpu/bench.h"

enum { KIB = 1024, ARRAY = 0x200000, STRIDE = L2_LINE_BYTES, MOST_CLOCKS = 50000000 };
enum { LOAD = 0x8B, STORE = 0x89 };

/* Counted from z486_l2_wb_controller.sv, from acceptance to data. */
enum { L2_HIT_CLK = 3, L2_MISS_CLK = 16 + BENCH_DDR_CLK, L2_DIRTY_MISS_CLK = 28 + BENCH_DDR_CLK };

/* The clocks that each access takes in the third pass over an array, loop included. */
static Clock clocks_per_access(CpuConfig config, uint8_t opcode, uint32_t bytes)
{
    uint8_t code[] = {
        0xB2,   0x03,                     /* mov dl, 3 */
        0xE6,   0x80,                     /* pass: out 80h, al */
        0xBE,   0x00, 0x00,   0x00, 0x00, /* mov esi, bytes */
        0x90,   0x90, 0x90,   0x90, 0x90, 0x90, 0x90,
        opcode, 0x86, 0x00,   0x00, 0x00, 0x00, /* next: mov eax, [esi + array], or the reverse */
        0x83,   0xEE, STRIDE,                   /* sub esi, stride */
        0x75,   0xF5,                           /* jnz next */
        0xFE,   0xCA,                           /* dec dl */
        0x75,   0xE3,                           /* jnz pass */
        0xE6,   0x80, 0xF4,                     /* out 80h, al; hlt */
    };
    store_le32(code + 5, bytes);
    store_le32(code + 18, ARRAY - STRIDE);
    Bench *bench = bench_create(config, NULL);
    bench_load(bench, code, sizeof code);
    bench_go_flat(bench);
    bench_run_to_halt(bench, MOST_CLOCKS);
    assert_int_equal(bench->marker_count, 4);
    Clock clocks = (bench->markers[3] - bench->markers[2]) / (bytes / STRIDE);
    bench_destroy(bench);
    return clocks;
}

static void loads_pay_for_each_level_that_misses(UNUSED void **unused)
{
    CpuConfig config = bench_config(TIMING_EXACT);
    Clock in_l1 = clocks_per_access(config, LOAD, 4 * KIB);
    Clock in_l2 = clocks_per_access(config, LOAD, 256 * KIB);
    Clock in_ddr = clocks_per_access(config, LOAD, 2048 * KIB);
    /* SUB and JNZ take 4. A hit at a branch's target cannot chain, and takes 3. */
    assert_int_equal(in_l1, 4 + 3);
    /* A miss is found in 2, made again in 2, waits 7, and is written back in 1. */
    assert_int_equal(in_l2, 4 + 2 + 2 + 7 + 1);
    assert_int_equal(in_ddr - in_l2, L2_MISS_CLK - L2_HIT_CLK);
}

/* The store queue hides the L2's hits, but cannot go faster than the L2 takes misses. */
static void stores_pay_only_when_the_l2_misses(UNUSED void **unused)
{
    CpuConfig config = bench_config(TIMING_EXACT);
    Clock in_l1 = clocks_per_access(config, STORE, 4 * KIB);
    assert_int_equal(in_l1, 2 + 1 + 3);
    assert_int_equal(clocks_per_access(config, STORE, 256 * KIB), in_l1);
    assert_int_equal(clocks_per_access(config, STORE, 2048 * KIB), L2_DIRTY_MISS_CLK + 1);
}

static void sizes_and_latencies_can_be_set(UNUSED void **unused)
{
    CpuConfig board = bench_config(TIMING_EXACT), config = board;
    Clock in_l1 = clocks_per_access(board, LOAD, 4 * KIB);
    Clock in_l2 = clocks_per_access(board, LOAD, 256 * KIB);
    config.params.l1_data_kib = 256;
    config.params.l2_kib = 4096;
    config.params.l2_hit += 5;
    assert_int_equal(clocks_per_access(config, LOAD, 256 * KIB), in_l1);
    assert_int_equal(clocks_per_access(config, LOAD, 2048 * KIB), in_l2 + 5);
}

static void the_speed_port_stretches_every_cycle(UNUSED void **unused)
{
    static const uint8_t code[] = {0xB9, 0xE8, 0x03,
                                   0xE2, 0xFE, 0xF4}; /* mov cx, 1000; loop $; hlt */
    Clock taken[2];
    for (unsigned slow = 0; slow < 2; slow++) {
        Bench *bench = bench_create(bench_config(TIMING_EXACT), NULL);
        bench_load(bench, code, sizeof code);
        cpu_throttle(bench->cpu, slow ? 15 : 0);
        bench_run_to_halt(bench, MOST_CLOCKS);
        taken[slow] = bench->scheduler.now;
        bench_destroy(bench);
    }
    assert_int_equal(taken[1], taken[0] * 100 / 15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loads_pay_for_each_level_that_misses),
        cmocka_unit_test(stores_pay_only_when_the_l2_misses),
        cmocka_unit_test(sizes_and_latencies_can_be_set),
        cmocka_unit_test(the_speed_port_stretches_every_cycle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
