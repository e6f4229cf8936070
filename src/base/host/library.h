/*
 * Shared libraries that are loaded at their first use. Linking a large one would add milliseconds
 * to every start, even of a command that never calls it.
 */
#pragma once

#include "base/error.h"

/* For a list of functions, X(prefix, name): a struct's pointer to each, and their names in order.
 */
#define LIBRARY_POINTER(prefix, name)                                                              \
    __typeof__(prefix##name) *name; // NOLINT(bugprone-macro-parentheses)
#define LIBRARY_NAME(prefix, name) #prefix #name,

/* Fills such a struct from the names, which end with NULL. The library stays loaded. */
bool host_library_load(const char *file, const char *const *names, void *pointers, Error *error);
