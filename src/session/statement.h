/* One line of a script, parsed and checked against the table of commands. */
#pragma once

#include "session/commands.h"

typedef struct Statement {
    const ScriptCommand *command; /* NULL for a blank line or a comment */
    Argument arguments[STATEMENT_MAX_ARGUMENTS];
} Statement;

/* Free the statement even on failure. */
bool statement_parse(const CommandSet *set, const char *line, Statement *statement, Error *error);
void statement_free(Statement *statement);

/* The error is set unless the outcome is OUTCOME_DONE. */
Outcome statement_run(const Statement *statement, Session *session, Error *error);

/* What the last word of an unfinished line could become. */
typedef struct Completion {
    const char *begun; /* within the line */
    Choices *words;    /* may be NULL */
    bool files;
} Completion;

Completion statement_completion(const CommandSet *set, const char *line);
