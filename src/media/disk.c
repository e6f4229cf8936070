#include "media/disk.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "media/disk_file.h"
#include "media/geometry.h"

/* A sector is read from the first that has it: `overlay`, `changes`, the file's originals, the
 * file. */
struct Disk {
    DiskFile *file;
    DiskGeometry geometry;
    Overlay overlay; /* the guest's writes, if the file may not be written */
    /* Sectors that the file lacks. During a history, also all that were written since it began. */
    Overlay changes;

    bool live;            /* its writes go to the file */
    bool in_step;         /* the file holds this disk, but for the overlay */
    uint64_t fingerprint; /* of what the file should hold, if it is not in step */
    bool owes_file;       /* what the file lacks is more than writes that the guest saw fail */
    bool out_of_date;     /* as the loaded state had it */
    const Clock *now;
    Log *log;
};

static Disk *create(DiskFile *file, DiskGeometry geometry, Log *log)
{
    static const Clock no_clock = 0;
    Disk *disk = alloc_zeroed(sizeof *disk);
    *disk =
        (Disk){.file = file, .geometry = geometry, .in_step = true, .now = &no_clock, .log = log};
    overlay_init(&disk->overlay, file->image->sectors);
    overlay_init(&disk->changes, file->image->sectors);
    return disk;
}

static bool is_writable(const Disk *disk)
{
    return disk->file->image->file.writable;
}

uint64_t disk_fingerprint(Disk *disk)
{
    return disk->in_step ? image_fingerprint(disk->file->image) : disk->fingerprint;
}

/* Makes the file hold this disk. */
static bool write_changes(Disk *disk, Error *error)
{
    DiskFile *file = disk->file;
    overlay_add_missing(&disk->changes, &file->originals);
    if (!disk_file_write_all(file, &disk->changes, error))
        return false;
    disk->in_step = true;
    disk->owes_file = false;
    if (!file->has_history)
        overlay_clear(&disk->changes);
    return true;
}

static void report_failure(Disk *disk, const Error *error)
{
    log_alert_once(disk->log,
                   "cannot write %s. The image is left whole, and the guest's writes fail until "
                   "this is put right",
                   error->message);
}

void disk_go_live(Disk *disk)
{
    if (!disk)
        return;
    Error error;
    disk->live = true;
    if (!disk->changes.count && !disk->file->originals.count) {
        disk->in_step = true;
    } else if (is_writable(disk) && !write_changes(disk, &error)) {
        disk->owes_file = true;
        report_failure(disk, &error);
    }
}

/* Puts in `changes` what gives the disk that fingerprint. The file is not written. */
static bool go_back_to(Disk *disk, uint64_t fingerprint)
{
    DiskFile *file = disk->file;
    overlay_clear(&disk->changes);
    disk->fingerprint = fingerprint;
    bool found = fingerprint == image_fingerprint(file->image) ||
                 (file->undo && undo_log_find(file->undo, fingerprint, &disk->changes));
    disk->in_step = !disk->changes.count;
    return found;
}

/* A kill in the middle of going back would otherwise leave half of each disk. */
static void undo_interrupted_load(Disk *disk)
{
    UndoLog *undo = disk->file->undo;
    if (undo && undo_log_interrupted(undo))
        go_back_to(disk, undo_log_interrupted(undo));
    disk_go_live(disk);
    if (undo && is_writable(disk) && disk->in_step)
        undo_log_end(undo);
}

static Disk *take_image(Image *image, const DiskOptions *options, Log *log, Error *error)
{
    DiskGeometry geometry;
    if (!image)
        return NULL;
    if (!geometry_find(image, options, &geometry, log, error)) {
        image_close(image);
        return NULL;
    }
    if (options->kind == DISK_FLOPPY)
        image_pad(image, geometry.capacity);
    Disk *disk = create(disk_file_create(image, log), geometry, log);
    undo_interrupted_load(disk);
    return disk;
}

