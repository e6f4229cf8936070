#include "app/libarchive.h"

ArchiveLibrary libarchive;

bool libarchive_load(Error *error)
{
    static const char *const names[] = {ARCHIVE_FUNCTIONS(LIBRARY_NAME) NULL};
    return host_library_load(LIBRARY_FILE, names, &libarchive, error);
}
