/* Takes a machine's sound to the host's sound device, to a WAV file, or to both. */
#pragma once

#include "machine/machine.h"

typedef struct Audio Audio;

/*
 * `wav_path` may be empty. A host that cannot play is no failure, and is logged. With nowhere for
 * the sound to go, none is made.
 */
Audio *audio_open(Machine *machine, bool play, const char *wav_path, Error *error);

/* May be called at any time between runs. It applies to the device and to the file. */
void audio_set_loudness(Audio *audio, Loudness loudness);

/* Call this before the machine or the window is destroyed. False if the file is incomplete. */
bool audio_close(Audio *audio, Error *error);
