/* A game's disk, while no machine has it: making it, updating it, and copying saves off it. */
#pragma once

#include "app/mkdisk/mkdisk.h"
#include "app/play/manifest.h"
#include "media/undo_log.h"

typedef struct GameDisk {
    Image *image;
    UndoLog *undo;
    FatVolume *volume; /* opened anew after each change */
    Manifest manifest;
    Prompter *prompter;
} GameDisk;

/* Makes the disk if there is none, with room for `files` and for what a disc may install. */
bool game_disk_open(GameDisk *disk, const char *path, const Node *files, bool has_disc,
                    Prompter *prompter, Error *error);
/* Also after a failure. */
void game_disk_close(GameDisk *disk);

/*
 * Writes what is new among `files`, as manifest_select() judges, and prunes them. If a disk that
 * has its game already cannot take them, that is only an alert.
 */
bool game_disk_update(GameDisk *disk, Node *files, bool thorough, Log *log, Error *error);

/* Takes the file over, and puts it into C:\DOS unless it is there already. */
bool game_disk_put(GameDisk *disk, Node *file, Error *error);

/* Copies the files that the guest has written into the folder. `*copied` says how many. */
bool game_disk_copy_saves(Image *image, const char *folder, size_t *copied, Error *error);
