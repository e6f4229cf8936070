#include "app/play/installed.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/host/folders.h"
#include "base/path.h"
#include "media/find_file.h"

enum { MAX_LIBRARY_LIST_BYTES = 1 << 20 };

typedef struct InstalledGames {
    char **paths;
    size_t count;
} InstalledGames;

static bool holds(const char *folder, const char *name)
{
    char *neighbour = path_join(folder, name),
         *path = find_file_beside(neighbour, name, &(Error){0});
    bool found = path;
    free(path);
    free(neighbour);
    return found;
}

/* The game is known by its files, since its folder's name varies with the shop and the language. */
static void consider(InstalledGames *games, const char *folder)
{
    char *path =
        holds(folder, "TOMBRAID") && holds(folder, "GAME.GOG") ? file_real_path(folder) : NULL;
    bool is_new = path;
    for (size_t i = 0; is_new && i < games->count; i++)
        is_new = strcmp(games->paths[i], path) != 0;
    if (is_new)
        name_list_add(&games->paths, &games->count, path);
    free(path);
}

static void search_steam_library(InstalledGames *games, const char *library)
{
    char *common = path_join(library, "steamapps/common"), **names = folder_list(common);
    for (char **name = names; name && *name; name++) {
        char *folder = path_join(common, *name);
        consider(games, folder);
        free(folder);
    }
    name_list_free(names);
    free(common);
}

/* Cuts the next quoted word out of the text, and undoes its backslashes. NULL at the end. */
static const char *take_quoted(char **text)
{
    char *from = strchr(*text, '"');
    if (!from)
        return NULL;
    char *word = from++, *to = word;
    for (; *from && *from != '"'; *to++ = *from++)
        from += *from == '\\' && from[1];
    *text = from + (*from != 0);
    *to = 0;
    return word;
}

/* Steam lists its libraries on other drives, each as "path" "D:\\SteamLibrary". */
static void search_steam(InstalledGames *games, const char *steam)
{
    search_steam_library(games, steam);
    char *path = path_join(steam, "steamapps/libraryfolders.vdf");
    Bytes list;
    if (file_size(path) && file_read(path, MAX_LIBRARY_LIST_BYTES, &list, &(Error){0})) {
        char *rest = (char *)list.data;
        for (const char *before = "", *word; (word = take_quoted(&rest)); before = word)
            if (strcmp(before, "path") == 0)
                search_steam_library(games, word);
        free(list.data);
    }
    free(path);
}

char **installed_games(void)
{
    InstalledGames games = {0};
    char **steam = host_steam_folders(), **gog = host_gog_folders();
    for (char **folder = steam; folder && *folder; folder++)
        search_steam(&games, *folder);
    for (char **folder = gog; folder && *folder; folder++)
        consider(&games, *folder);
    name_list_free(gog);
    name_list_free(steam);
    return games.paths;
}
