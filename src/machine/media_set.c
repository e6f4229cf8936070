#include "machine/media_set.h"

Disk *media_set_open_floppy(const char *path, const Config *config, Log *log, Error *error)
{
    return disk_open(path, &(DiskOptions){.kind = DISK_FLOPPY, .no_write = config->no_write}, log,
                     error);
}

bool media_set_open(MediaSet *media, const Config *config, Log *log, Error *error)
{
    *media = (MediaSet){0};
    if (*config->cd)
        return error_set(error, "%s: this version has no CD drive", config->cd);
    if (config->boot == BOOT_A && !*config->floppy)
        return error_set(error, "--boot a needs --floppy");
    if (config->boot == BOOT_C && *config->floppy && !*config->disk)
        return error_set(error, "--boot c needs a hard disk beside --floppy");
    if (*config->floppy) {
        media->floppy = media_set_open_floppy(config->floppy, config, log, error);
        if (!media->floppy || !*config->disk)
            return media->floppy;
    }
    DiskOptions options = {DISK_HARD, config->no_write, config->geometry};
    media->disk = *config->disk ? disk_open(config->disk, &options, log, error)
                                : disk_open_memory("the demo disk", demo_disk, demo_disk_bytes,
                                                   &options, log, error);
    if (!media->disk)
        media_set_close(media);
    return media->disk;
}

MediaSet media_set_reopen(const MediaSet *media, Log *log)
{
    return (MediaSet){.disk = media->disk ? disk_reopen(media->disk, log) : NULL,
                      .floppy = media->floppy ? disk_reopen(media->floppy, log) : NULL};
}

void media_set_close(MediaSet *media)
{
    disk_close(media->disk);
    disk_close(media->floppy);
    *media = (MediaSet){0};
}

/* Returns whether the state has the drive. */
static bool serialize_presence(const Disk *disk, const char *name, State *state)
{
    bool present = disk;
    state_enter(state, "attached");
    STATE_VALUE(state, name, present);
    state_leave(state);
    return present;
}

static void serialize_drive(Disk *disk, const char *name, State *state)
{
    serialize_presence(disk, name, state);
    if (!disk)
        return;
    state_enter(state, "media.%s", name);
    disk_serialize(disk, state);
    state_leave(state);
}

void media_set_serialize(MediaSet *media, State *state)
{
    serialize_drive(media->disk, "disk", state);
    serialize_drive(media->floppy, "floppy", state);
}

static bool drive_fits(const Disk *disk, const char *name, State *state, Error *error)
{
    return serialize_presence(disk, name, state) == (disk != NULL) ||
           error_set(error, "saved %s a %s, unlike this machine", disk ? "without" : "with", name);
}

bool media_set_fits(const MediaSet *media, State *state, Error *error)
{
    return drive_fits(media->disk, "disk", state, error) &&
           drive_fits(media->floppy, "floppy", state, error);
}

bool media_set_moved_on(const MediaSet *media)
{
    return (media->disk && disk_moved_on(media->disk)) ||
           (media->floppy && disk_moved_on(media->floppy));
}
