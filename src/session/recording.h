/* Recordings of input: scripts under a heading with a version. docs/usage.md gives the format. */
#pragma once

#include <stdio.h>

#include "session/input_log.h"

/* Whether an ordinary file begins as a recording does. */
bool recording_is_file(const char *path);

void recording_write_heading(FILE *stream, Clock start);

/*
 * Reads one for a machine that stands at `start`, into an empty log. `length` is how long the
 * recorded run went on. On failure the log is left empty.
 */
bool recording_read(const char *path, Clock start, InputLog *log, Clock *length, Error *error);
