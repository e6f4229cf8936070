#include "media/disk_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/path.h"

#define ASIDE ".aside-"
#define COPY  ".copy-"

static void take_image(DiskFile *file, Image *image)
{
    file->image = image;
    file->undo = image->memory ? NULL : undo_log_open(image, UNDO_LOG_BYTES);
}

static void drop_image(DiskFile *file)
{
    recent_writes_clear(&file->recent);
    undo_log_close(file->undo);
    image_close(file->image);
}

DiskFile *disk_file_create(Image *image, Log *log)
{
    DiskFile *file = alloc_zeroed(sizeof *file);
    file->log = log;
    take_image(file, image);
    overlay_init(&file->originals, image->sectors);
    return disk_file_share(file);
}

DiskFile *disk_file_share(DiskFile *file)
{
    file->users++;
    return file;
}

void disk_file_close(DiskFile *file)
{
    if (--file->users)
        return;
    drop_image(file);
    overlay_free(&file->originals);
    free(file);
}

/* The full path less its extension: "/games/tomb" for tomb.img. */
static char *stem_of(const char *path)
{
    char *stem = file_full_path(path), *dot = strrchr(path_name(stem), '.');
    if (dot)
        *dot = 0;
    return stem;
}

/* Cuts ".copy-2" off a stem, and returns whether it was there. */
static bool cut_copy_suffix(char *stem)
{
    char *dot = strrchr(path_name(stem), '.');
    if (!dot || strncmp(dot, COPY, strlen(COPY)) != 0)
        return false;
    const char *number = dot + strlen(COPY);
    if (!*number || number[strspn(number, "0123456789")])
        return false;
    *dot = 0;
    return true;
}

bool disk_files_are_related(const char *one, const char *other)
{
    char *first = stem_of(one), *second = stem_of(other);
    int copies = cut_copy_suffix(first) + cut_copy_suffix(second);
    bool related = copies && strcmp(first, second) == 0;
    free(first);
    free(second);
    return related;
}

static char *numbered_path(const char *stem, const char *kind, uint64_t number)
{
    return alloc_printf("%s%s%" PRIu64 ".img", stem, kind, number);
}

/* Copies the image under the next free number after `*number`. Returns the path, or NULL. */
static char *copy_beside(DiskFile *file, const char *stem, const char *kind, uint64_t *number,
                         Error *error)
{
    char *path = NULL;
    do {
        free(path);
        path = numbered_path(stem, kind, ++*number);
    } while (file_exists(path));
    if (image_copy(file->image, path, error))
        return path;
    free(path);
    return NULL;
}

/* One that has been played on, changed or saved with a state is the user's now, and stays. */
static void remove_aside(const char *stem, Aside aside)
{
    char *path = numbered_path(stem, ASIDE, aside.number), *undo = alloc_printf("%s.undo", path);
    Image *image = aside.number && !file_exists(undo) ? image_open(path, true, &(Error){0}) : NULL;
    bool untouched = image && image->file.writable && image_fingerprint(image) == aside.fingerprint;
    if (image)
        image_close(image);
    if (untouched)
        remove(path);
    free(undo);
    free(path);
}

static bool set_aside(DiskFile *file, Error *error)
{
    Aside aside = {undo_log_last_aside(file->undo), image_fingerprint(file->image)};
    char *stem = stem_of(file->image->name);
    char *path = copy_beside(file, stem, ASIDE, &aside.number, error);
    if (path) {
        log_alert(file->log, "%s goes back with the state. What it held is kept as %s",
                  file->image->name, path);
        remove_aside(stem, undo_log_add_aside(file->undo, aside));
        file->owes_aside = false;
    }
    free(stem);
    free(path);
    return !file->owes_aside;
}

