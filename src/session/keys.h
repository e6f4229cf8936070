/* Keys by name, and by the characters that they type on a US keyboard. */
#pragma once

#include "base/error.h"

enum { KEY_LEFT_SHIFT = 0xE1, CHORD_MAX_KEYS = 6 };

/* Codes of USB's keyboard page, in the order in which they are pressed. */
typedef struct Chord {
    uint8_t usages[CHORD_MAX_KEYS];
    unsigned count;
} Chord;

/* NULL for a key that a PC keyboard lacks. */
const char *key_name(unsigned usage);

/* Such as "ctrl+c". Letter case is ignored. */
bool chord_parse(const char *text, Chord *chord, Error *error);

/* False if no key types it. */
bool chord_for_character(char character, Chord *chord);
