#include "media/decoder.h"

#include <sndfile.h>
#include <stdlib.h>

#include "base/alloc.h"

enum { FORMAT_MPEG = 0x230000 }; /* SF_FORMAT_MPEG, which headers before 1.1 lack */

struct Decoder {
    SNDFILE *file;
    int channels;
    sf_count_t position;
};

Decoder *decoder_open(const HostFile *file, SoundLength *length, Error *error)
{
    SF_INFO info = {0};
    SNDFILE *opened = sf_open(file->path, SFM_READ, &info);
    if (!opened) {
        error_set(error, "%s cannot decode it", sf_version_string());
        return NULL;
    }
    if ((info.format & SF_FORMAT_TYPEMASK) != FORMAT_MPEG)
        *length = (SoundLength){info.frames, info.samplerate};
    Decoder *decoder = alloc_zeroed(sizeof *decoder);
    *decoder = (Decoder){opened, info.channels, 0};
    return decoder;
}

void decoder_close(Decoder *decoder)
{
    if (decoder)
        sf_close(decoder->file);
    free(decoder);
}

/* Lossy formats overshoot, and the library's own conversion would wrap round. */
static int16_t to_sample(float value)
{
    float scaled = value * -INT16_MIN;
    return (int16_t)(scaled > INT16_MIN ? MIN(scaled, INT16_MAX) : INT16_MIN);
}

void decoder_read(Decoder *decoder, uint64_t first, CdFrame *frames, size_t count)
{
    if (decoder->position != (sf_count_t)first)
        decoder->position = sf_seek(decoder->file, (sf_count_t)first, SEEK_SET);
    if (decoder->position != (sf_count_t)first)
        return;
    float *values = alloc_zeroed(count * decoder->channels * sizeof *values);
    sf_count_t decoded = sf_readf_float(decoder->file, values, (sf_count_t)count);
    for (sf_count_t i = 0; i < decoded; i++) {
        const float *frame = values + i * decoder->channels;
        frames[i] = (CdFrame){to_sample(frame[0]), to_sample(frame[decoder->channels > 1])};
    }
    decoder->position += decoded;
    free(values);
}
