#include "media/decoder.h"

#include <sndfile.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/host/library.h"

enum { FORMAT_MPEG = 0x230000 }; /* SF_FORMAT_MPEG, which headers before 1.1 lack */
enum { SKIP_FRAMES = 8192 };

// clang-format off
#define READER_FUNCTIONS(X) \
    X(sf_, open) X(sf_, close) X(sf_, seek) X(sf_, readf_float) X(sf_, version_string)
// clang-format on

typedef struct ReaderLibrary {
    READER_FUNCTIONS(LIBRARY_POINTER)
} ReaderLibrary;

struct AudioDecoder {
    ReaderLibrary sf;
    SNDFILE *file;
    int channels;
    sf_count_t position;
    sf_count_t seek_limit; /* in an MP3 file, a seek past what has been decoded is only a guess */
};

AudioDecoder *audio_decoder_open(const HostFile *file, AudioLength *length, Error *error)
{
    static const char *const names[] = {READER_FUNCTIONS(LIBRARY_NAME) NULL};
    ReaderLibrary sf;
    if (!host_library_load(LIBRARY_FILE, names, &sf, error))
        return NULL;
    SF_INFO info = {0};
    SNDFILE *opened = sf.open(file->path, SFM_READ, &info);
    if (!opened) {
        error_set(error, "%s cannot decode it", sf.version_string());
        return NULL;
    }
    bool mp3 = (info.format & SF_FORMAT_TYPEMASK) == FORMAT_MPEG;
    if (!mp3)
        *length = (AudioLength){info.frames, info.samplerate};
    AudioDecoder *decoder = alloc_zeroed(sizeof *decoder);
    *decoder = (AudioDecoder){sf, opened, info.channels, 0, mp3 ? 0 : SF_COUNT_MAX};
    return decoder;
}

void audio_decoder_close(AudioDecoder *decoder)
{
    if (decoder)
        decoder->sf.close(decoder->file);
    free(decoder);
}

/* Lossy formats overshoot, and the library's own conversion would wrap round. */
static int16_t to_sample(float value)
{
    float scaled = value * -INT16_MIN;
    return (int16_t)(scaled > INT16_MIN ? MIN(scaled, INT16_MAX) : INT16_MIN);
}

/* Returns false at the end of the file. `frames` may be NULL. */
static bool decode(AudioDecoder *decoder, CdFrame *frames, sf_count_t count)
{
    float *values = alloc_zeroed(count * decoder->channels * sizeof *values);
    sf_count_t decoded = decoder->sf.readf_float(decoder->file, values, count);
    for (sf_count_t i = 0; frames && i < decoded; i++) {
        const float *frame = values + i * decoder->channels;
        frames[i] = (CdFrame){to_sample(frame[0]), to_sample(frame[decoder->channels > 1])};
    }
    free(values);
    decoder->position += decoded;
    decoder->seek_limit = MAX(decoder->seek_limit, decoder->position);
    return decoded == count;
}

void audio_decoder_read(AudioDecoder *decoder, uint64_t first, CdFrame *frames, size_t count)
{
    sf_count_t wanted = (sf_count_t)first, nearest = MIN(wanted, decoder->seek_limit);
    if (decoder->position != nearest)
        decoder->position = decoder->sf.seek(decoder->file, nearest, SEEK_SET);
    bool good = decoder->position == nearest;
    while (good && decoder->position < wanted)
        good = decode(decoder, NULL, MIN(wanted - decoder->position, SKIP_FRAMES));
    if (good)
        decode(decoder, frames, (sf_count_t)count);
}
