/*
 * Hard disk and floppy images, as numbered sectors of 512 bytes.
 *
 * A write is in the host's file when it returns, so it survives a kill. With `no_write` it goes to
 * an overlay in memory instead, which is part of the saved state. An image is locked while it is
 * open: it has one writer, or any number of readers.
 */
#pragma once

#include "base/log.h"
#include "base/state.h"

enum { DISK_SECTOR_BYTES = 512 };

typedef enum { DISK_HARD, DISK_FLOPPY } DiskKind;

/* How the BIOS is to show the drive's geometry to DOS, by the codes of CMOS byte 39. */
typedef enum { DISK_UNTRANSLATED, DISK_TRANSLATE_LBA, DISK_TRANSLATE_LARGE } DiskTranslation;

/* The drive as it describes itself. It may claim more than the image holds: see geometry.h. */
typedef struct DiskGeometry {
    uint32_t cylinders, heads, sectors;
    uint32_t capacity;
    DiskTranslation translation;
} DiskGeometry;

/* The geometry that DOS works in, which may have up to 255 heads. */
typedef struct DiskShape {
    uint32_t heads, sectors;
} DiskShape;

typedef struct DiskOptions {
    DiskKind kind;
    bool no_write;
    DiskShape shape; /* zero to take it from the image */
} DiskOptions;

typedef struct Disk Disk;

/* Reads HEADS/SECTORS or CYLINDERS/HEADS/SECTORS; the image's size decides the cylinders. */
bool disk_parse_shape(const char *text, DiskShape *shape, Error *error);

/* The log must outlive the disk. A file that cannot be written is opened as with `no_write`. */
Disk *disk_open(const char *path, const DiskOptions *options, Log *log, Error *error);
/* Borrows the data, and never writes to it. */
Disk *disk_open_memory(const char *name, const uint8_t *data, size_t size,
                       const DiskOptions *options, Log *log, Error *error);
/* The same image, under the same lock, with an empty overlay: for a machine that loads a state. */
Disk *disk_reopen(const Disk *disk, Log *log);
/* Takes NULL too. */
void disk_close(Disk *disk);

/* Covers the overlay, and a fingerprint of the image under it. */
void disk_serialize(Disk *disk, State *state);
/* After a load, which logs it too: the image is no longer what it was when the state was saved. */
bool disk_moved_on(const Disk *disk);

/*
 * While a disk is held, writes stay in the overlay, so that a debugger can go back past them: the
 * file does not change. Releasing it makes those that would have gone to the file. A disk that is
 * reopened is held too, and may only load states saved since. Both take NULL.
 */
void disk_hold(Disk *disk);
bool disk_release(Disk *disk, Error *error);

const char *disk_name(const Disk *disk);
uint32_t disk_sectors(const Disk *disk);
DiskGeometry disk_geometry(const Disk *disk);

/* False past the end, or when the host fails, which is logged. */
bool disk_read(Disk *disk, uint32_t lba, uint8_t data[DISK_SECTOR_BYTES]);
bool disk_write(Disk *disk, uint32_t lba, const uint8_t data[DISK_SECTOR_BYTES]);
