/* Every device can print itself, by the list of fields that also saves it. */
#pragma once

#include "base/properties.h"
#include "session/target.h"

/* The sections of the state whose names begin so. Registers are decoded by field. */
void view_device(Target *target, const char *section, FILE *out);

/* The same as properties. Returns false if the device is not attached. */
bool view_describe_device(Target *target, const char *section, Properties *to);
