#include "app/gamepad.h"

/* Apart, so that an axis near the threshold does not chatter. */
enum { PRESS_AT = SDL_JOYSTICK_AXIS_MAX / 2, RELEASE_AT = SDL_JOYSTICK_AXIS_MAX / 3 };

_Static_assert((int)PAD_RIGHT == SDL_CONTROLLER_BUTTON_DPAD_RIGHT, "buttons are in SDL's order");

static const struct {
    SDL_GameControllerAxis axis;
    int direction; /* 0 for a button that no axis presses */
} axes[PAD_BUTTONS] = {
    [PAD_UP] = {SDL_CONTROLLER_AXIS_LEFTY, -1},
    [PAD_DOWN] = {SDL_CONTROLLER_AXIS_LEFTY, 1},
    [PAD_LEFT] = {SDL_CONTROLLER_AXIS_LEFTX, -1},
    [PAD_RIGHT] = {SDL_CONTROLLER_AXIS_LEFTX, 1},
    [PAD_LEFT_TRIGGER] = {SDL_CONTROLLER_AXIS_TRIGGERLEFT, 1},
    [PAD_RIGHT_TRIGGER] = {SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 1},
};

void gamepad_rescan(Gamepad *pad)
{
    if (pad->controller && !SDL_GameControllerGetAttached(pad->controller)) {
        SDL_GameControllerClose(pad->controller);
        pad->controller = NULL;
    }
    for (int i = 0; !pad->controller && i < SDL_NumJoysticks(); i++)
        if (SDL_IsGameController(i))
            pad->controller = SDL_GameControllerOpen(i);
}

static bool is_pressed(const Gamepad *pad, PadButton button)
{
    int tilt =
        axes[button].direction * SDL_GameControllerGetAxis(pad->controller, axes[button].axis);
    return tilt > (pad->pressed[button] ? RELEASE_AT : PRESS_AT) ||
           (button <= PAD_RIGHT &&
            SDL_GameControllerGetButton(pad->controller, (SDL_GameControllerButton)button));
}

void gamepad_poll(Gamepad *pad, const PlayOptions *options, Session *session, bool active)
{
    for (PadButton button = 0; button < PAD_BUTTONS; button++) {
        bool down = active && pad->controller && is_pressed(pad, button);
        if (down == pad->pressed[button])
            continue;
        pad->pressed[button] = down;
        Chord chord = play_options_pad_keys(options, button);
        for (unsigned i = 0; i < chord.count; i++)
            session_input(session, (Input){INPUT_KEY, .usage = chord.usages[i], .down = down});
    }
}
