/* The command line, and the help that describes it. */
#pragma once

#include "app/command.h"

/* `words` follow the command's name and end with NULL. Free the invocation even on failure. */
bool arguments_parse(const Command *command, char **words, Invocation *invocation, Error *error);
void arguments_free(Invocation *invocation);

/* As Command.preset, for one that needs more than the command line. */
typedef struct Preset {
    const void *context;
    bool (*fill)(const void *context, const Invocation *given, Invocation *blank, Error *error);
} Preset;

bool arguments_parse_over(const Command *command, char **words, Preset preset,
                          Invocation *invocation, Error *error);

/* The tables of the options that a command takes, from 0 on. NULL follows the last. */
const Option *arguments_table(const Command *command, unsigned index);

/* Whether the command has its own option of that name, in place of this shared one. */
bool arguments_overridden(const Command *command, const Option *option);

/* NULL unless the word is "--name" for one of them. */
const Option *arguments_find_option(const Command *command, const char *word);

void arguments_print_help(const Command *command);
