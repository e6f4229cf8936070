/* Settings files: the options of the machine and the window, by their command-line names. */
#pragma once

#include "app/play_options.h"
#include "machine/config.h"

/* A file's name in it is relative to the settings file. */
bool settings_read(const char *path, Config *config, PlayOptions *play, Error *error);

/* dos.ini for dos.img, to free(). NULL for an empty name. */
char *settings_path_beside(const char *image);

/*
 * Reads, where they exist, the user's z486xl/settings.ini and then the one beside the image, whose
 * name may be empty.
 */
bool settings_read_usual(const char *image, Config *config, PlayOptions *play, Error *error);
