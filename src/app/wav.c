#include "app/wav.h"

#include <sndfile.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "sound/stereo.h"

/* The format counts bytes in 32 bits, which is a little more than this. */
enum { MOST_HOURS = 6, MOST_FRAMES = MOST_HOURS * 3600 * Z486XL_SOUND_HZ };
enum { BUFFER_FRAMES = Z486XL_SOUND_HZ / 2 };

struct Wav {
    const char *path;
    SNDFILE *file;
    sf_count_t written, buffered; /* frames */
    bool ok;
    Error error;
    int16_t buffer[BUFFER_FRAMES][STEREO_SIDES];
};

Wav *wav_open(const char *path, Error *error)
{
    SF_INFO format = {.samplerate = Z486XL_SOUND_HZ,
                      .channels = STEREO_SIDES,
                      .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE *file = sf_open(path, SFM_WRITE, &format);
    if (!file) {
        error_set(error, "%s: %s", path, sf_strerror(NULL));
        return NULL;
    }
    sf_command(file, SFC_SET_UPDATE_HEADER_AUTO, NULL, SF_TRUE);
    Wav *wav = alloc_zeroed(sizeof *wav);
    wav->path = path;
    wav->file = file;
    wav->ok = true;
    return wav;
}

static void flush(Wav *wav)
{
    sf_count_t frames = wav->buffered;
    wav->buffered = 0;
    if (!wav->ok)
        return;
    wav->written += frames;
    if (wav->written > MOST_FRAMES)
        wav->ok = error_set(&wav->error, "%s: holds only the first %d hours, a WAV file's limit",
                            wav->path, MOST_HOURS);
    else if (sf_writef_short(wav->file, *wav->buffer, frames) != frames)
        wav->ok = error_set(&wav->error, "%s: %s", wav->path, sf_strerror(wav->file));
}

void wav_write(Wav *wav, const int16_t *samples, size_t frames)
{
    for (; frames; frames--, samples += STEREO_SIDES) {
        memcpy(wav->buffer[wav->buffered++], samples, sizeof *wav->buffer);
        if (wav->buffered == BUFFER_FRAMES)
            flush(wav);
    }
}

bool wav_close(Wav *wav, Error *error)
{
    flush(wav);
    int result = sf_close(wav->file);
    bool ok = wav->ok ? !result || error_set(error, "%s: %s", wav->path, sf_error_number(result))
                      : error_set(error, "%s", wav->error.message);
    free(wav);
    return ok;
}
