#include "base/host/paths.h"

#include <errno.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/host/file.h"
#include "base/host/folders.h"
#include "base/path.h"

static bool write_file(const char *path, const void *data, size_t size, bool sync)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool ok = fwrite(data, 1, size, file) == size && fflush(file) == 0 &&
              (!sync || host_stream_sync(file));
    return fclose(file) == 0 && ok;
}

bool file_replace(const char *path, const void *data, size_t size, Error *error)
{
    /* Renaming would put a plain file in the place of a device or a pipe. */
    FileStatus status;
    if (file_status(path, &status) && status.kind != HOST_ORDINARY)
        return write_file(path, data, size, false) || error_from_errno(error, path);

    char *linked = file_real_path(path);
    const char *target = linked ? linked : path;
    char *draft = file_draft_path(target);
    bool ok = write_file(draft, data, size, true) && rename(draft, target) == 0;
    if (!ok) {
        error_from_errno(error, path);
        remove(draft);
    }
    free(draft);
    free(linked);
    return ok;
}

/* file_replace() writes a draft beside the file, so the folder must be writable too. */
static bool folder_is_writable(const char *path)
{
    char *real = file_real_path(path), *folder = path_folder(real ? real : path);
    bool writable = file_is_writable(folder);
    free(folder);
    free(real);
    return writable;
}

static bool is_replaceable(const char *path)
{
    FileStatus status;
    bool exists = file_status(path, &status);
    if (exists ? status.kind == HOST_FOLDER : !*path_name(path)) {
        errno = EISDIR;
        return false;
    }
    if (!exists)
        return errno == ENOENT && folder_is_writable(path);
    return file_is_writable(path) && (status.kind != HOST_ORDINARY || folder_is_writable(path));
}

bool file_check_writable(const char *path, Error *error)
{
    return is_replaceable(path) || error_from_errno(error, path);
}

bool file_is_special(const char *path)
{
    FileStatus status;
    return file_status(path, &status) && status.kind != HOST_ORDINARY && status.kind != HOST_FOLDER;
}

bool file_is_folder(const char *path)
{
    FileStatus status;
    return file_status(path, &status) && status.kind == HOST_FOLDER;
}

bool file_is_empty_folder(const char *path)
{
    char **names = folder_list(path);
    bool empty = names && !*names;
    name_list_free(names);
    return empty;
}

bool file_status_same(const FileStatus *one, const FileStatus *other)
{
    return one->volume == other->volume && one->number == other->number;
}

bool file_same(const char *one, const char *other)
{
    FileStatus a, b;
    return file_status(one, &a) && file_status(other, &b) &&
           (a.kind == HOST_ORDINARY || a.kind == HOST_BLOCK_DEVICE) && file_status_same(&a, &b);
}

bool file_exists(const char *path)
{
    return file_status(path, &(FileStatus){0});
}

bool file_check_readable(const char *path, Error *error)
{
    return file_is_readable(path) || error_from_errno(error, path);
}

uint64_t file_size(const char *path)
{
    FileStatus status;
    return file_status(path, &status) && status.kind == HOST_ORDINARY ? status.size : 0;
}

char *file_full_path(const char *path)
{
    char *full = file_real_path(path);
    if (full)
        return full;
    char *folder = path_folder(path), *full_folder = file_real_path(folder);
    full = full_folder ? path_join(full_folder, path_name(path)) : alloc_string(path);
    free(full_folder);
    free(folder);
    return full;
}

int64_t file_modified_ns(const char *path)
{
    FileStatus status;
    if (!file_status(path, &status))
        return 0;
    return (int64_t)((uint64_t)status.modified_s * 1000000000 + status.modified_ns);
}
