/* Paths are in the process's code page, which the program's manifest sets to UTF-8. */
#include "base/host/paths.h"

#include <ctype.h>
#include <errno.h>

#include "base/alloc.h"
#include "base/host/windows/errors.h"

/* A file's times count from 1601. */
#define TICKS_PER_S     INT64_C(10000000)
#define SECONDS_TO_1970 INT64_C(11644473600)

const char host_separators[] = "/\\";

size_t host_root_length(const char *path)
{
    size_t drive = isalpha((unsigned char)*path) && path[1] == ':' ? 2 : 0;
    return drive + (path[drive] == '/' || path[drive] == '\\');
}

/* The full path of a device is like \\.\AUX. */
static bool is_device(const char *name)
{
    char full[MAX_PATH] = "";
    GetFullPathNameA(name, sizeof full, full, NULL);
    return strncmp(full, "\\\\.\\", 4) == 0;
}

bool host_allows_path(const char *path)
{
    for (const char *c = path; *c; c++)
        if ((unsigned char)*c < ' ' || strchr("\"*:<>?|", *c))
            return false;
    char *names = alloc_string(path);
    bool allowed = true;
    for (char *rest = names; allowed && rest;)
        allowed = !is_device(strsep(&rest, host_separators));
    free(names);
    return allowed;
}

static HostFileKind kind_of(HANDLE file, DWORD attributes)
{
    /* Files in the cloud are reparse points too, but are no links. */
    FILE_ATTRIBUTE_TAG_INFO tag;
    if (attributes & FILE_ATTRIBUTE_REPARSE_POINT &&
        GetFileInformationByHandleEx(file, FileAttributeTagInfo, &tag, sizeof tag) &&
        IsReparseTagNameSurrogate(tag.ReparseTag))
        return HOST_LINK;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? HOST_FOLDER : HOST_ORDINARY;
}

static bool read_status(const char *path, bool follow, FileStatus *status)
{
    HANDLE file = windows_open(path, FILE_READ_ATTRIBUTES, WINDOWS_SHARE_ALL,
                               follow ? 0 : FILE_FLAG_OPEN_REPARSE_POINT);
    if (!file)
        return false;
    BY_HANDLE_FILE_INFORMATION found;
    *status = (FileStatus){.kind = HOST_OTHER};
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &found)) {
        int64_t ticks = (int64_t)load_le64(&found.ftLastWriteTime);
        *status = (FileStatus){
            kind_of(file, found.dwFileAttributes & ~(follow ? FILE_ATTRIBUTE_REPARSE_POINT : 0)),
            (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow,
            found.dwVolumeSerialNumber,
            (uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow,
            ticks / TICKS_PER_S - SECONDS_TO_1970,
            (uint32_t)(ticks % TICKS_PER_S * 100)};
    }
    CloseHandle(file);
    return true;
}

bool file_status(const char *path, FileStatus *status)
{
    return read_status(path, true, status);
}

bool file_link_status(const char *path, FileStatus *status)
{
    return read_status(path, false, status);
}

static bool allows(const char *path, DWORD access)
{
    HANDLE file = windows_open(path, access, WINDOWS_SHARE_ALL, 0);
    return file && CloseHandle(file);
}

bool file_is_readable(const char *path)
{
    return allows(path, FILE_READ_DATA);
}

/* For a folder, this is the right to add a file. Wine opens no folder with it. */
bool file_is_writable(const char *path)
{
    return allows(path, FILE_WRITE_DATA) || (errno != EACCES && file_is_folder(path));
}

char *file_draft_path(const char *path)
{
    return alloc_printf("%s.%lu.tmp", path, GetCurrentProcessId());
}

char *file_real_path(const char *path)
{
    static const char local[] = "\\\\?\\", remote[] = "\\\\?\\UNC\\";
    HANDLE file = windows_open(path, 0, WINDOWS_SHARE_ALL, 0);
    if (!file)
        return NULL;
    char name[4096];
    DWORD length = GetFinalPathNameByHandleA(file, name, sizeof name, VOLUME_NAME_DOS);
    CloseHandle(file);
    if (!length) /* as on some RAM disks */
        length = GetFullPathNameA(path, sizeof name, name, NULL);
    if (!length || length >= sizeof name)
        return NULL;
    char *real =
        strncmp(name, remote, strlen(remote)) == 0
            ? alloc_printf("//%s", name + strlen(remote))
            : alloc_string(name + (strncmp(name, local, strlen(local)) == 0 ? strlen(local) : 0));
    for (char *c = real; (c = strchr(c, '\\'));)
        *c = '/';
    return real;
}

void file_set_modified(const char *path, int64_t seconds)
{
    HANDLE file = windows_open(path, FILE_WRITE_ATTRIBUTES, WINDOWS_SHARE_ALL, 0);
    if (!file)
        return;
    FILETIME time;
    store_le64(&time, (uint64_t)(seconds + SECONDS_TO_1970) * TICKS_PER_S);
    SetFileTime(file, NULL, NULL, &time);
    CloseHandle(file);
}
