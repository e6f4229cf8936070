/* For a build without libsndfile. */
#include "media/decoder.h"

AudioDecoder *audio_decoder_open(UNUSED const HostFile *file, UNUSED AudioLength *length,
                                 Error *error)
{
    error_set(error, "this z486xl was built without libsndfile, which decodes audio files");
    return NULL;
}

void audio_decoder_close(UNUSED AudioDecoder *decoder)
{
}

void audio_decoder_read(UNUSED AudioDecoder *decoder, UNUSED uint64_t first, UNUSED CdFrame *frames,
                        UNUSED size_t count)
{
}
