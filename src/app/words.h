/* Small pieces of text on their way in from the command line or out to a report. */
#pragma once

#include "base/bits.h"

/* Two decimal numbers, such as 320,240 or 1/4. */
bool parse_number_pair(const char *text, char separator, uint32_t *first, uint32_t *second);

/* To a spreadsheet. */
static inline bool looks_like_formula(const char *cell)
{
    return *cell && strchr("=+-@", *cell);
}

/* A copy that is valid UTF-8 with no control characters. free() it. */
char *printable(const char *text);
