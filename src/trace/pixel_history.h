/* A pixel's history in a replay. */
#pragma once

#include "sst/inspect/history.h"
#include "trace/replay.h"

/* From clock 0 to where the replay stands. `history` may be all zero; free it even on failure. */
bool replay_pixel_history(const Replay *replay, uint32_t address, PixelHistory *history,
                          Error *error);
