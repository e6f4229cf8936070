/* The images that are in a machine's drives. */
#pragma once

#include "machine/config.h"
#include "media/cd.h"

typedef struct MediaSet {
    Disk *disk, *floppy; /* NULL where there is no drive, or it is empty */
    Cd *cd;
    bool has_floppy_drive, has_cd_drive;
} MediaSet;

/* With nothing else to boot, the hard disk is the demo disk. On failure nothing is left open. */
bool media_set_open(MediaSet *media, const Config *config, Log *log, Error *error);

/* For "none" these succeed, and give NULL. */
bool media_open_floppy(Disk **floppy, const char *path, const Config *config, Log *log,
                       Error *error);
bool media_open_cd(Cd **cd, const char *path, Log *log, Error *error);

/* The same images as they are on the host, for a board that is about to load a state. */
MediaSet media_set_reopen(const MediaSet *media, Log *log);
void media_set_close(MediaSet *media);

void media_set_serialize(MediaSet *media, State *state);

/*
 * For the configuration of a state. A lone CD decides at power-on whether the demo disk is there,
 * but it may have been changed since, so the state's own drives decide instead.
 */
void media_set_pin_boot_drive(Config *config, State *state);

/* Whether a state about to be loaded was saved with the same drives. */
bool media_set_fits(const MediaSet *media, State *state, Error *error);

/* As disk_serialize_changes(). */
void media_set_serialize_changes(MediaSet *media, State *state);

/* For the hard disk and the floppy. It passes NULL where there is none. */
void media_set_each_disk(const MediaSet *media, void (*apply)(Disk *disk));

/* Changes each disk for the one that a state was saved with, if one is a copy made for the other.
 */
void media_set_open_related(MediaSet *media, const Config *config, const Config *saved, Log *log);

/* roms/demo/demo.img, which the build turns into C. */
extern const uint8_t demo_disk[];
extern const size_t demo_disk_bytes;
