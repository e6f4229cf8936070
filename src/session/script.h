/* A file of commands, one a line. Any line ends and a UTF-8 byte-order mark are accepted. */
#pragma once

#include "session/statement.h"

typedef struct Script Script;

/*
 * A file is checked from top to bottom here, before anything runs. "-" is standard input, whose
 * lines run as they arrive; no guest time passes while it is silent. The script, and the files
 * that it will read, are added to `reads`.
 */
Script *script_open(const char *path, const CommandSet *commands, FileSet *reads, Error *error);
/* Takes NULL too. */
void script_close(Script *script);

/* Runs to the end, `quit` or the first failure. After another stop, only expectations run. */
Outcome script_run(Script *script, Session *session, Error *error);

/* Parses a file without running it. An error that `take` sets gets the
 * file's name and line. */
typedef bool ScriptLineFn(void *user, const char *line, const Statement *statement, Error *error);
bool script_read(const char *path, const CommandSet *commands, ScriptLineFn *take, void *user,
                 Error *error);
