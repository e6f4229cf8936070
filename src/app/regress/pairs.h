/* Short lists of names and values, which a baseline keeps in one cell as "a=1,b=2". */
#pragma once

#include <stddef.h>

typedef struct Pair {
    char *name, *value;
} Pair;

/* Zeroed, it is empty. Names are kept in lower case, with _ for anything but letters and digits. */
typedef struct Pairs {
    Pair *list;
    size_t count;
} Pairs;

/* NULL if there is no such name. A name without a value gives "". */
const char *pairs_get(const Pairs *pairs, const char *name);
void pairs_set(Pairs *pairs, const char *name, const char *value);
void pairs_free(Pairs *pairs);

Pairs pairs_parse(const char *text);
/* NULL if it is empty. free() it. */
char *pairs_text(const Pairs *pairs);
