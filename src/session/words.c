#include "session/words.h"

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

static bool same_letter(char a, char b)
{
    return tolower((uint8_t)a) == tolower((uint8_t)b);
}

/* Letters added, dropped, changed, or swapped with a neighbour. */
static size_t typos(const char *typed, const char *meant)
{
    size_t rows = MIN(strlen(typed), LONGEST_WORD), columns = MIN(strlen(meant), LONGEST_WORD);
    size_t least[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            size_t count = i + j;
            if (i && j)
                count = MIN(least[i - 1][j - 1] + !same_letter(typed[i - 1], meant[j - 1]),
                            MIN(least[i - 1][j], least[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(typed[i - 1], meant[j - 2]) &&
                same_letter(typed[i - 2], meant[j - 1]))
                count = MIN(count, least[i - 2][j - 2] + 1);
            least[i][j] = count;
        }
    return least[rows][columns];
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
        return false;
    const char *separator = "; choose from ";
    for (size_t i = 0; i < count; i++)
        if (*choices(i)) {
            error_set(error, "%s%s%s", error->message, separator, choices(i));
            separator = ", ";
        }
    return false;
}

bool point_to_help(const char *command, Error *error)
{
    if (error->message[strlen(error->message) - 1] == '?')
        return false;
    return *command ? error_set(error, "%s; `help %s` says more", error->message, command)
                    : error_set(error, "%s; `help` lists them", error->message);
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
