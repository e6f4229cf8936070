/* What the targets for the disc formats share. */
#pragma once

#include "fuzz.h"

/* Opens these bytes as the file "disc", and reads the edges of each track. False if refused. */
bool disc_open_and_read(Bytes file);
