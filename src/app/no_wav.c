/* The recorder of a build without libsndfile. */
#include "app/wav.h"

Wav *wav_open(const char *path, Error *error)
{
    error_set(error,
              "%s: built without libsndfile, so sound cannot be recorded; install "
              "libsndfile1-dev and build again",
              path);
    return NULL;
}

void wav_write(UNUSED Wav *wav, UNUSED const int16_t *samples, UNUSED size_t frames)
{
}

bool wav_close(UNUSED Wav *wav, UNUSED Error *error)
{
    return true;
}
