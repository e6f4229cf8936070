#include "media/disk.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "media/geometry.h"
#include "media/overlay.h"

struct Disk {
    Image *image;
    DiskGeometry geometry;
    Overlay overlay;
    bool moved_on;
    bool held, owes_file; /* the overlay is only on its way to the file */
    Log *log;
};

static Disk *create(Image *image, DiskGeometry geometry, Log *log)
{
    Disk *disk = alloc_zeroed(sizeof *disk);
    *disk = (Disk){.image = image, .geometry = geometry, .log = log};
    overlay_init(&disk->overlay, image->sectors);
    return disk;
}

static Disk *take_image(Image *image, const DiskOptions *options, Log *log, Error *error)
{
    DiskGeometry geometry;
    if (!image)
        return NULL;
    if (geometry_find(image, options, &geometry, log, error))
        return create(image, geometry, log);
    image_close(image);
    return NULL;
}

Disk *disk_open(const char *path, const DiskOptions *options, Log *log, Error *error)
{
    Disk *disk = take_image(image_open(path, !options->no_write, error), options, log, error);
    if (disk && !options->no_write && !disk->image->file.writable)
        log_line(log, "%s: the file is read-only, so what the guest writes will not be kept", path);
    return disk;
}

Disk *disk_open_memory(const char *name, const uint8_t *data, size_t size,
                       const DiskOptions *options, Log *log, Error *error)
{
    return take_image(image_open_memory(name, data, size, error), options, log, error);
}

Disk *disk_reopen(const Disk *disk, Log *log)
{
    Disk *copy = create(image_share(disk->image), disk->geometry, log);
    copy->held = disk->held;
    copy->owes_file = disk->owes_file;
    copy->moved_on = disk->held && disk->moved_on;
    return copy;
}

void disk_close(Disk *disk)
{
    if (!disk)
        return;
    overlay_free(&disk->overlay);
    image_close(disk->image);
    free(disk);
}

void disk_serialize(Disk *disk, State *state)
{
    uint64_t fingerprint = image_fingerprint(disk->image);
    STATE_VALUE(state, "fingerprint", fingerprint);
    /* A machine whose idea of the disk is out of date hands that on to its own states. */
    bool out_of_date = disk->moved_on;
    STATE_VALUE(state, "out_of_date", out_of_date);
    state_enter(state, "overlay");
    overlay_serialize(&disk->overlay, state);
    state_leave(state);

    Error ignored;
    if (!state_loading(state) || disk->held || !state_ok(state, &ignored))
        return;
    disk->moved_on = out_of_date || fingerprint != image_fingerprint(disk->image);
    if (disk->moved_on)
        log_line(disk->log,
                 "%s has changed since the state was saved. DOS may remember its old "
                 "contents, so what the guest writes from now on will not be kept",
                 disk_name(disk));
    else if (disk->overlay.count && disk->image->file.writable)
        log_line(disk->log,
                 "%s: the state holds writes that are not in the file, so what the "
                 "guest writes from now on will not be kept",
                 disk_name(disk));
}

bool disk_moved_on(const Disk *disk)
{
    return disk->moved_on;
}

/* After a load, the guest's idea of the disk may not be the file's. Writing would ruin it. */
static bool writes_to_file(const Disk *disk)
{
    return disk->image->file.writable && !disk->overlay.count && !disk->moved_on;
}

void disk_hold(Disk *disk)
{
    if (!disk || disk->held)
        return;
    disk->owes_file = writes_to_file(disk);
    disk->held = true;
}

bool disk_release(Disk *disk, Error *error)
{
    if (!disk)
        return true;
    Overlay *overlay = &disk->overlay;
    bool owed = disk->owes_file;
    disk->held = disk->owes_file = false;
    if (!owed)
        return true;
    for (size_t i = 0; i < overlay->count; i++)
        if (!image_write(disk->image, overlay->lbas[i], overlay->data + i * DISK_SECTOR_BYTES,
                         error))
            return false;
    overlay_free(overlay);
    overlay_init(overlay, disk_sectors(disk));
    return true;
}

const char *disk_name(const Disk *disk)
{
    return disk->image->name;
}

uint32_t disk_sectors(const Disk *disk)
{
    return disk->image->sectors;
}

DiskGeometry disk_geometry(const Disk *disk)
{
    return disk->geometry;
}

bool disk_read(Disk *disk, uint32_t lba, uint8_t data[DISK_SECTOR_BYTES])
{
    if (lba >= disk_sectors(disk))
        return false;
    const uint8_t *written = overlay_find(&disk->overlay, lba);
    Error error;
    if (written) {
        memcpy(data, written, DISK_SECTOR_BYTES);
    } else if (!image_read(disk->image, lba, data, &error)) {
        log_once(disk->log, "cannot read %s", error.message);
        return false;
    }
    return true;
}

bool disk_write(Disk *disk, uint32_t lba, const uint8_t data[DISK_SECTOR_BYTES])
{
    if (lba >= disk_sectors(disk))
        return false;
    Error error;
    if (disk->held || !writes_to_file(disk)) {
        if (overlay_put(&disk->overlay, lba, data))
            return true;
        log_once(disk->log, "cannot write %s: what is kept in memory is at its limit of 2 GiB",
                 disk_name(disk));
        return false;
    }
    if (!image_write(disk->image, lba, data, &error)) {
        log_once(disk->log, "cannot write %s", error.message);
        return false;
    }
    return true;
}
