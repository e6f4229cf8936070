#include "base/path.h"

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
