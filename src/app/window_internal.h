/* What window.c, which routes events, shares with hotkeys.c. */
#pragma once

#include "app/display.h"
#include "app/gamepad.h"
#include "app/pacer.h"
#include "app/window.h"
#include "debug/profile/gauge.h"

/* Games hold Ctrl, Alt, Shift and End in any mix, so hotkeys have a key of their own to hold. */
#define HOST_KEY      SDL_SCANCODE_F12
#define HOST_KEY_NAME "F12"

struct Window {
    Session *session;
    const PlayOptions *options;
    char *quick_state;
    Display *display;
    Gamepad gamepad;
    Pacer pacer;
    Clock next_frame; /* in host time, as is `notice_until` */
    unsigned still_frames;
    bool paused, fast_forward, advised;
    bool may_break, stopped; /* into the debugger; in it */

    bool keys[SDL_NUM_SCANCODES]; /* those that the guest was told are down */
    unsigned buttons;
    bool focused, host_key_down, host_key_used;

    bool shows_gauge;
    Gauge gauge;

    char notice[sizeof(Error)];
    Clock notice_until;
};

/* Shows a line over the picture for some seconds. */
void window_notify(Window *window, const char *format, ...) PRINTF_LIKE(2, 3);
/* The same, and in the log, where it can still be read afterwards. */
void window_report_failure(Window *window, const Error *error);

/* Does what the key does while the host key is held. */
void hotkey_press(Window *window, const SDL_Keysym *key);

/* The caller frees it. */
char *hotkey_help(void);
