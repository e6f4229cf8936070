#include "media/audio_file.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "media/decoder.h"

enum { BLOCK_FRAMES = 4096, MAX_MP3_BYTES = 1 << 28, MAX_HZ = 1 << 20, MAX_SECONDS = 100 * 60 };

struct AudioFile {
    AudioDecoder *decoder; /* NULL for silence */
    AudioLength length;
    /* Interpolation looks back across a block's end, and must not make the decoder seek. */
    CdFrame blocks[2][BLOCK_FRAMES];
    uint64_t block_numbers[2];
};

static bool is_container(const HostFile *file)
{
    return (host_file_has(file, 0, "RIFF") && host_file_has(file, 8, "WAVE")) ||
           host_file_has(file, 0, "OggS") || host_file_has(file, 0, "fLaC");
}

bool audio_file_recognise(const HostFile *file)
{
    return is_container(file) || host_file_has(file, 0, "ID3\3") || host_file_has(file, 0, "ID3\4");
}

static AudioLength measure_as_mp3(const HostFile *file)
{
    Bytes bytes;
    Error ignored;
    if (is_container(file) || !file_read(file->path, MAX_MP3_BYTES, &bytes, &ignored))
        return (AudioLength){0};
    AudioLength length = mp3_measure(bytes);
    free(bytes.data);
    return length;
}

AudioFile *audio_file_open(const HostFile *file, Log *log, Error *error)
{
    AudioLength length = {0};
    Error cause;
    AudioDecoder *decoder = audio_decoder_open(file, &length, &cause);
    if (!length.hz)
        length = measure_as_mp3(file);
    if (!length.frames || length.hz > MAX_HZ || length.frames / length.hz >= MAX_SECONDS) {
        error_set(error, "%s: %s", file->path,
                  decoder ? "damaged, or not of a length that a CD can hold" : cause.message);
        audio_decoder_close(decoder);
        return NULL;
    }
    if (!decoder)
        log_once(log, "%s: %s, so MP3 tracks will be silent; they need libsndfile 1.1 or later",
                 file->path, cause.message);

    AudioFile *audio = alloc_zeroed(sizeof *audio);
    audio->decoder = decoder;
    audio->length = length;
    audio->block_numbers[0] = audio->block_numbers[1] = UINT64_MAX;
    return audio;
}

void audio_file_close(AudioFile *audio)
{
    if (audio)
        audio_decoder_close(audio->decoder);
    free(audio);
}

uint64_t audio_file_frames(const AudioFile *audio)
{
    return scale_up(audio->length.frames, CD_FRAME_HZ, audio->length.hz);
}

static CdFrame source_frame(AudioFile *audio, uint64_t index)
{
    uint64_t number = index / BLOCK_FRAMES;
    CdFrame *block = audio->blocks[number % 2];
    if (audio->block_numbers[number % 2] != number) {
        audio->block_numbers[number % 2] = number;
        memset(block, 0, sizeof audio->blocks[0]);
        if (audio->decoder)
            audio_decoder_read(audio->decoder, number * BLOCK_FRAMES, block, BLOCK_FRAMES);
    }
    return block[index % BLOCK_FRAMES];
}

static int16_t between(int16_t from, int16_t to, int64_t part)
{
    return (int16_t)(from + (to - from) * part / CD_FRAME_HZ);
}

void audio_file_read(AudioFile *audio, uint64_t first, CdFrame *frames, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t position = (first + i) * audio->length.hz;
        int64_t part = position % CD_FRAME_HZ;
        CdFrame from = source_frame(audio, position / CD_FRAME_HZ);
        CdFrame to = part ? source_frame(audio, position / CD_FRAME_HZ + 1) : from;
        frames[i] =
            (CdFrame){between(from.left, to.left, part), between(from.right, to.right, part)};
    }
}
