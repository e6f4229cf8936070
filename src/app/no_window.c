/* The window and the sound device of a build without SDL2. */
#include "app/playback.h"
#include "app/window.h"

Window *window_open(UNUSED Session *session, UNUSED const PlayOptions *options, Error *error)
{
    error_set(error, "built without SDL2, so there is no window; use --headless, or install "
                     "libsdl2-dev and build again");
    return NULL;
}

void window_close(UNUSED Window *window)
{
}

Clock window_grant(UNUSED Window *window)
{
    return 0;
}

void window_idle(UNUSED Window *window)
{
}

void window_listen(UNUSED Window *window)
{
}

void window_allow_break(UNUSED Window *window, UNUSED bool allowed)
{
}

Playback *playback_open(UNUSED Log *log)
{
    return NULL;
}

void playback_close(UNUSED Playback *playback)
{
}

void playback_write(UNUSED Playback *playback, UNUSED const int16_t *samples, UNUSED size_t frames)
{
}
