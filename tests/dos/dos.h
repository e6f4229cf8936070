/* Real software on the whole machine. docs/compatibility.md says which files it needs. */
#pragma once

#include "app/program.h"
#include "base/picture.h"

/* How mtools names the partition of the disk that make_dos_disk() wrote. */
#define DOS_PARTITION "disk.img@@32256"
#define WITH_XMS      "DEVICE=HIMEMX.EXE\nDOS=HIGH\n"
#define WITH_SBIN     "PATH=\"$PATH:/usr/sbin:/sbin\"; "

/* Skips the test unless the command is installed. */
void need_command(const char *command, const char *package);

/* Writes disk.img in the scratch folder: FreeDOS and its drivers, with these start-up lines. */
void make_dos_disk(const char *config, const char *autoexec);

/* The same with a folder of $Z486XL_SOFTWARE, from which the command is run at start-up. */
void make_program_disk(const char *folder, const char *command);

/* The options that select the board's two ROMs. */
Path board_roms(void);

/* Runs a script that must succeed, under --timing fast, and returns what it printed. */
Run run_script(const char *options, const char *script);

/* A PNG in the scratch folder. Give it to free_picture(). */
Frame load_picture(const char *name, unsigned width, unsigned height);
void free_picture(Frame picture);

/* For still pictures: the CRC-32 of the pixels, each as blue, green, red and 0. */
void assert_picture_is(const char *name, unsigned width, unsigned height, uint32_t crc);

/* For moving ones: both have at least this many colours, and a tenth of their pixels differ. */
void assert_scene_moves(const char *before, const char *after, unsigned width, unsigned height,
                        unsigned colours);
