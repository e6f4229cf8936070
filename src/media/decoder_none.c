/* For a build without libsndfile. */
#include "media/decoder.h"

Decoder *decoder_open(UNUSED const HostFile *file, UNUSED SoundLength *length, Error *error)
{
    error_set(error, "this z486xl was built without libsndfile, which decodes audio files");
    return NULL;
}

void decoder_close(UNUSED Decoder *decoder)
{
}

void decoder_read(UNUSED Decoder *decoder, UNUSED uint64_t first, UNUSED CdFrame *frames,
                  UNUSED size_t count)
{
}
