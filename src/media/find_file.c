#include "media/find_file.h"

#include <stdlib.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/host/folders.h"
#include "base/path.h"

/* `folder` is empty or ends in a slash. */
static char *find_in_folder(const char *folder, const char *name, bool *ambiguous)
{
    char *path = alloc_printf("%s%s", folder, name);
    if (file_exists(path))
        return path;
    unsigned matches = 0;
    char **listing = folder_list(*folder ? folder : ".");
    for (char **entry = listing; entry && *entry; entry++) {
        if (strcasecmp(*entry, name) == 0) {
            memcpy(path + strlen(folder), *entry, strlen(name));
            matches++;
        }
    }
    name_list_free(listing);
    if (matches == 1)
        return path;
    *ambiguous |= matches > 1;
    free(path);
    return NULL;
}

static char *follow(const char *folder, const char *name, bool *ambiguous)
{
    size_t root = host_root_length(name);
    char *parts = alloc_string(name + root), *rest = parts;
    char *path = root ? alloc_printf("%.*s", (int)root, name) : alloc_string(folder);
    while (path && rest) {
        char *found = find_in_folder(path, strsep(&rest, "/\\"), ambiguous);
        free(path);
        path = found ? alloc_printf("%s%s", found, rest ? "/" : "") : NULL;
        free(found);
    }
    free(parts);
    return path;
}

static const char *last_part(const char *path, const char *separators)
{
    const char *last = path;
    for (; *path; path++)
        if (strchr(separators, *path))
            last = path + 1;
    return last;
}

char *find_file_beside(const char *neighbour, const char *name, Error *error)
{
    char *folder = alloc_printf("%.*s", (int)(path_name(neighbour) - neighbour), neighbour);
    bool ambiguous = false;
    char *path = follow(folder, name, &ambiguous);
    if (!path && !ambiguous)
        path = follow(folder, last_part(name, "/\\:"), &ambiguous);
    if (!path)
        error_set(error, "%s%s: %s", folder, name,
                  ambiguous ? "several files have this name, in different letter case"
                            : "no such file");
    free(folder);
    return path;
}

char *find_file_with_extension(const char *neighbour, const char *extension, Error *error)
{
    const char *own = path_name(neighbour), *dot = strrchr(own, '.');
    char *name =
        alloc_printf("%.*s%s", (int)(dot ? (size_t)(dot - own) : strlen(own)), own, extension);
    char *path = find_file_beside(neighbour, name, error);
    free(name);
    return path;
}
