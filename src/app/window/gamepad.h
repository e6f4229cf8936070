/* The first game controller that is plugged in, as keys, or as the joystick if the machine has one.
 * Its left stick doubles the d-pad. */
#pragma once

#include "app/play_options.h"
#include "app/sdl.h"
#include "session/session.h"

typedef struct Gamepad {
    SDL_GameController *controller;
    bool pressed[PAD_BUTTONS];  /* as the guest was told */
    Input stick;                /* what the joystick was last told */
    bool withheld[PAD_BUTTONS]; /* the menu used this press, so the guest never sees it */

    bool seen[PAD_BUTTONS]; /* by gamepad_next_press() */
    uint32_t repeat_ms;
} Gamepad;

/* Call it whenever a controller comes or goes. */
void gamepad_rescan(Gamepad *pad);

/* Gives the session what has changed. While not `active`, everything counts as let go. */
void gamepad_poll(Gamepad *pad, const PlayOptions *options, Session *session, bool active);

/* For the menu: a button that has gone down, or PAD_BUTTONS. A direction that is held repeats. */
PadButton gamepad_next_press(Gamepad *pad, uint32_t now_ms);
/* Keeps the buttons that are now down from the guest, until they come up. */
void gamepad_withhold(Gamepad *pad);
