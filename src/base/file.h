/* Whole files. */
#pragma once

#include "base/error.h"

typedef struct Bytes {
    uint8_t *data; /* free() it */
    size_t size;
} Bytes;

/* Refuses a file of more than `limit` bytes. A zero byte follows the data, for the sake of text. */
bool file_read(const char *path, size_t limit, Bytes *bytes, Error *error);

/* That refusal, for a limit in whole KiB. Returns false. */
bool file_too_large(const char *path, size_t limit, Error *error);

/* Replaces the file in one step, so that a failure or a kill leaves the old one whole. */
bool file_replace(const char *path, const void *data, size_t size, Error *error);

/* Whether file_replace() could write there, without touching anything. */
bool file_check_writable(const char *path, Error *error);

/*
 * Whether it is there, but is a pipe or a device. Opening one may wait for ever, and a look at it
 * takes its bytes away, so such a file is read only where the user names it, and only once.
 */
bool file_is_special(const char *path);

bool file_is_folder(const char *path);
bool file_is_empty_folder(const char *path);

/* Whether both names lead to one ordinary file that exists. */
bool file_same(const char *one, const char *other);

/* Of UTF-8's, at the start of a text: 3 or 0. */
static inline size_t byte_order_mark_bytes(const char *text)
{
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}
