#include "debug/words.h"

#include <ctype.h>
#include <strings.h>

enum { MAX_TYPOS = 2, LONGEST_WORD = 32, MOST_LISTED = 16 };

Phrase word_take(const char **at)
{
    const char *start = *at + strspn(*at, BLANKS);
    *at = start + strcspn(start, BLANKS);
    return phrase("%.*s", (int)(*at - start), start);
}

bool word_is(const Phrase *word, const char *other)
{
    return strcasecmp(word->text, other) == 0;
}

bool word_find(const char *word, Choices *choices, size_t *index)
{
    for (*index = 0; *word && choices(*index); ++*index)
        if (strcasecmp(word, choices(*index)) == 0)
            return true;
    return false;
}

/* Levenshtein's distance. */
static size_t typos(const char *typed, const char *meant)
{
    size_t row[LONGEST_WORD + 1], length = MIN(strlen(meant), LONGEST_WORD);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *typed; typed++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t changed =
                diagonal + (tolower((uint8_t)*typed) != tolower((uint8_t)meant[j - 1]));
            diagonal = row[j];
            row[j] = MIN(changed, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

bool word_choose(const char *word, Choices *choices, const char *what, size_t *index, Error *error)
{
    if (word_find(word, choices, index))
        return true;
    const char *nearest = NULL;
    size_t fewest = MIN(MAX_TYPOS, strlen(word) / 2) + 1, count = 0;
    for (const char *choice; (choice = choices(count)); count++) {
        size_t distance = *choice ? typos(word, choice) : fewest;
        if (distance < fewest) {
            nearest = choice;
            fewest = distance;
        }
    }
    if (*word)
        error_set(error, "there is no %s \"%s\"", what, word);
    else
        error_set(error, "a %s is missing", what);
    if (nearest)
        return error_set(error, "%s; did you mean %s?", error->message, nearest);
    if (count > MOST_LISTED)
        return error_set(error, "%s; `help` lists them", error->message);
    const char *separator = "; choose from ";
    for (size_t i = 0; i < count; i++)
        if (*choices(i)) {
            error_set(error, "%s%s%s", error->message, separator, choices(i));
            separator = ", ";
        }
    return false;
}

void words_print(FILE *out, const char *label, Choices *choices)
{
    char list[2048] = "";
    for (size_t i = 0, length = 0; choices(i); i++, length = strlen(list))
        if (*choices(i))
            snprintf(list + length, sizeof list - length, "%s%s", length ? ", " : "", choices(i));
    prose(out, label, "%s", list);
}

bool words_end(const char *rest, Error *error)
{
    rest += strspn(rest, BLANKS);
    return !*rest || error_set(error, "\"%s\" is too much", rest);
}
