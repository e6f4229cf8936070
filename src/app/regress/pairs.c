#include "app/regress/pairs.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

static char plain_character(char c)
{
    return isalnum((unsigned char)c) ? (char)tolower((unsigned char)c) : '_';
}

static Pair *find(const Pairs *pairs, const char *name)
{
    for (size_t i = 0; i < pairs->count; i++) {
        const char *ours = pairs->list[i].name, *theirs = name;
        while (*theirs && *ours == plain_character(*theirs))
            ours++, theirs++;
        if (!*ours && !*theirs)
            return &pairs->list[i];
    }
    return NULL;
}

const char *pairs_get(const Pairs *pairs, const char *name)
{
    const Pair *pair = find(pairs, name);
    return pair ? pair->value : NULL;
}

void pairs_set(Pairs *pairs, const char *name, const char *value)
{
    Pair *pair = find(pairs, name);
    if (!pair) {
        pairs->list = alloc_resize(pairs->list, (pairs->count + 1) * sizeof *pair);
        pair = &pairs->list[pairs->count++];
        *pair = (Pair){alloc_string(name), NULL};
        for (char *c = pair->name; *c; c++)
            *c = plain_character(*c);
    }
    free(pair->value);
    pair->value = alloc_string(value);
}

void pairs_free(Pairs *pairs)
{
    for (size_t i = 0; i < pairs->count; i++) {
        free(pairs->list[i].name);
        free(pairs->list[i].value);
    }
    free(pairs->list);
    *pairs = (Pairs){0};
}

Pairs pairs_parse(const char *text)
{
    Pairs pairs = {0};
    char *copy = alloc_string(text), *rest;
    for (char *name = strtok_r(copy, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest)) {
        char *equals = strchr(name, '=');
        if (equals)
            *equals = 0;
        pairs_set(&pairs, name, equals ? equals + 1 : "");
    }
    free(copy);
    return pairs;
}

char *pairs_text(const Pairs *pairs)
{
    char *text = NULL;
    for (size_t i = 0; i < pairs->count; i++) {
        const Pair *pair = &pairs->list[i];
        alloc_append(&text, "%s%s%s%s", i ? "," : "", pair->name, *pair->value ? "=" : "",
                     pair->value);
    }
    return text;
}
