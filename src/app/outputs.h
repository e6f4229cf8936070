/* The files that a command is told to write. An empty path is none, and "-" is standard output. */
#pragma once

#include "base/output_kind.h"

typedef struct Output {
    const char *path;
    OutputKind kind;
} Output;

typedef struct Outputs {
    const Output *list;
    size_t count;
} Outputs;

#define OUTPUTS(...) ((Outputs){(Output[]){__VA_ARGS__}, COUNT_OF(((Output[]){__VA_ARGS__}))})

static inline bool is_stdout(const char *path)
{
    return strcmp(path, "-") == 0;
}

static inline bool names_a_file(const char *path)
{
    return *path && !is_stdout(path);
}

/* Whether each passes output_check(), and no two are one file. Nothing is touched. */
bool outputs_check(Outputs outputs, const FileSet *inputs, Error *error);
