/*
 * Preloaded into z486xl, this plugs in SDL's virtual controller. Each line that is appended to the
 * file `pad` presses a button, by SDL's name, and lets go of it a little later.
 */
#include <SDL.h>
#include <dlfcn.h>
#include <stdio.h>

enum { POLLS_PER_MOVE = 4 };

static void work_pad(void)
{
    static SDL_Joystick *pad;
    static FILE *presses;
    static int held = -1, polls;
    if (!pad) {
        pad = SDL_JoystickOpen(SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER,
                                                         SDL_CONTROLLER_AXIS_MAX,
                                                         SDL_CONTROLLER_BUTTON_MAX, 0));
        SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERLEFT, INT16_MIN);
        SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, INT16_MIN);
        presses = fopen("pad", "a+");
    }
    if (!presses || ++polls % POLLS_PER_MOVE)
        return;
    char name[32];
    clearerr(presses);
    if (held >= 0) {
        SDL_JoystickSetVirtualButton(pad, held, SDL_RELEASED);
        held = -1;
    } else if (fscanf(presses, "%31s", name) == 1) {
        held = SDL_GameControllerGetButtonFromString(name);
        SDL_JoystickSetVirtualButton(pad, held, SDL_PRESSED);
    }
}

/* The pad moves only when the queue has run dry, which happens once for each look at the buttons.
 */
int SDL_PollEvent(SDL_Event *event)
{
    int (*poll)(SDL_Event *) = (int (*)(SDL_Event *))dlsym(RTLD_NEXT, "SDL_PollEvent");
    int found = poll(event);
    if (!found)
        work_pad();
    return found;
}
