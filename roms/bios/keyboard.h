/*
 * What INT 9 and INT 16h share. A keystroke has a scan code in its high byte and a character in
 * its low one.
 */
#pragma once

#include "bios/ps2.h"

/* bda.shift_flags. bda.held_keys has the last four in the same places. */
enum {
    RIGHT_SHIFT = 0x01,
    LEFT_SHIFT = 0x02,
    CTRL = 0x04,
    ALT = 0x08,
    SCROLL_LOCK = 0x10,
    NUM_LOCK = 0x20,
    CAPS_LOCK = 0x40,
    INSERT = 0x80,
};

/* bda.held_keys */
enum { LEFT_CTRL = 0x01, LEFT_ALT = 0x02, SYSRQ = 0x04, PAUSED = 0x08 };

/* bda.keyboard_mode */
enum { AFTER_E1 = 0x01, AFTER_E0 = 0x02, RIGHT_CTRL = 0x04, RIGHT_ALT = 0x08, ENHANCED = 0x10 };

/* bda.keyboard_leds */
enum { LED_BITS = 0x07, SETTING_LEDS = 0x40 };

/* In place of a character: a key of the enhanced keyboard, and a combination that only it gives. */
enum { GREY_KEY = 0xE0, NEW_COMBINATION = 0xF0 };

/* The keystroke for a key that goes down, or 0. `grey` keys are those that follow the prefix E0. */
uint16_t keymap_translate(uint8_t scan, bool grey, uint8_t shift_flags);
/* The digit on a key of the keypad, or a larger number. */
uint8_t keymap_keypad_digit(uint8_t scan);

INLINE uint16_t next_key_slot(uint16_t slot)
{
    slot += 2;
    return slot >= bda.key_buffer_end ? bda.key_buffer_start : slot;
}

/* False if the buffer is full. Programs may move it anywhere in segment 40. */
INLINE bool store_keystroke(uint16_t keystroke)
{
    uint16_t tail = bda.key_tail, next = next_key_slot(tail);
    if (next == bda.key_head)
        return false;
    far_write16(BDA_SEGMENT, tail, keystroke);
    bda.key_tail = next;
    return true;
}

/* Nothing waits for the keyboard: INT 9 sends the second byte when the first is acknowledged. */
INLINE void update_leds(void)
{
    enum { SET_LEDS = 0xED };
    uint8_t wanted = bda.shift_flags >> 4 & LED_BITS, leds = bda.keyboard_leds;
    if (leds & SETTING_LEDS || (leds & LED_BITS) == wanted)
        return;
    bda.keyboard_leds = (leds & ~LED_BITS) | wanted | SETTING_LEDS;
    kbc_write(KBC_DATA, SET_LEDS);
}
