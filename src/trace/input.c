#include "trace/input.h"

#include <stdlib.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/host/folders.h"
#include "base/path.h"

enum { BUFFER_BYTES = 32 << 10 };

static const char LFS_POINTER_START[] = "version https://git-lfs";

/* Looks at the first bytes and puts them back, since a pipe cannot be rewound. */
static bool check_start(InputFile *input, Error *error)
{
    uint8_t start[sizeof LFS_POINTER_START - 1];
    size_t got;
    if (!trace_input_read(input, start, sizeof start, &got, error))
        return false;
    if (got == 0)
        return error_set(error, "%s: the file is empty", input->path);
    if (got == sizeof start && memcmp(start, LFS_POINTER_START, sizeof start) == 0)
        return error_set(error, "%s: a Git LFS pointer, not the file itself; run `git lfs pull`",
                         input->path);
    while (got > 0)
        gzungetc(start[--got], input->file);
    return true;
}

bool trace_input_open(InputFile *input, const char *path, Error *error)
{
    *input = (InputFile){.file = gzopen(path, "rbe")};
    if (!input->file)
        return error_from_errno(error, path);
    input->path = alloc_string(path);
    gzbuffer(input->file, BUFFER_BYTES);
    if (check_start(input, error))
        return true;
    trace_input_close(input);
    return false;
}

void trace_input_close(InputFile *input)
{
    if (input->file)
        gzclose(input->file);
    free(input->path);
    *input = (InputFile){0};
}

bool trace_input_ok(InputFile *input, Error *error)
{
    int code;
    gzerror(input->file, &code);
    switch (code) {
    case Z_OK: return true;
    case Z_ERRNO: return error_from_errno(error, input->path);
    case Z_BUF_ERROR: return error_set(error, "%s: truncated gzip data", input->path);
    default: return error_set(error, "%s: damaged gzip data", input->path);
    }
}

bool trace_input_read(InputFile *input, void *to, size_t size, size_t *got, Error *error)
{
    *got = gzfread(to, 1, size, input->file);
    return *got == size || trace_input_ok(input, error);
}

bool trace_input_read_all(InputFile *input, void *to, size_t size, const char *what, Error *error)
{
    size_t got;
    if (!trace_input_read(input, to, size, &got, error))
        return false;
    return got == size || error_set(error, "%s: truncated: it ends inside %s", input->path, what);
}

bool trace_input_read_file(const char *path, size_t limit, Bytes *bytes, Error *error)
{
    *bytes = (Bytes){0};
    InputFile input;
    if (!trace_input_open(&input, path, error))
        return false;
    size_t room = 0, got;
    bool ok;
    do {
        room = MIN(MAX(2 * room, BUFFER_BYTES), limit + 1);
        bytes->data = alloc_resize(bytes->data, room + 1);
        ok = trace_input_read(&input, bytes->data + bytes->size, room - bytes->size, &got, error);
        bytes->size += got;
    } while (ok && bytes->size == room && room <= limit);
    bytes->data[bytes->size] = 0;
    trace_input_close(&input);
    if (ok && (bytes->size <= limit || file_too_large(path, limit, error)))
        return true;
    free(bytes->data);
    *bytes = (Bytes){0};
    return false;
}

bool trace_input_crc(const char *path, uint32_t *crc)
{
    InputFile input;
    Error unused;
    if (file_is_special(path) || !trace_input_open(&input, path, &unused))
        return false;
    uint8_t buffer[BUFFER_BYTES];
    size_t got = sizeof buffer;
    bool ok = true;
    for (*crc = 0; ok && got == sizeof buffer; *crc = (uint32_t)crc32_z(*crc, buffer, got))
        ok = trace_input_read(&input, buffer, sizeof buffer, &got, &unused);
    trace_input_close(&input);
    return ok;
}

/* Lower is better: a plain file before a gzipped one, the exact spelling before another. */
enum { MATCH_EXACT, MATCH_PLAIN, MATCH_GZIPPED, MATCH_NONE };

static int match(const char *entry, const char *name)
{
    if (strcasecmp(entry, name) == 0)
        return strcmp(entry, name) == 0 ? MATCH_EXACT : MATCH_PLAIN;
    size_t stem = path_stem_length(entry, strlen(entry), ".gz");
    return stem == strlen(name) && strncasecmp(entry, name, stem) == 0 ? MATCH_GZIPPED : MATCH_NONE;
}

char *trace_input_find(const char *folder, const char *name)
{
    char **listing = folder_list(folder), *found = NULL;
    int best = MATCH_NONE;
    for (char **entry = listing; entry && *entry; entry++) {
        int rank = match(*entry, name);
        char *path = rank < best ? path_join(folder, *entry) : NULL;
        if (path && !file_is_special(path)) {
            best = rank;
            free(found);
            found = path;
        } else {
            free(path);
        }
    }
    name_list_free(listing);
    return found;
}
