/* Recordings of input: scripts under a heading with a version. docs/usage.md gives the format. */
#pragma once

#include <stdio.h>

#include "session/input_log.h"

/* The format's version, the machine's clock, and the conditions of its run. */
void recording_write_heading(FILE *stream, Machine *machine);

/*
 * Reads one into an empty log, and logs where the machine is not the recording's. `length` is how
 * long the recorded run went on. On failure the log is left empty.
 */
bool recording_read(const char *path, Machine *machine, InputLog *log, Clock *length, Error *error);
