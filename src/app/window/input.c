/* Routes the host's events: to the guest, to the hotkeys or to the menu. */
#include "app/menu/pages.h"
#include "app/play/source.h"
#include "app/window/internal.h"
#include "base/path.h"

static bool is_playing(const Window *window)
{
    return window->session->machine && !window->paused && !window->stopped &&
           !menu_is_open(&window->menu);
}

static bool may_open_menu(const Window *window)
{
    return window->session->machine && !window->stopped;
}

/* SDL's scan codes are USB's: a key's place, whatever the host's layout prints on it. */
static void move_key(Window *window, SDL_Scancode key, bool down)
{
    if ((int)key >= KEY_CODES || window->keys[key] == down)
        return;
    window->keys[key] = down;
    Chord chord = play_options_keys(window->player->options, (uint8_t)key);
    for (unsigned i = 0; i < chord.count; i++)
        session_input(window->session, (Input){INPUT_KEY, .usage = chord.usages[i], .down = down});
}

static void move_mouse(Window *window, int right, int down, unsigned buttons)
{
    if (right || down || buttons != window->buttons)
        session_input(window->session,
                      (Input){INPUT_MOUSE, .x = right, .y = down, .buttons = buttons});
    window->buttons = buttons;
}

void input_let_go(Window *window)
{
    for (int key = 0; key < KEY_CODES; key++)
        move_key(window, key, false);
    sdl.SetRelativeMouseMode(SDL_FALSE);
}

static void take_host_key(Window *window, bool down)
{
    if (!down && window->host_key_down && !window->host_key_used) {
        sdl.SetRelativeMouseMode(SDL_FALSE);
        window->keyboard_freed = true;
        if (display_is_fullscreen(window->display) && is_playing(window))
            window_notify(window, "The desktop has its keys again, until you click");
    }
    window->host_key_down = down;
    window->host_key_used = false;
    move_key(window, HOST_KEY, false);
}

static void take_key(Window *window, const SDL_KeyboardEvent *event)
{
    bool down = event->state == SDL_PRESSED;
    SDL_Scancode key = event->keysym.scancode;
    if (event->repeat)
        return;
    if (key == HOST_KEY) {
        take_host_key(window, down);
    } else if (down && window->host_key_down) {
        window->host_key_used = true;
        window->hints = HINTS_KEYBOARD;
        hotkey_press(window, &event->keysym);
    } else if (!down || is_playing(window)) {
        move_key(window, key, down);
    }
}

/* The click that captures the mouse is not the guest's. */
static void take_button(Window *window, const SDL_MouseButtonEvent *event)
{
    unsigned button = event->button == SDL_BUTTON_LEFT     ? Z486XL_MOUSE_LEFT
                      : event->button == SDL_BUTTON_RIGHT  ? Z486XL_MOUSE_RIGHT
                      : event->button == SDL_BUTTON_MIDDLE ? Z486XL_MOUSE_MIDDLE
                                                           : 0;
    bool down = event->state == SDL_PRESSED;
    if (sdl.GetRelativeMouseMode()) {
        move_mouse(window, 0, 0, down ? window->buttons | button : window->buttons & ~button);
    } else if (down && button == Z486XL_MOUSE_RIGHT && may_open_menu(window)) {
        menu_input_open(window, main_page);
    } else if (down && is_playing(window) && sdl.SetRelativeMouseMode(SDL_TRUE) == 0) {
        window->keyboard_freed = false;
        window_notify(window, HOST_KEY_NAME " frees the mouse and the keyboard");
    }
}

static void take_window_event(Window *window, const SDL_WindowEvent *event)
{
    switch (event->event) {
    case SDL_WINDOWEVENT_FOCUS_GAINED: window->focused = true; break;
    case SDL_WINDOWEVENT_FOCUS_LOST:
        input_let_go(window);
        window->focused = window->host_key_down = window->keyboard_freed = false;
        break;
    case SDL_WINDOWEVENT_EXPOSED:
    case SDL_WINDOWEVENT_SIZE_CHANGED: display_invalidate(window->display); break;
    default: break;
    }
}

void input_take_common(Window *window, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_WINDOWEVENT: take_window_event(window, &event->window); break;
    case SDL_RENDER_DEVICE_RESET: display_invalidate(window->display); break;
    case SDL_CONTROLLERDEVICEADDED:
    case SDL_CONTROLLERDEVICEREMOVED: gamepad_rescan(&window->gamepad); break;
    default: break;
    }
}

static bool insert(Window *window, const char *path)
{
    Error unused;
    if (session_change_cd(window->session, path, &unused))
        window_notify(window, "%s is in the CD drive", path_name(path));
    else if (session_change_floppy(window->session, path, &unused))
        window_notify(window, "%s is in drive A", path_name(path));
    else
        return false;
    return true;
}

/* What fits no drive is taken for another game. Only the demo is left without asking. */
static void take_dropped_file(Window *window, const char *path)
{
    Player *player = window->player;
    Error error;
    if (!window->session->machine || insert(window, path))
        return;
    if (!source_check(path, &error)) {
        window_report_failure(window, &error);
        return;
    }
    const Config *config = machine_config(window->session->machine);
    snprintf(player->dropped, sizeof player->dropped, "%s", path);
    if (!*config->disk && !*config->floppy && !*config->cd && !window->session->debugger) {
        player->plays_dropped = true;
        session_stop(window->session, STOP_QUIT);
    } else if (may_open_menu(window)) {
        menu_input_open(window, dropped_page);
    }
}

static void take_event(Window *window, const SDL_Event *event)
{
    input_take_common(window, event);
    if (menu_is_open(&window->menu) && menu_input_take(window, event))
        return;
    switch (event->type) {
    case SDL_QUIT: session_stop(window->session, STOP_QUIT); break;
    case SDL_KEYDOWN:
    case SDL_KEYUP: take_key(window, &event->key); break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: take_button(window, &event->button); break;
    case SDL_MOUSEMOTION:
        if (sdl.GetRelativeMouseMode())
            move_mouse(window, event->motion.xrel, event->motion.yrel, window->buttons);
        break;
    case SDL_DROPFILE:
        take_dropped_file(window, event->drop.file);
        sdl.free(event->drop.file);
        menu_refresh(&window->menu);
        window->redraws = true;
        break;
    default: break;
    }
}

/* Desktops keep chords such as Ctrl+Alt+Right for themselves, unless the keyboard is grabbed. */
static bool wants_keyboard(const Window *window)
{
    return is_playing(window) &&
           (sdl.GetRelativeMouseMode() ||
            (display_is_fullscreen(window->display) && !window->keyboard_freed));
}

void input_take(Window *window)
{
    for (SDL_Event event; sdl.PollEvent(&event);)
        take_event(window, &event);
    if (!sdl.GetRelativeMouseMode())
        move_mouse(window, 0, 0, 0);
    if (window->focused && may_open_menu(window))
        menu_input_poll_gamepad(window);
    if (window->session->machine)
        gamepad_poll(&window->gamepad, window->player->options, window->session,
                     window->focused && is_playing(window));
    display_grab_keyboard(window->display, wants_keyboard(window));
}
