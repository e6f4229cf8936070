#include "base/host/folders.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/host/paths.h"
#include "base/path.h"

static char *xdg_folder(const char *variable, const char *in_home)
{
    const char *folder = getenv(variable), *home = getenv("HOME");
    if (folder && *folder)
        return path_join(folder, "z486xl");
    return home && *home ? alloc_printf("%s/%s/z486xl", home, in_home) : NULL;
}

char *host_config_folder(void)
{
    return xdg_folder("XDG_CONFIG_HOME", ".config");
}

char *host_data_folder(void)
{
    return xdg_folder("XDG_DATA_HOME", ".local/share");
}

bool folder_make(const char *path, Error *error)
{
    if (file_is_folder(path))
        return true;
    char *above = path_folder(path);
    bool ok = strcmp(above, path) == 0 || folder_make(above, error);
    free(above);
    return ok && (mkdir(path, 0777) == 0 || (errno == EEXIST && file_is_folder(path)) ||
                  error_from_errno(error, path));
}

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int kind,
                        UNUSED struct FTW *place)
{
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    enum { OPEN_FOLDERS = 16 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

char *folder_draft_path(const char *path)
{
    return alloc_printf("%s.%ld.tmp", path, (long)getpid());
}

bool folder_replace(const char *draft, const char *path, Error *error)
{
    char *old = alloc_printf("%s.old", draft);
    bool moved = rename(path, old) == 0;
    bool ok = rename(draft, path) == 0 || error_from_errno(error, path);
    if (moved && !ok)
        rename(old, path);
    else if (moved)
        folder_remove(old);
    free(old);
    return ok;
}
