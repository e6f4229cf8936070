#include <ctype.h>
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
    alloc_append(&word, "%s%s", plain ? "" : "'", *path == '-' ? "./" : "");
    for (size_t i = 0; path[i]; i++) {
        if (shown[i] != path[i])
            alloc_append(&word, "'$'\\%03o''", (unsigned char)path[i]);
        else
            alloc_append(&word, path[i] == '\'' ? "'\\'%c" : "%c", path[i]);
    }
    free(shown);
    alloc_append(&word, "%s", plain ? "" : "'");
    return word;
}
