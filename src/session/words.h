/* The words of a command's arguments. Letter case is ignored. */
#pragma once

#include "base/error.h"
#include "base/prose.h"

#define BLANKS " \t"

/* Takes the next word, which is empty at the end. */
Phrase word_take(const char **at);
bool word_is(const Phrase *word, const char *other);

/* A list of words. It ends with NULL, and may have empty ones, which stand for nothing. */
typedef const char *Choices(size_t index);

#define CHOICE_IN(names, index) ((index) < COUNT_OF(names) ? (names)[index] : NULL)

bool word_find(const char *word, Choices *choices, size_t *index);
/* The same, but it fails with the nearest word or a short list. `what` is a noun: "view". */
bool word_choose(const char *word, Choices *choices, const char *what, size_t *index, Error *error);

/* Adds to a message that has no guess to offer. An empty name means the list. Returns false. */
bool point_to_help(const char *command, Error *error);

/* As a paragraph beside a label. */
void words_print(FILE *out, const char *label, Choices *choices);

/* Fails unless only blanks are left. */
bool words_end(const char *rest, Error *error);
