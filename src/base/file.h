/* Whole files. */
#pragma once

#include "base/error.h"

typedef struct Bytes {
    uint8_t *data; /* free() it */
    size_t size;
} Bytes;

/* Refuses a file of more than `limit` bytes. A zero byte follows the data, for the sake of text. */
bool file_read(const char *path, size_t limit, Bytes *bytes, Error *error);

/* Replaces the file in one step, so that a failure or a kill leaves the old one whole. */
bool file_replace(const char *path, const void *data, size_t size, Error *error);

/* Whether file_replace() could write there, without touching anything. */
bool file_check_writable(const char *path, Error *error);

/* Whether both names lead to one ordinary file that exists. */
bool file_same(const char *one, const char *other);
