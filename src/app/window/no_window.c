/* The window and the sound device of a build without SDL2. */
#include "app/playback.h"
#include "app/window/window.h"

Window *window_open(UNUSED const PlayOptions *options, Error *error)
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

void window_attach(UNUSED Window *window, UNUSED Player *player)
{
}

void window_detach(UNUSED Window *window)
{
}

int window_ask(UNUSED Window *window, UNUSED const Question *question)
{
    return NO_ANSWER;
}

bool window_progress(UNUSED Window *window, UNUSED const char *work, UNUSED int pct)
{
    return true;
}

char *window_take_next_game(UNUSED Window *window)
{
    return NULL;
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
