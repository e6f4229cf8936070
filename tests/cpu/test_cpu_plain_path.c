/* --no-fast-paths, through the command line: the reports and the states are the same. */
#include "app/program.h"

static void assert_same_run(const char *options)
{
    json_t *reports[2];
    for (unsigned plain = 0; plain < 2; plain++)
        reports[plain] = report_of(shell(
            "z486xl --headless --vga-bios none --stop-on-halt --stop-after 1s --report - %s %s",
            options, plain ? "--no-fast-paths" : ""));
    assert_string_equal(report_text(reports[0], "stop"), "halt");
    assert_int_equal(report_number(reports[0], "clocks"), report_number(reports[1], "clocks"));
    assert_string_equal(report_text(reports[0], "crc_state"), report_text(reports[1], "crc_state"));
    json_decref(reports[0]);
    json_decref(reports[1]);
}

#define ROM(name) "--bios '" SOURCE_DIR "/tests/cpu/roms/" name ".bin'"

static void exact_timing_gives_the_same_state(UNUSED void **unused)
{
    assert_same_run(ROM("doom_patched"));
    assert_same_run(ROM("mix_x87"));
    assert_same_run(ROM("mix_real16") " --cpu-profile 2026-08");
}

static void fast_timing_gives_the_same_state(UNUSED void **unused)
{
    assert_same_run(ROM("mix_full") " --timing fast");
    assert_same_run(ROM("pg32_paging") " --timing fast");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_timing_gives_the_same_state),
        cmocka_unit_test(fast_timing_gives_the_same_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
