/*
 * A 102-key PS/2 keyboard with the Windows keys, behind the 8042.
 *
 * Follows IBM's PS/2 technical reference: scan code sets 1 and 2, the commands and typematic
 * repeat, which the board lacks. Set 3 can be selected, but sends set 2. The grey keys come
 * without the false shifts that hide Num Lock from programs for the 84-key keyboard.
 */
#pragma once

#include "base/clock.h"
#include "chipset/ps2_queue.h"

enum { KEYBOARD_USAGES = 256, SET2_BREAK_PREFIX = 0xF0, SET1_BREAK_BIT = 0x80 };

typedef struct Keyboard {
    Ps2Queue queue;
    bool down[KEYBOARD_USAGES];
    uint8_t command; /* the one that awaits its argument, or 0 */
    uint8_t scan_set, leds, typematic;
    bool scanning;
    uint8_t repeating; /* a usage */
    Clock next_repeat;
} Keyboard;

void keyboard_init(Keyboard *keyboard);
void keyboard_serialize(Keyboard *keyboard, State *state);

void keyboard_receive(Keyboard *keyboard, uint8_t byte);
void keyboard_key(Keyboard *keyboard, Clock now, uint8_t usage, bool down);
/* Call it once `next_repeat` has come. */
void keyboard_repeat(Keyboard *keyboard, Clock now);

/* The 8042's translation of a byte of set 2, other than the break prefix, into set 1. */
uint8_t keyboard_translate(uint8_t code);
