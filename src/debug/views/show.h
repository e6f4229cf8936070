/* `show`: the table of views. */
#pragma once

#include "debug/debugger.h"

const char *view_names(size_t index);
/* With a line on each. */
void view_list(FILE *out);

/* Fails if the target has no such thing. */
bool view_show(Debugger *debugger, size_t index, Error *error);
