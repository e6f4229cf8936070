/* Test ROMs against what the z486's RTL printed, and the clocks that it took. */
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "cpu/bench.h"

enum { SLOW_BUS_CLK = 28, MOST_CLOCKS = 100000000, TABLE_LIMIT = 1 << 20 };

typedef struct Folder {
    const char *tables, *roms;
} Folder;

static const Folder own = {SOURCE_DIR "/tests/cpu/roms", SOURCE_DIR "/tests/cpu/roms"};

/* Returns the rows after the heading. */
static char *read_table(Folder folder, const char *name, Bytes *table)
{
    char *path = alloc_printf("%s/%s", folder.tables, name);
    Error error;
    if (!file_read(path, TABLE_LIMIT, table, &error))
        fail_msg("%s", error.message);
    free(path);
    return strchr((char *)table->data, '\n') + 1;
}

static Bench *run_rom(Folder folder, const char *rom, CpuConfig config)
{
    char *path = alloc_printf("%s/%s.bin", folder.roms, rom);
    Bench *bench = bench_from_rom_file(config, path);
    free(path);
    bench_run_to_halt(bench, MOST_CLOCKS);
    return bench;
}

static void check_results(Folder folder, Timing timing)
{
    Bytes table;
    char *rows = read_table(folder, "results.tsv", &table);
    unsigned checked = 0;
    for (char *rom; *(rom = strsep(&rows, "\t")); checked++) {
        Bench *bench = run_rom(folder, rom, bench_config(timing));
        const char *expected = strsep(&rows, "\t");
        strsep(&rows, "\n");
        for (char *printed = bench->text, *line; *(line = strsep(&printed, "\n"));) {
            if (strncmp(expected, line, strlen(line)) != 0)
                fail_msg("%s printed \"%s\", not \"%.40s\"", rom, line, expected);
            expected += strlen(line) + strlen("\\n");
        }
        assert_string_equal(expected, "");
        bench_destroy(bench);
    }
    assert_true(checked > 0);
    free(table.data);
}

/* Workloads must all be within half a percent, and nineteen kernels in twenty within two. */
static void check_clocks(Folder folder, bool slow_bus)
{
    CpuConfig config = bench_config(TIMING_EXACT);
    config.profile = CPU_PROFILE_2026_08;
    config.params.bus_extra = slow_bus ? SLOW_BUS_CLK : 0;

    Bytes table;
    char *rows = read_table(folder, "golden.tsv", &table);
    Bench *bench = NULL;
    const char *running = "";
    unsigned kernels = 0, close = 0;
    for (char *row; *(row = strsep(&rows, "\n"));) {
        enum { ROM, MARKER, NAME, KIND, INSTRUCTIONS, CLOCKS, USES_MEMORY, SLOW_CLOCKS, COLUMNS };
        const char *cells[COLUMNS];
        for (unsigned i = 0; i < COLUMNS; i++)
            cells[i] = strsep(&row, "\t");
        if (!bench || strcmp(cells[ROM], running) != 0) {
            if (bench)
                bench_destroy(bench);
            bench = run_rom(folder, running = cells[ROM], config);
        }
        long marker = atol(cells[MARKER]), golden = atol(cells[slow_bus ? SLOW_CLOCKS : CLOCKS]);
        assert_true(marker + 1 < bench->marker_count);
        long ours = (long)(bench->markers[marker + 1] - bench->markers[marker]);
        if (strcmp(cells[KIND], "micro") == 0) {
            kernels++;
            close += 50 * labs(ours - golden) <= golden;
        } else if (200 * labs(ours - golden) > golden) {
            fail_msg("%s %s took %ld clocks, and the RTL %ld", running, cells[NAME], ours, golden);
        }
    }
    assert_true(kernels > 0);
    assert_in_range(close, kernels * 19 / 20, kernels);
    bench_destroy(bench);
    free(table.data);
}

static void check_all(Folder folder)
{
    check_results(folder, TIMING_FAST);
    check_results(folder, TIMING_EXACT);
    check_clocks(folder, false);
    check_clocks(folder, true);
}

static void our_own_roms_match_the_rtl(UNUSED void **unused)
{
    check_all(own);
}

static void the_outside_roms_match_the_rtl(UNUSED void **unused)
{
    Path tables = goldens_path("cpu"), roms = goldens_path("cpu/roms");
    check_all((Folder){tables.text, roms.text});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(our_own_roms_match_the_rtl),
        cmocka_unit_test(the_outside_roms_match_the_rtl),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
