/*
 * The list of the files that `play` has put on a game's disk, with the checksum of each. Any file
 * that is not as listed is the guest's, and is never replaced. The list is itself a file on that
 * disk, so that it goes back with a saved state.
 */
#pragma once

#include <jansson.h>

#include "base/log.h"
#include "media/fat/fat.h"

#define MANIFEST_NAME "FILES.JSN"

typedef struct Manifest {
    json_t *files; /* by path in capitals: [modified_ns, size, crc] */
    json_t *seen;  /* the paths that manifest_select() found in the source */
    bool changed;
} Manifest;

/* A disk without a readable list has an empty one, so all of its files count as the guest's. */
Manifest manifest_read(const FatVolume *volume);
void manifest_free(Manifest *manifest);
/* The file for C:\DOS. */
Node *manifest_file(const Manifest *manifest);

/*
 * Prunes `root` to what should now be written to the volume, and lists that. Unless `thorough`, a
 * file whose size and time are as listed is not read.
 */
bool manifest_select(Manifest *manifest, const FatVolume *volume, Node *root, bool thorough,
                     Log *log, FatProgress progress, Error *error);

/* The key of a file in the folder with this key; the root's is empty. free() it. */
char *manifest_key(const char *folder_key, const Node *file);
/* Whether the file came from the source, which no longer has it. */
bool manifest_has_lost(const Manifest *manifest, const char *key);
/* For a file on the volume. */
bool manifest_is_guests(const Manifest *manifest, const FatVolume *volume, const char *key,
                        const Node *file);
