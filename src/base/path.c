#include "base/path.h"

#include <stdlib.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/host/paths.h"

static bool is_separator(char c)
{
    return c && strchr(host_separators, c);
}

const char *path_name(const char *path)
{
    const char *first = path + host_root_length(path), *name = first + strlen(first);
    while (name > first && !is_separator(name[-1]))
        name--;
    return name;
}

char *path_folder(const char *path)
{
    size_t length = (size_t)(path_name(path) - path), root = host_root_length(path);
    if (!length)
        return alloc_string(".");
    return alloc_printf("%.*s", (int)MAX(length - 1, root), path);
}

char *path_join(const char *folder, const char *name)
{
    return alloc_printf("%s%s%s", folder, *path_name(folder) ? "/" : "", name);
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
    for (char *part = strtok_r(parts, host_separators, &rest); part;
         part = strtok_r(NULL, host_separators, &rest)) {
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
    size_t length = strlen(folder);
    return length - (length && folder[length - 1] == '/');
}

char *path_relative(const char *path, const char *folder)
{
    /* No way leads from one drive to another. */
    if (strncasecmp(path, folder, host_root_length(folder)) != 0)
        return alloc_string(path);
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
