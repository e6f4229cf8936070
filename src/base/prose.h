/* Text for a person at a terminal. */
#pragma once

#include <stdarg.h>
#include <stdio.h>

#include "base/bits.h"

/* Prints a label, and beside it a paragraph that is wrapped to 80 columns. */
void prose(FILE *out, const char *label, const char *format, ...) PRINTF_LIKE(3, 4);

/* A few words that can be returned and passed on without being freed. They are cut if too long. */
typedef struct Phrase {
    char text[256];
} Phrase;

Phrase phrase(const char *format, ...) PRINTF_LIKE(1, 2);
void phrase_add(Phrase *phrase, const char *format, ...) PRINTF_LIKE(2, 3);

/*
 * As vsnprintf(), for a message. One that is too long loses the middle of its longest parts, which
 * are its paths, and keeps its cause.
 */
void format_message(char *message, size_t room, const char *format, va_list arguments)
    PRINTF_LIKE(3, 0);

/* "1 clock", "2 clocks". */
Phrase phrase_count(uint64_t count, const char *noun);

/*
 * Puts a ? for each control character and each byte that is not UTF-8. A name from a file is then
 * one line of text, which cannot steer a terminal and is valid in JSON and XML.
 */
void keep_printable(char *text);
