/* libsndfile, behind a door that a build without it can also have. */
#pragma once

#include "base/host/file.h"
#include "media/cd.h"
#include "media/mp3.h"

typedef struct Decoder Decoder;

/* The error gives only the cause. The length is left alone for MP3, since it is only a guess. */
Decoder *decoder_open(const HostFile *file, SoundLength *length, Error *error);
/* Takes NULL too. */
void decoder_close(Decoder *decoder);

/* At the file's own rate. It leaves frames that it cannot decode as they are. */
void decoder_read(Decoder *decoder, uint64_t first, CdFrame *frames, size_t count);
