/* What the menu's pages act on: a running session, and the settings that it was started with. */
#pragma once

#include "app/menu/menu.h"
#include "app/notes.h"
#include "app/play_options.h"
#include "session/session.h"

/*
 * FreeDOS's CD driver spends two seconds looking for a second drive, so a game's DOS starts at full
 * speed. A write to this POST port, by the game's launcher, brings real time back.
 */
enum { GAME_STARTS_PORT = 0x190 };

/* What `z486xl play` adds, for a game whose disk it has made. */
typedef struct PlayedGame {
    const char *name;
    const char *folder, *saves_folder;
    char *news;                 /* alerts from before the start, or NULL */
    bool ems, asks_for_program; /* the menu changes them for the next restart */

    void *context;
    /* Copies what the guest has written into `saves_folder`. */
    bool (*copy_saves)(void *context, Image *disk, Error *error);
    /* Brings the disk into line with the two flags, while no machine has it open. */
    bool (*prepare_restart)(void *context, Error *error);
} PlayedGame;

typedef struct Player {
    Session *session;
    PlayOptions *options; /* the window follows changes to these */
    Config *config;       /* a restart uses these; the machine has its own copy */
    const Notes *notes;
    PlayedGame *game;  /* may be NULL */
    char *settings;    /* the file that keeps changes, or NULL */
    char *quick_state; /* the other slots are named after it */
    bool starts_dos;   /* until GAME_STARTS_PORT is written */
    bool restarts;     /* the session was stopped in order to start again */

    Phrase notice;      /* for the window to show and clear */
    OptionPath browsed; /* the folder in which a disc is being chosen */
    OptionPath dropped; /* a game that was dropped on the window */
    bool plays_dropped; /* the session was stopped in order to play that */
} Player;

enum { QUICK_SLOT = 0, STATE_SLOTS = 10 };

/*
 * Sets an option of the window or the machine, by its name on the command line. The running machine
 * takes over only its loudness, gamma and upscaling.
 */
bool player_set(Player *player, const char *name, const char *value, Error *error);
/* Gives the running machine the timing and the clock rates in `config`. */
bool player_reconfigure(Player *player, Error *error);
/* As settings_keep(). A failure is only an alert, since the change itself has been made. */
void player_keep(Player *player, const char *name, const char *value);

/* Stops the session, so that the machine starts again from `config`. */
void player_restart(Player *player);

/* free() it. */
char *player_slot_path(const Player *player, int slot);
/* NULL unless the slot has a picture of the state that is now in it. free() it. */
char *player_slot_picture(const Player *player, int slot);
bool player_save(Player *player, int slot, Error *error);
bool player_load(Player *player, int slot, Error *error);
