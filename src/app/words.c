#include "app/words.h"

#include <jansson.h>
#include <stdlib.h>

#include "base/alloc.h"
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
    json_t *as_utf8 = json_string(text);
    char *copy = alloc_string(text);
    for (unsigned char *c = (unsigned char *)copy; *c; c++)
        if (*c < ' ' || *c == 0x7F || (*c > 0x7F && !as_utf8))
            *c = '?';
    json_decref(as_utf8);
    return copy;
}
