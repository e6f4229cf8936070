#include "base/host/file.h"

#include <errno.h>
#include <io.h>

#include "base/alloc.h"
#include "base/host/paths.h"
#include "base/host/windows/errors.h"

#include <winioctl.h> /* needs windows.h */

static HANDLE handle_of(const HostFile *file)
{
    return (HANDLE)_get_osfhandle(file->descriptor);
}

static bool check(bool ok, const HostFile *file, Error *error)
{
    return windows_check(ok) || error_from_errno(error, file->path);
}

static bool adopt(HostFile *file, HANDLE handle, const char *path, bool writable)
{
    int descriptor = _open_osfhandle((intptr_t)handle, 0);
    if (descriptor >= 0)
        *file =
            (HostFile){.path = alloc_string(path), .descriptor = descriptor, .writable = writable};
    else
        CloseHandle(handle);
    return descriptor >= 0;
}

bool host_file_open(HostFile *file, const char *path, bool write, Error *error)
{
    *file = (HostFile){0};
    FileStatus status;
    if (!file_status(path, &status))
        return error_from_errno(error, path);
    if (status.kind != HOST_ORDINARY)
        return error_set(error, "%s: %s", path,
                         status.kind == HOST_FOLDER ? strerror(EISDIR) : "not an ordinary file");
    if (!status.size)
        return error_set(error, "%s: the file is empty", path);

    HANDLE handle =
        write ? windows_open(path, GENERIC_READ | GENERIC_WRITE, WINDOWS_SHARE_ALL, 0) : NULL;
    if (write && !handle && GetLastError() == ERROR_SHARING_VIOLATION)
        return error_set(error, "%s: already in use, by another program", path);
    bool writable = handle;
    if (!handle)
        handle = windows_open(path, GENERIC_READ, WINDOWS_SHARE_ALL, 0);
    if (!handle || !adopt(file, handle, path, writable))
        return error_from_errno(error, path);
    file->size = status.size;
    return true;
}

void host_file_close(HostFile *file)
{
    if (file->path)
        _close(file->descriptor);
    free(file->path);
    *file = (HostFile){0};
}

/* The file is sparse, where the file system has such files. */
static bool create(HostFile *file, const char *path, const char *name, void *rights)
{
    *file = (HostFile){0};
    SECURITY_ATTRIBUTES security = {sizeof security, rights, FALSE};
    HANDLE handle = CreateFileA(path, GENERIC_READ | GENERIC_WRITE, WINDOWS_SHARE_ALL, &security,
                                CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
    if (!windows_check(handle != INVALID_HANDLE_VALUE))
        return false;
    DeviceIoControl(handle, FSCTL_SET_SPARSE, NULL, 0, NULL, 0, &(DWORD){0}, NULL);
    return adopt(file, handle, name, true);
}

bool host_file_create(HostFile *file, const char *path)
{
    return create(file, path, path, NULL);
}

/* A model that may only be read, such as one on a disc, has rights that would not suit a draft. */
bool host_file_create_draft(HostFile *file, const char *path, const HostFile *model, Error *error)
{
    enum { MOST_RIGHTS_BYTES = 1 << 16 };
    void *rights = alloc_zeroed(MOST_RIGHTS_BYTES);
    bool has_rights = file_is_writable(model->path) &&
                      GetKernelObjectSecurity(handle_of(model), DACL_SECURITY_INFORMATION, rights,
                                              MOST_RIGHTS_BYTES, &(DWORD){0});
    char *draft = file_draft_path(path);
    remove(draft);
    bool ok =
        create(file, draft, path, has_rights ? rights : NULL) || error_from_errno(error, path);
    free(draft);
    free(rights);
    return ok;
}

static bool resize(HANDLE handle, uint64_t size)
{
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = (LONGLONG)size};
    return SetFileInformationByHandle(handle, FileEndOfFileInfo, &end, sizeof end);
}

bool host_file_resize(const HostFile *file, uint64_t size, Error *error)
{
    return check(resize(handle_of(file), size), file, error);
}

bool host_file_sync(const HostFile *file, Error *error)
{
    return check(FlushFileBuffers(handle_of(file)), file, error);
}

static OVERLAPPED position(uint64_t offset)
{
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

/* A lock here bars reading too, so it is on a byte that no file reaches. */
bool host_file_lock(const HostFile *file, Error *error)
{
    OVERLAPPED at = position(UINT64_C(1) << 62);
    DWORD flags = LOCKFILE_FAIL_IMMEDIATELY | (file->writable ? LOCKFILE_EXCLUSIVE_LOCK : 0);
    if (LockFileEx(handle_of(file), flags, 0, 1, 0, &at) || GetLastError() != ERROR_LOCK_VIOLATION)
        return true;
    return error_set(error, "%s: already in use, by another emulator or in another drive",
                     file->path);
}

bool host_file_read(const HostFile *file, uint64_t offset, void *data, size_t size, Error *error)
{
    OVERLAPPED at = position(offset);
    DWORD count = 0;
    return check(ReadFile(handle_of(file), data, (DWORD)size, &count, &at) ||
                     GetLastError() == ERROR_HANDLE_EOF,
                 file, error) &&
           (count == size || error_set(error, "%s: truncated", file->path));
}

bool host_file_write(const HostFile *file, uint64_t offset, const void *data, size_t size,
                     Error *error)
{
    for (size_t done = 0; done < size;) {
        OVERLAPPED at = position(offset + done);
        DWORD count = 0;
        if (!check(WriteFile(handle_of(file), (const uint8_t *)data + done,
                             (DWORD)MIN(size - done, INT32_MAX), &count, &at) &&
                       count,
                   file, error))
            return false;
        done += count;
    }
    return true;
}

uint64_t host_file_next_data(const HostFile *file, uint64_t offset)
{
    FILE_ALLOCATED_RANGE_BUFFER rest = {.FileOffset.QuadPart = (LONGLONG)offset,
                                        .Length.QuadPart = (LONGLONG)(file->size - offset)},
                                first;
    DWORD count = 0;
    if (!DeviceIoControl(handle_of(file), FSCTL_QUERY_ALLOCATED_RANGES, &rest, sizeof rest, &first,
                         sizeof first, &count, NULL) &&
        GetLastError() != ERROR_MORE_DATA)
        return offset;
    return count ? MAX((uint64_t)first.FileOffset.QuadPart, offset) : file->size;
}

bool host_stream_resize(FILE *stream, uint64_t size)
{
    return windows_check(resize((HANDLE)_get_osfhandle(_fileno(stream)), size));
}

bool host_stream_sync(FILE *stream)
{
    return _commit(_fileno(stream)) == 0;
}
