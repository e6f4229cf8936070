/* A recording: 16-bit stereo at Z486XL_SOUND_HZ. If the process is killed, half a second is lost.
 */
#pragma once

#include "base/error.h"

typedef struct Wav Wav;

/* Borrows the path. A build without libsndfile fails here, and says so. */
Wav *wav_open(const char *path, Error *error);

/* A failure ends the recording, but not the run: wav_close() tells of it. */
void wav_write(Wav *wav, const int16_t *samples, size_t frames);
bool wav_close(Wav *wav, Error *error);
