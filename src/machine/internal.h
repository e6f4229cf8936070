/* A machine's fields, for src/machine/ and its tests. The layers above use machine.h. */
#pragma once

#include "machine/board.h"
#include "machine/machine.h"

/* A board and what outlives it: loading a state puts a new board in the old one's place. */
struct Z486xlMachine {
    Config config;
    Log log;
    Roms roms;
    Board *board;
    SoundRenderer *renderer; /* NULL while nobody listens */
    /* While the machine is muted, its listeners wait here. */
    struct {
        PortListener ports;
        SoundRenderer *renderer;
        Z486xlLogFn *log;
    } muted;
    char *text; /* what z486xl_machine_text() last returned */
};

/* At power-on, on the machine's configuration and ROMs. It takes the media over. */
Board *machine_create_board(Machine *machine, MediaSet media);

/* Brings the configuration up to date with a disk whose writes have moved to a copy. */
void machine_note_disk_names(Machine *machine);

/* Puts a board with the state's fields, on these media, in the old one's place, or closes them. */
bool machine_load_board(Machine *machine, MediaSet media, State *state, Error *error);
