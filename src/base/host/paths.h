/* What the host knows of a file by its name. */
#pragma once

#include "base/error.h"

typedef enum { HOST_ORDINARY, HOST_FOLDER, HOST_LINK, HOST_BLOCK_DEVICE, HOST_OTHER } HostFileKind;

typedef struct FileStatus {
    HostFileKind kind;
    uint64_t size, volume, number; /* the last two tell it from every other file */
    int64_t modified_s;            /* since 1970 */
    uint32_t modified_ns;
} FileStatus;

/* These set errno if they fail. The second does not follow a link at the end of the path. */
bool file_status(const char *path, FileStatus *status);
bool file_link_status(const char *path, FileStatus *status);
bool file_is_readable(const char *path);
bool file_is_writable(const char *path);

bool file_status_same(const FileStatus *one, const FileStatus *other);

/* The characters that part a path. The first is '/', which every host takes. */
extern const char host_separators[];
/* The length of the "/", "C:\" or the like that a path begins with; 0 if it is relative. */
size_t host_root_length(const char *path);
/* Whether a file can have this relative path. Windows keeps some characters, and names like AUX. */
bool host_allows_path(const char *path);

/* A name beside `path` that no other process uses, for a file or folder in the making. free() it.
 */
char *file_draft_path(const char *path);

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

/* From the root, through every link, and parted by '/'. NULL if it is not there. free() it. */
char *file_real_path(const char *path);
/* The same, but the file itself need not exist. */
char *file_full_path(const char *path);

/* When it was last written, in nanoseconds since 1970; 0 if it is not there. */
int64_t file_modified_ns(const char *path);
/* Does nothing if the host refuses. */
void file_set_modified(const char *path, int64_t seconds);
