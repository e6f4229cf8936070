/* Text for a person at a terminal. */
#pragma once

#include <stdarg.h>
#include <stdio.h>

#include "base/bits.h"

/* Takes labelled paragraphs, for a reader that lays them out itself. */
typedef struct Paragraphs {
    void (*add)(void *user, const char *label, const char *text);
    void *user;
} Paragraphs;

/* Prints each label, and beside it the paragraph, wrapped to 80 columns. */
Paragraphs paragraphs_printer(FILE *out);

void prose_add(const Paragraphs *to, const char *label, const char *format, ...) PRINTF_LIKE(3, 4);
void prose_print(FILE *out, const char *label, const char *format, ...) PRINTF_LIKE(3, 4);

/* One labelled paragraph, to a FILE or to Paragraphs. */
#define prose(to, ...) _Generic(to, FILE * : prose_print, default : prose_add)(to, __VA_ARGS__)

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
