/*
 * The file DISK.undo, with which a disk goes back to the contents that a saved state knew.
 *
 * Saving a state appends a mark: the disk's fingerprint. After a mark, the old contents of each
 * sector are appended before it is first overwritten. The first record of each sector after a mark
 * therefore gives the disk as it was at that mark. Going back is logged like any other write, so
 * later marks stay in reach. docs/states.md gives the format.
 */
#pragma once

#include "media/image.h"
#include "media/overlay.h"

enum { UNDO_LOG_BYTES = 256 << 20, UNDO_LOG_ASIDES = 5 };

/* An image that a load has set aside, by the number in its name. */
typedef struct Aside {
    uint64_t number, fingerprint;
} Aside;

typedef struct UndoLog UndoLog;

/*
 * Borrows the image. No file is made before the first mark. Once the log passes `limit` bytes, its
 * older half is dropped.
 */
UndoLog *undo_log_open(Image *image, uint64_t limit);
/* Takes NULL too. */
void undo_log_close(UndoLog *log);
const char *undo_log_path(const UndoLog *log);

/* Makes the image's present contents a place to go back to. */
bool undo_log_mark(UndoLog *log, Error *error);

/* Call it before each write to the image. After a failure, earlier marks may be out of reach. */
bool undo_log_write(UndoLog *log, uint32_t lba, const uint8_t *old, Error *error);

/*
 * Fills an empty overlay with the sectors that turn the image into one with that fingerprint.
 * False if the log has no such mark, or the image was changed without it.
 */
bool undo_log_find(UndoLog *log, uint64_t fingerprint, Overlay *sectors);

/*
 * These enclose writes that belong together. If the process dies between them,
 * undo_log_interrupted() later gives the fingerprint from before those writes, and else 0.
 */
void undo_log_begin(UndoLog *log);
void undo_log_end(UndoLog *log);
uint64_t undo_log_interrupted(const UndoLog *log);

uint64_t undo_log_last_aside(const UndoLog *log);
/* Returns the one that is no longer among the last five. Its number is 0 if there is none. */
Aside undo_log_add_aside(UndoLog *log, Aside aside);
