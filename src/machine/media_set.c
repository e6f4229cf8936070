#include "machine/media_set.h"

bool media_open_floppy(Disk **floppy, const char *path, const Config *config, Log *log,
                       Error *error)
{
    DiskOptions options = {.kind = DISK_FLOPPY, .no_write = config->no_write};
    *floppy = option_path_is_none(path) ? NULL : disk_open(path, &options, log, error);
    return *floppy || option_path_is_none(path);
}

bool media_open_cd(Cd **cd, const char *path, Log *log, Error *error)
{
    *cd = option_path_is_none(path) ? NULL : cd_open(path, log, error);
    return *cd || option_path_is_none(path);
}

static bool open_disk(MediaSet *media, const Config *config, Log *log, Error *error)
{
    bool boots_cd = config->boot == BOOT_D ||
                    (config->boot == BOOT_AUTO && media->cd && cd_is_bootable(media->cd));
    if (config->boot == BOOT_D && media->cd && !cd_is_bootable(media->cd))
        log_line(log, "%s: is not bootable on a PC: it has no El Torito image for one", config->cd);
    if (!*config->disk && (media->has_floppy_drive || boots_cd))
        return true;
    DiskOptions options = {DISK_HARD, config->no_write, config->geometry};
    media->disk = *config->disk ? disk_open(config->disk, &options, log, error)
                                : disk_open_memory("the demo disk", demo_disk, demo_disk_bytes,
                                                   &options, log, error);
    return media->disk;
}

bool media_set_open(MediaSet *media, const Config *config, Log *log, Error *error)
{
    *media = (MediaSet){.has_floppy_drive = *config->floppy, .has_cd_drive = *config->cd};
    if (config->boot == BOOT_A && !*config->floppy)
        return error_set(error, "--boot a needs --floppy");
    if (config->boot == BOOT_D && !*config->cd)
        return error_set(error, "--boot d needs --cd");
    if (config->boot == BOOT_C && *config->floppy && !*config->disk)
        return error_set(error, "--boot c needs a hard disk beside --floppy");
    if ((!*config->floppy ||
         media_open_floppy(&media->floppy, config->floppy, config, log, error)) &&
        (!*config->cd || media_open_cd(&media->cd, config->cd, log, error)) &&
        open_disk(media, config, log, error))
        return true;
    media_set_close(media);
    return false;
}

MediaSet media_set_reopen(const MediaSet *media, Log *log)
{
    MediaSet copy = *media;
    copy.disk = media->disk ? disk_reopen(media->disk, log) : NULL;
    copy.floppy = media->floppy ? disk_reopen(media->floppy, log) : NULL;
    copy.cd = cd_share(media->cd);
    return copy;
}

void media_set_close(MediaSet *media)
{
    disk_close(media->disk);
    disk_close(media->floppy);
    cd_close(media->cd);
    *media = (MediaSet){0};
}

/* Returns whether the state has the drive. */
static bool serialize_presence(bool present, const char *name, State *state)
{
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
    serialize_presence(media->has_cd_drive, "CD drive", state);
}

void media_set_pin_boot_drive(Config *config, State *state)
{
    if (*config->cd && !*config->disk && !*config->floppy)
        config->boot = serialize_presence(true, "disk", state) ? BOOT_C : BOOT_D;
}

static bool drive_fits(bool present, const char *name, State *state, Error *error)
{
    return serialize_presence(present, name, state) == present ||
           error_set(error, "saved %s a %s, unlike this machine", present ? "without" : "with",
                     name);
}

bool media_set_fits(const MediaSet *media, State *state, Error *error)
{
    return drive_fits(media->disk, "disk", state, error) &&
           drive_fits(media->floppy, "floppy", state, error) &&
           drive_fits(media->has_cd_drive, "CD drive", state, error);
}

void media_set_serialize_changes(MediaSet *media, State *state)
{
    Disk *disks[] = {media->disk, media->floppy};
    for (size_t i = 0; i < COUNT_OF(disks); i++) {
        state_enter(state, "changes.%zu", i);
        if (disks[i])
            disk_serialize_changes(disks[i], state);
        state_leave(state);
    }
}

void media_set_each_disk(const MediaSet *media, void (*apply)(Disk *disk))
{
    apply(media->disk);
    apply(media->floppy);
}

/* One that cannot be opened is passed over: the state is then out of date for the present disk. */
static void open_if_related(Disk **disk, const char *path, const DiskOptions *options, Log *log)
{
    Error ignored;
    Disk *related = disk_is_related(*disk, path) ? disk_open(path, options, log, &ignored) : NULL;
    if (!related)
        return;
    disk_close(*disk);
    *disk = related;
}

void media_set_open_related(MediaSet *media, const Config *config, const Config *saved, Log *log)
{
    open_if_related(&media->disk, saved->disk,
                    &(DiskOptions){DISK_HARD, config->no_write, config->geometry}, log);
    open_if_related(&media->floppy, saved->floppy,
                    &(DiskOptions){.kind = DISK_FLOPPY, .no_write = config->no_write}, log);
}
