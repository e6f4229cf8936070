/*
 * What decides a run apart from its input: the media, the ROMs and the options. A recording keeps
 * them, so that playing it under others is noticed.
 */
#pragma once

#include "machine/machine.h"

/* Lines of "NAME VALUE". An option that has its default is left out. free() it. */
char *machine_conditions(Machine *machine);

/*
 * Logs each way in which the machine differs from such lines. A disk that may not be written first
 * shows its earlier contents, if its undo log still has them.
 */
void machine_match_conditions(Machine *machine, const char *wanted);
