/*
 * The games that have been played. Each has a folder under the user's data folder, with a record of
 * where it came from and how it starts. docs/usage.md gives the layout.
 */
#pragma once

#include <jansson.h>

#include "app/play/source.h"

typedef struct LibraryEntry {
    char *folder;
    json_t *record;
    HostFile lock; /* held while the game is prepared and played */
    bool is_new;   /* it has no disk yet, so it holds nothing of the player's */
} LibraryEntry;

/* Finds the source's entry, also after the source has moved, or makes one. Close it on failure too.
 */
bool library_open(LibraryEntry *entry, const Source *source, Error *error);
/* Removes the folder of an entry that is still new. */
void library_close(LibraryEntry *entry);
bool library_save(LibraryEntry *entry, Error *error);

/* free() it. */
char *library_path(const LibraryEntry *entry, const char *name);
#define LIBRARY_DISK "game.img"

/* Empty if the record lacks it. */
const char *record_text(const json_t *record, const char *key);

/* The records of the games whose sources are still there, the last played first. */
json_t *library_list(void);
