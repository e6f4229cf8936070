/* Reading the files that come with traces. Any of them may be gzipped. */
#pragma once

#include <zlib.h>

#include "base/file.h"

typedef struct InputFile {
    gzFile file;
    char *path;
} InputFile;

/* Refuses an empty file, and a Git LFS pointer. */
bool trace_input_open(InputFile *input, const char *path, Error *error);
void trace_input_close(InputFile *input);

/* `got` is less than `size` only at the end of the file. */
bool trace_input_read(InputFile *input, void *to, size_t size, size_t *got, Error *error);

/* Fails, saying that the file ends inside `what`, unless all of it is there. */
bool trace_input_read_all(InputFile *input, void *to, size_t size, const char *what, Error *error);

/* Whether reading has met no fault so far. */
bool trace_input_ok(InputFile *input, Error *error);

/* The whole of a file, unzipped, and a zero byte after it. */
bool trace_input_read_file(const char *path, size_t limit, Bytes *bytes, Error *error);

/* Of the unzipped file. False if it cannot be read. */
bool trace_input_crc(const char *path, uint32_t *crc);

/* The path of `name` or `name`.gz in a folder, in any letter case, or NULL. free() it. */
char *trace_input_find(const char *folder, const char *name);
