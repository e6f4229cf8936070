#include "base/file.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"

enum { FIRST_READ_BYTES = 1 << 16 };

bool file_too_large(const char *path, size_t limit, Error *error)
{
    unsigned shift = limit % (1 << 20) ? 10 : 20;
    return error_set(error, "%s: larger than the limit of %zu %s", path, limit >> shift,
                     shift == 10 ? "KiB" : "MiB");
}

bool file_read(const char *path, size_t limit, Bytes *bytes, Error *error)
{
    *bytes = (Bytes){0};
    if (file_size(path) > limit)
        return file_too_large(path, limit, error);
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
        ok = file_too_large(path, limit, error);
    fclose(file);
    if (!ok) {
        free(bytes->data);
        *bytes = (Bytes){0};
    }
    return ok;
}

size_t file_read_start(const char *path, void *start, size_t room)
{
    FILE *file = file_is_special(path) ? NULL : fopen(path, "rb");
    if (!file)
        return 0;
    size_t size = fread(start, 1, room, file);
    fclose(file);
    return size;
}
