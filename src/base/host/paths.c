#include "base/host/paths.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/path.h"

static bool write_file(const char *path, const void *data, size_t size, bool sync)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool ok = fwrite(data, 1, size, file) == size && fflush(file) == 0 &&
              (!sync || fsync(fileno(file)) == 0);
    return fclose(file) == 0 && ok;
}

bool file_replace(const char *path, const void *data, size_t size, Error *error)
{
    /* Renaming would put a plain file in the place of a device or a pipe. */
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return write_file(path, data, size, false) || error_from_errno(error, path);

    char *linked = realpath(path, NULL);
    const char *target = linked ? linked : path;
    char *draft = alloc_printf("%s.%ld.tmp", target, (long)getpid());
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
    char *real = realpath(path, NULL);
    char *copy = real ? real : alloc_string(path);
    bool writable = access(dirname(copy), W_OK | X_OK) == 0;
    free(copy);
    return writable;
}

static bool is_writable(const char *path)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists ? S_ISDIR(status.st_mode) : !*path || path[strlen(path) - 1] == '/') {
        errno = EISDIR;
        return false;
    }
    if (!exists)
        return errno == ENOENT && folder_is_writable(path);
    return access(path, W_OK) == 0 && (!S_ISREG(status.st_mode) || folder_is_writable(path));
}

bool file_check_writable(const char *path, Error *error)
{
    return is_writable(path) || error_from_errno(error, path);
}

bool file_is_special(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

bool file_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_is_empty_folder(const char *path)
{
    DIR *listing = opendir(path);
    if (!listing)
        return false;
    bool empty = true;
    for (struct dirent *entry; empty && (entry = readdir(listing));)
        empty = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0;
    closedir(listing);
    return empty;
}

bool file_same(const char *one, const char *other)
{
    struct stat a, b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 &&
           (S_ISREG(a.st_mode) || S_ISBLK(a.st_mode)) && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool file_check_readable(const char *path, Error *error)
{
    return access(path, R_OK) == 0 || error_from_errno(error, path);
}

uint64_t file_size(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
}

char *file_full_path(const char *path)
{
    char *full = realpath(path, NULL);
    if (full)
        return full;
    char *folder = path_folder(path), *full_folder = realpath(folder, NULL);
    full = full_folder ? path_join(full_folder, path_name(path)) : alloc_string(path);
    free(full_folder);
    free(folder);
    return full;
}

int64_t file_modified_ns(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    return (int64_t)((uint64_t)status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec);
}

void file_set_modified(const char *path, int64_t seconds)
{
    utimensat(AT_FDCWD, path, (struct timespec[]){{0, UTIME_NOW}, {(time_t)seconds, 0}}, 0);
}
