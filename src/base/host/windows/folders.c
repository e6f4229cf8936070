#include "base/host/folders.h"

#include <errno.h>
#include <inttypes.h>

#include "base/alloc.h"
#include "base/host/windows/errors.h"
#include "base/path.h"

enum { PATH_UNITS = 4096 };

struct HostFolder {
    char *path;
    FileStatus status;
    HANDLE handle; /* while it is open, nobody can rename the folder */
    HANDLE lock;
};

static char *own_folder(const char *variable)
{
    const char *folder = getenv(variable);
    return folder && *folder ? path_join(folder, "z486xl") : NULL;
}

char *host_config_folder(void)
{
    return own_folder("APPDATA");
}

char *host_data_folder(void)
{
    return own_folder("LOCALAPPDATA");
}

static void add_from_registry(char ***list, size_t *count, HKEY key, const char *below,
                              const char *value)
{
    char path[PATH_UNITS];
    if (RegGetValueA(key, below, value, RRF_RT_REG_SZ, NULL, path, &(DWORD){sizeof path}) ==
        ERROR_SUCCESS)
        name_list_add(list, count, path);
}

char **host_steam_folders(void)
{
    char **list = NULL;
    add_from_registry(&list, &(size_t){0}, HKEY_CURRENT_USER, "Software\\Valve\\Steam",
                      "SteamPath");
    return list;
}

char **host_gog_folders(void)
{
    HKEY games;
    if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, "Software\\GOG.com\\Games", 0, KEY_READ | KEY_WOW64_32KEY,
                      &games) != ERROR_SUCCESS)
        return NULL;
    char **list = NULL, game[MAX_PATH];
    size_t count = 0;
    for (DWORD i = 0; RegEnumKeyA(games, i, game, sizeof game) == ERROR_SUCCESS; i++)
        add_from_registry(&list, &count, games, game, "path");
    RegCloseKey(games);
    return list;
}

/* The narrow form of these calls has no room for a long name in UTF-8. */
char **folder_list(const char *path)
{
    char *pattern = path_join(path, "*");
    WCHAR wide[PATH_UNITS] = {0};
    MultiByteToWideChar(CP_ACP, 0, pattern, -1, wide, PATH_UNITS - 1);
    free(pattern);
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileW(wide, &entry);
    /* Only the root of a drive can be quite empty. */
    if (!windows_check(listing != INVALID_HANDLE_VALUE))
        return errno == ENOENT && file_is_folder(path) ? alloc_zeroed(sizeof(char *)) : NULL;
    char **names = alloc_zeroed(sizeof *names), name[3 * MAX_PATH];
    size_t count = 0;
    do
        if (WideCharToMultiByte(CP_ACP, 0, entry.cFileName, -1, name, sizeof name, NULL, NULL) &&
            strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            name_list_add(&names, &count, name);
    while (FindNextFileW(listing, &entry));
    FindClose(listing);
    return names;
}

bool folder_make_new(const char *path)
{
    return windows_check(CreateDirectoryA(path, NULL));
}

/* Takes over `path`. */
static HostFolder *open_path(char *path, bool follow)
{
    HostFolder *folder = alloc_zeroed(sizeof *folder);
    folder->path = path;
    folder->handle = windows_open(path, FILE_LIST_DIRECTORY, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                  follow ? 0 : FILE_FLAG_OPEN_REPARSE_POINT);
    bool found = folder->handle && (follow ? file_status : file_link_status)(path, &folder->status);
    if (found && folder->status.kind == HOST_FOLDER)
        return folder;
    int cause = found ? ENOTDIR : errno;
    folder_close(folder);
    errno = cause;
    return NULL;
}

HostFolder *folder_open(const char *path)
{
    return open_path(alloc_string(path), true);
}

HostFolder *folder_open_in(const HostFolder *folder, const char *name)
{
    return open_path(path_join(folder->path, name), false);
}

void folder_close(HostFolder *folder)
{
    if (!folder)
        return;
    if (folder->lock) {
        ReleaseMutex(folder->lock);
        CloseHandle(folder->lock);
    }
    if (folder->handle)
        CloseHandle(folder->handle);
    free(folder->path);
    free(folder);
}

bool folder_status_in(const HostFolder *folder, const char *name, FileStatus *status)
{
    char *path = path_join(folder->path, name);
    bool ok = file_link_status(path, status);
    free(path);
    return ok;
}

bool folder_make_in(const HostFolder *folder, const char *name)
{
    char *path = path_join(folder->path, name);
    bool ok = folder_make_new(path);
    free(path);
    return ok;
}

bool folder_write_in(const HostFolder *folder, const char *name, const void *data, size_t size,
                     int64_t modified_s)
{
    char *hidden = file_draft_path(".z486xl"), *draft = path_join(folder->path, hidden),
         *path = path_join(folder->path, name);
    FILE *file = fopen(draft, "wbx");
    bool ok = file;
    if (file) {
        ok = fwrite(data, 1, size, file) == size;
        ok = fclose(file) == 0 && ok;
        file_set_modified(draft, modified_s);
        ok = ok && rename(draft, path) == 0;
        DeleteFileA(draft);
    }
    free(path);
    free(draft);
    free(hidden);
    return ok;
}

/* A folder takes no lock here, so a mutex is named after it. */
void folder_lock(HostFolder *folder)
{
    char *name = alloc_printf("Global\\z486xl-%" PRIx64 "-%" PRIx64, folder->status.volume,
                              folder->status.number);
    folder->lock = CreateMutexA(NULL, FALSE, name);
    free(name);
    if (folder->lock)
        WaitForSingleObject(folder->lock, INFINITE);
}
