#include "app/program.h"

#define MACHINE ECHO_MACHINE " --headless --report - "

static int set_up(UNUSED void **state)
{
    write_echo_rom();
    write_text("input", "wait 1ms\nkey a 20ms\nmouse -4 9 2\nkey-down ctrl+up\nwait 3ms\nreset\n"
                        "wait 1ms\n");
    return 0;
}

static void playing_a_recording_repeats_the_run(UNUSED void **state)
{
    json_t *first = report_of(shell(MACHINE "--script input --record keys"));
    assert_done(shell("(printf '\\357\\273\\277'; sed 's/$/\\r/' keys) > windows"));
    for (int i = 0; i < 2; i++) {
        json_t *again = report_of(shell(MACHINE "--play %s", i ? "windows" : "keys"));
        assert_string_equal(report_text(again, "crc_state"), report_text(first, "crc_state"));
        json_decref(again);
    }
    json_decref(first);
}

static void a_recording_is_played_from_the_state_that_it_began_at(UNUSED void **state)
{
    assert_done(shell(MACHINE "--stop-after 2ms --save-state start"));
    json_t *first = report_of(shell(MACHINE "--load-state start --script input --record later"));
    json_t *again = report_of(shell(MACHINE "--load-state start --play later"));
    assert_string_equal(report_text(again, "crc_state"), report_text(first, "crc_state"));
    assert_refused(shell(MACHINE "--play later"), "later:1", "from clock 200000");
    json_decref(first);
    json_decref(again);
}

static void what_is_not_a_recording_is_refused(UNUSED void **state)
{
    assert_refused(shell(MACHINE "--play input"), "input:1", "not a recording");
    write_text("bad", "# z486xl recording 2 in some other way\n");
    assert_refused(shell(MACHINE "--play bad"), "bad:1", "a later z486xl");
    write_text("bad", "# z486xl recording 1 from clock 0\nscreenshot x.png\n");
    assert_refused(shell(MACHINE "--play bad"), "bad:2", "cannot hold `screenshot`");
    write_text("bad", "");
    assert_refused(shell(MACHINE "--play bad"), "bad", "empty");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(playing_a_recording_repeats_the_run),
        cmocka_unit_test(a_recording_is_played_from_the_state_that_it_began_at),
        cmocka_unit_test(what_is_not_a_recording_is_refused),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
