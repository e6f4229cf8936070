/*
 * The window: shows a session, gives it the user's input, and holds it to real time. It outlives
 * its sessions, and asks questions between them.
 */
#pragma once

#include "app/menu/player.h"
#include "app/question.h"

typedef struct Window Window;

/* A build without SDL2 fails here, and says so. */
Window *window_open(const PlayOptions *options, Error *error);
/* Takes NULL too. */
void window_close(Window *window);

/* Borrows the player and its session until window_detach(). */
void window_attach(Window *window, Player *player);
void window_detach(Window *window);

/* As SessionHost.grant. It sleeps, though never for long, when the guest is ahead. */
Clock window_grant(Window *window);
/* As SessionHost.idle. It shows the buffer that is being drawn. */
void window_idle(Window *window);
/* As SessionHost.listen. The desktop then knows that the program lives; input waits. */
void window_listen(Window *window);

/* Whether the debugger's hotkey may interrupt the session. */
void window_allow_break(Window *window, bool allowed);

/* Only while no session is attached. NO_ANSWER and false mean that the user cancelled. */
int window_ask(Window *window, const Question *question);
bool window_progress(Window *window, const char *work, int pct);

/* The path of a game that was dropped on the window to be played next, or NULL. free() it. */
char *window_take_next_game(Window *window);
