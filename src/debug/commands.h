/* The one table of commands, which scripts and the debugger share. It drives parsing, help and
 * completion. */
#pragma once

#include "debug/keys.h"
#include "debug/session.h"
#include "debug/words.h"

enum { STATEMENT_MAX_ARGUMENTS = 3 };

typedef enum { OUTCOME_DONE, OUTCOME_UNMET, OUTCOME_FAILED } Outcome;

static inline Outcome outcome_of(bool ok)
{
    return ok ? OUTCOME_DONE : OUTCOME_FAILED;
}

typedef enum {
    ARGUMENT_NONE,
    ARGUMENT_TEXT,
    ARGUMENT_TYPING, /* text that a US keyboard can type */
    ARGUMENT_INPUT,  /* a file to read */
    ARGUMENT_OUTPUT, /* a file to write */
    ARGUMENT_TIME,
    ARGUMENT_KEYS,
    ARGUMENT_INTEGER,
    ARGUMENT_CHOICE, /* one of `words` */
    ARGUMENT_WORDS,  /* the rest of the line, which may be empty, for `check` */
} ArgumentKind;

typedef struct ArgumentRule {
    ArgumentKind kind;
    const char *name;
    const char *preset; /* what stands in when it is left out; NULL if it cannot be */
    int min, max;
    Choices *words; /* also for completion; may be NULL */
    bool (*check)(const char *text, Error *error);
    const char *noun; /* for one of `words`, in a message */
} ArgumentRule;

typedef struct Argument {
    char *text;
    Clock time;
    Chord chord;
    int integer; /* or which choice */
} Argument;

typedef enum {
    NEEDS_PC,
    NEEDS_NOTHING,  /* it works on a trace too */
    NEEDS_DEBUGGER, /* likewise; a session that has none gets one */
} Needs;

typedef struct DebugCommand {
    const char *name, *help;
    /* The error is set unless the outcome is OUTCOME_DONE. */
    Outcome (*run)(Session *session, const Argument *arguments, Error *error);
    ArgumentRule rules[STATEMENT_MAX_ARGUMENTS];
    bool expects; /* it can be unmet, so a run that stops early does not pass it by */
    /* In place of `run`, for one that only gives input and takes no time. Returns how many. */
    unsigned (*inputs)(const Argument *arguments, Input inputs[CHORD_MAX_KEYS]);
    Needs needs;
    const char *alias;           /* may be NULL */
    bool repeats;                /* at the prompt, an empty line runs it again */
    void (*describe)(FILE *out); /* for `help COMMAND`; may be NULL */
} DebugCommand;

/* Ends with a NULL name. */
extern const DebugCommand debug_commands[];

const char *debug_command_names(size_t index);
/* By its name or its alias. It fails with the nearest name. */
const DebugCommand *debug_command_find(const char *name, Error *error);

typedef struct Usage {
    char text[64];
} Usage;

/* Such as "wait-text TEXT [TIME]". */
Usage debug_command_usage(const DebugCommand *command);
