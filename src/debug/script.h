/* A file of commands, one a line. Any line ends and a UTF-8 byte-order mark are accepted. */
#pragma once

#include "debug/commands.h"

typedef struct Script Script;

/*
 * A file is checked from top to bottom here, before anything runs. "-" is standard input, whose
 * lines run as they arrive; no guest time passes while it is silent.
 */
Script *script_open(const char *path, Error *error);
/* Takes NULL too. */
void script_close(Script *script);

/* Runs to the end, `quit` or the first failure. After another stop, only expectations run. */
Outcome script_run(Script *script, Session *session, Error *error);
