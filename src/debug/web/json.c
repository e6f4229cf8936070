#include "debug/web/json.h"

#include <stdlib.h>

#include "base/alloc.h"

json_t *web_json_text(const char *text)
{
    char *printable = alloc_string(text);
    keep_printable(printable);
    json_t *string = json_string(printable);
    free(printable);
    return string;
}

json_t *web_json_lines(const char *text)
{
    json_t *lines = json_array();
    char *copy = alloc_string(text);
    for (char *rest = copy; rest && *rest;)
        json_array_append_new(lines, web_json_text(strsep(&rest, "\n")));
    free(copy);
    return lines;
}
