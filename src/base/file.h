/* Whole files. */
#pragma once

#include "base/host/paths.h"

typedef struct Bytes {
    uint8_t *data; /* free() it */
    size_t size;
} Bytes;

/* Refuses a file of more than `limit` bytes. A zero byte follows the data, for the sake of text. */
bool file_read(const char *path, size_t limit, Bytes *bytes, Error *error);

/* That refusal, for a limit in whole KiB. Returns false. */
bool file_too_large(const char *path, size_t limit, Error *error);

/* Reads up to `room` bytes of an ordinary file, and returns how many. Of any other, none. */
size_t file_read_start(const char *path, void *start, size_t room);

/* Of UTF-8's, at the start of a text: 3 or 0. */
static inline size_t byte_order_mark_bytes(const char *text)
{
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}
