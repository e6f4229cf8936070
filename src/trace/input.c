#include "trace/input.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/host/folders.h"
#include "base/path.h"

enum { BUFFER_BYTES = 32 << 10 };

static const char LFS_POINTER_START[] = "version https://git-lfs";

static size_t read_file(InputFile *input, void *to, size_t size)
{
    size_t got = fread(to, 1, size, input->file);
    if (got < size && ferror(input->file))
        input->failure = errno;
    return got;
}

/* Returns whether there is anything left to unzip. */
static bool top_up_stored(InputFile *input)
{
    ByteRange *stored = &input->stored;
    stored->next = memmove(input->buffers, stored->next, stored->left);
    stored->left += read_file(input, stored->next + stored->left, BUFFER_BYTES - stored->left);
    return stored->left > 0;
}

/* As gzip does, this takes whatever follows the last member for padding. */
static bool start_member(InputFile *input)
{
    top_up_stored(input);
    if (input->stored.left >= 2 && memcmp(input->stored.next, "\x1F\x8B", 2) == 0)
        input->member = inflater_create(WRAPPER_GZIP);
    return input->member;
}

static void end_member(InputFile *input)
{
    inflater_destroy(input->member);
    input->member = NULL;
}

static size_t unzip(InputFile *input, uint8_t *to, uint32_t size)
{
    ByteRange room = {to, size};
    while (room.left && !input->damage && (input->member || start_member(input))) {
        InflateResult result = inflater_run(input->member, &input->stored, &room);
        if (result == INFLATE_ENDED)
            end_member(input);
        else if (result == INFLATE_DAMAGED)
            input->damage = "damaged";
        else if (room.left && (input->stored.left || !top_up_stored(input)))
            input->damage = input->stored.left ? "damaged" : "truncated";
    }
    return size - room.left;
}

static size_t take(ByteRange *from, void *to, size_t size)
{
    size = MIN(size, from->left);
    if (!size)
        return 0;
    memcpy(to, from->next, size);
    *from = (ByteRange){from->next + size, from->left - (uint32_t)size};
    return size;
}

/* The bytes that follow `text`. */
static size_t read_on(InputFile *input, uint8_t *to, size_t size)
{
    if (input->is_zipped)
        return unzip(input, to, (uint32_t)MIN(size, INT32_MAX));
    size_t got = take(&input->stored, to, size);
    return got + read_file(input, to + got, size - got);
}

bool trace_input_at_end(InputFile *input)
{
    uint8_t *buffer = input->buffers + BUFFER_BYTES;
    if (!input->text.left)
        input->text = (ByteRange){buffer, (uint32_t)read_on(input, buffer, BUFFER_BYTES)};
    return !input->text.left;
}

static bool begin(InputFile *input, Error *error)
{
    enum { LFS_BYTES = sizeof LFS_POINTER_START - 1 };
    input->stored = input->text = (ByteRange){input->buffers, 0};
    input->is_zipped = start_member(input);
    if (trace_input_at_end(input))
        return trace_input_ok(input, error) &&
               error_set(error, "%s: the file is empty", input->path);
    if (input->text.left >= LFS_BYTES && !memcmp(input->text.next, LFS_POINTER_START, LFS_BYTES))
        return error_set(error, "%s: a Git LFS pointer, not the file itself; run `git lfs pull`",
                         input->path);
    return true;
}

bool trace_input_open(InputFile *input, const char *path, Error *error)
{
    *input = (InputFile){.file = fopen(path, "rbe")};
    if (!input->file)
        return error_from_errno(error, path);
    input->path = alloc_string(path);
    input->buffers = alloc_zeroed(2 * (size_t)BUFFER_BYTES);
    if (begin(input, error))
        return true;
    trace_input_close(input);
    return false;
}

void trace_input_close(InputFile *input)
{
    if (input->file)
        fclose(input->file);
    end_member(input);
    free(input->buffers);
    free(input->path);
    *input = (InputFile){0};
}

bool trace_input_rewind(InputFile *input, Error *error)
{
    if (fseek(input->file, 0, SEEK_SET) != 0)
        return error_from_errno(error, input->path);
    end_member(input);
    input->damage = NULL;
    return begin(input, error);
}

bool trace_input_ok(InputFile *input, Error *error)
{
    errno = input->failure;
    if (input->failure)
        return error_from_errno(error, input->path);
    return !input->damage || error_set(error, "%s: %s gzip data", input->path, input->damage);
}

bool trace_input_read(InputFile *input, void *to, size_t size, size_t *got, Error *error)
{
    *got = take(&input->text, to, size);
    for (size_t more = 1; more && *got < size; *got += more) {
        uint8_t *rest = (uint8_t *)to + *got;
        more = size - *got >= BUFFER_BYTES ? read_on(input, rest, size - *got)
               : trace_input_at_end(input) ? 0
                                           : take(&input->text, rest, size - *got);
    }
    return *got == size || trace_input_ok(input, error);
}

bool trace_input_line(InputFile *input, char *line, size_t size)
{
    size_t length = 0;
    for (const uint8_t *end = NULL; !end && length < size - 1 && !trace_input_at_end(input);) {
        ByteRange *text = &input->text;
        size_t most = MIN(text->left, size - 1 - length);
        end = memchr(text->next, '\n', most);
        length += take(text, line + length, end ? (size_t)(end + 1 - text->next) : most);
    }
    line[length] = 0;
    return length > 0;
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
    for (*crc = 0; ok && got == sizeof buffer; *crc = gzip_crc(*crc, buffer, got))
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
