/* A machine is a board and what outlives it: loading a state puts a new board in the old's place.
 */
#pragma once

#include "machine/board.h"
#include "z486xl/machine.h"

typedef struct Z486xlMachine {
    Config config;
    Log log;
    Roms roms;
    Board *board;
    Renderer *renderer; /* NULL while nobody listens */
    char *text;         /* what z486xl_machine_text() last returned */
} Machine;

bool machine_shows_voodoo(const Machine *machine);

/* At any clock. "none" ejects. If they fail, what was in the drive stays there. */
bool machine_change_floppy(Machine *machine, const char *path, Error *error);
bool machine_change_cd(Machine *machine, const char *path, Error *error);
