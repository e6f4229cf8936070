/* Code page 437, the PC's character set, with the pictures that a screen shows for codes 1 to 31.
 */
#pragma once

#include <stdint.h>

/* In UTF-8. */
const char *cp437_character(uint8_t code);

/* Cuts one character off UTF-8 text and returns its code, or '?' if it has none. */
uint8_t cp437_take(const char **text);
