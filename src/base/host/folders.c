#include "base/host/folders.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/path.h"

void name_list_add(char ***list, size_t *count, const char *name)
{
    bool is_power_of_two = (*count & (*count - 1)) == 0;
    if (is_power_of_two)
        *list = alloc_resize(*list, (2 * *count + 2) * sizeof(char *));
    (*list)[(*count)++] = alloc_string(name);
    (*list)[*count] = NULL;
}

void name_list_free(char **list)
{
    for (char **name = list; name && *name; name++)
        free(*name);
    free(list);
}

bool folder_make(const char *path, Error *error)
{
    if (file_is_folder(path))
        return true;
    char *above = path_folder(path);
    bool ok = strcmp(above, path) == 0 || folder_make(above, error);
    free(above);
    return ok && (folder_make_new(path) || (errno == EEXIST && file_is_folder(path)) ||
                  error_from_errno(error, path));
}

void folder_remove(const char *path)
{
    FileStatus status;
    char **names =
        file_link_status(path, &status) && status.kind == HOST_FOLDER ? folder_list(path) : NULL;
    for (char **name = names; name && *name; name++) {
        char *inner = path_join(path, *name);
        folder_remove(inner);
        free(inner);
    }
    name_list_free(names);
    remove(path);
}

bool folder_replace(const char *draft, const char *path, Error *error)
{
    char *old = alloc_printf("%s.old", draft);
    bool moved = rename(path, old) == 0;
    bool ok = rename(draft, path) == 0 || error_from_errno(error, path);
    if (moved && !ok)
        rename(old, path);
    else if (moved)
        folder_remove(old);
    free(old);
    return ok;
}
