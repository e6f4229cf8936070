#include "base/host/file.h"

#include <stdlib.h>

#include "base/host/paths.h"

bool host_file_finish_draft(HostFile *file, const char *path, bool keep, Error *error)
{
    char *draft = file_draft_path(path);
    keep = keep && host_file_sync(file, error) &&
           (rename(draft, path) == 0 || error_from_errno(error, path));
    if (!keep) {
        host_file_close(file);
        remove(draft);
    }
    free(draft);
    return keep;
}

bool host_file_has(const HostFile *file, uint64_t offset, const char *magic)
{
    char found[32];
    size_t length = MIN(strlen(magic), sizeof found);
    Error ignored;
    return host_file_read(file, offset, found, length, &ignored) &&
           memcmp(found, magic, length) == 0;
}
