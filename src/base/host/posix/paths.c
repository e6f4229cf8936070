#include "base/host/paths.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/host/posix/status.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

const char host_separators[] = "/";

size_t host_root_length(const char *path)
{
    return *path == '/';
}

bool host_allows_path(UNUSED const char *path)
{
    return true;
}

bool posix_status(int folder, const char *path, int flags, FileStatus *status)
{
    struct stat found;
    if (fstatat(folder, path, &found, flags) != 0)
        return false;
    HostFileKind kind = S_ISREG(found.st_mode)   ? HOST_ORDINARY
                        : S_ISDIR(found.st_mode) ? HOST_FOLDER
                        : S_ISLNK(found.st_mode) ? HOST_LINK
                        : S_ISBLK(found.st_mode) ? HOST_BLOCK_DEVICE
                                                 : HOST_OTHER;
    *status = (FileStatus){kind,         found.st_size,        found.st_dev,
                           found.st_ino, found.st_mtim.tv_sec, (uint32_t)found.st_mtim.tv_nsec};
    return true;
}

bool file_status(const char *path, FileStatus *status)
{
    return posix_status(AT_FDCWD, path, 0, status);
}

bool file_link_status(const char *path, FileStatus *status)
{
    return posix_status(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, status);
}

bool file_is_readable(const char *path)
{
    return access(path, R_OK | (file_is_folder(path) ? X_OK : 0)) == 0;
}

bool file_is_writable(const char *path)
{
    return access(path, W_OK | (file_is_folder(path) ? X_OK : 0)) == 0;
}

char *file_draft_path(const char *path)
{
    return alloc_printf("%s.%ld.tmp", path, (long)getpid());
}

char *file_real_path(const char *path)
{
    return realpath(path, NULL);
}

void file_set_modified(const char *path, int64_t seconds)
{
    utimensat(AT_FDCWD, path, (struct timespec[]){{0, UTIME_NOW}, {(time_t)seconds, 0}}, 0);
}
