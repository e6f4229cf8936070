/* Long names, short names and times, as directory entries hold them. */
#pragma once

#include "media/fat/volume.h"

enum { SHORT_NAME_BYTES = 11, MAX_NAME_UNITS = 255, MAX_NAME_ENTRIES = 21 };

/* Why FAT cannot hold this name or DOS could not open it, or NULL. */
const char *name_problem(const char *name);

/* Whether it is its own short name, apart from letter case. */
bool name_is_short(const char *name);

/* The short names that one directory has. */
typedef struct ShortNames {
    void *tree;
} ShortNames;

ShortNames short_names_of(Bytes directory);
void short_names_free(ShortNames *names);

/*
 * Writes the entries that name a file: those of its long name if it needs one, and then the short
 * one, which it adds to `taken`. Returns how many entries there are.
 */
unsigned name_encode(const char *name, ShortNames *taken,
                     uint8_t entries[MAX_NAME_ENTRIES][ENTRY_BYTES]);

/* Of the short entry in this slot. free() them. The long name is NULL if there is no sound one. */
char *name_decode_long(Bytes directory, uint32_t slot);
char *name_decode_short(const uint8_t *entry, bool with_case);

/* Local time: the date in the upper half. What is outside 1980 to 2107 is clamped. */
uint32_t stamp_encode(time_t when);
time_t stamp_decode(uint32_t stamp);
