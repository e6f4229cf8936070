/* The files that a command is told to write. An empty path is none, and "-" is standard output. */
#pragma once

#include "base/error.h"

typedef struct Paths {
    const char *const *list;
    size_t count;
} Paths;

#define PATHS(...)                                                                                 \
    ((Paths){(const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__}))})

static inline bool is_stdout(const char *path)
{
    return strcmp(path, "-") == 0;
}

static inline bool names_a_file(const char *path)
{
    return *path && !is_stdout(path);
}

/* Whether each could be written, and no two are one file. Nothing is touched. */
bool outputs_check(Paths outputs, Error *error);

/* Fails if one of the outputs is one of the inputs, which may be NULL. */
bool outputs_spare(Paths outputs, Paths inputs, Error *error);

/* For outputs that are not text: fails if one is "-". */
bool outputs_are_files(Paths outputs, Error *error);
