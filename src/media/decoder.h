/* The interface to libsndfile. A build without the library has one that decodes nothing. */
#pragma once

#include "base/host/file.h"
#include "media/cd.h"
#include "media/mp3.h"

typedef struct AudioDecoder AudioDecoder;

/* The error gives only the cause. The length is left alone for MP3, since it is only a guess. */
AudioDecoder *audio_decoder_open(const HostFile *file, AudioLength *length, Error *error);
/* Takes NULL too. */
void audio_decoder_close(AudioDecoder *decoder);

/* At the file's own rate. It leaves frames that it cannot decode as they are. */
void audio_decoder_read(AudioDecoder *decoder, uint64_t first, CdFrame *frames, size_t count);
