#include "base/host/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/host/paths.h"

static bool measure(HostFile *file, Error *error)
{
    struct stat status;
    if (fstat(file->descriptor, &status) != 0)
        return error_from_errno(error, file->path);
    if (S_ISDIR(status.st_mode))
        return error_set(error, "%s: %s", file->path, strerror(EISDIR));
    off_t size = lseek(file->descriptor, 0, SEEK_END);
    if (size < 0 || !(S_ISREG(status.st_mode) || S_ISBLK(status.st_mode)))
        return error_set(error, "%s: not an ordinary file", file->path);
    file->size = size;
    return size > 0 || error_set(error, "%s: the file is empty", file->path);
}

bool host_file_open(HostFile *file, const char *path, bool write, Error *error)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    const int flags = O_CLOEXEC | O_NONBLOCK;
    int descriptor = open(path, flags | (write ? O_RDWR : O_RDONLY));
    if (descriptor < 0 && write && (errno == EACCES || errno == EROFS || errno == EPERM)) {
        write = false;
        descriptor = open(path, flags | O_RDONLY);
    }
    *file = (HostFile){0};
    if (descriptor < 0)
        return error_from_errno(error, path);
    *file = (HostFile){.path = alloc_string(path), .descriptor = descriptor, .writable = write};
    if (measure(file, error))
        return true;
    host_file_close(file);
    return false;
}

void host_file_close(HostFile *file)
{
    if (file->path)
        close(file->descriptor);
    free(file->path);
    *file = (HostFile){0};
}

static bool create(HostFile *file, const char *path, const char *name, mode_t mode)
{
    int descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode & DEFFILEMODE);
    *file = (HostFile){0};
    if (descriptor >= 0)
        *file = (HostFile){.path = alloc_string(name), .descriptor = descriptor, .writable = true};
    return file->path;
}

bool host_file_create(HostFile *file, const char *path)
{
    return create(file, path, path, DEFFILEMODE);
}

bool host_file_create_draft(HostFile *file, const char *path, const HostFile *model, Error *error)
{
    struct stat status = {.st_mode = S_IRUSR | S_IWUSR};
    fstat(model->descriptor, &status);
    char *draft = file_draft_path(path);
    remove(draft);
    bool ok = create(file, draft, path, status.st_mode) || error_from_errno(error, path);
    free(draft);
    return ok;
}

bool host_file_sync(const HostFile *file, Error *error)
{
    return fsync(file->descriptor) == 0 || error_from_errno(error, file->path);
}

bool host_file_resize(const HostFile *file, uint64_t size, Error *error)
{
    return ftruncate(file->descriptor, (off_t)size) == 0 || error_from_errno(error, file->path);
}

/* A file system that has no locks is no reason to refuse the file. */
bool host_file_lock(const HostFile *file, Error *error)
{
    if (flock(file->descriptor, (file->writable ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0 ||
        errno != EWOULDBLOCK)
        return true;
    return error_set(error, "%s: already in use, by another emulator or in another drive",
                     file->path);
}

bool host_file_read(const HostFile *file, uint64_t offset, void *data, size_t size, Error *error)
{
    ssize_t count = pread(file->descriptor, data, size, (off_t)offset);
    if (count < 0)
        return error_from_errno(error, file->path);
    return (size_t)count == size || error_set(error, "%s: truncated", file->path);
}

bool host_file_write(const HostFile *file, uint64_t offset, const void *data, size_t size,
                     Error *error)
{
    /* After a short write, the next one gives the cause. */
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(file->descriptor, (const uint8_t *)data + done, size - done,
                               (off_t)(offset + done));
        if (count <= 0)
            return error_from_errno(error, file->path);
        done += count;
    }
    return true;
}

uint64_t host_file_next_data(const HostFile *file, uint64_t offset)
{
    off_t found = lseek(file->descriptor, (off_t)offset, SEEK_DATA);
    if (found >= 0)
        return found;
    return errno == ENXIO ? file->size : offset;
}

bool host_stream_resize(FILE *stream, uint64_t size)
{
    return ftruncate(fileno(stream), (off_t)size) == 0;
}

bool host_stream_sync(FILE *stream)
{
    return fsync(fileno(stream)) == 0;
}
