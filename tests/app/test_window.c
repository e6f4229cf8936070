/* A real window, on a desktop of the test's own. */
#include <stdlib.h>

#include "app/desktop.h"
#include "media/discs.h"

static void start_program(Desktop *desktop, const char *command)
{
    start_desktop(desktop);
    desktop->program = shell_start("program", "%s", command);
    shell_until(TITLE " | grep -E '^z486xl - [0-9]+%% speed - hold F12 for help$'");
}

static void await_exit(Desktop *desktop)
{
    shell_until("grep stop report");
    assert_int_equal(shell_wait(desktop->program), 0);
    desktop->program = 0;
}

/* The port log reaches its file at the end, which Esc brings. */
static void assert_echoed(Desktop *desktop, const char *bytes)
{
    assert_done(shell("xdotool key Escape"));
    await_exit(desktop);
    /* A slow test holds Ctrl for long enough to make it repeat. */
    assert_string_equal(shell("%s | sed -E 's/^(1d )+/1d /'", ECHOED("log")).out, bytes);
}

#define ECHO_WINDOW                                                                                \
    ECHO_MACHINE " --timing fast --cpu-mhz 5 --stop-on-halt --port-log log --report report"

static void keys_go_by_position_and_the_run_can_be_repeated_without_a_window(void **state)
{
    start_program(*state, ECHO_WINDOW " --record recording");
    /* X's key codes for A, the 102nd key and the right Alt. */
    assert_done(shell("xdotool key 38 94 108"));
    hotkey("v");
    hotkey("k");
    assert_echoed(*state, "1e 9e 56 d6 e0 38 e0 b8 58 d8 01 81\n");
    assert_done(shell("mv report first && " ECHO_WINDOW " --headless --script recording && "
                      "grep crc_state first >want && grep crc_state report | cmp want -"));
}

static void losing_the_focus_lets_go_of_keys_and_mouse(void **state)
{
    start_program(*state, ECHO_WINDOW);
    assert_done(
        shell("xdotool getactivewindow >id && xdotool mousemove --window $(cat id) 99 99 click 1"));
    shell_until(TITLE " | grep 'F12 frees the mouse'");
    assert_done(shell("xdotool keydown Control_L windowminimize --sync $(cat id)"));
    shell_until("xdotool getwindowname $(cat id) | grep help");
    assert_done(shell("xdotool keyup Control_L windowactivate --sync $(cat id)"));
    assert_echoed(*state, "1d 9d 01 81\n");
}

static void the_mouse_is_the_guests_between_a_click_and_f12(void **state)
{
    start_program(*state, ECHO_WINDOW);
    assert_done(shell("xdotool getactivewindow mousemove --window %%1 99 99 click 1"));
    shell_until(TITLE " | grep 'F12 frees the mouse'");
    assert_done(shell("xdotool mousemove_relative 5 0 sleep 0.3 mousedown 3 sleep 0.3 key F12"));
    shell_until(TITLE " | grep help");
    assert_done(shell("xdotool mouseup 3 mousemove_relative 7 7 sleep 0.3"));
    assert_echoed(*state, "08 05 00 0a 00 00 08 00 00 01 81\n");
}

static void hotkeys_pause_save_load_and_quit(void **state)
{
    start_program(*state, ECHO_WINDOW " --quick-state quick");
    hotkey("p");
    shell_until(TITLE " | grep paused");
    write_text("quick", "precious");
    hotkey("F5");
    shell_until(
        "grep 'quick: is not a saved state' program.err && grep precious quick && rm quick");
    hotkey("F5");
    hotkey("s");
    shell_until("test -e quick -a -e z486xl-0001.png");
    hotkey("p");
    shell_until(TITLE " | grep speed");
    assert_done(shell("sleep 0.2"));
    hotkey("p");
    hotkey("F9");
    hotkey("q");
    await_exit(*state);
    assert_contains(shell("cat report").out, "\"stop\": \"quit\"");
    assert_string_equal(
        shell("z486xl --load-state quick --headless --stop-after 0s --report - | grep -m1 clocks")
            .out,
        shell("grep -m1 clocks report").out);
}

