#include "debug/history/snapshot.h"

#include <stdlib.h>

#include "base/alloc.h"

/* A large array starts a section, so that its chunks match even if what came before it grew. */
enum { CHUNK_BYTES = 8192, LARGE_BYTES = 1 << 16 };

typedef struct SnapshotChunk {
    size_t users;
    uint8_t data[];
} SnapshotChunk;

struct SnapshotPiece {
    uint64_t place; /* its section, then its number within that */
    size_t bytes;
    SnapshotChunk *chunk; /* NULL for zeros */
};

typedef struct SnapshotPacker {
    Snapshot snapshot;
    size_t room, *stored_bytes;
    const SnapshotPiece *other, *others_end; /* the neighbour's, from this place on */
    uint64_t place;
    size_t gathered;
    uint8_t small[CHUNK_BYTES];
} SnapshotPacker;

static SnapshotChunk *chunk_for(SnapshotPacker *packer, const uint8_t *data, size_t size)
{
    static const uint8_t zeros[CHUNK_BYTES];
    if (memcmp(data, zeros, size) == 0)
        return NULL;
    while (packer->other < packer->others_end && packer->other->place < packer->place)
        packer->other++;
    const SnapshotPiece *other = packer->other;
    SnapshotChunk *chunk = other < packer->others_end && other->bytes == size ? other->chunk : NULL;
    if (!chunk || memcmp(chunk->data, data, size) != 0) {
        chunk = alloc_resize(NULL, sizeof *chunk + size);
        chunk->users = 0;
        memcpy(chunk->data, data, size);
        *packer->stored_bytes += size;
    }
    chunk->users++;
    return chunk;
}

static void add_piece(SnapshotPacker *packer, const uint8_t *data, size_t size)
{
    Snapshot *snapshot = &packer->snapshot;
    if (snapshot->piece_count == packer->room) {
        packer->room = packer->room * 2 + 1024;
        snapshot->pieces = alloc_resize(snapshot->pieces, packer->room * sizeof(SnapshotPiece));
    }
    snapshot->pieces[snapshot->piece_count++] =
        (SnapshotPiece){packer->place, size, chunk_for(packer, data, size)};
    snapshot->bytes += size;
    packer->place++;
}

static void flush_small(SnapshotPacker *packer)
{
    add_piece(packer, packer->small, packer->gathered);
    packer->gathered = 0;
}

static void begin_section(SnapshotPacker *packer)
{
    packer->place = (packer->place | UINT32_MAX) + 1;
}

static void take_bytes(void *user, const uint8_t *data, size_t size)
{
    SnapshotPacker *packer = user;
    if (size >= LARGE_BYTES) {
        flush_small(packer);
        begin_section(packer);
        for (size_t at = 0; at < size; at += CHUNK_BYTES)
            add_piece(packer, data + at, MIN(size - at, CHUNK_BYTES));
        begin_section(packer);
        return;
    }
    for (size_t part; size; data += part, size -= part) {
        part = MIN(size, CHUNK_BYTES - packer->gathered);
        memcpy(packer->small + packer->gathered, data, part);
        packer->gathered += part;
        if (packer->gathered == CHUNK_BYTES)
            flush_small(packer);
    }
}

Snapshot history_snapshot_take(Target *target, const Snapshot *neighbour, size_t *stored_bytes)
{
    SnapshotPacker packer = {
        .snapshot = {target_clock(target), target->inputs->given, sst_progress(target_sst(target)),
                     target_frame_ends(target), .pieces = NULL},
        .stored_bytes = stored_bytes,
        .other = neighbour ? neighbour->pieces : NULL,
        .others_end = neighbour ? neighbour->pieces + neighbour->piece_count : NULL};
    State *state = state_create_stream(take_bytes, &packer);
    target_snapshot(target, state);
    state_destroy(state);
    flush_small(&packer);

    Snapshot *snapshot = &packer.snapshot;
    snapshot->pieces =
        alloc_resize(snapshot->pieces, snapshot->piece_count * sizeof(SnapshotPiece));
    *stored_bytes += snapshot->piece_count * sizeof(SnapshotPiece);
    return *snapshot;
}

void history_snapshot_free(Snapshot *snapshot, size_t *stored_bytes)
{
    for (SnapshotPiece *piece = snapshot->pieces; piece < snapshot->pieces + snapshot->piece_count;
         piece++)
        if (piece->chunk && --piece->chunk->users == 0) {
            free(piece->chunk);
            *stored_bytes -= piece->bytes;
        }
    *stored_bytes -= snapshot->piece_count * sizeof(SnapshotPiece);
    free(snapshot->pieces);
}

void history_snapshot_unpack(const Snapshot *snapshot, uint8_t *to)
{
    for (size_t i = 0; i < snapshot->piece_count; to += snapshot->pieces[i++].bytes) {
        const SnapshotPiece *piece = &snapshot->pieces[i];
        if (piece->chunk)
            memcpy(to, piece->chunk->data, piece->bytes);
        else
            memset(to, 0, piece->bytes);
    }
}
