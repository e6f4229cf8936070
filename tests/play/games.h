/* What the tests of `z486xl play` share. */
#pragma once

#include "mkdisk/disks.h"

/* These prepare the disk and run nothing. `dos` is that of start_afresh(). */
#define PLAY    "z486xl play --headless --stop-after 0s "
#define PREPARE PLAY "--dos dos "

#define GAMES           "data-home/z486xl/games/"
#define GAME_DISK(name) GAMES name "/game.img"

/* A file on a game's disk, as mtools reads it. */
Run game_file(const char *game, const char *path);
void assert_game_has(const char *game, const char *path, const char *contents);
/* The lines that start the game are these. */
void assert_starts(const char *game, const char *lines);

/* Replaces the stand-ins in `dos` by FreeDOS, or skips the test. */
void use_real_dos(void);

/*
 * A repository of FreeDOS's packages, made of the files in `dos`, behind TLS on the loopback
 * address. z486xl is pointed at it and told to trust it. Each file in `site` is a whole response.
 */
void start_repository(void);
/* A cmocka tear-down. */
int stop_repository(void **state);
