/* The prompt as a person has it: in a terminal, which is tmux's, and beside a window. */
#include <stdlib.h>

#include "app/desktop.h"
#include "debug/rig.h"

#define TMUX   "tmux -S tmux.socket -f /dev/null "
#define SCREEN TMUX "capture-pane -p"
#define PROMPT "(z486xl)"

static void start_terminal(const char *plant, const char *options)
{
    if (shell("command -v tmux").status)
        skip_because("needs tmux");
    write_guest_rom(plant);
    assert_done(shell("rm -f report && EDITRC=/dev/null SHELL=/bin/sh " TMUX
                      "new-session -d -x 80 -y 24 'exec z486xl %s " GUEST_MACHINE
                      " --report report'",
                      options));
}

static int tear_down(void **state)
{
    shell(TMUX "kill-server");
    return desktop_tear_down(state);
}

static void await_last_line(const char *line)
{
    shell_until(SCREEN " | grep . | tail -n 1 | sed 's/ *$//' | grep -Fx '%s'", line);
}

/* The keys are named as tmux names them. */
static void press(const char *keys, const char *last_line)
{
    assert_done(shell(TMUX "send-keys %s", keys));
    await_last_line(last_line);
}

static void enter(const char *keys, const char *answer)
{
    assert_done(shell(TMUX "send-keys %s Enter", keys));
    shell_until(SCREEN " | grep -F '%s'", answer);
    await_last_line(PROMPT);
}

static void start_prompt(const char *plant)
{
    start_terminal(plant, "debug --headless");
    await_last_line(PROMPT);
    if (shell("ldd \"$(command -v z486xl)\" | grep libedit").status)
        skip_because("needs a build with libedit");
}

static void leave(const char *keys)
{
    assert_done(shell(TMUX "send-keys %s", keys));
    shell_until("grep '\"stop\": \"quit\"' report");
}

static void lines_are_edited_recalled_and_completed(UNUSED void **state)
{
    start_prompt("mixed");
    press("ste Tab 2 Space tri Tab", PROMPT " step 2 triangle");
    enter("", "triangle 2 begins");
    enter("", "triangle 4 begins");
    press("Up C-a C-d C-d C-d C-d back", PROMPT " back 2 triangle");
    enter("C-l", "triangle 2 begins");
    press("'show pi' Tab", PROMPT " show pi");
    shell_until(SCREEN " | grep -w pipeline | grep -w pic | grep -w pit");
    press("C-u 'break register fbzC' Tab", PROMPT " break register fbzColorPath");
    press("C-u 'load-state guest.r' Tab", PROMPT " load-state guest.rom");
    press("C-u C-r 'ep 2'", "bck:ep 2");
    press("C-e", PROMPT " step 2 triangle");
    leave("C-u C-d");
}

static void ctrl_c_drops_a_line_or_stops_a_run(UNUSED void **state)
{
    start_prompt("mixed");
    press("quit", PROMPT " quit");
    press("C-c", PROMPT);
    for (int i = 0; i < 2; i++) {
        press("C-l continue Enter", PROMPT " continue");
        /* Until it runs, Ctrl+C is the line editor's. */
        shell_until(TMUX "send-keys C-c && sleep 0.2 && " SCREEN " | grep ': interrupted'");
        await_last_line(PROMPT);
    }
    leave("quit Enter");
}

static void the_pipeline_fits_one_screen(UNUSED void **state)
{
    start_prompt("flooding");
    enter("'step 5 stall voodoo_fifo'", "cpu stalls");
    enter("'show pipeline'", "triangles, 0 swaps");
    Run screen = shell(SCREEN);
    assert_contains(screen.out, "STAGE");
    assert_contains(screen.out, "\n! cpu           voodoo_fifo ");
    assert_contains(screen.out, "\n! host          fifo_full ");
    leave("q Enter");
}

static void await_green(bool wanted)
{
    for (int tries = 0; tries < 200; tries++) {
        uint32_t *pixels = screen_pixels();
        bool seen = false;
        for (int i = 0; i < SCREEN_WIDTH * SCREEN_HEIGHT; i++)
            seen |= bits(pixels[i], 23, 0) == 0x00FF00;
        free(pixels);
        if (seen == wanted)
            return;
        shell("sleep 0.1");
    }
    fail_msg("the green triangle is %s", wanted ? "not shown" : "shown");
}

/* The guest never swaps, so its triangle is seen only in the buffer that is being drawn. */
static void the_hotkey_breaks_in_under_exact_timing_and_shows_the_drawing(void **state)
{
    start_desktop(*state);
    start_terminal("painting", "--timing fast --cpu-mhz 10 --fullscreen");
    shell_until(TITLE " | grep speed && " SIZE " | grep %dx%d", SCREEN_WIDTH, SCREEN_HEIGHT);
    await_green(false);
    hotkey("d");
    await_last_line(PROMPT);
    assert_contains(shell(SCREEN).out, "exact timing from here");
    shell_until(TITLE " | grep 'in the debugger' && ! " SIZE " | grep x%d", SCREEN_HEIGHT);
    await_green(true);
    enter("'step 300 pixels'", "is written");

    press("detach Enter", "z486xl: fast timing from here");
    await_green(false);
    hotkey("q");
    shell_until("grep '\"stop\": \"quit\"' report");
}

#define TERMINAL_TEST(test) cmocka_unit_test_setup_teardown(test, desktop_set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TERMINAL_TEST(lines_are_edited_recalled_and_completed),
        TERMINAL_TEST(ctrl_c_drops_a_line_or_stops_a_run),
        TERMINAL_TEST(the_pipeline_fits_one_screen),
        TERMINAL_TEST(the_hotkey_breaks_in_under_exact_timing_and_shows_the_drawing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
