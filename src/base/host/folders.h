/* The user's folders, and listing, making and removing folders. */
#pragma once

#include "base/host/paths.h"

/* z486xl's own folders for settings and for data. They need not exist. free() them; may be NULL. */
char *host_config_folder(void);
char *host_data_folder(void);

/* The names in a folder, in no order and ending with NULL. NULL, with errno, if it cannot be read.
 */
char **folder_list(const char *path);
/* Such a list may be NULL while it is empty. */
void name_list_add(char ***list, size_t *count, const char *name);
void name_list_free(char **list);

/* Where Steam may be installed, and where single games from GOG may be. Either list may be NULL. */
char **host_steam_folders(void);
char **host_gog_folders(void);

/* Sets errno if it fails, as it does if the name is taken. */
bool folder_make_new(const char *path);
/* Also makes the folders above it. It may be there already. */
bool folder_make(const char *path, Error *error);

/* With all that it holds. It follows no link, and leaves what it cannot remove. */
void folder_remove(const char *path);

/* Gives the draft the name `path`, and removes the folder that had it. */
bool folder_replace(const char *draft, const char *path, Error *error);

/*
 * An open folder. Each name is one step from it and no link is followed, so nothing can land
 * elsewhere, whatever other programs rename meanwhile. All set errno if they fail.
 */
typedef struct HostFolder HostFolder;
enum { HOST_NAME_BYTES = 255 };

HostFolder *folder_open(const char *path);
HostFolder *folder_open_in(const HostFolder *folder, const char *name);
/* Takes NULL too. */
void folder_close(HostFolder *folder);

bool folder_status_in(const HostFolder *folder, const char *name, FileStatus *status);
bool folder_make_in(const HostFolder *folder, const char *name);
/* Replaces what has that name, in one step. */
bool folder_write_in(const HostFolder *folder, const char *name, const void *data, size_t size,
                     int64_t modified_s);

/* Waits until no other process has the folder locked. Closing it unlocks it. */
void folder_lock(HostFolder *folder);
