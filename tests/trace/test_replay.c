#include <stdlib.h>

#include "files.h"
#include "z486xl/trace.h"

/* Between them they read, wait, swap, fill the FIFO and race. */
static const char *const restless[] = {TRACE("d02_registers"), TRACE("d20_lfb_read"),
                                       TRACE("d22_swap"), TRACE("d34_fifo_full"),
                                       TRACE("d37_race_lfb_swap")};

static void run_to(Replay *replay, Clock until)
{
    Error error;
    assert_ok(replay_run(replay, until, &error), error);
}

static void stopping_at_any_clock_changes_nothing(UNUSED void **state)
{
    Random random = {1};
    for (size_t i = 0; i < COUNT_OF(restless); i++) {
        ReplayConfig config = bench(TIMING_EXACT, i % 2 ? HOST_PATIENT : HOST_EAGER);
        Replay *whole = played(restless[i], config), *sliced = opened(restless[i], config);
        for (Clock until = 0; !replay_done(sliced); until += random_below(&random, 7)) {
            run_to(sliced, until);
            assert_true(replay_done(sliced) || replay_clock(sliced) == until);
        }
        assert_same_results(whole, sliced);
        replay_close(whole);
        replay_close(sliced);
    }
}

static void serialize(void *replay, State *state)
{
    replay_serialize(replay, state);
}

static void saving_loading_and_running_on_equals_never_stopping(UNUSED void **state)
{
    Random random = {2};
    for (size_t i = 0; i < COUNT_OF(restless); i++) {
        ReplayConfig config = bench(TIMING_EXACT, HOST_EAGER);
        Replay *whole = played(restless[i], config);
        Replay *saved = opened(restless[i], config), *loaded = opened(restless[i], config);
        run_to(saved, random_below(&random, (uint32_t)replay_clock(whole)));
        copy_through_state(serialize, saved, loaded);
        run_to(loaded, CLOCK_NEVER);
        assert_same_results(whole, loaded);
        replay_close(whole);
        replay_close(saved);
        replay_close(loaded);
    }
}

static void assert_same_state(Replay *a, Replay *b)
{
    assert_same_results(a, b);
    assert_int_equal(crc_of_state(serialize, a), crc_of_state(serialize, b));
}

static void bursts_of_writes_leave_the_plain_paths_state(UNUSED void **state)
{
    static const char *const busy[] = {TRACE("d06_float_registers"), TRACE("d22_swap"),
                                       TRACE("d28_texture_mipmap"), TRACE("d34_fifo_full"),
                                       TRACE("d36_race_texture")};
    enum { VARIANTS = 4, STOPS = 3 };
    Random random = {3};
    for (size_t i = 0; i < VARIANTS * COUNT_OF(busy); i++) {
        unsigned variant = i % VARIANTS;
        ReplayConfig config =
            bench(variant ? TIMING_FAST : TIMING_EXACT, variant == 1 ? HOST_PATIENT : HOST_EAGER);
        if (variant == 2) {
            config.sst.mhz = 30 + random_below(&random, 200);
            config.sst.params.fifo = 1 + random_below(&random, 8);
            config.sst.threads = 2;
        }
        Replay *quick = opened(busy[i / VARIANTS], config);
        config.sst.plain = true;
        Replay *plain = opened(busy[i / VARIANTS], config);
        for (unsigned stop = 0; stop <= STOPS; stop++) {
            Clock until =
                stop < STOPS ? replay_clock(plain) + random_below(&random, 3000) : CLOCK_NEVER;
            run_to(quick, until);
            run_to(plain, until);
            assert_same_state(quick, plain);
        }
        replay_close(quick);
        replay_close(plain);
    }
}

static void a_replay_can_end_with_a_given_frame_or_command(UNUSED void **state)
{
    ReplayConfig config = bench(TIMING_EXACT, HOST_EAGER);
    config.last_frame = 2;
    Replay *replay = played(TRACE("d22_swap"), config);
    assert_int_equal(column_of(replay, "swaps"), 2);
    replay_close(replay);

    config.last_command = 1;
    replay = played(TRACE("d22_swap"), config);
    assert_int_equal(column_of(replay, "commands"), 1);
    assert_int_equal(column_of(replay, "swaps"), 0);
    replay_close(replay);
}

static void a_trace_with_a_state_ends_on_the_frame_that_the_rtl_gave(UNUSED void **state)
{
    for (Timing timing = TIMING_EXACT; timing <= TIMING_FAST; timing++) {
        Replay *replay = played(TRACES "/stream_state", bench(timing, HOST_EAGER));
        assert_string_equal(replay_state_path(replay), TRACES "/stream_state/state.bin.gz");
        assert_int_equal(column_of(replay, "displayed"), 1);
        assert_int_equal(column_of(replay, "crc_color1"), 0x72a59c78);
        assert_int_equal(column_of(replay, "swaps"), 1);
        replay_close(replay);
    }
}

static void keep_clocks(void *clocks, const char *name, uint64_t value)
{
    if (strcmp(name, "clocks") == 0)
        *(uint64_t *)clocks = value;
}

static void the_public_interface_plays_a_trace(UNUSED void **state)
{
    Z486xlError error;
    Z486xlConfig *config = z486xl_config_create();
    assert_null(z486xl_replay_open("absent.bin", config, Z486XL_HOST_EAGER, &error));
    Z486xlReplay *replay = z486xl_replay_open(TRACE("d01_nop"), config, Z486XL_HOST_EAGER, &error);
    z486xl_config_destroy(config);
    assert_ok(replay && z486xl_replay_run(replay, 10, &error), error);
    assert_false(z486xl_replay_done(replay));
    assert_ok(z486xl_replay_run(replay, UINT64_MAX, &error), error);
    assert_true(z486xl_replay_done(replay));
    uint64_t clocks = 0;
    z486xl_replay_counters(replay, keep_clocks, &clocks);
    assert_int_equal(clocks, 85);
    assert_int_equal(z486xl_replay_frame(replay).width, 128);
    z486xl_replay_close(replay);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stopping_at_any_clock_changes_nothing),
        cmocka_unit_test(saving_loading_and_running_on_equals_never_stopping),
        cmocka_unit_test(bursts_of_writes_leave_the_plain_paths_state),
        cmocka_unit_test(a_replay_can_end_with_a_given_frame_or_command),
        cmocka_unit_test(a_trace_with_a_state_ends_on_the_frame_that_the_rtl_gave),
        cmocka_unit_test(the_public_interface_plays_a_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
