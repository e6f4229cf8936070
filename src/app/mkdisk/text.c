#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "app/mkdisk/mkdisk.h"
#include "app/words.h"
#include "base/alloc.h"

bool file_mentions(const Node *file, size_t limit, const char *text)
{
    Bytes bytes;
    Error unused;
    if (file->is_folder || !node_load(file, limit, &bytes, &unused))
        return false;
    bool found = false;
    for (const char *at = (char *)bytes.data; !found && at < (char *)bytes.data + bytes.size;
         at += strlen(at) + 1)
        found = strcasestr(at, text);
    free(bytes.data);
    return found;
}

char *shell_path(const char *path)
{
    char *word = NULL, *shown = printable(path);
    bool plain = true;
    for (const char *c = path; *c; c++)
        plain &= isalnum((unsigned char)*c) || strchr("/._-+,:@", *c);
    text_append(&word, "%s%s", plain ? "" : "'", *path == '-' ? "./" : "");
    for (size_t i = 0; path[i]; i++) {
        if (shown[i] != path[i])
            text_append(&word, "'$'\\%03o''", (unsigned char)path[i]);
        else
            text_append(&word, path[i] == '\'' ? "'\\'%c" : "%c", path[i]);
    }
    free(shown);
    text_append(&word, "%s", plain ? "" : "'");
    return word;
}

void text_append(char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t more = vsnprintf(NULL, 0, format, arguments) + 1, length = *text ? strlen(*text) : 0;
    va_end(arguments);

    *text = alloc_resize(*text, length + more);
    va_start(arguments, format);
    vsnprintf(*text + length, more, format, arguments);
    va_end(arguments);
}
