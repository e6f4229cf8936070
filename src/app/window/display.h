/* The picture in its window: always 4:3, whichever source and mode it comes from. */
#pragma once

#include "app/menu/canvas.h"
#include "app/play_options.h"

typedef struct Display Display;

/* SDL's video must have been started. */
Display *display_open(const PlayOptions *options, Error *error);
void display_close(Display *display);

/* Takes over the options' full screen and scaling, and their size if that has changed. */
void display_follow(Display *display, const PlayOptions *options);

/* Gives the canvas the window's size. Returns whether that changed it. */
bool display_fit(const Display *display, Canvas *canvas);
/* From the mouse's coordinates, which differ on a high-density screen. */
void display_to_pixels(const Display *display, int *x, int *y);

/* Draws only if something has changed, and returns whether. The canvas lies over the picture. */
bool display_show(Display *display, const Frame *frame, const Canvas *canvas, bool canvas_changed);

/* After the window was uncovered or resized, or the renderer lost its textures. */
void display_invalidate(Display *display);

void display_set_title(Display *display, const char *title);
bool display_is_fullscreen(const Display *display);
/* While it is grabbed, the desktop's shortcuts come to this window, and the pointer is hidden. */
void display_grab_keyboard(Display *display, bool grabbed);
unsigned display_refresh_hz(const Display *display);
