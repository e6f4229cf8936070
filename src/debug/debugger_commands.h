/*
 * The debugger's commands. Each has a run_ function; a check_ function, which sees only the text,
 * so that a script can be checked before it runs; and a describe_ function for `help`.
 */
#pragma once

#include "session/statement.h"

/* The session's commands, then the debugger's. */
extern const CommandSet all_commands;

/* Parses and runs one of them. */
Outcome debugger_run_line(const char *line, Session *session, Error *error);
