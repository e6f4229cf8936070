/*
 * A target's state in memory, cut into chunks. A chunk of zeros is not stored, and one that equals
 * its neighbour's in time is shared, so a snapshot costs about what has changed.
 */
#pragma once

#include "session/target.h"

typedef struct SnapshotPiece SnapshotPiece;

typedef struct Snapshot {
    Clock clock;
    size_t inputs_given;
    SstProgress progress;
    FrameEnds frame_ends;
    size_t bytes; /* of the whole state */
    SnapshotPiece *pieces;
    size_t piece_count;
} Snapshot;

/* `neighbour` may be NULL. Both functions keep `*stored_bytes` up to date. */
Snapshot history_snapshot_take(Target *target, const Snapshot *neighbour, size_t *stored_bytes);
void history_snapshot_free(Snapshot *snapshot, size_t *stored_bytes);

/* `to` has room for Snapshot.bytes. */
void history_snapshot_unpack(const Snapshot *snapshot, uint8_t *to);