Disk *disk_open(const char *path, const DiskOptions *options, Log *log, Error *error)
{
    Disk *disk = take_image(image_open(path, !options->no_write, error), options, log, error);
    if (disk && !options->no_write && !is_writable(disk))
        log_alert(log, "%s: the file is read-only, so what the guest writes will not be kept",
                  path);
    if (disk && options->no_write)
        disk->file->warns_of_writes = true;
    return disk;
}

Disk *disk_open_memory(const char *name, const uint8_t *data, size_t size,
                       const DiskOptions *options, Log *log, Error *error)
{
    Disk *disk = take_image(image_open_memory(name, data, size, error), options, log, error);
    if (disk)
        disk->file->warns_of_writes = true;
    return disk;
}

Disk *disk_reopen(const Disk *disk, Log *log)
{
    return create(disk_file_share(disk->file), disk->geometry, log);
}

void disk_close(Disk *disk)
{
    if (!disk)
        return;
    overlay_free(&disk->overlay);
    overlay_free(&disk->changes);
    disk_file_close(disk->file);
    free(disk);
}

void disk_set_clock(Disk *disk, const Clock *now)
{
    if (disk)
        disk->now = now;
}

void disk_serialize(Disk *disk, State *state)
{
    disk->fingerprint = disk_fingerprint(disk);
    disk->out_of_date = disk->file->out_of_date;
    STATE_FIELD(state, disk, fingerprint);
    STATE_FIELD(state, disk, out_of_date);
    disk->in_step &= !state_loading(state);
    state_enter(state, "overlay");
    overlay_serialize(&disk->overlay, state);
    state_leave(state);
}

void disk_serialize_changes(Disk *disk, State *state)
{
    overlay_serialize(&disk->changes, state);
}

static bool read_sector(const Disk *disk, uint32_t lba, uint8_t *data, Error *error)
{
    const uint8_t *sector = overlay_find(&disk->overlay, lba);
    if (!sector)
        sector = overlay_find(&disk->changes, lba);
    if (!sector)
        sector = overlay_find(&disk->file->originals, lba);
    if (!sector)
        return image_read(disk->file->image, lba, data, error);
    memcpy(data, sector, DISK_SECTOR_BYTES);
    return true;
}

static bool put_in_memory(const Disk *disk, Overlay *overlay, uint32_t lba, const uint8_t *data,
                          Error *error)
{
    return overlay_put(overlay, lba, data) ||
           error_set(error, "%s: what is kept in memory is at its limit of 2 GiB", disk_name(disk));
}

static void fall_out_of_step(Disk *disk)
{
    disk->fingerprint = disk_fingerprint(disk);
    disk->in_step = false;
}

static bool add_change(Disk *disk, uint32_t lba, const uint8_t *data, Error *error)
{
    uint8_t old[DISK_SECTOR_BYTES];
    fall_out_of_step(disk);
    if (!read_sector(disk, lba, old, error) ||
        !put_in_memory(disk, &disk->changes, lba, data, error))
        return false;
    disk->fingerprint += image_sector_term(lba, data) - image_sector_term(lba, old);
    return true;
}

/* The writes in a state that was saved with --no-write become the file's. */
static void move_overlay_to_changes(Disk *disk)
{
    Overlay writes = disk->overlay;
    overlay_init(&disk->overlay, disk_sectors(disk));
    for (uint32_t i = 0; i < writes.count; i++)
        add_change(disk, writes.lbas[i], overlay_sector(&writes, i), &(Error){0});
    overlay_free(&writes);
}

bool disk_mark(Disk *disk, Error *error)
{
    if (!disk || !is_writable(disk))
        return true;
    if (!disk->in_step && !write_changes(disk, error))
        return false;
    Error cause;
    if (!disk->file->out_of_date && !undo_log_mark(disk->file->undo, &cause))
        log_alert_once(disk->log,
                       "%s; once the disk has changed, this state will need a copy of it",
                       cause.message);
    return true;
}

