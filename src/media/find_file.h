/* Files that are named as Windows would name them. */
#pragma once

#include "base/error.h"

/*
 * Finds `name`, which may have either kind of slash and any letter case, from the folder that
 * holds `neighbour`; failing that, its last part alone. Returns a path to free(), or NULL.
 */
char *find_file_beside(const char *neighbour, const char *name, Error *error);

/* The same, for the file whose name is the neighbour's with another extension, such as ".img". */
char *find_file_with_extension(const char *neighbour, const char *extension, Error *error);
