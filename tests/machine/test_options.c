#include "machine/config.h"
#include "support/test.h"

static void times_are_exact_to_the_clock(UNUSED void **state)
{
    static const struct {
        const char *text;
        Clock clocks;
    } cases[] = {
        {"20s", 2000000000},    {"500MS", 50000000}, {"1000001clk", 1000001}, {"0.1s", 10000000},
        {"1.5min", 9000000000}, {"0.01us", 1},       {"2.000clk", 2},         {"0s", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Clock clocks;
        Error error;
        assert_true(parse_time(cases[i].text, &clocks, &error));
        assert_int_equal(clocks, cases[i].clocks);
    }
}

static void what_is_not_a_time_is_refused(UNUSED void **state)
{
    static const char *const cases[] = {
        "",     "5",      "s",      "-1s",     "1e3s",
        "1,5s", "1.2.3s", "1.5clk", "0.001us", "99999999999999999999999s",
        "1 s",  "1sec"};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (parse_time(cases[i], &(Clock){0}, &(Error){0}))
            fail_msg("took \"%s\"", cases[i]);
}

static void set(Config *config, const char *option, const char *value)
{
    Error error;
    if (!z486xl_config_set(config, option, value, &error))
        fail_msg("%s", error.message);
}

static void serialize(void *config, State *state)
{
    config_serialize(config, state);
}

static void options_reach_the_blocks_through_a_saved_state(UNUSED void **state)
{
    Config saved, loaded;
    config_init(&saved);
    config_init(&loaded);
    set(&saved, "Timing", "Fast");
    set(&saved, "cpu-profile", "2026-08");
    set(&saved, "ram-mb", "64");
    set(&saved, "sst-mhz", "250");
    set(&saved, "set", "cpu.bus_extra=28");
    set(&saved, "geometry", "697/3/17");
    set(&saved, "vga-bios", "none");
    set(&saved, "threads", "3");
    copy_through_state(serialize, &saved, &loaded);

    assert_int_equal(config_for_cpu(&loaded).timing, TIMING_FAST);
    assert_int_equal(config_for_cpu(&loaded).profile, CPU_PROFILE_2026_08);
    assert_int_equal(config_for_cpu(&loaded).params.bus_extra, 28);
    assert_int_equal(config_for_sst(&loaded, SST_ON_BOARD).mhz, 250);
    assert_int_equal(config_ram_bytes(&loaded), 64 << 20);
    assert_int_equal(loaded.geometry.heads, 3);
    assert_string_equal(loaded.vga_bios, "none");
    assert_int_equal(loaded.threads, 0);
}

static void a_refused_value_changes_nothing(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"timing", "fas"},         {"cpu-mhz", "100x"},    {"no-write", "maybe"},      {"disk", ""},
        {"geometry", "100/16/64"}, {"date", "1979-12-31"}, {"set", "cpu.bus_extra=-1"}};
    Config config, before;
    config_init(&config);
    memcpy(&before, &config, sizeof before);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_false(z486xl_config_set(&config, cases[i][0], cases[i][1], &(Error){0}));
    assert_memory_equal(&config, &before, sizeof config);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_are_exact_to_the_clock),
        cmocka_unit_test(what_is_not_a_time_is_refused),
        cmocka_unit_test(options_reach_the_blocks_through_a_saved_state),
        cmocka_unit_test(a_refused_value_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
