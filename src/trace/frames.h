/* Runs a replay a frame at a time. */
#pragma once

#include "trace/replay.h"

/* The displayed buffer is this frame, counted from 1. It sets the error if it returns false. */
typedef bool FrameVisitor(void *user, Replay *replay, uint64_t frame);

/*
 * Runs a replay from clock 0 to its end, with the same results as replay_run(). The patient host's
 * frame is taken once its swap is complete and the Voodoo is idle. The eager host's is taken in the
 * clock in which it is first displayed.
 */
bool replay_each_frame(Replay *replay, FrameVisitor *visit, void *user, Error *error);
