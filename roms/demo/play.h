/* A scene's time, and the keys that scenes have in common: the arrows, Space and Home. */
#pragma once

#include <stdint.h>

#include "pc/keyboard.h"

typedef struct Play {
    bool paused;
    uint32_t age_ms;   /* since the start or Home, less pauses */
    int32_t step_ms;   /* what this frame added to it */
    int32_t right, up; /* for how many ms of this frame the arrows count; left and down are < 0 */
    int32_t tap_right, tap_up;
    uint32_t then_ms;
} Play;

Play play_start(void);

/* Once a frame, so that motion follows the timer whatever the frame rate. */
void play_advance(Play *play);

/* The next press, or KEY_NONE. Space has then paused or resumed, and Home has zeroed the age. */
Key play_take_key(Play *play);
