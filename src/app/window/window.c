#include <stdarg.h>
#include <stdlib.h>

#include "app/window/internal.h"
#include "base/alloc.h"
#include "base/host/system.h"
#include "base/path.h"
#include "debug/debugger.h"

#define NOTICE_CLK (4 * CLOCK_HZ)

/* In case an installer has changed the start-up files, and the launcher never runs. */
#define LONGEST_DOS_START_CLK (4 * CLOCK_HZ)

/* Where drawing is slow, frames are dropped to leave the guest time. */
enum { FRAME_TIME_SHARE = 5, AHEAD_SLEEP_MS = 1 };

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
    window->notice_is_alert = false;
}

/* A player needs only the names of the game's own files. */
static void shorten_paths(char *text, const PlayedGame *game)
{
    char *folder = path_join(game->folder, "");
    for (char *at; (at = strstr(text, folder));)
        memmove(at, at + strlen(folder), strlen(at + strlen(folder)) + 1);
    free(folder);
}

/* Shows a line for long enough to read it, below any other alert that is still there. */
static void alert(Window *window, const char *line)
{
    bool adds = window->notice_is_alert && host_time() < window->notice_until;
    char *text = alloc_printf("%s%s%s", adds ? window->notice : "", adds ? "\n" : "", line);
    window_notify(window, "%s", strlen(text) < sizeof window->notice ? text : line);
    if (window->player->game)
        shorten_paths(window->notice, window->player->game);
    window->notice_until += 2 * NOTICE_CLK;
    window->notice_is_alert = true;
    free(text);
}

void window_report_failure(Window *window, const Error *error)
{
    log_line(session_log(window->session), "%s", error->message);
    alert(window, error->message);
}

static void show_alert(void *window, const char *line)
{
    alert(window, line);
}

static bool start_sdl(Error *error)
{
    sdl.SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    sdl.SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    sdl.SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    sdl.SetHint(SDL_HINT_ALLOW_ALT_TAB_WHILE_GRABBED, "0");
    if (host_video_drivers())
        sdl.SetHint("SDL_VIDEODRIVER", host_video_drivers());
    if (sdl.Init(SDL_INIT_VIDEO) != 0)
        return error_set(error, "cannot open a window (%s); use --headless", sdl.GetError());
    /* SDL's last resort is a window that nobody can see. */
    if (strcmp(sdl.GetCurrentVideoDriver(), "offscreen") == 0 && !getenv("SDL_VIDEODRIVER"))
        return error_set(error, "there is no display to open a window on; use --headless");
    sdl.StopTextInput();
    sdl.InitSubSystem(SDL_INIT_GAMECONTROLLER); /* play goes on without */
    return true;
}

Window *window_open(const PlayOptions *options, Error *error)
{
    Error cause;
    if (!sdl_load(&cause)) {
        error_set(error, "cannot open a window (%s); use --headless", cause.message);
        return NULL;
    }
    Display *display = start_sdl(error) ? display_open(options, error) : NULL;
    if (!display) {
        sdl.Quit();
        return NULL;
    }
    Window *window = alloc_zeroed(sizeof *window);
    window->display = display;
    window->drawn_text = alloc_string("");
    return window;
}

void window_close(Window *window)
{
    if (!window)
        return;
    display_close(window->display);
    sdl.Quit();
    canvas_free(&window->canvas);
    free(window->drawn_text);
    free(window->next_game);
    free(window);
}

void window_attach(Window *window, Player *player)
{
    Session *session = window->session = player->session;
    window->player = player;
    window->shows_gauge = player->options->overlay && session->machine;
    window->gauge = (Gauge){0};
    window->redraws = true;
    session_log(session)->alert = show_alert;
    session_log(session)->alert_user = window;
    if (window->leaving)
        session_stop(session, STOP_QUIT);
    window->pacer.speed_pct = 100;
    pacer_restart(&window->pacer, host_time(), session->elapsed);
    player->options->fullscreen |= display_is_fullscreen(window->display);
    display_follow(window->display, player->options);
    if (player->game && player->game->news)
        alert(window, player->game->news);
    else if (player->game)
        window_notify(window, MENU_HINT);
}

void window_detach(Window *window)
{
    if (window->player->plays_dropped)
        window->next_game = alloc_string(window->player->dropped);
    session_log(window->session)->alert = NULL;
    menu_close(&window->menu);
    sdl.SetRelativeMouseMode(SDL_FALSE);
    display_grab_keyboard(window->display, false);
    memset(window->keys, 0, sizeof window->keys);
    window->buttons = 0;
    window->paused = window->stopped = window->fast_forward = window->may_break = false;
    window->host_key_down = window->notice_is_alert = false;
    window->notice_until = 0;
    window->player = NULL;
    window->session = NULL;
}

