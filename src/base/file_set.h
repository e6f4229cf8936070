/* The files that a run uses, which none of its outputs may replace. */
#pragma once

#include "base/error.h"

typedef struct UsedFile {
    char *path;
    const char *option; /* the machine's option that names it, or NULL; borrowed */
} UsedFile;

/* Zeroed, it is empty. */
typedef struct FileSet {
    UsedFile *files;
    size_t count;
} FileSet;

/* Ignores NULL, and a path that leads to no ordinary file or block device. */
void file_set_add(FileSet *set, const char *path);
void file_set_add_option(FileSet *set, const char *path, const char *option);
void file_set_add_all(FileSet *set, const FileSet *other);
/* Leaves it empty. */
void file_set_free(FileSet *set);

/* By any name that leads to the file. */
bool file_set_has(const FileSet *set, const char *path);
/* Fails if the path leads to one of them. */
bool file_set_spares(const FileSet *set, const char *path, Error *error);
