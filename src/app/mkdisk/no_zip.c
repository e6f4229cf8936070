/* The zips of a build without libarchive. */
#include "app/mkdisk/mkdisk.h"

Node *zip_read(const Node *file, UNUSED ZipFilter *wanted, UNUSED uint64_t *unpacked_bytes,
               Error *error)
{
    error_set(error,
              "%s: built without libarchive, so zips cannot be read; unpack it, or install "
              "libarchive-dev and build again",
              file->origin);
    return NULL;
}
