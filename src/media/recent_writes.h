/*
 * The guest's latest burst of writes to an image, with what they overwrote.
 *
 * DOS updates a file system in several writes. If the host's disk fills between two of them, this
 * finds the last point in the burst at which the file system was whole.
 */
#pragma once

#include "base/clock.h"
#include "media/image.h"
#include "media/overlay.h"

enum { RECENT_WRITES = 4096 };

/* One sector, or a run of sectors that held only zeros. */
typedef struct RecentWrite {
    uint32_t lba, count;
    uint8_t *old; /* NULL for zeros */
} RecentWrite;

/* Zeroed, it is empty. */
typedef struct RecentWrites {
    RecentWrite ring[RECENT_WRITES];
    uint32_t first, count;
    Clock last;
} RecentWrites;

void recent_writes_clear(RecentWrites *writes);

/* Call it before each write. After two seconds without one, a new burst begins. */
void recent_writes_advance(RecentWrites *writes, Clock now);
void recent_writes_add(RecentWrites *writes, uint32_t lba, const uint8_t *old);

/*
 * Fills an empty overlay with the sectors that take the image back to the latest point at which
 * its FAT file system had the fewest faults. It stays empty if that is now, or there is no FAT.
 */
void recent_writes_find_whole(const RecentWrites *writes, const Image *image, Overlay *sectors);
