/* Failures that the user must hear of. A message names the file, then the cause. */
#pragma once

#include "base/bits.h"
#include "z486xl/common.h"

typedef Z486xlError Error;

/* Both return false, so that a caller can write `return error_set(...)`. */
bool error_set(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);
bool error_from_errno(Error *error, const char *path);
