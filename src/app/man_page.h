/* The parts of the man page that come from the tables of commands and options. */
#pragma once

#include "app/command.h"

/* Copies packaging/z486xl.1.in from standard input to standard output, and fills them in. */
void man_page_fill(CommandList commands);
