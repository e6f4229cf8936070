#include "play.h"

#include "gfx/fixed.h"
#include "pc/timer.h"

enum { LONGEST_STEP_MS = 500 };

Play play_start(void)
{
    return (Play){.then_ms = timer_ms()};
}

/* A tap that begins and ends within one frame still counts. */
static int32_t direction(Key positive, Key negative, int32_t tap)
{
    return tap ? tap : keyboard_held(positive) - keyboard_held(negative);
}

void play_advance(Play *play)
{
    uint32_t now = timer_ms();
    int32_t passed = min(now - play->then_ms, LONGEST_STEP_MS);
    play->then_ms = now;
    play->step_ms = play->paused ? 0 : passed;
    play->age_ms += play->step_ms;
    play->right = passed * direction(KEY_RIGHT, KEY_LEFT, play->tap_right);
    play->up = passed * direction(KEY_UP, KEY_DOWN, play->tap_up);
    play->tap_right = play->tap_up = 0;
}

Key play_take_key(Play *play)
{
    Key key = keyboard_take();
    if (key == KEY_SPACE)
        play->paused = !play->paused;
    else if (key == KEY_HOME)
        play->age_ms = 0;
    else if (key == KEY_RIGHT || key == KEY_LEFT)
        play->tap_right = key == KEY_RIGHT ? 1 : -1;
    else if (key == KEY_UP || key == KEY_DOWN)
        play->tap_up = key == KEY_UP ? 1 : -1;
    return key;
}
