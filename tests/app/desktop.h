/* An X server and a window manager of the test's own, worked by xdotool. */
#pragma once

#include "app/program.h"

#define TITLE "xdotool getactivewindow getwindowname"
#define SIZE  "xdotool getactivewindow getwindowgeometry"

enum { SCREEN_WIDTH = 1024, SCREEN_HEIGHT = 600 };

typedef struct Desktop {
    pid_t server, manager, program;
} Desktop;

/* The test's state is a Desktop, and echo.rom is there. Its processes are ended afterwards. */
#define WINDOW_TEST(test) cmocka_unit_test_setup_teardown(test, desktop_set_up, desktop_tear_down)
int desktop_set_up(void **state);
int desktop_tear_down(void **state);

/* Both skip the test if something is missing. */
void need_window(void);
void start_desktop(Desktop *desktop);

void hotkey(const char *key);

/* As XRGB, top row first; free() them. */
uint32_t *screen_pixels(void);
