#include "app/window/gamepad.h"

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
    if (pad->controller && !sdl.GameControllerGetAttached(pad->controller)) {
        sdl.GameControllerClose(pad->controller);
        pad->controller = NULL;
    }
    for (int i = 0; !pad->controller && i < sdl.NumJoysticks(); i++)
        if (sdl.IsGameController(i))
            pad->controller = sdl.GameControllerOpen(i);
}

static bool is_held(const Gamepad *pad, PadButton button)
{
    return sdl.GameControllerGetButton(pad->controller, (SDL_GameControllerButton)button);
}

static bool is_pressed(const Gamepad *pad, PadButton button, bool was_pressed)
{
    if (!pad->controller)
        return false;
    int tilt =
        axes[button].direction * sdl.GameControllerGetAxis(pad->controller, axes[button].axis);
    return tilt > (was_pressed ? RELEASE_AT : PRESS_AT) ||
           (button <= PAD_RIGHT && is_held(pad, button));
}

static int tilt_of(const Gamepad *pad, PadButton towards_minimum, PadButton towards_maximum)
{
    if (is_held(pad, towards_minimum) != is_held(pad, towards_maximum))
        return is_held(pad, towards_minimum) ? INT16_MIN : INT16_MAX;
    return sdl.GameControllerGetAxis(pad->controller, axes[towards_minimum].axis);
}

static void poll_joystick(Gamepad *pad, Session *session, bool active)
{
    Input stick = {.kind = INPUT_JOYSTICK};
    if (active && pad->controller) {
        stick.x = tilt_of(pad, PAD_LEFT, PAD_RIGHT);
        stick.y = tilt_of(pad, PAD_UP, PAD_DOWN);
        for (PadButton button = PAD_A; button <= PAD_Y; button++)
            stick.buttons |= (is_held(pad, button) && !pad->withheld[button]) << button;
    }
    if (stick.x != pad->stick.x || stick.y != pad->stick.y || stick.buttons != pad->stick.buttons)
        session_input(session, stick);
    pad->stick = stick;
}

static bool is_part_of_joystick(PadButton button)
{
    return button <= PAD_Y || (button >= PAD_UP && button <= PAD_RIGHT);
}

void gamepad_poll(Gamepad *pad, const PlayOptions *options, Session *session, bool active)
{
    bool joystick = machine_config(session->machine)->joystick;
    if (joystick)
        poll_joystick(pad, session, active);
    for (PadButton button = 0; button < PAD_BUTTONS; button++) {
        pad->withheld[button] &= is_pressed(pad, button, true);
        bool down = active && is_pressed(pad, button, pad->pressed[button]) &&
                    !pad->withheld[button] && !(joystick && is_part_of_joystick(button));
        if (down == pad->pressed[button])
            continue;
        pad->pressed[button] = down;
        Chord chord = play_options_pad_keys(options, button);
        for (unsigned i = 0; i < chord.count; i++)
            session_input(session, (Input){INPUT_KEY, .usage = chord.usages[i], .down = down});
    }
}

PadButton gamepad_next_press(Gamepad *pad, uint32_t now_ms)
{
    enum { FIRST_REPEAT_MS = 400, REPEAT_MS = 100 };
    bool repeats = SDL_TICKS_PASSED(now_ms, pad->repeat_ms);
    for (PadButton button = 0; button < PAD_BUTTONS; button++) {
        bool was_down = pad->seen[button], is_direction = button >= PAD_UP && button <= PAD_RIGHT;
        pad->seen[button] = is_pressed(pad, button, was_down);
        if (pad->seen[button] && (!was_down || (is_direction && repeats))) {
            pad->repeat_ms = now_ms + (was_down ? REPEAT_MS : FIRST_REPEAT_MS);
            return button;
        }
    }
    return PAD_BUTTONS;
}

void gamepad_withhold(Gamepad *pad)
{
    memcpy(pad->withheld, pad->seen, sizeof pad->withheld);
}
