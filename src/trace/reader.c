#include "trace/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/path.h"

static bool read_header(TraceReader *reader, Error *error)
{
    const char *path = reader->input.path;
    TraceHeader *header = &reader->header;
    size_t got;
    if (!trace_input_read(&reader->input, header, sizeof *header, &got, error))
        return false;
    if (got >= sizeof header->magic && header->magic != TRACE_MAGIC)
        return error_set(error, "%s: not a SpinalVoodoo trace: it does not begin with DOOV", path);
    if (got < sizeof *header)
        return error_set(error, "%s: truncated: it ends inside the header", path);
    if (header->version != TRACE_VERSION)
        return error_set(error, "%s: trace version %" PRIu32 ", but only version %d is known", path,
                         header->version, TRACE_VERSION);

    reader->crc = gzip_crc(0, header, sizeof *header);
    reader->records_read = 0;
    reader->at_end = false;
    if (!trace_reader_refill(reader, error))
        return false;
    return reader->records_read > 0 || error_set(error, "%s: the trace holds no records", path);
}

static bool open_input(InputFile *input, const char *path, Error *error)
{
    if (!file_is_folder(path))
        return trace_input_open(input, path, error);
    if (!file_check_readable(path, error))
        return false;
    char *file = trace_input_find(path, "trace.bin");
    bool ok = file ? trace_input_open(input, file, error)
                   : error_set(error, "%s: the folder holds no trace.bin", path);
    free(file);
    return ok;
}

bool trace_is_meant(const char *path)
{
    uint32_t magic = 0;
    InputFile input = {0};
    Error unused;
    bool is_trace = !file_is_special(path) && trace_input_open(&input, path, &unused) &&
                    trace_input_read_all(&input, &magic, sizeof magic, "the header", &unused) &&
                    magic == TRACE_MAGIC;
    trace_input_close(&input);
    size_t length = strlen(path);
    return is_trace || file_is_folder(path) || path_stem_length(path, length, ".bin.gz") < length ||
           path_stem_length(path, length, "trace.bin") < length;
}

bool trace_reader_open(TraceReader *reader, const char *path, Log *log, Error *error)
{
    reader->input = (InputFile){0};
    reader->log = log;
    if (open_input(&reader->input, path, error) && read_header(reader, error))
        return true;
    trace_reader_close(reader);
    return false;
}

void trace_reader_close(TraceReader *reader)
{
    trace_input_close(&reader->input);
}

/* A recorder that was killed leaves a count of 0 and often half a record, and upstream plays it. */
static bool check_end(TraceReader *reader, size_t loose_bytes, Error *error)
{
    const char *path = reader->input.path;
    if (reader->records_read < reader->header.record_count)
        return error_set(error, "%s: truncated: it holds %" PRIu64 " of its %" PRIu32 " records",
                         path, reader->records_read, reader->header.record_count);
    if (loose_bytes > 0 && reader->records_read > 0)
        log_once(reader->log, "%s: the last %zu bytes are not a whole record, and are left out",
                 path, loose_bytes);
    return true;
}

bool trace_reader_refill(TraceReader *reader, Error *error)
{
    reader->next = reader->end = reader->batch;
    if (reader->at_end)
        return true;
    size_t got;
    if (!trace_input_read(&reader->input, reader->batch, sizeof reader->batch, &got, error))
        return false;
    reader->crc = gzip_crc(reader->crc, reader->batch, got);
    reader->records_read += got / sizeof(TraceRecord);
    reader->at_end = got < sizeof reader->batch;
    if (reader->at_end && !check_end(reader, got % sizeof(TraceRecord), error))
        return false;
    reader->end += got / sizeof(TraceRecord);
    return true;
}

uint64_t trace_reader_position(const TraceReader *reader)
{
    return reader->records_read - (uint64_t)(reader->end - reader->next);
}

/* Reads its way there, which gzip needs anyway, so that the CRC stays that of the whole file. */
bool trace_reader_seek(TraceReader *reader, uint64_t position, Error *error)
{
    if (position < reader->records_read - (uint64_t)(reader->end - reader->batch)) {
        if (!trace_input_rewind(&reader->input, error) || !read_header(reader, error))
            return false;
    }
    while (position > reader->records_read) {
        if (reader->at_end)
            return error_set(error, "%s: has no record %" PRIu64, reader->input.path, position);
        if (!trace_reader_refill(reader, error))
            return false;
    }
    reader->next = reader->end - (reader->records_read - position);
    return true;
}

static char *folder_name(const char *folder)
{
    char *full = file_real_path(folder);
    char *name = alloc_string(full ? path_name(full) : folder);
    free(full);
    return name;
}

char *trace_name(const char *path)
{
    if (file_is_folder(path))
        return folder_name(path);
    const char *file = path_name(path);
    size_t length = path_stem_length(file, path_stem_length(file, strlen(file), ".gz"), ".bin");
    if (length != strlen("trace") || strncasecmp(file, "trace", length) != 0)
        return alloc_printf("%.*s", (int)length, file);
    char *folder = path_folder(path);
    char *name = folder_name(folder);
    free(folder);
    return name;
}
