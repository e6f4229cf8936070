/* The menu, the questions and the keyboard's grab, on a desktop of the test's own. */
#include "app/desktop.h"
#include "games.h"

#define ECHO_OPTIONS " --bios echo.rom --vga-bios none --cpu-mhz 5 --window-scale 2"
#define ECHO_WINDOW                                                                                \
    "z486xl --timing fast --stop-on-halt --port-log log --report report" ECHO_OPTIONS

static int set_up(void **state)
{
    start_afresh(state);
    return desktop_set_up(state);
}

static void await_title(const char *text)
{
    shell_until(TITLE " | grep -F '%s'", text);
}

static void start(Desktop *desktop, const char *command, const char *title)
{
    start_desktop(desktop);
    desktop->program = shell_start("program", "%s", command);
    await_title(title);
}

static void keys(const char *names)
{
    MUST("xdotool key --delay 40 %s", names);
}

static void assert_exits(Desktop *desktop, int status)
{
    shell_until("! grep -qs '^State:.[RSD]' /proc/%d/status", (int)desktop->program);
    assert_int_equal(shell_wait(desktop->program), status);
    desktop->program = 0;
}

/* Esc ends the run. Keys that a slow test holds for long repeat. */
static void assert_echoed(Desktop *desktop, const char *bytes)
{
    keys("Escape");
    assert_exits(desktop, 0);
    assert_string_equal(shell("%s | sed -E 's/(38 )+/38 /g'", ECHOED("log")).out, bytes);
}

/* Openbox takes Alt+Space for its own menu, which Esc closes. */
static void the_desktops_keys_are_the_games_in_full_screen_until_f12(void **state)
{
    start(*state, ECHO_WINDOW " --fullscreen", "speed");
    MUST("sleep 0.5; xdotool key alt+space sleep 0.2 key F12 sleep 0.5 key alt+space sleep 0.5 "
         "key Escape sleep 0.5");
    keys("Escape");
    assert_exits(*state, 0);
    assert_string_equal(shell("%s | grep -o 'b9' | xargs", ECHOED("log")).out, "b9\n");
}

static void the_desktops_keys_are_the_games_while_the_mouse_is(void **state)
{
    start(*state, ECHO_WINDOW, "speed");
    MUST("xdotool getactivewindow mousemove --window %%1 99 99 click 1");
    await_title("frees");
    keys("alt+space Escape");
    assert_exits(*state, 0);
    assert_contains(shell("%s", ECHOED("log")).out, " 39 ");
}

static void the_keyboard_works_the_menu_and_the_guest_hears_none_of_it(void **state)
{
    start(*state, ECHO_WINDOW, "speed");
    hotkey("m");
    await_title("paused");
    /* Controls, Keyboard, Change a key: A is to press B. */
    keys("c c Return Return Return Return a Return b Escape Escape Escape");
    await_title("speed");
    keys("a");
    assert_echoed(*state, "30 b0 01 81\n");
}

static void the_mouse_works_the_menu(void **state)
{
    start(*state, ECHO_WINDOW, "speed");
    MUST("xdotool getactivewindow mousemove --window %%1 10 10 click 3");
    await_title("paused");
    /* Save state, and then slot 2. */
    MUST("xdotool getactivewindow mousemove --window %%1 200 139 click 1 sleep 0.3 "
         "mousemove --window %%1 200 168 click 1");
    await_title("speed");
    MUST("test -e z486xl.2.state -a -e z486xl.2.state.png");
    assert_echoed(*state, "01 81\n");
}

static void a_controller_works_the_menu(void **state)
{
    if (shell("test -e \"$(dirname $(command -v z486xl))/tests/libvirtual_pad.so\"").status != 0)
        skip_because("needs a build with SDL2");
    start(*state,
          "env LD_PRELOAD=\"$(dirname $(command -v z486xl))/tests/libvirtual_pad.so\" " ECHO_WINDOW,
          "speed");
    MUST("echo guide >> pad");
    await_title("paused");
    MUST("echo dpdown a a >> pad");
    await_title("speed");
    MUST("test -e z486xl.1.state && echo y back >> pad");
    assert_exits(*state, 0);
    assert_string_equal(shell("%s", ECHOED("log")).out, "39 b9 01 81\n");
}

static void questions_and_a_restart_share_one_window(void **state)
{
    MUST("mkdir game && touch game/ONE.EXE game/TWO.EXE && echo x > dos/JEMM386.EXE");
    start(*state, "z486xl play game --dos dos" ECHO_OPTIONS, "z486xl - game");
    MUST("xdotool getactivewindow > id");
    keys("Down Return");
    await_title("speed");
    hotkey("m");
    /* Volume down; then PC, EMS, Restart now. */
    keys("v Left p p Return Return Return");
    shell_until("grep '\"ems\": true' " GAMES "game/game.json");
    await_title("speed");
    MUST("xdotool getactivewindow | cmp - id && grep -x 'volume = 70' " GAMES "game/game.ini");
    hotkey("q");
    assert_exits(*state, 0);
    assert_starts("game", "TWO.EXE");
    assert_contains(game_file("game", "CONFIG.SYS").out, "JEMM386");
}

static void drop(const char *name)
{
    MUST("timeout 60 drop_file $(xdotool getactivewindow) \"file://$PWD/%s\"", name);
}

static void a_dropped_game_plays_and_asks_first_if_another_is_running(void **state)
{
    if (shell("command -v drop_file").status != 0)
        skip_because("needs a build with Xlib");
    MUST(MKDISK "&& mkdir one two empty && touch one/GO.EXE two/GO.COM");
    start(*state, "z486xl --timing fast" ECHO_OPTIONS, "speed");
    drop("one");
    shell_until("grep commands " GAMES "one/game.json");
    await_title("speed");

    drop("two");
    await_title("paused");
    keys("Return");
    await_title("speed");
    MUST("test ! -e " GAMES "two");
    drop("empty");
    await_title("paused");
    keys("Up Return");
    await_title("The game cannot start");
    drop("two");
    shell_until("grep commands " GAMES "two/game.json");
    await_title("speed");
    hotkey("q");
    assert_exits(*state, 0);
    assert_contains(shell("cat program.err").out, "empty: holds no DOS program");
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, desktop_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_desktops_keys_are_the_games_in_full_screen_until_f12),
        TEST(the_desktops_keys_are_the_games_while_the_mouse_is),
        TEST(the_keyboard_works_the_menu_and_the_guest_hears_none_of_it),
        TEST(the_mouse_works_the_menu),
        TEST(a_controller_works_the_menu),
        TEST(questions_and_a_restart_share_one_window),
        TEST(a_dropped_game_plays_and_asks_first_if_another_is_running),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
