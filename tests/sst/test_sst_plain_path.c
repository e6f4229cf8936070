/* --no-fast-paths reaches the Voodoo, and a replay's whole report stays the same. */
#include "app/program.h"
#include "machine/config.h"

static void the_option_reaches_the_card(UNUSED void **state)
{
    Config config;
    config_init(&config);
    assert_false(config_for_sst(&config, SST_ON_BOARD).plain);
    config.no_fast_paths = true;
    assert_true(config_for_sst(&config, SST_ON_BOARD).plain);
    assert_true(config_for_replay(&config, HOST_EAGER).sst.plain);
}

static json_t *replayed(const char *trace, const char *timing, const char *options)
{
    return report_of(shell("z486xl replay '" SOURCE_DIR "/traces/%s.bin.gz' --headless "
                           "--timing %s --report - %s",
                           trace, timing, options));
}

static void assert_same_reports(const char *timing)
{
    static const char *const traces[] = {"d03_fastfill",       "d13_stipple",
                                         "d32_texture_thrash", "d35_write_backpressure",
                                         "lightmap",           "sprites"};
    for (size_t i = 0; i < COUNT_OF(traces); i++) {
        json_t *fast = replayed(traces[i], timing, "");
        json_t *plain = replayed(traces[i], timing, "--no-fast-paths");
        assert_true(report_number(plain, "pixelsOut") > 0);
        assert_true(json_equal(fast, plain));
        json_decref(fast);
        json_decref(plain);
    }
}

static void exact_timing_gives_the_same_report(UNUSED void **state)
{
    assert_same_reports("exact");
}

static void fast_timing_gives_the_same_report(UNUSED void **state)
{
    assert_same_reports("fast");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_option_reaches_the_card),
        cmocka_unit_test(exact_timing_gives_the_same_report),
        cmocka_unit_test(fast_timing_gives_the_same_report),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
