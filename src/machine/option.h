/*
 * Options as text. One table describes a struct's options, and serves the API, the command line,
 * --help and the settings file alike. A table ends with a NULL name.
 */
#pragma once

#include "base/clock.h"
#include "base/prose.h"
#include "base/state.h"

/* About 1,400 years, which leaves a sum of two times far from overflow. */
#define LONGEST_TIME (UINT64_C(1) << 62)

enum { OPTION_PATH_BYTES = 4096 };

/* Empty when the option was not given. */
typedef char OptionPath[OPTION_PATH_BYTES];

typedef struct OptionTime {
    bool given;
    Clock clocks;
} OptionTime;

typedef enum {
    OPTION_FLAG,   /* bool; takes no argument on the command line, or =yes or =no */
    OPTION_CHOICE, /* an enum: the word's place in `argument`, "this|that"; add words last */
    OPTION_NUMBER, /* uint32_t, from `min` to `max` */
    OPTION_PATH,   /* OptionPath */
    OPTION_TIME,   /* OptionTime */
    OPTION_CUSTOM, /* `set` is called with the whole struct, each time the option is given */
} OptionKind;

typedef struct Option {
    const char *name;     /* less the dashes */
    const char *argument; /* as --help shows it; NULL for a flag */
    const char *help;
    OptionKind kind;
    size_t offset;
    uint32_t min, max;
    bool unsaved; /* it concerns the host, so a saved state leaves it out */
    /* For OPTION_CUSTOM. A choice may have one too, which is called after its field is set. */
    bool (*set)(void *values, const char *text, Error *error);
} Option;

/* Ends a row: {"quiet", NULL, "Says less", OPTION_FIELD(FLAG, MyOptions, quiet)}. */
#define OPTION_FIELD(type, owner, field) .kind = OPTION_##type, .offset = offsetof(owner, field)

/* NULL if the table has no such name. Letter case is ignored. */
const Option *option_find(const Option *table, const char *name);

/* On failure the values are as they were. */
bool option_set(const Option *option, void *values, const char *text, Error *error);

/* The value of a flag, a choice or a number, as option_set() takes it. Empty for the other kinds.
 */
Phrase option_text(const Option *option, const void *values);

/* The word "none" in place of a file. */
bool option_path_is_none(const char *path);

/* Covers flags, choices, numbers and paths, which are saved absolute. Loading checks each range. */
void options_serialize(const Option *table, void *values, State *state);

/* A length of guest time, such as 20s, 1.5ms or 1000clk. It must be a whole number of clocks. */
bool parse_time(const char *text, Clock *clocks, Error *error);

/* A decimal number in a range. `what` names it in the message. */
bool parse_number(const char *what, const char *text, uint32_t min, uint32_t max, uint32_t *number,
                  Error *error);