static void drop(const char *uri_name)
{
    assert_done(
        shell("timeout 60 drop_file $(xdotool getactivewindow) \"file://$PWD/%s\"", uri_name));
}

static void a_dropped_file_goes_into_the_drive_that_can_read_it(void **state)
{
    if (shell("command -v drop_file").status != 0)
        skip_because("needs a build with Xlib");
    append_data("two.bin", NULL, 30);
    write_text("disc é.cue", "FILE two.bin BINARY\nTRACK 01 MODE1/2352\nINDEX 01 00:00:00\n");
    write_text("broken.cue", "FILE gone.bin BINARY\n");
    assert_done(shell("truncate -s 1440K blank.img"));
    start_program(*state, ECHO_WINDOW " --cd none --floppy none");
    drop("disc%20%C3%A9.cue");
    drop("blank.img");
    drop("broken.cue");
    shell_until("grep 'broken.cue:1: .*gone.bin: no such file' program.err");
    assert_refused(shell(ECHO_MACHINE " --headless --stop-after 1ms --floppy blank.img"),
                   "blank.img", "already in use");
    hotkey("q");
    await_exit(*state);
    assert_contains(shell("cat report").out, "\"sectors\": 30");
}

typedef struct Extent {
    int left, right;
} Extent;

/* The columns that are not black. */
static Extent lit_columns(void)
{
    uint32_t *pixels = screen_pixels();
    Extent lit = {SCREEN_WIDTH, 0};
    for (int i = 0; i < SCREEN_WIDTH * SCREEN_HEIGHT; i++)
        if (bits(pixels[i], 23, 0))
            lit = (Extent){MIN(lit.left, i % SCREEN_WIDTH), MAX(lit.right, i % SCREEN_WIDTH + 1)};
    free(pixels);
    return lit;
}

static void the_cave_fills_a_wide_screen_at_4_to_3_and_the_window_keeps_its_size(void **state)
{
    start_program(*state, "z486xl --timing fast");
    assert_done(shell("xdotool getactivewindow windowsize %%1 500 300"));
    shell_until(SIZE " | grep 500x300");
    hotkey("f");
    shell_until(SIZE " | grep %dx%d", SCREEN_WIDTH, SCREEN_HEIGHT);

    int bar = (SCREEN_WIDTH - SCREEN_HEIGHT * 4 / 3) / 2;
    Extent lit = lit_columns();
    for (int tries = 0; tries < 300 && (lit.left != bar || lit.right != SCREEN_WIDTH - bar);
         tries++) {
        shell("sleep 0.2");
        lit = lit_columns();
    }
    assert_int_equal(lit.left, bar);
    assert_int_equal(lit.right, SCREEN_WIDTH - bar);

    hotkey("f");
    shell_until(SIZE " | grep 500x300");
}

static void a_script_gives_the_same_run_in_a_window(UNUSED void **state)
{
    need_window();
    write_text("script", "type Hello\nmouse 1 2\nwait 7777clk\nquit\n");
    const char *command = ECHO_MACHINE " --script script --report -";
    Run windowed = shell("SDL_VIDEODRIVER=dummy %s", command);
    assert_done(windowed);
    assert_string_equal(windowed.out, shell("%s --headless", command).out);
}

static void without_a_display_it_points_to_headless(UNUSED void **state)
{
    Run run = shell("SDL_VIDEODRIVER=none " ECHO_MACHINE);
    assert_refused(run, "window", "--headless");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(keys_go_by_position_and_the_run_can_be_repeated_without_a_window),
        WINDOW_TEST(losing_the_focus_lets_go_of_keys_and_mouse),
        WINDOW_TEST(the_mouse_is_the_guests_between_a_click_and_f12),
        WINDOW_TEST(hotkeys_pause_save_load_and_quit),
        WINDOW_TEST(a_dropped_file_goes_into_the_drive_that_can_read_it),
        WINDOW_TEST(the_cave_fills_a_wide_screen_at_4_to_3_and_the_window_keeps_its_size),
        WINDOW_TEST(a_script_gives_the_same_run_in_a_window),
        WINDOW_TEST(without_a_display_it_points_to_headless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
