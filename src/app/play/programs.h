/* The DOS programs on a disk and its disc, and which of them is likely to be the game. */
#pragma once

#include "app/play/manifest.h"
#include "base/prose.h"

typedef enum { PROGRAM_GAME, PROGRAM_SET_UP, PROGRAM_OTHER } ProgramKind;

typedef struct Program {
    Phrase path; /* as DOS spells it: C:\DOOM\DOOM.EXE */
    Phrase key;  /* in the manifest; empty on a disc */
    ProgramKind kind;
    unsigned rank; /* the lower, the likelier */
    bool uses_glide;
} Program;

/* Zeroed but for the name, it is empty. */
typedef struct Programs {
    const char *game_name;
    Program *list;
    size_t count;
    bool has_glide; /* a Glide driver, a program that uses one, or Tomb Raider */
} Programs;

/* Leaves out DOS itself, and what the manifest, which may be NULL, has lost. */
void programs_add_disk(Programs *programs, const FatVolume *volume, const Manifest *manifest);
bool programs_add_disc(Programs *programs, const char *path, Error *error);
/* The likeliest first. */
void programs_sort(Programs *programs);
void programs_free(Programs *programs);

/* The program to start without asking, or NULL. The list must be sorted. */
const Program *programs_obvious(const Programs *programs);

/* By a file's name alone. */
bool is_program_name(const char *name);
ProgramKind program_kind(const char *name);

/* The lines of a batch file that start it in its own folder. free() them. */
char *program_commands(const Program *program);
