/* What the host knows of a file by its name. */
#pragma once

#include "base/error.h"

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

/* Whether both names lead to one ordinary file or block device that exists. */
bool file_same(const char *one, const char *other);

bool file_exists(const char *path);
bool file_check_readable(const char *path, Error *error);

/* Of an ordinary file; 0 for anything else. */
uint64_t file_size(const char *path);

/* From the root, through every link. The file itself need not exist. free() it. */
char *file_full_path(const char *path);

/* When it was last written, in nanoseconds since 1970; 0 if it is not there. */
int64_t file_modified_ns(const char *path);
/* Does nothing if the host refuses. */
void file_set_modified(const char *path, int64_t seconds);
