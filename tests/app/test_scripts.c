#include "app/program.h"

#define SCRIPTED ECHO_MACHINE " --headless --timing fast --cpu-mhz 5 --script "

static int set_up(UNUSED void **state)
{
    write_echo_rom();
    return 0;
}

static Run run_script(const char *text, const char *options)
{
    write_text("script", text);
    return shell(SCRIPTED "script %s", options);
}

static void assert_echoes(const char *script, const char *bytes)
{
    write_text("body", script);
    Run run = shell("(echo wait 10ms; cat body; echo; echo wait 30ms) | " SCRIPTED
                    "- --port-log log && " ECHOED("log"));
    assert_done(run);
    assert_string_equal(run.out, bytes);
}

static void keys_arrive_as_on_a_us_keyboard(UNUSED void **state)
{
    assert_echoes("type \"aA\\n\"", "1e 9e 2a 1e 9e aa 1c 9c\n");
    assert_echoes("type \"\\\\ \\\"#\\r\\n\" # a comment",
                  "2b ab 39 b9 2a 28 a8 aa 2a 04 84 aa 1c 9c\n");
    assert_echoes("key Ctrl+C", "1d 2e ae 9d\n");
    assert_echoes("key-down altgr\nwait 20ms\nrelease-all", "e0 38 e0 b8\n");
    assert_echoes("mouse 3 -2 1", "09 03 02\n");
}

static void every_way_of_saving_a_script_gives_the_same_run(UNUSED void **state)
{
    static const char *const scripts[] = {
        "wait 10ms\ntype \"a b\"\nkey ctrl+c\nquit\n",
        "\xEF\xBB\xBFwait 10ms\r\ntype \"a b\"\r\nkey ctrl+c\r\nquit",
        "wait 0.01s\rtype \"a b\"\rkey ctrl+c\r",
        "\n# A comment\n  WAIT\t10MS  \n\n\tType \"a b\"# another\nKey CTRL+C\nQuit\nwait 1s\n",
    };
    Run clean = run_script(scripts[0], "--report -");
    assert_done(clean);
    for (size_t i = 1; i < COUNT_OF(scripts); i++)
        assert_string_equal(run_script(scripts[i], "--report -").out, clean.out);
    assert_string_equal(shell(SCRIPTED "- --report - <script").out, clean.out);
}

static void a_mistake_is_found_before_anything_runs(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"wiat 1s", "no command \"wiat\""},
        {"wait", "TIME is missing"},
        {"wait 5", "not a time"},
        {"type two words", "quotation marks"},
        {"type \"open", "not closed"},
        {"type \"caf\xC3\xA9\"", "cannot type"},
        {"key ctrl+foo", "no key \"foo\""},
        {"mouse 1 2 8", "from 0 to 7"},
        {"screenshot gone/a.png", "No such file"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text("line", cases[i][0]);
        assert_refused(
            shell("printf 'screenshot early.png\\r\\n\\r\\n' | cat - line >script; " SCRIPTED
                  "script"),
            "script:3: ", cases[i][1]);
    }
    assert_done(shell("test ! -e early.png"));
    assert_refused(run_script("wait 1ms\nfloppy gone.img", "--report -"), "script:2: gone.img",
                   "No such file");
    write_scratch("script", "\xFF\xFEq\0u\0i\0t\0", 10);
    assert_refused(shell(SCRIPTED "script"), "script:1: ", "UTF-16");
}

static void an_unmet_expectation_gives_status_1_and_the_report(UNUSED void **state)
{
    Run run = run_script("wait-text \"C:\\\\>\" 12ms\nwait 1s\n", "--report -");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "script:1: the screen did not show \"C:\\>\" within 12ms");
    assert_contains(run.out, "\"clocks\": 1200000");

    run = run_script("wait 1s\nwait-text never\n", "--stop-after 1ms");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "script:2: the run stopped (time)");
}

static void stop_options_outlast_a_script_and_cut_it_short(UNUSED void **state)
{
    assert_contains(run_script("wait 1ms", "--stop-after 2ms --report -").out,
                    "\"clocks\": 200000");
    assert_contains(run_script("wait 3ms", "--stop-after 2ms --report -").out,
                    "\"clocks\": 200000");
    assert_contains(run_script("key esc\nwait 9s", "--stop-on-halt --report -").out,
                    "\"stop\": \"halt\"");
}

static void loading_a_state_undoes_what_came_after_saving_it(UNUSED void **state)
{
    Run straight = run_script("type a\ntype c\n", "--report -");
    Run detour = run_script("type a\nsave-state s\nkey esc\nload-state s\ntype c\n", "--report -");
    assert_done(detour);
    assert_string_equal(detour.out, straight.out);
}

static void reset_starts_the_rom_again(UNUSED void **state)
{
    Run run = run_script("key esc\nreset\nwait 1ms\n", "--port-log - | grep -c '80.5a'");
    assert_string_equal(run.out, "2\n");
}

static void a_floppy_that_cannot_be_read_leaves_the_old_one_in_the_drive(UNUSED void **state)
{
    assert_done(shell("for name in a b; do yes $name | head -c 737280 >$name.img; done; : >empty"));
    Run run = run_script("floppy b.img\nfloppy empty\n", "--floppy a.img --save-state s");
    assert_refused(run, "script:2: empty", "empty");
    assert_done(
        shell("rm a.img; z486xl --load-state s --headless --stop-after 1ms 2>&1 | cmp - empty"));
    assert_refused(run_script("floppy b.img", ""), "b.img", "no floppy drive");
}

static void a_recording_repeats_the_run(UNUSED void **state)
{
    Run first =
        run_script("type Ab\nmouse -4 9 2\nkey-down up\nwait 3ms\nrelease-all\nreset\nwait 1ms",
                   "--record recording --report -");
    assert_done(first);
    assert_string_equal(shell(SCRIPTED "recording --report -").out, first.out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_arrive_as_on_a_us_keyboard),
        cmocka_unit_test(every_way_of_saving_a_script_gives_the_same_run),
        cmocka_unit_test(a_mistake_is_found_before_anything_runs),
        cmocka_unit_test(an_unmet_expectation_gives_status_1_and_the_report),
        cmocka_unit_test(stop_options_outlast_a_script_and_cut_it_short),
        cmocka_unit_test(loading_a_state_undoes_what_came_after_saving_it),
        cmocka_unit_test(reset_starts_the_rom_again),
        cmocka_unit_test(a_floppy_that_cannot_be_read_leaves_the_old_one_in_the_drive),
        cmocka_unit_test(a_recording_repeats_the_run),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
