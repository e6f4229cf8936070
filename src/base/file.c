#include "base/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"

enum { FIRST_READ_BYTES = 1 << 16 };

bool file_read(const char *path, size_t limit, Bytes *bytes, Error *error)
{
    *bytes = (Bytes){0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return error_from_errno(error, path);

    /* A pipe has no size to ask for, so grow until the end or one byte past the limit. */
    size_t room = 0;
    do {
        room = MIN(MAX(2 * room, FIRST_READ_BYTES), limit + 1);
        bytes->data = alloc_resize(bytes->data, room + 1);
        bytes->size += fread(bytes->data + bytes->size, 1, room - bytes->size, file);
    } while (bytes->size == room && room <= limit);
    bytes->data[bytes->size] = 0;

    bool ok = true;
    if (ferror(file))
        ok = error_from_errno(error, path);
    else if (bytes->size > limit)
        ok = error_set(error, "%s: larger than the limit of %zu bytes", path, limit);
    fclose(file);
    if (!ok) {
        free(bytes->data);
        *bytes = (Bytes){0};
    }
    return ok;
}

static bool write_file(const char *path, const void *data, size_t size, bool sync)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool ok = fwrite(data, 1, size, file) == size && fflush(file) == 0 &&
              (!sync || fsync(fileno(file)) == 0);
    return fclose(file) == 0 && ok;
}

bool file_replace(const char *path, const void *data, size_t size, Error *error)
{
    /* Renaming would put a plain file in the place of a device or a pipe. */
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return write_file(path, data, size, false) || error_from_errno(error, path);

    char *linked = realpath(path, NULL);
    const char *target = linked ? linked : path;
    char *draft = alloc_printf("%s.%ld.tmp", target, (long)getpid());
    bool ok = write_file(draft, data, size, true) && rename(draft, target) == 0;
    if (!ok) {
        error_from_errno(error, path);
        remove(draft);
    }
    free(draft);
    free(linked);
    return ok;
}
