/* The first game controller that is plugged in, as keys, or as the joystick if the machine has one.
 * Its left stick doubles the d-pad. */
#pragma once

#include <SDL.h>

#include "app/play_options.h"
#include "session/session.h"

typedef struct Gamepad {
    SDL_GameController *controller;
    bool pressed[PAD_BUTTONS];
    Input stick; /* what the joystick was last told */
} Gamepad;

/* Call it whenever a controller comes or goes. */
void gamepad_rescan(Gamepad *pad);

/* Gives the session what has changed. While not `active`, everything counts as let go. */
void gamepad_poll(Gamepad *pad, const PlayOptions *options, Session *session, bool active);
