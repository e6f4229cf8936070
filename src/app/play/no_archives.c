#include "app/play/source.h"

#define CURE "or install libarchive-dev and build again"

bool unzip(const char *path, UNUSED const char *folder, UNUSED Prompter *prompter, Error *error)
{
    return error_set(
        error, "%s: built without libarchive, so zips cannot be read; unpack it, " CURE, path);
}

bool disc_visit_files(const char *path, UNUSED DiscVisitor visitor, Error *error)
{
    return error_set(
        error, "%s: built without libarchive, so its programs cannot be listed; give --run, " CURE,
        path);
}
