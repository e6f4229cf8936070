/*
 * Hard disk and floppy images, as numbered sectors of 512 bytes.
 *
 * A write is in the host's file when it returns, so it survives a kill. With `no_write` it goes to
 * an overlay in memory instead, which is part of the saved state. An image is locked while it is
 * open: it has one writer, or any number of readers.
 */
#pragma once

#include "base/clock.h"
#include "base/file_set.h"
#include "base/log.h"
#include "base/state.h"
#include "media/image.h"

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
/*
 * The same image, under the same lock, for a machine that loads a state. Its writes stay in memory
 * until disk_follow_state() or disk_go_live(), so a load that fails changes nothing.
 */
Disk *disk_reopen(const Disk *disk, Log *log);
/* Takes NULL too. */
void disk_close(Disk *disk);

/* Borrows the machine's clock, by which it tells one burst of writes from the next. */
void disk_set_clock(Disk *disk, const Clock *now);

/* Saved states. All but disk_serialize() take NULL too. */

/* Covers the overlay, and a fingerprint of the image under it. */
void disk_serialize(Disk *disk, State *state);
/* Call it before saving a state, so that the disk can later go back with that state. */
bool disk_mark(Disk *disk, Error *error);
/*
 * Call it once a state has loaded. The disk goes back to the contents that the state knew, and
 * what it held is first set aside. If it cannot, the guest's writes will go to a copy.
 */
void disk_follow_state(Disk *disk);
/* Fails if the host's disk filled up, and the file still lacks what the guest saw finish. */
bool disk_flush(Disk *disk, Error *error);

uint64_t disk_fingerprint(Disk *disk);
/* Shows a disk that may not be written as it was at a mark. False if that is out of reach. */
bool disk_view_earlier(Disk *disk, uint64_t fingerprint);

/*
 * The debugger's snapshots. During a history, writes still go to the file, and the disk remembers
 * what they overwrote. A snapshot holds disk_serialize() and disk_serialize_changes(). A reopened
 * disk that loads one is the disk of that moment, and disk_go_live() makes the file agree with it.
 * All but disk_serialize_changes() take NULL too.
 */
void disk_begin_history(Disk *disk);
void disk_end_history(Disk *disk);
void disk_serialize_changes(Disk *disk, State *state);
void disk_go_live(Disk *disk);

/* Adds the image and its undo log. */
void disk_list_files(const Disk *disk, FileSet *files);
/* Whether the path names a copy that was made for this disk, or the disk that this is a copy of. */
bool disk_is_related(const Disk *disk, const char *path);

/* The file's sectors, to read between runs. It lacks writes that are only in memory. */
Image *disk_image(const Disk *disk);

/* It changes when the guest's writes move to a copy. */
const char *disk_name(const Disk *disk);
uint32_t disk_sectors(const Disk *disk);
DiskGeometry disk_geometry(const Disk *disk);

/* False past the end, or when the host fails, which is logged. */
bool disk_read(Disk *disk, uint32_t lba, uint8_t data[DISK_SECTOR_BYTES]);
bool disk_write(Disk *disk, uint32_t lba, const uint8_t data[DISK_SECTOR_BYTES]);
