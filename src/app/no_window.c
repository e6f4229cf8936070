/* The window of a build without SDL2. */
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
