/*
 * test386.asm, by Jeff Parsons and Marco Bortolin, as a ROM that prints to port E9. Its larger
 * form adds task switches.
 */
#include <stdlib.h>

#include "cpu/bench.h"

enum { POST_DONE = 0xFF, MOST_BYTES = 1 << 24 };

static Bytes read_software(const char *name, size_t limit)
{
    Bytes bytes;
    Error error;
    if (!file_read(software_path(name).text, limit, &bytes, &error))
        fail_msg("%s", error.message);
    return bytes;
}

static void assert_same_lines(const char *ours, const char *theirs)
{
    for (unsigned line = 1; *ours || *theirs; line++) {
        size_t length = strcspn(ours, "\r\n"), expected = strcspn(theirs, "\r\n");
        if (length != expected || memcmp(ours, theirs, length) != 0)
            fail_msg("line %u is\n%.*s\nand not\n%.*s", line, (int)length, ours, (int)expected,
                     theirs);
        ours += length + strspn(ours + length, "\r\n");
        theirs += length + strspn(theirs + length, "\r\n");
    }
}

static void check_rom(const char *name, Timing timing)
{
    Bytes rom = read_software(name, MEMORY_ROM_BYTES);
    Bytes reference = read_software("test386/test386-EE-reference.txt", MOST_BYTES);
    Bench *bench = bench_create(bench_config(timing), NULL);
    memcpy(bench->memory.ram + MEMORY_ROM_START + MEMORY_ROM_BYTES - rom.size, rom.data, rom.size);

    /* It reports a failure by stopping with the failed test's POST code, perhaps in a loop. */
    cpu_run(bench->cpu, 20 * CLOCK_HZ, true);
    if (bench->post != POST_DONE)
        fail_msg("POST %02X, at %04X:%08X", bench->post, bench->cpu->segments[CS].selector,
                 bench->cpu->eip);
    assert_same_lines(bench->text, (char *)reference.data);
    bench_destroy(bench);
    free(reference.data);
    free(rom.data);
}

static void test386_passes_with_fast_timing(UNUSED void **state)
{
    check_rom("test386/test386.bin", TIMING_FAST);
}

static void test386_passes_with_exact_timing(UNUSED void **state)
{
    check_rom("test386/test386.bin", TIMING_EXACT);
}

static void test386_passes_its_task_switches(UNUSED void **state)
{
    check_rom("test386/test386-128k.bin", TIMING_FAST);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test386_passes_with_fast_timing),
        cmocka_unit_test(test386_passes_with_exact_timing),
        cmocka_unit_test(test386_passes_its_task_switches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
