/* The window: shows a session, gives it the user's input, and holds it to real time. */
#pragma once

#include "app/play_options.h"
#include "session/session.h"

typedef struct Window Window;

/* Borrows the session. A build without SDL2 fails here, and says so. */
Window *window_open(Session *session, const PlayOptions *options, Error *error);
/* Takes NULL too. */
void window_close(Window *window);

/* As SessionHost.grant. It sleeps, though never for long, when the guest is ahead. */
Clock window_grant(Window *window);
/* As SessionHost.idle. It shows the buffer that is being drawn. */
void window_idle(Window *window);
/* As SessionHost.listen. The desktop then knows that the program lives; input waits. */
void window_listen(Window *window);

/* Whether the debugger's hotkey may interrupt the session. */
void window_allow_break(Window *window, bool allowed);
