/* What the window's files share. */
#pragma once

#include "app/menu/draw.h"
#include "app/window/display.h"
#include "app/window/gamepad.h"
#include "app/window/pacer.h"
#include "app/window/window.h"
#include "debug/profile/gauge.h"

/* Games hold Ctrl, Alt, Shift and End in any mix, so hotkeys have a key of their own to hold. */
#define HOST_KEY      SDL_SCANCODE_F12
#define HOST_KEY_NAME "F12"
#define MENU_HINT     HOST_KEY_NAME "+M opens the menu"

enum { PAUSED_SLEEP_MS = 10 };

struct Window {
    Display *display;
    Gamepad gamepad;
    Player *player; /* NULL between sessions, as is `session` */
    Session *session;
    char *next_game;
    bool leaving; /* a question was left by closing the window, or by dropping a game on it */

    Pacer pacer;
    Clock next_frame; /* in host time, as is `notice_until` */
    unsigned still_frames;
    bool paused, fast_forward, advised;
    bool may_break, stopped; /* into the debugger; in it */

    bool keys[KEY_CODES]; /* the host's keys whose press the guest was told of */
    unsigned buttons;
    bool focused, host_key_down, host_key_used;
    bool keyboard_freed; /* in full screen, by the host key */

    Menu menu;
    MenuLayout layout;
    MenuHints hints;
    bool redraws; /* the canvas is out of date */
    Canvas canvas;
    char *drawn_text; /* what the canvas shows while there is no menu */

    bool shows_gauge;
    Gauge gauge;

    char notice[sizeof(Error)];
    Clock notice_until;
    bool notice_is_alert;
};

/* window.c */
/* Shows a line over the picture for some seconds. */
void window_notify(Window *window, const char *format, ...) PRINTF_LIKE(2, 3);
/* The same, and in the log, where it can still be read afterwards. */
void window_report_failure(Window *window, const Error *error);
/* Shows the frame under the menu, or else under the text. Returns whether anything changed. */
bool window_show(Window *window, const Frame *frame, const char *text);
/* After the menu or a hotkey has acted on the player. */
void window_follow_player(Window *window);

/* input.c */
void input_take(Window *window);
/* Lets go of the guest's keys, and frees the mouse. */
void input_let_go(Window *window);
/* Does what any event asks of the window itself, with a session or without. */
void input_take_common(Window *window, const SDL_Event *event);

/* menu_input.c */
/* Pauses the guest under this page. */
void menu_input_open(Window *window, MenuPage *page);
/* For an open menu. Returns whether the event was the user's doing. */
bool menu_input_take(Window *window, const SDL_Event *event);
bool menu_input_poll_gamepad(Window *window);

/* hotkeys.c */
/* Does what the key does while the host key is held. */
void hotkey_press(Window *window, const SDL_Keysym *key);
/* The caller frees it. */
char *hotkey_help(void);
