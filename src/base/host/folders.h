/* The user's folders, and making and removing folders. */
#pragma once

#include "base/error.h"

/* z486xl's own folders for settings and for data. They need not exist. free() them; may be NULL. */
char *host_config_folder(void);
char *host_data_folder(void);

/* Also makes the folders above it. It may be there already. */
bool folder_make(const char *path, Error *error);

/* With all that it holds. It follows no link, and leaves what it cannot remove. */
void folder_remove(const char *path);

/* A name beside `path` that no other process uses, for a folder in the making. free() it. */
char *folder_draft_path(const char *path);
/* Gives the draft the name `path`, and removes the folder that had it. */
bool folder_replace(const char *draft, const char *path, Error *error);
