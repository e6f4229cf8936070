/* An image file that is read and written in place. */
#pragma once

#include <stdio.h>

#include "base/error.h"

typedef struct HostFile {
    char *path;
    int descriptor;
    uint64_t size;
    bool writable;
} HostFile;

/* Refuses an empty file. One that the user may only read is opened, but not `writable`. */
bool host_file_open(HostFile *file, const char *path, bool write, Error *error);
/* Makes an empty file, and refuses a name that is taken. Sets errno if it fails. */
bool host_file_create(HostFile *file, const char *path);
/* Does nothing to a zeroed one. */
void host_file_close(HostFile *file);

/*
 * An empty file that is to become `path`, and that nobody may read who may not read `model`.
 * Finishing gives it that name, in one step, and leaves it open. Unless `keep`, or if that fails,
 * it is closed and removed instead, and false is returned.
 */
bool host_file_create_draft(HostFile *file, const char *path, const HostFile *model, Error *error);
bool host_file_finish_draft(HostFile *file, const char *path, bool keep, Error *error);

/* What it gains is zeros. */
bool host_file_resize(const HostFile *file, uint64_t size, Error *error);

/* Waits until all that was written is on the device. */
bool host_file_sync(const HostFile *file, Error *error);

/* One writer or many readers, until the file is closed or its process ends. */
bool host_file_lock(const HostFile *file, Error *error);

bool host_file_read(const HostFile *file, uint64_t offset, void *data, size_t size, Error *error);
bool host_file_write(const HostFile *file, uint64_t offset, const void *data, size_t size,
                     Error *error);

/* Skips what the host knows to be a hole. */
uint64_t host_file_next_data(const HostFile *file, uint64_t offset);

/* True if the file has this text at this offset. */
bool host_file_has(const HostFile *file, uint64_t offset, const char *magic);

/* Resizing and syncing for a stream that has been flushed. Both set errno if they fail. */
bool host_stream_resize(FILE *stream, uint64_t size);
bool host_stream_sync(FILE *stream);
