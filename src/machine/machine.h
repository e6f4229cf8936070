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

/* Whether the file begins as a saved state does. */
bool machine_is_state_file(const char *path);

/* One with the same configuration and images, at power-on, that logs nothing. */
Machine *machine_create_twin(const Machine *machine);

/* As z486xl_machine_load(), from the fields that board_serialize() gave. */
bool machine_load_fields(Machine *machine, State *state, Error *error);

/* Goes on under another timing or other parameters, as if saved and loaded. */
bool machine_reconfigure(Machine *machine, const Config *config, Error *error);

/* At any clock. "none" ejects. If they fail, what was in the drive stays there. */
bool machine_change_floppy(Machine *machine, const char *path, Error *error);
bool machine_change_cd(Machine *machine, const char *path, Error *error);
