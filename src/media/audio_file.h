/*
 * A CD track kept as WAV, FLAC, Ogg or MP3, decoded by libsndfile and brought to 44.1 kHz stereo.
 * An MP3 file that the library cannot decode is silence of the right length.
 */
#pragma once

#include "base/host/file.h"
#include "media/cd.h"

typedef struct AudioFile AudioFile;

/* Looks only at the first bytes, so it misses an MP3 file that has no ID3 tag. */
bool audio_file_recognise(const HostFile *file);

/* Borrows the file. */
AudioFile *audio_file_open(const HostFile *file, Log *log, Error *error);
/* Takes NULL too. */
void audio_file_close(AudioFile *audio);

uint64_t audio_file_frames(const AudioFile *audio);
/* Gives silence where the decoder gives nothing. */
void audio_file_read(AudioFile *audio, uint64_t first, CdFrame *frames, size_t count);
