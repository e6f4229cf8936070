/* Commands for scripts and the prompt. Their tables drive parsing, help and completion. */
#pragma once

#include "session/keys.h"
#include "session/session.h"
#include "session/words.h"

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
    OutputKind output;
} ArgumentRule;

#define RULE_NEEDS(type, title)                                                                    \
    {                                                                                              \
        .kind = ARGUMENT_##type, .name = (title)                                                   \
    }
#define RULE_OUTPUT(file_kind)                                                                     \
    {                                                                                              \
        .kind = ARGUMENT_OUTPUT, .name = "FILE", .output = (file_kind)                             \
    }
#define RULE_MAY_HAVE(type, title, text)                                                           \
    {                                                                                              \
        .kind = ARGUMENT_##type, .name = (title), .preset = (text)                                 \
    }
#define RULE_INTEGER(title, text, low, high)                                                       \
    {                                                                                              \
        ARGUMENT_INTEGER, title, text, .min = (low), .max = (high)                                 \
    }
#define RULE_CHOICE(title, what, choices)                                                          \
    {                                                                                              \
        .kind = ARGUMENT_CHOICE, .name = (title), .noun = (what), .words = (choices)               \
    }
#define RULE_WORDS(title, checker, choices)                                                        \
    {                                                                                              \
        .kind = ARGUMENT_WORDS, .name = (title), .words = (choices), .check = (checker)            \
    }

typedef struct Argument {
    char *text;
    Clock time;
    Chord chord;
    int integer; /* or which choice */
} Argument;

typedef struct ScriptCommand {
    const char *name, *help;
    /* The error is set unless the outcome is OUTCOME_DONE. */
    Outcome (*run)(Session *session, const Argument *arguments, Error *error);
    ArgumentRule rules[STATEMENT_MAX_ARGUMENTS];
    bool expects; /* it can be unmet, so a run that stops early does not pass it by */
    /* In place of `run`, for one that only gives input and takes no time. Returns how many. */
    unsigned (*inputs)(const Argument *arguments, Input inputs[CHORD_MAX_KEYS]);
    bool on_trace;                                   /* it needs no PC */
    bool (*prepare)(Session *session, Error *error); /* called before `run`; may be NULL */
    const char *alias;                               /* may be NULL */
    bool repeats;                /* at the prompt, an empty line runs it again */
    void (*describe)(FILE *out); /* for `help COMMAND`; may be NULL */
} ScriptCommand;

/* Both functions return NULL past the last command. */
typedef struct CommandSet {
    const ScriptCommand *(*at)(size_t index);
    Choices *names;
} CommandSet;

/* The commands that need no debugger. */
extern const CommandSet session_commands;
extern const size_t session_command_count;

/* By its name or its alias. It fails with the nearest name. */
const ScriptCommand *command_find(const CommandSet *set, const char *name, Error *error);

typedef struct Usage {
    char text[64];
} Usage;

/* Such as "wait-text TEXT [TIME]". */
Usage command_usage(const ScriptCommand *command);
