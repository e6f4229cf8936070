/* Settings files: the options of the machine and the window, by their command-line names. */
#pragma once

#include "app/command.h"

/* A file's name in it is relative to the settings file. */
bool settings_read(const char *path, Config *config, PlayOptions *play, Error *error);

/*
 * Writes one setting into the file, and leaves its other lines as they are. A value such as
 * "a=ctrl" replaces only the line for "a=". A NULL value removes every line of that name.
 */
bool settings_keep(const char *path, const char *name, const char *value, Error *error);

/* dos.ini for dos.img, to free(). NULL for an empty name. */
char *settings_path_beside(const char *image);

/* Where the menu's changes go: the file beside the image, if the next run would read it. Or NULL.
 */
char *settings_path_to_keep(const Invocation *invocation, const char *image);

/*
 * Reads the file that --settings names. If that is empty it reads, where they exist, the user's
 * z486xl/settings.ini and then the one beside the image, whose name may be empty too.
 */
bool settings_load(Invocation *blank, const char *named, const char *image, Error *error);

/* Adds the files that were read to an error, whose cause may lie in them. Returns false. */
bool settings_blame(const Invocation *invocation, Error *error);

/* Fails if the file beside the disk would have a file outside its folder written. */
bool settings_check_writes(const Invocation *invocation, Error *error);
/* Exempts from that check what the command line names itself. */
void settings_allow_typed(Invocation *blank, const Invocation *given);
