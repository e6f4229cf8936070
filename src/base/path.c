#include "base/path.h"

#include <stdlib.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/bits.h"

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return alloc_string(".");
    return alloc_printf("%.*s", (int)MAX(slash - path, 1), path);
}

char *path_join(const char *folder, const char *name)
{
    return alloc_printf("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}

char *path_above(const char *folder)
{
    const char *last = path_name(folder);
    bool relative = !*last || strcmp(last, ".") == 0 || strcmp(last, "..") == 0;
    return relative ? path_join(folder, "..") : path_folder(folder);
}

char *path_follow(const char *folder, const char *path)
{
    char *result = alloc_string(folder), *parts = alloc_string(path), *rest;
    for (char *part = strtok_r(parts, "/", &rest); part; part = strtok_r(NULL, "/", &rest)) {
        if (strcmp(part, ".") == 0)
            continue;
        char *next = strcmp(part, "..") == 0 ? path_folder(result) : path_join(result, part);
        free(result);
        result = next;
    }
    free(parts);
    return result;
}

size_t path_stem_length(const char *name, size_t length, const char *suffix)
{
    size_t tail = strlen(suffix);
    return length > tail && strncasecmp(name + length - tail, suffix, tail) == 0 ? length - tail
                                                                                 : length;
}

/* The length of the folder's path without a last slash, which only the root has. */
static size_t bare_length(const char *folder)
{
    return strcmp(folder, "/") == 0 ? 0 : strlen(folder);
}

char *path_relative(const char *path, const char *folder)
{
    char *relative = alloc_string("");
    size_t shared = bare_length(folder);
    while (shared && (strncmp(path, folder, shared) != 0 || path[shared] != '/')) {
        alloc_append(&relative, "../");
        do
            shared--;
        while (shared && folder[shared] != '/');
    }
    alloc_append(&relative, "%s", path + shared + (path[shared] == '/'));
    return relative;
}

bool path_is_inside(const char *path, const char *folder)
{
    size_t length = bare_length(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/';
}
