#include "base/host/libc.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/host/paths.h"
#include "base/host/windows/errors.h"

void *memmem(const void *block, size_t size, const void *wanted, size_t length)
{
    for (const char *at = block; size >= length; at++, size--)
        if (!length || (*at == *(const char *)wanted && memcmp(at, wanted, length) == 0))
            return (char *)at;
    return NULL;
}

char *stpcpy(char *to, const char *from)
{
    while ((*to = *from++))
        to++;
    return to;
}

char *strcasestr(const char *text, const char *wanted)
{
    for (size_t length = strlen(wanted); _strnicmp(text, wanted, length) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

char *strsep(char **rest, const char *separators)
{
    char *start = *rest, *end = start ? strpbrk(start, separators) : NULL;
    if (end)
        *end++ = 0;
    *rest = end;
    return start;
}

FILE *windows_fopen(const char *path, const char *mode)
{
    bool both = strchr(mode, '+');
    int flags = _O_BINARY | _O_NOINHERIT | (both ? _O_RDWR : *mode == 'r' ? _O_RDONLY : _O_WRONLY);
    if (*mode != 'r')
        flags |=
            _O_CREAT | (*mode == 'a' ? _O_APPEND : _O_TRUNC) | (strchr(mode, 'x') ? _O_EXCL : 0);
    int descriptor = _open(path, flags, _S_IREAD | _S_IWRITE);
    if (descriptor >= 0)
        return _fdopen(descriptor, (char[]){*mode, 'b', both ? '+' : 0, 0});
    int cause = errno;
    errno = file_is_folder(path) ? EISDIR : cause;
    return NULL;
}

static bool move(const char *from, const char *to)
{
    return windows_check(MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH));
}

/* Replaces an open file in one step. Only NTFS can. */
static bool move_as_posix(const char *from, const char *to)
{
    enum { RENAME_WITH_FLAGS = 22, REPLACE_IF_EXISTS = 1, POSIX_SEMANTICS = 2, PATH_UNITS = 4096 };
    struct {
        DWORD flags;
        HANDLE folder;
        DWORD name_bytes;
        WCHAR name[PATH_UNITS];
    } request = {.flags = REPLACE_IF_EXISTS | POSIX_SEMANTICS}; /* FILE_RENAME_INFO */
    char full[PATH_UNITS];
    DWORD length = GetFullPathNameA(to, sizeof full, full, NULL);
    if (!length || length >= sizeof full)
        return false;
    request.name_bytes =
        sizeof(WCHAR) * MultiByteToWideChar(CP_ACP, 0, full, (int)length, request.name, PATH_UNITS);
    HANDLE file = windows_open(from, DELETE, WINDOWS_SHARE_ALL, 0);
    if (!file)
        return false;
    bool ok = SetFileInformationByHandle(file, (FILE_INFO_BY_HANDLE_CLASS)RENAME_WITH_FLAGS,
                                         &request, sizeof request);
    CloseHandle(file);
    return ok;
}

/* Elsewhere an open file can only be moved aside. A failure puts it back. */
static bool move_over_open_file(const char *from, const char *to)
{
    if (move_as_posix(from, to))
        return true;
    char *aside = alloc_printf("%s.%lu-%llu.old", to, GetCurrentProcessId(), GetTickCount64());
    bool moved = move(to, aside), ok = moved && move(from, to);
    if (ok)
        remove(aside);
    else if (moved)
        MoveFileA(aside, to);
    free(aside);
    return ok;
}

int windows_rename(const char *from, const char *to)
{
    /* A virus scanner or the search index may hold a new file for a moment. */
    enum { TRIES = 10, PAUSE_MS = 50 };
    for (int tries = 1;; tries++) {
        if (move(from, to) || (errno == EACCES && file_size(to) && move_over_open_file(from, to)))
            return 0;
        if (errno != EACCES || tries == TRIES)
            return -1;
        Sleep(PAUSE_MS);
    }
}

int windows_remove(const char *path)
{
    DWORD attributes = GetFileAttributesA(path);
    if (!windows_check(attributes != INVALID_FILE_ATTRIBUTES))
        return -1;
    if (attributes & FILE_ATTRIBUTE_READONLY)
        SetFileAttributesA(path, attributes & ~FILE_ATTRIBUTE_READONLY);
    return windows_check(attributes & FILE_ATTRIBUTE_DIRECTORY ? RemoveDirectoryA(path)
                                                               : DeleteFileA(path))
               ? 0
               : -1;
}
