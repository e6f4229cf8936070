/* `show`: the table of views. */
#pragma once

#include "debug/debugger.h"

const char *view_names(size_t index);
/* With a line on each. */
void view_list(FILE *out);

/* `position` is "X,Y" for `pixel`, and otherwise empty. Fails if the target has no such view. */
bool view_check_position(const char *position, Error *error);
bool view_show(Debugger *debugger, size_t index, const char *position, Error *error);
