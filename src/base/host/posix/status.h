#pragma once

#include "base/host/paths.h"

/* fstatat(), in our terms. */
bool posix_status(int folder, const char *path, int flags, FileStatus *status);
