#include "base/host/folders.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/host/file.h"
#include "base/host/posix/status.h"
#include "base/path.h"

#ifdef __APPLE__
#define CONFIG_IN_HOME "Library/Application Support"
#define DATA_IN_HOME   CONFIG_IN_HOME
#else
#define CONFIG_IN_HOME ".config"
#define DATA_IN_HOME   ".local/share"
#endif

struct HostFolder {
    int descriptor;
};

static char *xdg_folder(const char *variable, const char *in_home)
{
    const char *folder = getenv(variable), *home = getenv("HOME");
    if (folder && *folder)
        return path_join(folder, "z486xl");
    return home && *home ? alloc_printf("%s/%s/z486xl", home, in_home) : NULL;
}

char *host_config_folder(void)
{
    return xdg_folder("XDG_CONFIG_HOME", CONFIG_IN_HOME);
}

char *host_data_folder(void)
{
    return xdg_folder("XDG_DATA_HOME", DATA_IN_HOME);
}

/* The patterns end with NULL. */
static char **find_in_home(const char *const *patterns)
{
    char **list = NULL;
    size_t count = 0;
    for (; *patterns; patterns++) {
        glob_t found = {0};
        if (glob(*patterns, GLOB_TILDE, NULL, &found) == 0)
            for (size_t i = 0; i < found.gl_pathc; i++)
                name_list_add(&list, &count, found.gl_pathv[i]);
        globfree(&found);
    }
    return list;
}

char **host_steam_folders(void)
{
    return find_in_home((const char *[]){("~/" DATA_IN_HOME "/Steam"), "~/.steam/steam",
                                         "~/.var/app/com.valvesoftware.Steam/.local/share/Steam",
                                         "~/snap/steam/common/.local/share/Steam", NULL});
}

/* GOG's installer, Heroic, Lutris and plain Wine. */
char **host_gog_folders(void)
{
    return find_in_home((const char *[]){"~/GOG Games/*", "~/Games/Heroic/*",
                                         "~/Games/gog/*/drive_c/GOG Games/*",
                                         "~/.wine/drive_c/GOG Games/*", NULL});
}

char **folder_list(const char *path)
{
    DIR *listing = opendir(path);
    if (!listing)
        return NULL;
    char **names = alloc_zeroed(sizeof *names);
    size_t count = 0;
    for (struct dirent *entry; (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            name_list_add(&names, &count, entry->d_name);
    closedir(listing);
    return names;
}

bool folder_make_new(const char *path)
{
    return mkdir(path, 0777) == 0;
}

static HostFolder *open_at(int above, const char *name, int flags)
{
    int descriptor = openat(above, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC | flags);
    if (descriptor < 0)
        return NULL;
    HostFolder *folder = alloc_zeroed(sizeof *folder);
    folder->descriptor = descriptor;
    return folder;
}

HostFolder *folder_open(const char *path)
{
    return open_at(AT_FDCWD, path, 0);
}

HostFolder *folder_open_in(const HostFolder *folder, const char *name)
{
    return open_at(folder->descriptor, name, O_NOFOLLOW);
}

void folder_close(HostFolder *folder)
{
    if (folder)
        close(folder->descriptor);
    free(folder);
}

bool folder_status_in(const HostFolder *folder, const char *name, FileStatus *status)
{
    return posix_status(folder->descriptor, name, AT_SYMLINK_NOFOLLOW, status);
}

bool folder_make_in(const HostFolder *folder, const char *name)
{
    return mkdirat(folder->descriptor, name, 0777) == 0;
}

bool folder_write_in(const HostFolder *folder, const char *name, const void *data, size_t size,
                     int64_t modified_s)
{
    int at = folder->descriptor;
    char *draft = file_draft_path(".z486xl");
    HostFile file = {draft, openat(at, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666),
                     .writable = true};
    bool ok = file.descriptor >= 0;
    if (ok) {
        ok = host_file_write(&file, 0, data, size, &(Error){0});
        futimens(file.descriptor, (struct timespec[]){{0, UTIME_NOW}, {(time_t)modified_s, 0}});
        ok = close(file.descriptor) == 0 && ok && renameat(at, draft, at, name) == 0;
        int cause = errno;
        unlinkat(at, draft, 0);
        errno = cause;
    }
    free(draft);
    return ok;
}

void folder_lock(HostFolder *folder)
{
    flock(folder->descriptor, LOCK_EX);
}
