/* What a shell offers at Tab, from the tables of commands and options. packaging/ has its half. */
#pragma once

#include "app/command.h"

/*
 * Prints what may stand in place of `partial`, a line each: the word, a tab and its meaning.
 * The lines ":files" and ":folders" leave those to the shell. `previous` is the word before it,
 * and empty if there is none.
 */
void completion_print(CommandList commands, const Command *command, const char *previous,
                      const char *partial);