char *window_take_next_game(Window *window)
{
    char *path = window->next_game;
    window->next_game = NULL;
    window->leaving = false;
    return path;
}

/* What a load had to say about the disk matters more than the news of the load. */
void window_follow_player(Window *window)
{
    Player *player = window->player;
    if (*player->notice.text && !(window->notice_is_alert && host_time() < window->notice_until))
        window_notify(window, "%s", player->notice.text);
    *player->notice.text = 0;
    display_follow(window->display, player->options);
}

static bool is_paused(const Window *window)
{
    return window->paused || menu_is_open(&window->menu);
}

static void show_title(Window *window)
{
    char speed[32] = "paused", title[128];
    if (window->stopped)
        snprintf(speed, sizeof speed, "in the debugger");
    else if (!is_paused(window))
        snprintf(speed, sizeof speed, "%u%% speed", window->pacer.speed_pct);
    snprintf(title, sizeof title, "z486xl - %s - %s", speed,
             sdl.GetRelativeMouseMode() ? HOST_KEY_NAME " frees the mouse"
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

bool window_show(Window *window, const Frame *frame, const char *text)
{
    Canvas *canvas = &window->canvas;
    bool has_menu = menu_is_open(&window->menu);
    bool redraws = display_fit(window->display, canvas) || window->redraws ||
                   (!has_menu && strcmp(text, window->drawn_text) != 0);
    if (redraws) {
        canvas_clear(canvas);
        if (has_menu)
            window->layout = menu_draw(canvas, &window->menu, window->hints);
        else
            notice_draw(canvas, text);
        free(window->drawn_text);
        window->drawn_text = alloc_string(text);
        window->redraws = false;
    }
    return display_show(window->display, frame, canvas, redraws);
}

static void show_frame(Window *window, Clock now)
{
    /* The menu hides an alert, which therefore waits. */
    if (menu_is_open(&window->menu) && window->notice_is_alert && now < window->notice_until)
        window->notice_until = MAX(window->notice_until, now + NOTICE_CLK);
    char *help = window->host_key_down && !window->host_key_used ? hotkey_help() : NULL;
    const char *message = help                         ? help
                          : now < window->notice_until ? window->notice
                          : window->paused             ? "Paused: " HOST_KEY_NAME "+P goes on"
                          : window->shows_gauge
                              ? gauge_text(&window->gauge, window->session->machine)
                              : "";
    uint32_t *pixels = NULL;
    Frame frame = frame_to_show(window, &pixels);
    bool changed = window_show(window, &frame, message);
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
    if (machine_config(machine)->timing == TIMING_EXACT)
        alert(window, advice.text);
    else
        alert(window,
              "This computer cannot keep up. " MENU_HINT ", where a lower CPU speed should help");
}

void window_allow_break(Window *window, bool allowed)
{
    window->may_break = allowed;
}

void window_idle(Window *window)
{
    if (!window->stopped) {
        input_let_go(window);
        menu_close(&window->menu);
        window->redraws = true;
    }
    window->stopped = true;
    window->paused = false;
    input_take(window);
    Clock now = host_time();
    if (now >= window->next_frame)
        show_frame(window, now);
}

void window_listen(Window *window)
{
    sdl.PumpEvents();
    if (sdl.HasEvent(SDL_QUIT))
        session_stop(window->session, STOP_QUIT);
}

Clock window_grant(Window *window)
{
    if (window->stopped || window->session->elapsed < window->pacer.guest)
        pacer_restart(&window->pacer, host_time(), window->session->elapsed);
    window->stopped = false;
    input_take(window);
    Clock now = host_time(), elapsed = window->session->elapsed;
    if (now >= window->next_frame)
        show_frame(window, now);
    if (is_paused(window)) {
        sdl.Delay(PAUSED_SLEEP_MS);
        pacer_restart(&window->pacer, host_time(), elapsed);
        return 0;
    }
    bool hurries =
        window->fast_forward || (window->player->starts_dos && elapsed < LONGEST_DOS_START_CLK);
    Clock granted = pacer_grant(&window->pacer, host_time(), elapsed, hurries);
    advise_once(window);
    if (!granted)
        sdl.Delay(window->still_frames == STILL_FRAMES ? STILL_SLEEP_MS : AHEAD_SLEEP_MS);
    return granted;
}
