/*
 * The file behind a disk, and the files that grow beside it: its undo log, the images that loads
 * set aside, and the copies that take the writes of states that are out of date. A machine and the
 * debugger's twin of it share one.
 */
#pragma once

#include "base/log.h"
#include "media/recent_writes.h"
#include "media/undo_log.h"

typedef struct DiskFile {
    Image *image;
    UndoLog *undo; /* NULL for an image in memory */
    RecentWrites recent;
    Log *log;
    unsigned users;

    /* The guest knows other contents than these. The next write first moves to a copy. */
    bool out_of_date;
    /* A load is taking the contents back. The next write first sets them aside. */
    bool owes_aside;

    bool warns_of_writes; /* it may not be written, and the user has yet to be told */

    /* While a debugger keeps a history, what each sector held when that began. */
    bool has_history;
    Overlay originals;
} DiskFile;

/* Takes the image over. The log must outlive the file. */
DiskFile *disk_file_create(Image *image, Log *log);
DiskFile *disk_file_share(DiskFile *file);
/* Its last user closes it. */
void disk_file_close(DiskFile *file);

/* One write of the guest. */
bool disk_file_write(DiskFile *file, uint32_t lba, const uint8_t *sector, Clock now, Error *error);

/* Writes all of the sectors, or else none. */
bool disk_file_write_all(DiskFile *file, const Overlay *sectors, Error *error);

/*
 * After disk_file_write() has failed: takes the file back to where its file system was last whole.
 * `taken` gets what that overwrites, where it has no such sector yet. Returns whether there was
 * any.
 */
bool disk_file_roll_back(DiskFile *file, Overlay *taken);

/* Whether one is a copy that was made for the other, or both are copies of the same disk. */
bool disk_files_are_related(const char *one, const char *other);
