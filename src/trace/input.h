/* Reading the files that come with traces. Any of them may be gzipped. */
#pragma once

#include <stdio.h>

#include "base/file.h"
#include "base/gzip.h"

typedef struct InputFile {
    FILE *file;
    char *path;
    bool is_zipped;
    Inflater *member;       /* NULL between two members of a gzip file */
    uint8_t *buffers;       /* for the two ranges */
    ByteRange stored, text; /* read ahead: as the file holds it, and unzipped */
    const char *damage;
    int failure; /* an errno */
} InputFile;

/* Refuses an empty file, and a Git LFS pointer. */
bool trace_input_open(InputFile *input, const char *path, Error *error);
void trace_input_close(InputFile *input);

/* `got` is less than `size` only at the end of the file. */
bool trace_input_read(InputFile *input, void *to, size_t size, size_t *got, Error *error);

/* Fails, saying that the file ends inside `what`, unless all of it is there. */
bool trace_input_read_all(InputFile *input, void *to, size_t size, const char *what, Error *error);

/* As fgets(), of a `size` above 1. If it returns false, trace_input_ok() tells the end from a
 * fault. */
bool trace_input_line(InputFile *input, char *line, size_t size);
bool trace_input_at_end(InputFile *input);
bool trace_input_rewind(InputFile *input, Error *error);

/* Whether reading has met no fault so far. */
bool trace_input_ok(InputFile *input, Error *error);

/* The whole of a file, unzipped, and a zero byte after it. */
bool trace_input_read_file(const char *path, size_t limit, Bytes *bytes, Error *error);

/* Of the unzipped file. False if it cannot be read. */
bool trace_input_crc(const char *path, uint32_t *crc);

/* The path of `name` or `name`.gz in a folder, in any letter case, or NULL. free() it. */
char *trace_input_find(const char *folder, const char *name);
