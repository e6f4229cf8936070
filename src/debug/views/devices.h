/* Every device can print itself, by the list of fields that also saves it. */
#pragma once

#include "session/target.h"

/* The sections of the state whose names begin so. Numbers are hexadecimal, as registers are. */
void view_device(Target *target, const char *section, FILE *out);
