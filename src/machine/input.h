/* What a user can do to a running machine. A run is its configuration and these, with their clocks.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    INPUT_KEY,
    INPUT_MOUSE,
    INPUT_JOYSTICK,    /* where the stick now is, in 16 bits */
    INPUT_RELEASE_ALL, /* lets go of every key and button */
    INPUT_RESET,       /* the reset button */
} InputKind;

typedef struct Input {
    InputKind kind;
    uint8_t usage; /* a key, by its code on USB's keyboard page */
    bool down;
    int x, y; /* to the right, and down the screen */
    unsigned buttons;
} Input;
