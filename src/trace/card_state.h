/*
 * SpinalVoodoo's state.bin, version 2: the card just before a trace's first record, as register
 * writes and raw memory. docs/traces.md describes it.
 */
#pragma once

#include "sst/sst.h"

/* The state.bin in the folder of a trace's file, or NULL. free() it. */
char *card_state_beside(const char *trace_file);

/* Loads into a new Voodoo, and gives the last value that the state wrote to fbzMode. */
bool card_state_load(const char *path, Sst *sst, uint32_t *fbz_mode, Error *error);

/* The Voodoo must be idle. */
bool card_state_save(const char *path, Sst *sst, uint32_t frame_number, Error *error);
