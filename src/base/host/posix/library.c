#include "base/host/library.h"

#include <dlfcn.h>

bool host_library_load(const char *file, const char *const *names, void *pointers, Error *error)
{
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL), *function = library;
    for (size_t i = 0; function && names[i]; i++) {
        /* As if it were linked, a library that the user has preloaded comes first. */
        function = dlsym(RTLD_DEFAULT, names[i]);
        function = function ? function : dlsym(library, names[i]);
        memcpy((char *)pointers + i * sizeof function, &function, sizeof function);
    }
    return function || error_set(error, "%s", dlerror());
}
