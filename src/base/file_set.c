#include "base/file_set.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/file.h"

void file_set_add_option(FileSet *set, const char *path, const char *option)
{
    if (!path || !file_same(path, path))
        return;
    set->files = alloc_resize(set->files, (set->count + 1) * sizeof *set->files);
    set->files[set->count++] = (UsedFile){alloc_string(path), option};
}

void file_set_add(FileSet *set, const char *path)
{
    file_set_add_option(set, path, NULL);
}

void file_set_add_all(FileSet *set, const FileSet *other)
{
    for (size_t i = 0; i < other->count; i++)
        file_set_add_option(set, other->files[i].path, other->files[i].option);
}

void file_set_free(FileSet *set)
{
    for (size_t i = 0; i < set->count; i++)
        free(set->files[i].path);
    free(set->files);
    *set = (FileSet){0};
}

static const UsedFile *find(const FileSet *set, const char *path)
{
    for (size_t i = 0; i < set->count; i++)
        if (file_same(path, set->files[i].path))
            return &set->files[i];
    return NULL;
}

bool file_set_has(const FileSet *set, const char *path)
{
    return find(set, path);
}

bool file_set_spares(const FileSet *set, const char *path, Error *error)
{
    const UsedFile *used = find(set, path);
    return !used || error_set(error, "%s: is %s%s, and will not be overwritten", path,
                              used->option ? "the machine's " : "an input of this run",
                              used->option ? used->option : "");
}
