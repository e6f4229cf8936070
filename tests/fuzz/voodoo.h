/* Bytes as accesses to the Voodoo's window. */
#pragma once

#include "guest.h"

/* Adds the first accesses of one of traces/ to the newest seed. */
void voodoo_put_trace(Seeds *seeds, const char *name, size_t most_accesses);

/* Offers them from `now` until `limit` at the latest, and returns the clock that it has reached. */
Clock voodoo_play(Sst *sst, Clock now, Clock limit, Bytes accesses);
