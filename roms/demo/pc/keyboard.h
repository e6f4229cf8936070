/* The keyboard, as the BIOS leaves the 8042: translating to scan code set 1. */
#pragma once

#include <stdbool.h>

typedef enum {
    KEY_NONE = 0x00,
    KEY_ESCAPE = 0x01,
    KEY_1 = 0x02, /* the other digits follow */
    KEY_W = 0x11,
    KEY_R = 0x13,
    KEY_P = 0x19,
    KEY_ENTER = 0x1C,
    KEY_D = 0x20,
    KEY_F = 0x21,
    KEY_C = 0x2E,
    KEY_V = 0x2F,
    KEY_SPACE = 0x39,
    KEY_HOME = 0x47,
    KEY_UP = 0x48,
    KEY_LEFT = 0x4B,
    KEY_RIGHT = 0x4D,
    KEY_DOWN = 0x50,
} Key;

void keyboard_init(void);

/* The oldest press that has not been taken yet, or KEY_NONE. */
Key keyboard_take(void);
bool keyboard_held(Key key);
