#include "cpu/bench.h"
#include "cpu/interrupt.h"
#include "cpu/segments.h"

static void a_pusha_that_meets_the_limit_stores_nothing(UNUSED void **state)
{
    enum { STACK_SEGMENT = 0x2000, SP = 15, FRAME_BYTES = 6 };
    static const uint8_t code[] = {0x60, 0xF4, 0xF4}; /* PUSHA; HLT; the handler's HLT */
    Bench *bench = bench_create(bench_config(TIMING_FAST), NULL);
    Cpu *cpu = bench->cpu;
    bench_load(bench, code, sizeof code);
    store_le32(bench->memory.ram + 4 * VECTOR_STACK, BENCH_CODE + 2);
    cpu_load_segment(cpu, SS, STACK_SEGMENT);
    cpu->esp = SP;
    cpu->ebx = cpu->ebp = cpu->esi = UINT16_MAX;
    bench_run_to_halt(bench, 10000);

    assert_int_equal(cpu->eip, BENCH_CODE + 3);
    assert_int_equal(cpu->esp, SP - FRAME_BYTES);
    for (unsigned offset = 0; offset < SP - FRAME_BYTES; offset++)
        assert_int_equal(bench->memory.ram[16 * STACK_SEGMENT + offset], 0);
    bench_destroy(bench);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pusha_that_meets_the_limit_stores_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
