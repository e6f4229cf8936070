/* The demo disk, from power-on into the cave: however it is stopped, it is the same run. */
#include "machine/internal.h"
#include "support/test.h"

#define STAGE_CLK (100 * CLOCKS_PER_MS)

enum { KEY_ENTER = 0x28, MAX_STAGES = 100, CAVE_STAGES = 4 };

static Machine *create_with(const char *timing, const char *const *settings)
{
    Config config;
    Error error;
    config_init(&config);
    for (; settings && *settings; settings++)
        assert_true(z486xl_config_set(&config, "set", *settings, &error));
    assert_true(z486xl_config_set(&config, "timing", timing, &error));
    Machine *machine = z486xl_machine_create(&config, &error);
    if (!machine)
        fail_msg("%s", error.message);
    return machine;
}

static Machine *create(const char *timing)
{
    return create_with(timing, NULL);
}

static void keep_swaps(void *user, const char *name, uint64_t value)
{
    if (strcmp(name, "swaps") == 0)
        *(uint64_t *)user = value;
}

static bool shows_the_cave(Machine *machine)
{
    uint64_t swaps = 0;
    z486xl_machine_counters(machine, keep_swaps, &swaps);
    return machine_shows_voodoo(machine) && swaps > 1;
}

/* The same input for every machine, once a stage: Enter at the menu, so as not to wait for it. */
static void give_input(Machine *machine)
{
    z486xl_machine_key(machine, KEY_ENTER, strstr(z486xl_machine_text(machine), "Enter starts it"));
    z486xl_machine_mouse(machine, 1, -1, 0);
}

static Machine *move_through_a_file(Machine *machine, const char *timing)
{
    Path path = scratch_path("state");
    Machine *fresh = create(timing);
    Error error;
    if (!z486xl_machine_save(machine, path.text, &error) ||
        !z486xl_machine_load(fresh, path.text, &error))
        fail_msg("%s", error.message);
    z486xl_machine_destroy(machine);
    return fresh;
}

/* Slices of 1 clock to 5 ms, with a look at the picture and the counters now and then. */
static void run_in_slices(Machine *machine, Clock until, Random *random)
{
    for (Clock now; (now = z486xl_machine_clock(machine)) < until;) {
        Clock slice = 1 + random_below(random, 1u << random_below(random, 20));
        z486xl_machine_run(machine, MIN(now + slice, until), false);
        if (random_below(random, 64) == 0) {
            z486xl_machine_frame(machine);
            shows_the_cave(machine);
        }
    }
}

static void check_one_run(const char *timing, uint64_t seed)
{
    Random random = {seed};
    Machine *steady = create(timing), *troubled = create(timing);
    for (unsigned stage = 0, in_cave = 0; in_cave < CAVE_STAGES; stage++) {
        assert_in_range(stage, 0, MAX_STAGES);
        Clock start = stage * STAGE_CLK;
        give_input(steady);
        give_input(troubled);
        z486xl_machine_run(steady, start + STAGE_CLK, false);

        run_in_slices(troubled, start + random_below(&random, STAGE_CLK), &random);
        if (in_cave || random_below(&random, 3) == 0)
            troubled = move_through_a_file(troubled, timing);
        run_in_slices(troubled, start + STAGE_CLK, &random);

        if (z486xl_machine_crc_state(troubled) != z486xl_machine_crc_state(steady))
            fail_msg("the runs part between %u and %u ms", 100 * stage, 100 * (stage + 1));
        in_cave += shows_the_cave(steady);
    }
    z486xl_machine_destroy(steady);
    z486xl_machine_destroy(troubled);
}

static void slicing_saving_and_loading_change_nothing_in_exact_timing(UNUSED void **state)
{
    check_one_run("exact", 1);
}

static void slicing_saving_and_loading_change_nothing_in_fast_timing(UNUSED void **state)
{
    check_one_run("fast", 2);
}

static void run_to_the_cave(Machine *machine)
{
    for (unsigned stage = 0; !shows_the_cave(machine); stage++) {
        assert_in_range(stage, 0, MAX_STAGES);
        give_input(machine);
        z486xl_machine_run(machine, z486xl_machine_clock(machine) + STAGE_CLK, false);
    }
}

static void
the_cave_goes_on_under_the_other_timing_and_comes_back_after_a_reset(UNUSED void **state)
{
    Machine *machine = create("fast");
    run_to_the_cave(machine);
    static const char *const timings[] = {"exact", "fast"};
    for (size_t i = 0; i < COUNT_OF(timings); i++) {
        machine = move_through_a_file(machine, timings[i]);
        uint32_t before = sst_crc_display(machine->board->sst);
        z486xl_machine_run(machine, z486xl_machine_clock(machine) + 3 * STAGE_CLK, false);
        assert_int_not_equal(sst_crc_display(machine->board->sst), before);
    }
    board_input(machine->board, &(Input){.kind = INPUT_RESET});
    assert_false(machine_shows_voodoo(machine));
    run_to_the_cave(machine);
    z486xl_machine_destroy(machine);
}

static void count_retired(void *user, const SstEvent *event)
{
    *(uint64_t *)user += event->kind == SST_EVENT_RETIRE;
}

/* A Voodoo with an observer takes no shortcut, and here it has scan-out and the L2 beside it. */
static void compare_with_the_plain_path(const char *path, const char *const *settings)
{
    Machine *plain = create_with("exact", settings), *quick = create_with("exact", settings);
    Error error;
    if (!z486xl_machine_load(plain, path, &error) || !z486xl_machine_load(quick, path, &error))
        fail_msg("%s", error.message);
    uint64_t retired = 0;
    sst_observe(plain->board->sst, (SstObserver){&retired, .event = count_retired});
    Clock until = z486xl_machine_clock(plain) + STAGE_CLK;
    z486xl_machine_run(plain, until, false);
    z486xl_machine_run(quick, until, false);
    assert_true(retired > 200000);
    assert_int_equal(z486xl_machine_crc_state(quick), z486xl_machine_crc_state(plain));
    z486xl_machine_destroy(plain);
    z486xl_machine_destroy(quick);
}

static void the_voodoos_shortcuts_change_nothing_in_the_whole_machine(UNUSED void **state)
{
    static const char *const settings[][5] = {
        {NULL},
        {"ddr.burst=40", "ddr.writes=2", "sst.fifo=8", "sst.credits=24"},
        {"ddr.latency=60", "ddr.reads=6", "sst.read_fills=3", "sst.texture_cache_kib=2"},
    };
    Machine *machine = create("fast");
    run_to_the_cave(machine);
    Path path = scratch_path("cave");
    Error error;
    assert_true(z486xl_machine_save(machine, path.text, &error));
    z486xl_machine_destroy(machine);
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        compare_with_the_plain_path(path.text, settings[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slicing_saving_and_loading_change_nothing_in_exact_timing),
        cmocka_unit_test(slicing_saving_and_loading_change_nothing_in_fast_timing),
        cmocka_unit_test(the_cave_goes_on_under_the_other_timing_and_comes_back_after_a_reset),
        cmocka_unit_test(the_voodoos_shortcuts_change_nothing_in_the_whole_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
