/*
 * The card that a capture was made on: its rules, and each parameter that was not the board's.
 * SpinalVoodoo's files have no place for these, so they lie beside trace.bin in a file of our own.
 */
#pragma once

#include "sst/sst.h"

#define CAPTURE_SETTINGS_FILE "z486xl.ini"

/* What the user has chosen, and a capture therefore leaves alone. A parameter's field is 0 or 1. */
typedef struct CardChoices {
    bool rules;
    SstParams params;
    DdrParams ddr;
    SstCard card;
} CardChoices;

/* Does nothing for a parameter that is not the Voodoo's. */
void card_choices_add(CardChoices *choices, const char *parameter);

bool capture_settings_save(const char *path, const SstConfig *config, Error *error);
/* Logs what it changes in the configuration. */
bool capture_settings_load(const char *path, const CardChoices *chosen, SstConfig *config, Log *log,
                           Error *error);
