#include "app/wav.h"

#include <sndfile.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/host/library.h"
#include "sound/stereo.h"

/* The format counts bytes in 32 bits, which is a little more than this. */
enum { MOST_HOURS = 6, MOST_FRAMES = MOST_HOURS * 3600 * Z486XL_SOUND_HZ };
enum { BUFFER_FRAMES = Z486XL_SOUND_HZ / 2 };

// clang-format off
#define WRITER_FUNCTIONS(X) \
    X(sf_, open) X(sf_, close) X(sf_, command) X(sf_, writef_short) X(sf_, strerror) \
    X(sf_, error_number)
// clang-format on

typedef struct WriterLibrary {
    WRITER_FUNCTIONS(LIBRARY_POINTER)
} WriterLibrary;

struct Wav {
    WriterLibrary sf;
    const char *path;
    SNDFILE *file;
    sf_count_t written, buffered; /* frames */
    bool ok;
    Error error;
    int16_t buffer[BUFFER_FRAMES][STEREO_SIDES];
};

Wav *wav_open(const char *path, Error *error)
{
    static const char *const names[] = {WRITER_FUNCTIONS(LIBRARY_NAME) NULL};
    WriterLibrary sf;
    if (!host_library_load(LIBRARY_FILE, names, &sf, error))
        return NULL;
    SF_INFO format = {.samplerate = Z486XL_SOUND_HZ,
                      .channels = STEREO_SIDES,
                      .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE *file = sf.open(path, SFM_WRITE, &format);
    if (!file) {
        error_set(error, "%s: %s", path, sf.strerror(NULL));
        return NULL;
    }
    sf.command(file, SFC_SET_UPDATE_HEADER_AUTO, NULL, SF_TRUE);
    Wav *wav = alloc_zeroed(sizeof *wav);
    wav->sf = sf;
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
    else if (wav->sf.writef_short(wav->file, *wav->buffer, frames) != frames)
        wav->ok = error_set(&wav->error, "%s: %s", wav->path, wav->sf.strerror(wav->file));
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
    int result = wav->sf.close(wav->file);
    bool ok = wav->ok
                  ? !result || error_set(error, "%s: %s", wav->path, wav->sf.error_number(result))
                  : error_set(error, "%s", wav->error.message);
    free(wav);
    return ok;
}
