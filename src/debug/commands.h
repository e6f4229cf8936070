/* The one table of commands, which scripts and the debugger share. It drives parsing and help. */
#pragma once

#include "debug/keys.h"
#include "debug/session.h"

enum { STATEMENT_MAX_ARGUMENTS = 3 };

typedef enum { OUTCOME_DONE, OUTCOME_UNMET, OUTCOME_FAILED } Outcome;

typedef enum {
    ARGUMENT_NONE,
    ARGUMENT_TEXT,
    ARGUMENT_TYPING, /* text that a US keyboard can type */
    ARGUMENT_INPUT,  /* a file to read */
    ARGUMENT_OUTPUT, /* a file to write */
    ARGUMENT_TIME,
    ARGUMENT_KEYS,
    ARGUMENT_INTEGER,
} ArgumentKind;

typedef struct ArgumentRule {
    ArgumentKind kind;
    const char *name;
    const char *preset; /* what stands in when it is left out; NULL if it cannot be */
    int min, max;
} ArgumentRule;

typedef struct Argument {
    char *text;
    Clock time;
    Chord chord;
    int integer;
} Argument;

typedef struct DebugCommand {
    const char *name, *help;
    /* The error is set unless the outcome is OUTCOME_DONE. */
    Outcome (*run)(Session *session, const Argument *arguments, Error *error);
    ArgumentRule rules[STATEMENT_MAX_ARGUMENTS];
    bool expects; /* it can be unmet, so a run that stops early does not pass it by */
    /* In place of `run`, for one that only gives input and takes no time. Returns how many. */
    unsigned (*inputs)(const Argument *arguments, Input inputs[CHORD_MAX_KEYS]);
} DebugCommand;

/* Ends with a NULL name. */
extern const DebugCommand debug_commands[];

typedef struct Usage {
    char text[64];
} Usage;

/* Such as "wait-text TEXT [TIME]". */
Usage debug_command_usage(const DebugCommand *command);
