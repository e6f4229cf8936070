/* Chooses where FreeDOS comes from, and keeps a copy in the user's data folder for later disks. */
#include <stdio.h>
#include <stdlib.h>

#include "app/mkdisk/dos.h"
#include "base/host/folders.h"
#include "base/path.h"

static char *store_folder(void)
{
    char *data = host_data_folder(), *store = data ? path_join(data, "dos") : NULL;
    free(data);
    return store;
}

static bool is_stored(const char *path, const Node *file)
{
    Bytes old = {0};
    bool same = file_size(path) == file->size && file_read(path, file->size, &old, &(Error){0}) &&
                memcmp(old.data, file->data, file->size) == 0;
    free(old.data);
    return same;
}

static bool store_part(const char *store, Part part, const Node *file, Error *error)
{
    char *path = path_join(store, file->name);
    bool ok = is_stored(path, file) || file_replace(path, file->data, file->size, error);
    file_set_modified(path, file->modified);
    free(path);
    /* An older driver under a better name would hide this one. */
    for (const char *const *name = dos_parts[part].names; ok && strcmp(*name, file->name) != 0;
         name++) {
        path = path_join(store, *name);
        remove(path);
        free(path);
    }
    return ok;
}

static void remember(const DosSearch *search, const char *store, Log *log)
{
    Error error;
    bool ok = store ? folder_make(store, &error) : error_set(&error, "there is no home folder");
    for (Part part = 0; ok && part < PARTS; part++)
        ok = !search->parts[part] || store_part(store, part, search->parts[part], &error);
    if (!ok)
        log_line(log, "FreeDOS cannot be kept for next time: %s", error.message);
}

/* A floppy of FreeDOS may have little but the kernel and the shell, which is enough to try. */
static void do_without_drivers(DosSearch *search, Log *log)
{
    if (!search->parts[PART_KERNEL] || !search->parts[PART_SHELL] ||
        dos_search_lacks(search, PART_EMS))
        return;
    for (Part part = 0; part < PARTS; part++) {
        if (dos_search_lacks(search, part) && (part != PART_XMS || !search->wanted[PART_EMS])) {
            log_alert(log, "this DOS has no %s, which some games need; --download-dos gets it",
                      dos_parts[part].names[0]);
            search->wanted[part] = false;
        }
    }
}

static bool find_parts(DosSearch *search, const DosRequest *request, const char *store, Log *log,
                       Error *error)
{
    const MkdiskOptions *options = request->options;
    for (unsigned i = 0; i < options->dos_count; i++)
        if (!dos_search_path(search, options->dos[i], request->disk, error))
            return false;
    bool is_given = options->dos_count;
    if (is_given && request->for_play) {
        Part part = 0;
        while (part < PARTS && !search->parts[part])
            part++;
        if (part == PARTS)
            return dos_search_report(search, error);
        remember(search, store, log);
    }
    if (request->for_play && file_exists(request->disk) &&
        !dos_search_own_disk(search, request->disk, error))
        return false;
    if ((!is_given || request->for_play) && !dos_search_is_complete(search) && store &&
        file_exists(store) && !dos_search_path(search, store, "", error))
        return false;
    if (request->for_play && !options->download_dos)
        do_without_drivers(search, log);

    bool downloads = !dos_search_is_complete(search);
    if (downloads && is_given && !options->download_dos)
        return dos_search_report(search, error);
    if (downloads && !dos_download(search, options->download_dos, request->prompter, store, error))
        return false;
    if (downloads || (is_given && !request->for_play))
        remember(search, store, log);
    return true;
}

bool dos_obtain(const DosRequest *request, Node *parts[PARTS], Log *log, Error *error)
{
    const MkdiskOptions *options = request->options;
    DosSearch search = {0};
    for (Part part = 0; part < PARTS; part++)
        search.wanted[part] = part == PART_EMS ? options->with_ems : !options->without[part];
    char *store = store_folder();
    bool ok = find_parts(&search, request, store, log, error);
    free(store);
    for (Part part = 0; part < PARTS; part++) {
        parts[part] = ok && search.wanted[part] ? search.parts[part] : NULL;
        if (!parts[part])
            node_free(search.parts[part]);
    }
    return ok;
}
