#include <stdarg.h>
#include <stdlib.h>

#include "app/window_internal.h"
#include "base/alloc.h"
#include "base/host/system.h"
#include "debug/debugger.h"

#define NOTICE_CLK (4 * CLOCK_HZ)

/* Without a graphics card drawing is slow, and frames are then dropped to leave the guest time. */
enum { FRAME_TIME_SHARE = 5, AHEAD_SLEEP_MS = 1, PAUSED_SLEEP_MS = 10 };

/* A picture that stands still cannot judder, so the guest may run in fewer and cheaper slices. */
enum { STILL_FRAMES = 2, STILL_SLEEP_MS = 7 };

static Clock host_time(void)
{
    return host_time_ns() / (1000000000 / CLOCK_HZ);
}

void window_notify(Window *window, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(window->notice, sizeof window->notice, format, arguments);
    va_end(arguments);
    window->notice_until = host_time() + NOTICE_CLK;
}

void window_report_failure(Window *window, const Error *error)
{
    log_line(session_log(window->session), "%s", error->message);
    window_notify(window, "%s", error->message);
}

static void show_alert(void *user, const char *line)
{
    Window *window = user;
    window_notify(window, "%s", line);
    window->notice_until += 2 * NOTICE_CLK;
}

/* It keeps the name of the disk that the user gave, even if play moves to a copy of that. */
static char *quick_state_path(const Config *config, const PlayOptions *options)
{
    if (*options->quick_state)
        return alloc_string(options->quick_state);
    return alloc_printf("%s.state", *config->disk     ? config->disk
                                    : *config->floppy ? config->floppy
                                                      : "z486xl");
}

static bool start_sdl(Error *error)
{
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
#ifdef __linux__
    /* Wayland cannot work without this folder, and its library complains aloud if it is tried. */
    if (!getenv("XDG_RUNTIME_DIR") && !getenv("WAYLAND_DISPLAY"))
        SDL_SetHint("SDL_VIDEODRIVER", "x11,kmsdrm");
#endif
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return error_set(error, "cannot open a window (%s); use --headless", SDL_GetError());
    /* SDL's last resort is a window that nobody can see. */
    if (strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0 && !getenv("SDL_VIDEODRIVER"))
        return error_set(error, "there is no display to open a window on; use --headless");
    SDL_StopTextInput();
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); /* play goes on without */
    return true;
}

Window *window_open(Session *session, const PlayOptions *options, Error *error)
{
    Display *display = start_sdl(error) ? display_open(options, error) : NULL;
    if (!display) {
        SDL_Quit();
        return NULL;
    }
    Window *window = alloc_zeroed(sizeof *window);
    *window = (Window){.session = session, .options = options, .display = display};
    window->shows_gauge = options->overlay && session->machine;
    if (session->machine)
        window->quick_state = quick_state_path(machine_config(session->machine), options);
    session_log(session)->alert = show_alert;
    session_log(session)->alert_user = window;
    window->pacer.speed_pct = 100;
    pacer_restart(&window->pacer, host_time(), session->elapsed);
    return window;
}

void window_close(Window *window)
{
    if (!window)
        return;
    display_close(window->display);
    SDL_Quit();
    session_log(window->session)->alert = NULL;
    free(window->quick_state);
    free(window);
}

static bool is_playing(const Window *window)
{
    return window->session->machine && !window->paused && !window->stopped;
}

/* SDL's scan codes are USB's: a key's place, whatever the host's layout prints on it. */
static void move_key(Window *window, SDL_Scancode key, bool down)
{
    if (key > UINT8_MAX || window->keys[key] == down)
        return;
    window->keys[key] = down;
    session_input(window->session, (Input){INPUT_KEY, .usage = (uint8_t)key, .down = down});
}

static void move_mouse(Window *window, int right, int down, unsigned buttons)
{
    if (right || down || buttons != window->buttons)
        session_input(window->session,
                      (Input){INPUT_MOUSE, .x = right, .y = down, .buttons = buttons});
    window->buttons = buttons;
}

static void let_go(Window *window)
{
    for (SDL_Scancode key = 0; key < SDL_NUM_SCANCODES; key++)
        move_key(window, key, false);
    SDL_SetRelativeMouseMode(SDL_FALSE);
}

static void lose_focus(Window *window)
{
    let_go(window);
    window->focused = window->host_key_down = false;
}

