#include "app/words.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/prose.h"
#include "machine/option.h"

bool parse_number_pair(const char *text, char separator, uint32_t *first, uint32_t *second)
{
    char *copy = alloc_string(text), *rest = strchr(copy, separator);
    if (rest)
        *rest++ = 0;
    Error unused;
    bool ok = rest && parse_number("", copy, 0, UINT32_MAX, first, &unused) &&
              parse_number("", rest + strspn(rest, " "), 0, UINT32_MAX, second, &unused);
    free(copy);
    return ok;
}

char *printable(const char *text)
{
    char *copy = alloc_string(text);
    keep_printable(copy);
    return copy;
}
