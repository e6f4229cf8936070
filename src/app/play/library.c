#include "app/play/library.h"

#include <stdlib.h>

#include "app/words.h"
#include "base/host/folders.h"
#include "base/path.h"

#define RECORD "game.json"

enum { RECORD_VERSION = 1, MAX_RECORD_BYTES = 1 << 20 };

static char *games_folder(void)
{
    char *data = host_data_folder(), *games = data ? path_join(data, "games") : NULL;
    free(data);
    return games;
}

char *library_path(const LibraryEntry *entry, const char *name)
{
    return path_join(entry->folder, name);
}

const char *record_text(const json_t *record, const char *key)
{
    const char *text = json_string_value(json_object_get(record, key));
    return text ? text : "";
}

static json_int_t record_number(const json_t *record, const char *key)
{
    return json_integer_value(json_object_get(record, key));
}

static json_t *read_record(const char *folder)
{
    char *path = path_join(folder, RECORD);
    Bytes file = {0};
    json_t *record = file_size(path) && file_read(path, MAX_RECORD_BYTES, &file, &(Error){0})
                         ? json_loadb((char *)file.data, file.size, 0, NULL)
                         : NULL;
    free(file.data);
    free(path);
    return record;
}

/* 2 for the source's own record, 1 for that of an equal source that has gone, and else 0. */
static unsigned likeness(const json_t *record, const char *path, uint32_t fingerprint)
{
    const char *recorded = record_text(record, "source");
    if (strcmp(recorded, path) == 0)
        return 2;
    return fingerprint && record_number(record, "fingerprint") == fingerprint &&
           !file_exists(recorded);
}

static char *find_folder(const char *games, const char *path, uint32_t fingerprint)
{
    Node *all = node_from_host(games, 1);
    const char *best = NULL;
    unsigned best_likeness = 0;
    for (size_t i = 0; i < all->count; i++) {
        json_t *record = read_record(all->children[i]->origin);
        unsigned alike = likeness(record, path, fingerprint);
        if (alike > best_likeness) {
            best = all->children[i]->origin;
            best_likeness = alike;
        }
        json_decref(record);
    }
    char *folder = best ? alloc_string(best) : NULL;
    node_free(all);
    return folder;
}

static char *free_folder(const char *games, const char *name)
{
    char *folder = path_join(games, name);
    for (unsigned number = 2; file_exists(folder); number++) {
        free(folder);
        folder = alloc_printf("%s/%s-%u", games, name, number);
    }
    return folder;
}

static bool lock(LibraryEntry *entry, const Source *source, Error *error)
{
    static const char purpose[] = "z486xl locks this file while it plays the game.\n";
    char *path = library_path(entry, "lock");
    bool ok = folder_make(entry->folder, error) &&
              (file_size(path) || file_replace(path, purpose, strlen(purpose), error)) &&
              host_file_open(&entry->lock, path, true, error) &&
              (host_file_lock(&entry->lock, error) ||
               error_set(error, "%s: is being played already, by another z486xl", source->path));
    free(path);
    return ok;
}

static bool check_apart(const char *games, const Source *source, Error *error)
{
    char *existing = alloc_string(games);
    while (!file_exists(existing) && strcmp(existing, ".") != 0) {
        char *above = path_folder(existing);
        free(existing);
        existing = above;
    }
    char *full = file_full_path(existing);
    bool inside = strcmp(full, source->path) == 0 || path_is_inside(full, source->path);
    free(full);
    free(existing);
    return !inside || error_set(error, "%s: holds z486xl's own folder, %s; give one game's folder",
                                source->path, games);
}

static bool open_in(LibraryEntry *entry, const char *games, const Source *source, Error *error)
{
    char *path = printable(source->path);
    entry->folder = find_folder(games, path, source->fingerprint);
    entry->record = entry->folder ? read_record(entry->folder) : NULL;
    if (!entry->record) {
        free(entry->folder);
        entry->folder = free_folder(games, source->name);
        entry->record = json_pack("{s:i}", "version", RECORD_VERSION);
    }
    json_object_set_new(entry->record, "name", json_string(source->name));
    json_object_set_new(entry->record, "source", json_string(path));
    json_object_set_new(entry->record, "fingerprint", json_integer(source->fingerprint));
    json_object_set_new(entry->record, "played", json_integer(time(NULL)));
    free(path);
    if (record_number(entry->record, "version") > RECORD_VERSION)
        return error_set(error, "%s: was made by a later z486xl", entry->folder);
    bool is_new = !file_exists(entry->folder);
    if (!lock(entry, source, error))
        return false;
    entry->is_new = is_new;
    return !is_new || library_save(entry, error);
}

bool library_open(LibraryEntry *entry, const Source *source, Error *error)
{
    *entry = (LibraryEntry){0};
    char *games = games_folder();
    bool ok = games ? check_apart(games, source, error) && open_in(entry, games, source, error)
                    : error_set(error, "there is no home folder for the game's disk; set HOME");
    free(games);
    return ok;
}

void library_close(LibraryEntry *entry)
{
    host_file_close(&entry->lock);
    if (entry->is_new)
        folder_remove(entry->folder);
    json_decref(entry->record);
    free(entry->folder);
}

bool library_save(LibraryEntry *entry, Error *error)
{
    char *path = library_path(entry, RECORD), *text = json_dumps(entry->record, JSON_INDENT(2));
    alloc_append(&text, "\n");
    bool ok = file_replace(path, text, strlen(text), error);
    free(text);
    free(path);
    return ok;
}

json_t *library_list(void)
{
    json_t *list = json_array();
    char *games = games_folder();
    Node *all = games ? node_from_host(games, 1) : NULL;
    for (size_t i = 0; all && i < all->count; i++) {
        json_t *record = read_record(all->children[i]->origin);
        size_t place = 0;
        while (record_number(json_array_get(list, place), "played") >
                   record_number(record, "played") &&
               place < json_array_size(list))
            place++;
        if (file_exists(record_text(record, "source")))
            json_array_insert(list, place, record);
        json_decref(record);
    }
    node_free(all);
    free(games);
    return list;
}