static void take_key(Window *window, const SDL_KeyboardEvent *event)
{
    bool down = event->state == SDL_PRESSED;
    SDL_Scancode key = event->keysym.scancode;
    if (event->repeat)
        return;
    if (key == HOST_KEY) {
        if (!down && !window->host_key_used)
            SDL_SetRelativeMouseMode(SDL_FALSE);
        window->host_key_down = down;
        window->host_key_used = false;
        move_key(window, key, false);
    } else if (down && window->host_key_down) {
        window->host_key_used = true;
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
    if (SDL_GetRelativeMouseMode())
        move_mouse(window, 0, 0, down ? window->buttons | button : window->buttons & ~button);
    else if (down && is_playing(window) && SDL_SetRelativeMouseMode(SDL_TRUE) == 0)
        window_notify(window, HOST_KEY_NAME " frees the mouse");
}

static void take_window_event(Window *window, const SDL_WindowEvent *event)
{
    switch (event->event) {
    case SDL_WINDOWEVENT_FOCUS_GAINED: window->focused = true; break;
    case SDL_WINDOWEVENT_FOCUS_LOST: lose_focus(window); break;
    case SDL_WINDOWEVENT_EXPOSED:
    case SDL_WINDOWEVENT_SIZE_CHANGED: display_invalidate(window->display); break;
    default: break;
    }
}

/* With both drives, the file goes into the one that can read it. */
static void take_dropped_file(Window *window, const char *path)
{
    Session *session = window->session;
    if (!session->machine)
        return;
    const Config *config = machine_config(session->machine);
    Error error, floppy_error;
    bool floppy_first = *config->floppy && !*config->cd;
    if (!floppy_first && session_change_cd(session, path, &error))
        window_notify(window, "%s is in the CD drive", path);
    else if (session_change_floppy(session, path, floppy_first ? &error : &floppy_error))
        window_notify(window, "%s is in drive A", path);
    else
        window_report_failure(window, &error);
}

static void take_event(Window *window, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_QUIT: session_stop(window->session, STOP_QUIT); break;
    case SDL_WINDOWEVENT: take_window_event(window, &event->window); break;
    case SDL_RENDER_DEVICE_RESET: display_invalidate(window->display); break;
    case SDL_KEYDOWN:
    case SDL_KEYUP: take_key(window, &event->key); break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: take_button(window, &event->button); break;
    case SDL_MOUSEMOTION:
        if (SDL_GetRelativeMouseMode())
            move_mouse(window, event->motion.xrel, event->motion.yrel, window->buttons);
        break;
    case SDL_DROPFILE:
        take_dropped_file(window, event->drop.file);
        SDL_free(event->drop.file);
        break;
    case SDL_CONTROLLERDEVICEADDED:
    case SDL_CONTROLLERDEVICEREMOVED: gamepad_rescan(&window->gamepad); break;
    default: break;
    }
}

static void take_input(Window *window)
{
    for (SDL_Event event; SDL_PollEvent(&event);)
        take_event(window, &event);
    if (!SDL_GetRelativeMouseMode())
        move_mouse(window, 0, 0, 0);
    if (window->session->machine)
        gamepad_poll(&window->gamepad, window->options, window->session,
                     window->focused && is_playing(window));
}

static void show_title(Window *window)
{
    char speed[32] = "paused", title[128];
    if (window->stopped)
        snprintf(speed, sizeof speed, "in the debugger");
    else if (!window->paused)
        snprintf(speed, sizeof speed, "%u%% speed", window->pacer.speed_pct);
    snprintf(title, sizeof title, "z486xl - %s - %s", speed,
             SDL_GetRelativeMouseMode() ? HOST_KEY_NAME " frees the mouse"
                                        : "hold " HOST_KEY_NAME " for help");
    display_set_title(window->display, title);
}

/* A step to a swap ends with a finished frame, and nothing of the next. */
static bool watches_drawing(const Window *window)
{
    const Debugger *debugger = window->session->debugger;
    return debugger &&
           (debugger->stepping || (window->stopped && debugger->motion.unit != UNIT_SWAP));
}

/* `*pixels` is for the caller to free. */
static Frame frame_to_show(Window *window, uint32_t **pixels)
{
    Target target = session_target(window->session);
    bool voodoo = !target.machine || machine_shows_voodoo(target.machine);
    return voodoo && watches_drawing(window)
               ? sst_picture(target_sst(&target), SST_PICTURE_DRAWN, pixels)
               : session_frame(window->session);
}

static void show_frame(Window *window, Clock now)
{
    char *help = window->host_key_down && !window->host_key_used ? hotkey_help() : NULL;
    const char *message = help                         ? help
                          : now < window->notice_until ? window->notice
                          : window->paused             ? "Paused: " HOST_KEY_NAME "+P goes on"
                          : window->shows_gauge
                              ? gauge_text(&window->gauge, window->session->machine)
                              : "";
    uint32_t *pixels = NULL;
    Frame frame = frame_to_show(window, &pixels);
    bool changed = display_show(window->display, &frame, message);
    window->still_frames = changed ? 0 : MIN(window->still_frames + 1, STILL_FRAMES);
    free(pixels);
    free(help);
    show_title(window);

    Clock period = CLOCK_HZ / display_refresh_hz(window->display);
    window->next_frame =
        MAX(window->next_frame + period, now + (host_time() - now) * FRAME_TIME_SHARE);
}

static void advise_once(Window *window)
{
    Machine *machine = window->session->machine;
    Advice advice;
    if (window->advised || window->session->debugger ||
        !pacer_advise(&window->pacer, machine_config(machine), &advice))
        return;
    window->advised = true;
    log_line(machine_log(machine), "%s", advice.text);
    window_notify(window, "%s", advice.text);
}

void window_allow_break(Window *window, bool allowed)
{
    window->may_break = allowed;
}

void window_idle(Window *window)
{
    if (!window->stopped)
        let_go(window);
    window->stopped = true;
    window->paused = false;
    take_input(window);
    Clock now = host_time();
    if (now >= window->next_frame)
        show_frame(window, now);
}

void window_listen(Window *window)
{
    if (SDL_QuitRequested())
        session_stop(window->session, STOP_QUIT);
}

Clock window_grant(Window *window)
{
    if (window->stopped || window->session->elapsed < window->pacer.guest)
        pacer_restart(&window->pacer, host_time(), window->session->elapsed);
    window->stopped = false;
    take_input(window);
    Clock now = host_time(), elapsed = window->session->elapsed;
    if (now >= window->next_frame)
        show_frame(window, now);
    if (window->paused) {
        SDL_Delay(PAUSED_SLEEP_MS);
        pacer_restart(&window->pacer, host_time(), elapsed);
        return 0;
    }
    Clock granted = pacer_grant(&window->pacer, host_time(), elapsed, window->fast_forward);
    advise_once(window);
    if (!granted)
        SDL_Delay(window->still_frames == STILL_FRAMES ? STILL_SLEEP_MS : AHEAD_SLEEP_MS);
    return granted;
}
