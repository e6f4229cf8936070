/* --capture on the whole machine, with the demo disk's cave as the game. */
#include "files.h"

#define RUN "--headless --settings none --timing %s --report -"

/* The report's line for a key. */
static Path entry(const Outcome *outcome, const char *key)
{
    assert_int_equal(outcome->status, 0);
    assert_contains(outcome->text, key);
    const char *start = strstr(outcome->text, key);
    Path line = {0};
    memcpy(line.text, start, strcspn(start, ",\n"));
    return line;
}

static Outcome captured(const char *timing, const char *name, const char *options)
{
    Outcome live = run_program(RUN " %s --capture %s-%s", timing, options, timing, name);
    Outcome replay = run_program("replay %s-%s --host patient --report -", timing, name);
    assert_string_equal(entry(&replay, "crc_display").text, entry(&live, "crc_display").text);
    assert_outcome(run_program("regress %s-%s --timing fast", timing, name), 0, "1 trace: 1 pass");
    return live;
}

static void assert_captures_replay(const char *timing)
{
    Outcome alone = run_program(RUN " --stop-after 3.7s --save-state cave.state", timing);
    Outcome watched = captured(timing, "boot", "--stop-after 3.7s");
    assert_string_equal(entry(&watched, "crc_state").text, entry(&alone, "crc_state").text);
    watched = captured(timing, "late", "--stop-after 3.7s --capture-frames 3");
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
        cmocka_unit_test(a_run_that_never_uses_the_voodoo_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
