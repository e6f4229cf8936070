/* For a build without libchdr. */
#include "media/chd_file.h"

ChdFile *chd_file_open(const HostFile *host, Error *error)
{
    error_set(error,
              "%s: a CHD file, and this z486xl was built without libchdr; convert it with "
              "`chdman extractcd -i FILE -o disc.cue`",
              host->path);
    return NULL;
}

void chd_file_close(UNUSED ChdFile *file)
{
}

bool chd_file_track(UNUSED ChdFile *file, UNUSED unsigned index, UNUSED Phrase *metadata)
{
    return false;
}

uint64_t chd_file_size(UNUSED const ChdFile *file)
{
    return 0;
}

bool chd_file_read(UNUSED ChdFile *file, UNUSED uint64_t offset, UNUSED void *data,
                   UNUSED size_t size, Error *error)
{
    return error_set(error, "built without libchdr");
}
