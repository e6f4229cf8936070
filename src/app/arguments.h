/* The command line, and the help that describes it. */
#pragma once

#include "app/command.h"

/* `words` follow the command's name and end with NULL. Free the invocation even on failure. */
bool arguments_parse(const Command *command, char **words, Invocation *invocation, Error *error);
void arguments_free(Invocation *invocation);

void arguments_print_help(const Command *command);
