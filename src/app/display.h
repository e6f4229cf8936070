/* The picture in its window: always 4:3, whichever source and mode it comes from. */
#pragma once

#include "app/play_options.h"
#include "base/picture.h"

typedef struct Display Display;

/* SDL's video must have been started. */
Display *display_open(const PlayOptions *options, Error *error);
void display_close(Display *display);

/* Draws only if something has changed, and returns whether. `message` is laid over the picture. */
bool display_show(Display *display, const Frame *frame, const char *message);

/* After the window was uncovered or resized, or the renderer lost its textures. */
void display_invalidate(Display *display);

void display_set_title(Display *display, const char *title);
void display_toggle_fullscreen(Display *display);
void display_leave_fullscreen(Display *display);
Scaling display_toggle_scaling(Display *display);
unsigned display_refresh_hz(const Display *display);
