/* A game on its way from its source to a disk that starts it. */
#pragma once

#include "app/play/library.h"

typedef struct Game {
    /* The caller fills these in. */
    MkdiskOptions *options; /* of these: the DOS, EMS and the commands to run */
    Prompter *prompter;
    Notes *notes;
    const char *given_cd; /* empty unless the command line names a disc */

    Source source;
    LibraryEntry entry; /* a disk image has none */
    char *disk, *saves_folder;
    OptionPath cd; /* empty if the source has no disc */
    bool uses_glide;
    PlayedGame played; /* with its `ems` and `asks_for_program` as input too */
} Game;

/* Close it even on failure. */
bool game_open(Game *game, const char *path, Error *error);
void game_close(Game *game);

static inline bool game_has_own_disk(const Game *game)
{
    return game->entry.folder;
}

/* Makes the disk or brings it up to date, and chooses the program. */
bool game_prepare(Game *game, Error *error);

/* After the machine has gone: copies the saves out, and says where. */
void game_finish(Game *game);
