#include <stdlib.h>

#include "app/window_internal.h"
#include "base/alloc.h"

static void toggle_pause(Window *window)
{
    window->paused = !window->paused;
    SDL_SetRelativeMouseMode(SDL_FALSE);
}

static void toggle_fast_forward(Window *window)
{
    window->fast_forward = !window->fast_forward;
    window_notify(window, window->fast_forward ? "Fast-forward" : "Real time");
}

static void toggle_fullscreen(Window *window)
{
    display_toggle_fullscreen(window->display);
}

static void toggle_scaling(Window *window)
{
    bool sharp = display_toggle_scaling(window->display) == SCALING_SHARP;
    window_notify(window, sharp ? "Sharp scaling" : "Smooth scaling");
}

static void toggle_gamma(Window *window)
{
    bool gamma = machine_config(window->session->machine)->no_gamma;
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
    char path[32];
    unsigned number = 0;
    do
        snprintf(path, sizeof path, "z486xl-%04u.png", ++number);
    while (file_exists(path));

    Error error;
    Machine *machine = window->session->machine;
    if (session_screenshot(window->session, path, &error))
        window_notify(window, "Saved %s%s", path,
                      machine && machine_shows_voodoo(machine) && !machine_config(machine)->no_gamma
                          ? ", with gamma"
                          : "");
    else
        window_report_failure(window, &error);
}

static void quick_save(Window *window)
{
    Error error;
    const char *path = window->quick_state;
    if (session_save_state(window->session, path, &error))
        window_notify(window, "Saved %s", path);
    else
        window_report_failure(window, &error);
}

static void quick_load(Window *window)
{
    Error error;
    const char *path = window->quick_state;
    *window->notice = 0;
    if (session_load_state(window->session, path, &error)) {
        session_input(window->session, (Input){.kind = INPUT_RELEASE_ALL});
        /* What the load had to say about the disk matters more. */
        if (!*window->notice)
            window_notify(window, "Loaded %s", path);
    } else {
        window_report_failure(window, &error);
    }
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
        window_notify(window, "The debugger needs a terminal, and no script running");
        return;
    }
    window->session->interrupted = true;
    display_leave_fullscreen(window->display); /* which would hide the prompt */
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
    for (size_t i = 0; i < COUNT_OF(hotkeys); i++)
        if (is_key(key, hotkeys[i].key) && (window->session->machine || hotkeys[i].on_trace))
            hotkeys[i].run(window);
}

char *hotkey_help(void)
{
    char *help = alloc_string(HOST_KEY_NAME " alone frees the mouse. With it:\n");
    for (size_t i = 0; i < COUNT_OF(hotkeys); i++)
        alloc_append(&help, "\n%-5s%s", hotkeys[i].name, hotkeys[i].help);
    return help;
}