void disk_follow_state(Disk *disk)
{
    if (!disk)
        return;
    DiskFile *file = disk->file;
    disk_end_history(disk);
    recent_writes_clear(&file->recent);
    file->out_of_date = !go_back_to(disk, disk->fingerprint) || disk->out_of_date;
    if (file->out_of_date)
        log_alert(disk->log,
                  "%s has changed since the state was saved, and cannot be taken back. DOS may "
                  "remember its old contents, so what the guest writes %s",
                  disk_name(disk), is_writable(disk) ? "will go to a copy" : "will not be kept");
    if (is_writable(disk))
        move_overlay_to_changes(disk);
    file->owes_aside = !file->out_of_date && disk->changes.count;
    disk_go_live(disk);
    if (disk->in_step)
        disk_mark(disk, &(Error){0});
}

bool disk_view_earlier(Disk *disk, uint64_t fingerprint)
{
    return !is_writable(disk) && go_back_to(disk, fingerprint);
}

bool disk_flush(Disk *disk, Error *error)
{
    return !disk || !disk->owes_file || write_changes(disk, error) ||
           error_set(error, "%s; the disk is whole, but lacks the guest's last changes",
                     error->message);
}

void disk_begin_history(Disk *disk)
{
    if (disk)
        disk->file->has_history = true;
}

void disk_end_history(Disk *disk)
{
    if (!disk)
        return;
    DiskFile *file = disk->file;
    if (disk->in_step)
        overlay_clear(&disk->changes);
    else
        overlay_add_missing(&disk->changes, &file->originals);
    overlay_clear(&file->originals);
    file->has_history = false;
}

Image *disk_image(const Disk *disk)
{
    return disk->file->image;
}

const char *disk_name(const Disk *disk)
{
    return disk->file->image->name;
}

void disk_list_files(const Disk *disk, FileSet *files)
{
    if (!disk || !disk->file->undo)
        return;
    file_set_add(files, disk_name(disk));
    file_set_add(files, undo_log_path(disk->file->undo));
}

bool disk_is_related(const Disk *disk, const char *path)
{
    return disk && disk->file->undo && !file_same(path, disk_name(disk)) &&
           disk_files_are_related(path, disk_name(disk));
}

uint32_t disk_sectors(const Disk *disk)
{
    return disk->file->image->sectors;
}

DiskGeometry disk_geometry(const Disk *disk)
{
    return disk->geometry;
}

bool disk_read(Disk *disk, uint32_t lba, uint8_t data[DISK_SECTOR_BYTES])
{
    Error error;
    if (lba >= disk_sectors(disk))
        return false;
    if (read_sector(disk, lba, data, &error))
        return true;
    log_alert_once(disk->log, "cannot read %s", error.message);
    return false;
}

/*
 * A write that fails stays among the changes, so that no later one reaches the file without it.
 * The file would otherwise get the directory entry of data that it never got.
 */
static bool write_to_file(Disk *disk, uint32_t lba, const uint8_t *data, Error *error)
{
    DiskFile *file = disk->file;
    if (!disk->in_step)
        return add_change(disk, lba, data, error) && write_changes(disk, error);
    if (disk_file_write(file, lba, data, *disk->now, error))
        return !file->has_history || put_in_memory(disk, &disk->changes, lba, data, error);
    add_change(disk, lba, data, &(Error){0});
    disk->owes_file = disk_file_roll_back(file, &disk->changes);
    return false;
}

static bool write_to_overlay(Disk *disk, uint32_t lba, const uint8_t *data, Error *error)
{
    if (disk->live && disk->file->warns_of_writes)
        log_line(disk->log, "%s is not written in this run: what the guest writes will not be kept",
                 disk_name(disk));
    disk->file->warns_of_writes &= !disk->live;
    return put_in_memory(disk, &disk->overlay, lba, data, error);
}

bool disk_write(Disk *disk, uint32_t lba, const uint8_t data[DISK_SECTOR_BYTES])
{
    if (lba >= disk_sectors(disk))
        return false;
    Error error;
    bool ok = !is_writable(disk) ? write_to_overlay(disk, lba, data, &error)
              : disk->live       ? write_to_file(disk, lba, data, &error)
                                 : add_change(disk, lba, data, &error);
    if (!ok)
        report_failure(disk, &error);
    return ok;
}
