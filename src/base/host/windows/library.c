#include "base/host/library.h"

#include "base/host/windows/errors.h"

/* The current folder is not searched, since it may be a downloaded game's. */
bool host_library_load(const char *file, const char *const *names, void *pointers, Error *error)
{
    SetDllDirectoryA("");
    HMODULE library = LoadLibraryA(file);
    if (!library)
        return error_set(error, "%s: cannot be loaded (error %lu)", file, GetLastError());
    for (size_t i = 0; names[i]; i++) {
        FARPROC function = GetProcAddress(library, names[i]);
        if (!function)
            return error_set(error, "%s: has no function %s", file, names[i]);
        memcpy((char *)pointers + i * sizeof function, &function, sizeof function);
    }
    return true;
}
