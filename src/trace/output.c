#include "trace/output.h"

#include <errno.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/gzip.h"
#include "base/host/handoff.h"
#include "base/host/paths.h"
#include "base/host/system.h"
#include "base/path.h"

enum { BUFFERS = 4, BUFFER_BYTES = 256 << 10 };

typedef struct OutputBuffer {
    size_t used;
    char text[BUFFER_BYTES];
} OutputBuffer;

struct OutputFile {
    FILE *file;
    char *path, *draft; /* a device or a pipe has no draft */
    Deflater *deflater; /* NULL for plain text */
    atomic_int failure; /* the first errno */
    Handoff *handoff;
    OutputBuffer *filling, buffers[BUFFERS];
    uint8_t zipped[BUFFER_BYTES];
};

static void note_failure(OutputFile *output)
{
    if (!output->failure)
        output->failure = errno ? errno : EIO;
}

static void write_bytes(OutputFile *output, const void *bytes, size_t size)
{
    if (!output->failure && fwrite(bytes, 1, size, output->file) < size)
        note_failure(output);
}

static void write_text(OutputFile *output, OutputBuffer *buffer, bool ends)
{
    ByteRange text = {(uint8_t *)buffer->text, (uint32_t)buffer->used};
    if (!output->deflater)
        write_bytes(output, text.next, text.left);
    for (bool done = !output->deflater; !done;) {
        ByteRange room = {output->zipped, sizeof output->zipped};
        done = deflater_run(output->deflater, &text, &room, ends);
        write_bytes(output, output->zipped, sizeof output->zipped - room.left);
    }
    buffer->used = 0;
}

static void write_buffer(void *user, unsigned buffer)
{
    OutputFile *output = user;
    write_text(output, &output->buffers[buffer], false);
}

static void destroy(OutputFile *output)
{
    deflater_destroy(output->deflater);
    free(output->path);
    free(output->draft);
    free(output);
}

OutputFile *trace_output_open(const char *path, Error *error)
{
    OutputFile *output = alloc_zeroed(sizeof *output);
    FileStatus status;
    if (strcmp(path, "-") == 0) {
        output->path = alloc_string("standard output");
        output->file = fdopen(host_duplicate_output(), "wb");
    } else {
        bool is_plain = !file_link_status(path, &status) || status.kind == HOST_ORDINARY;
        output->path = alloc_string(path);
        output->draft = is_plain ? file_draft_path(path) : NULL;
        output->file = fopen(output->draft ? output->draft : path, "wbe");
    }
    if (!output->file) {
        error_from_errno(error, output->path);
        destroy(output);
        return NULL;
    }
    if (path_stem_length(path, strlen(path), ".gz") < strlen(path))
        output->deflater = deflater_create(WRAPPER_GZIP);
    output->filling = output->buffers;
    /* A second thread takes no signals, and the signal of a broken pipe ends a run. */
    output->handoff = handoff_create(output->draft ? BUFFERS : 1, write_buffer, output);
    return output;
}

char *trace_output_reserve(OutputFile *output)
{
    if (output->filling->used > BUFFER_BYTES - OUTPUT_PIECE_BYTES)
        output->filling = &output->buffers[handoff_submit(output->handoff)];
    return output->filling->text + output->filling->used;
}

bool trace_output_commit(OutputFile *output, const char *end)
{
    output->filling->used = (size_t)(end - output->filling->text);
    return !output->failure;
}

bool trace_output_printf(OutputFile *output, const char *format, ...)
{
    char *piece = trace_output_reserve(output);
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(piece, OUTPUT_PIECE_BYTES, format, arguments);
    va_end(arguments);
    if (length >= 0 && length < OUTPUT_PIECE_BYTES)
        return trace_output_commit(output, piece + length);
    errno = EOVERFLOW;
    note_failure(output);
    return false;
}

bool trace_output_close(OutputFile *output, bool keep, Error *error)
{
    handoff_destroy(output->handoff);
    write_text(output, output->filling, true);
    if (fclose(output->file) != 0)
        note_failure(output);
    if (output->draft && keep && !output->failure && rename(output->draft, output->path) != 0)
        note_failure(output);
    if (output->draft && (!keep || output->failure))
        remove(output->draft);
    errno = output->failure;
    bool ok = !keep || !output->failure || error_from_errno(error, output->path);
    destroy(output);
    return ok;
}
