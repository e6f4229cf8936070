#include "app/sdl.h"

SdlLibrary sdl;

bool sdl_load(Error *error)
{
    static const char *const names[] = {SDL_FUNCTIONS(LIBRARY_NAME) NULL};
    static bool is_loaded;
    is_loaded = is_loaded || host_library_load(LIBRARY_FILE, names, &sdl, error);
    return is_loaded;
}
