/* --capture on the whole machine, with the demo disk's cave as the game. */
#include "files.h"

#define RUN "--headless --timing %s --report -"

/* The report's line for a key. */
static Path entry(const Run *outcome, const char *key)
{
    assert_int_equal(outcome->status, 0);
    assert_contains(outcome->out, key);
    const char *start = strstr(outcome->out, key);
    Path line = {0};
    memcpy(line.text, start, strcspn(start, ",\n"));
    return line;
}

static Run captured(const char *timing, const char *name, const char *options)
{
    Run live = run_program(RUN " %s --capture %s-%s", timing, options, timing, name);
    Run replay = run_program("replay %s-%s --host patient --report -", timing, name);
    assert_string_equal(entry(&replay, "crc_display").text, entry(&live, "crc_display").text);
    assert_outcome(run_program("regress %s-%s --timing fast", timing, name), 0, "1 trace: 1 pass");
    return live;
}

static void assert_captures_replay(const char *timing)
{
    put_text("cave.txt", "wait 500ms\nkey enter\nwait 1100ms\n");
    Run alone = run_program(RUN " --script cave.txt --save-state cave.state", timing);
    Run watched = captured(timing, "boot", "--script cave.txt");
    assert_string_equal(entry(&watched, "crc_state").text, entry(&alone, "crc_state").text);
    watched = captured(timing, "late", "--script cave.txt --capture-frames 3");
    assert_string_equal(entry(&watched, "crc_state").text, entry(&alone, "crc_state").text);

    /* This one begins wherever in a frame the state was saved. */
    captured(timing, "resumed", "--load-state cave.state --stop-after 200ms");
}

static void captures_of_an_exact_run_replay_to_its_frames(UNUSED void **state)
{
    assert_captures_replay("exact");
}

static void captures_of_a_fast_run_replay_to_its_frames(UNUSED void **state)
{
    assert_captures_replay("fast");
}

static void a_reset_ends_the_capture(UNUSED void **state)
{
    put_text("reset.txt", "wait 500ms\nkey enter\nwait 1100ms\nreset\nwait 100ms\n");
    assert_outcome(run_program(RUN " --script reset.txt --capture reset", "fast"), 0,
                   "\"swaps\": 0");
    assert_outcome(run_program("regress reset --timing fast"), 0, "1 trace: 1 pass");
}

static void a_run_that_never_uses_the_voodoo_says_so(UNUSED void **state)
{
    assert_outcome(run_program(RUN " --stop-after 1ms --capture none", "fast"), 2,
                   "none: nothing was captured");
    assert_outcome(run_program(RUN " --capture none --capture-frames 5-4", "fast"), 2,
                   "FIRST-LAST");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(captures_of_an_exact_run_replay_to_its_frames),
        cmocka_unit_test(captures_of_a_fast_run_replay_to_its_frames),
        cmocka_unit_test(a_reset_ends_the_capture),
        cmocka_unit_test(a_run_that_never_uses_the_voodoo_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
