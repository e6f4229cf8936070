/* Taking paths apart and putting them together. None of this looks at a file. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* What follows the last of the host's separators. */
const char *path_name(const char *path);

/* The folder that holds a file. free() it. */
char *path_folder(const char *path);

/* The folder above a folder, which may end in . or .. too. free() it. */
char *path_above(const char *folder);

/* Joins a path to a folder that is given from the root, and works out each . and .. in it. */
char *path_follow(const char *folder, const char *path);

/* free() it. */
char *path_join(const char *folder, const char *name);

/* The length of `name` less `suffix`, in any letter case; its whole length if it ends otherwise. */
size_t path_stem_length(const char *name, size_t length, const char *suffix);

/* The way to a path from a folder, with ".." where needed. Both are full paths. free() it. */
char *path_relative(const char *path, const char *folder);

/* Whether the path is in the folder or below it. Both are as file_full_path() gives them. */
bool path_is_inside(const char *path, const char *folder);
