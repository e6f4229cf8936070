/* The host's sound device. Writing to it never blocks the guest. */
#pragma once

#include "base/log.h"

typedef struct Playback Playback;

/* NULL if there is none, with the reason in the log. */
Playback *playback_open(Log *log);
void playback_close(Playback *playback);

void playback_write(Playback *playback, const int16_t *samples, size_t frames);