static bool move_to_copy(DiskFile *file, Error *error)
{
    char *stem = stem_of(file->image->name);
    cut_copy_suffix(stem);
    char *path = copy_beside(file, stem, COPY, &(uint64_t){0}, error);
    Image *copy = path ? image_open(path, true, error) : NULL;
    if (copy) {
        log_alert(file->log, "%s stays as it is. The guest's writes go to %s", file->image->name,
                  path);
        drop_image(file);
        take_image(file, copy);
        file->out_of_date = false;
    }
    free(stem);
    free(path);
    return copy;
}

/* The guest's write matters more than the way back, so only the image's failure is one. */
static bool overwrite(DiskFile *file, uint32_t lba, const uint8_t *old, const uint8_t *sector,
                      Error *error)
{
    if (file->has_history && !overlay_find(&file->originals, lba) &&
        !overlay_put(&file->originals, lba, old))
        return error_set(error, "%s: the debugger's history is at its limit of 2 GiB of writes",
                         file->image->name);
    if (!undo_log_write(file->undo, lba, old, error))
        log_once(file->log, "%s; states saved so far may have to run on a copy of the disk",
                 error->message);
    return image_overwrite(file->image, lba, old, sector, error);
}

bool disk_file_write(DiskFile *file, uint32_t lba, const uint8_t *sector, Clock now, Error *error)
{
    uint8_t old[IMAGE_SECTOR_BYTES];
    recent_writes_advance(&file->recent, now);
    if ((file->out_of_date && !move_to_copy(file, error)) ||
        !image_read(file->image, lba, old, error))
        return false;
    if (memcmp(old, sector, sizeof old) == 0)
        return true;
    if (!overwrite(file, lba, old, sector, error))
        return false;
    recent_writes_add(&file->recent, lba, old);
    return true;
}

/* `olds` gets the present contents of each of the sectors that differs from them. */
static bool read_differing(const DiskFile *file, const Overlay *sectors, Overlay *olds,
                           Error *error)
{
    for (uint32_t i = 0; i < sectors->count; i++) {
        uint8_t old[IMAGE_SECTOR_BYTES];
        if (!image_read(file->image, sectors->lbas[i], old, error))
            return false;
        if (memcmp(old, overlay_sector(sectors, i), sizeof old) != 0)
            overlay_put(olds, sectors->lbas[i], old);
    }
    return true;
}

static bool overwrite_all(DiskFile *file, const Overlay *olds, const Overlay *sectors, Error *error)
{
    uint32_t done = 0;
    undo_log_begin(file->undo);
    while (done < olds->count && overwrite(file, olds->lbas[done], overlay_sector(olds, done),
                                           overlay_find(sectors, olds->lbas[done]), error))
        done++;
    bool ok = done == olds->count, whole = true;
    while (!ok && done--)
        whole &= overwrite(file, olds->lbas[done], overlay_find(sectors, olds->lbas[done]),
                           overlay_sector(olds, done), &(Error){0});
    if (whole)
        undo_log_end(file->undo);
    recent_writes_clear(&file->recent);
    return ok;
}

bool disk_file_write_all(DiskFile *file, const Overlay *sectors, Error *error)
{
    Overlay olds;
    overlay_init(&olds, file->image->sectors);
    bool ok = read_differing(file, sectors, &olds, error) &&
              (!olds.count || ((!file->out_of_date || move_to_copy(file, error)) &&
                               (!file->owes_aside || set_aside(file, error)) &&
                               overwrite_all(file, &olds, sectors, error)));
    file->owes_aside &= !ok;
    overlay_free(&olds);
    return ok;
}

bool disk_file_roll_back(DiskFile *file, Overlay *taken)
{
    Overlay earlier, present;
    overlay_init(&earlier, file->image->sectors);
    overlay_init(&present, file->image->sectors);
    recent_writes_find_whole(&file->recent, file->image, &earlier);
    Error ignored;
    bool rolls_back = read_differing(file, &earlier, &present, &ignored) && present.count;
    if (rolls_back) {
        overlay_add_missing(taken, &present);
        overwrite_all(file, &present, &earlier, &ignored);
    }
    overlay_free(&earlier);
    overlay_free(&present);
    return rolls_back;
}
