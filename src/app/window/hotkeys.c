#include <stdlib.h>

#include "app/menu/pages.h"
#include "app/window/internal.h"
#include "base/alloc.h"

static void open_menu(Window *window)
{
    if (!window->stopped)
        menu_input_open(window, main_page);
}

static void toggle_pause(Window *window)
{
    window->paused = !window->paused;
    sdl.SetRelativeMouseMode(SDL_FALSE);
}

static void toggle_fast_forward(Window *window)
{
    window->fast_forward = !window->fast_forward;
    window_notify(window, window->fast_forward ? "Fast-forward" : "Real time");
}

static void toggle_fullscreen(Window *window)
{
    window->player->options->fullscreen = !display_is_fullscreen(window->display);
    window->keyboard_freed = false;
}

static void toggle_scaling(Window *window)
{
    PlayOptions *options = window->player->options;
    bool sharp = options->scaling != SCALING_SHARP;
    options->scaling = sharp ? SCALING_SHARP : SCALING_SMOOTH;
    window_notify(window, sharp ? "Sharp scaling" : "Smooth scaling");
}

static void toggle_gamma(Window *window)
{
    bool gamma = machine_config(window->session->machine)->no_gamma;
    window->player->config->no_gamma = !gamma;
    machine_set_gamma(window->session->machine, gamma);
    window_notify(window, gamma ? "Gamma on" : "Gamma off, as on the board");
}

static void toggle_gauge(Window *window)
{
    window->shows_gauge = !window->shows_gauge;
    window->gauge = (Gauge){0};
}

static void take_screenshot(Window *window)
{
    const PlayedGame *game = window->player->game;
    char *path = NULL;
    for (unsigned number = 1; !path || file_exists(path); number++) {
        free(path);
        path =
            alloc_printf("%s%sz486xl-%04u.png", game ? game->folder : "", game ? "/" : "", number);
    }

    Error error;
    Machine *machine = window->session->machine;
    if (session_screenshot(window->session, path, &error))
        window_notify(window, "Saved %s%s", path,
                      machine && machine_shows_voodoo(machine) && !machine_config(machine)->no_gamma
                          ? ", with gamma"
                          : "");
    else
        window_report_failure(window, &error);
    free(path);
}

static void quick_save(Window *window)
{
    Error error;
    if (!player_save(window->player, QUICK_SLOT, &error))
        window_report_failure(window, &error);
}

static void quick_load(Window *window)
{
    Error error;
    if (!player_load(window->player, QUICK_SLOT, &error))
        window_report_failure(window, &error);
}

static void send_host_key(Window *window)
{
    session_input(window->session, (Input){INPUT_KEY, .usage = HOST_KEY, .down = true});
    window->keys[HOST_KEY] = true;
}

static void reset(Window *window)
{
    session_input(window->session, (Input){.kind = INPUT_RESET});
}

static void break_in(Window *window)
{
    if (!window->may_break) {
        window_notify(window, "The debugger needs a terminal or its page, and no script running");
        return;
    }
    window->session->interrupted = true;
    window->player->options->fullscreen = false; /* which would hide the prompt */
}

static void quit(Window *window)
{
    session_stop(window->session, STOP_QUIT);
}

static const struct {
    SDL_Keycode key;
    const char *name, *help;
    void (*run)(Window *window);
    bool on_trace;
} hotkeys[] = {
    {SDLK_m, "M", "Menu", open_menu, false},
    {SDLK_p, "P", "Pause", toggle_pause, true},
    {SDLK_d, "D", "Debugger, in the terminal", break_in, true},
    {SDLK_o, "O", "Overlay: where the clocks go", toggle_gauge, false},
    {SDLK_TAB, "Tab", "Fast-forward", toggle_fast_forward, true},
    {SDLK_f, "F", "Full screen", toggle_fullscreen, true},
    {SDLK_s, "S", "Screenshot", take_screenshot, true},
    {SDLK_F5, "F5", "Quick save", quick_save, false},
    {SDLK_F9, "F9", "Quick load", quick_load, false},
    {SDLK_v, "V", "Sharp or smooth", toggle_scaling, true},
    {SDLK_g, "G", "Gamma", toggle_gamma, false},
    {SDLK_k, "K", "Press " HOST_KEY_NAME " in the guest", send_host_key, false},
    {SDLK_r, "R", "Reset", reset, false},
    {SDLK_q, "Q", "Quit", quit, true},
};

/* By the letter on the key; on a keyboard with no Latin letters, by its place on a US one. */
static bool is_key(const SDL_Keysym *pressed, SDL_Keycode key)
{
    bool latin = pressed->sym < 0x80 || pressed->sym & SDLK_SCANCODE_MASK;
    return latin ? pressed->sym == key : key == SDLK_a + (int)pressed->scancode - SDL_SCANCODE_A;
}

void hotkey_press(Window *window, const SDL_Keysym *key)
{
    window->player->options->fullscreen = display_is_fullscreen(window->display);
    for (size_t i = 0; i < COUNT_OF(hotkeys); i++)
        if (is_key(key, hotkeys[i].key) && (window->session->machine || hotkeys[i].on_trace))
            hotkeys[i].run(window);
    window_follow_player(window);
}

char *hotkey_help(void)
{
    char *help = alloc_string(HOST_KEY_NAME " frees mouse and keys. With it:\n");
    for (size_t i = 0; i < COUNT_OF(hotkeys); i++)
        alloc_append(&help, "\n%-5s%s", hotkeys[i].name, hotkeys[i].help);
    return help;
}
