#include "trace/writer.h"

#include <errno.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/host/file.h"

static void check(TraceWriter *writer, bool ok)
{
    if (!ok && !writer->failure)
        writer->failure = errno;
}

static void put_header(TraceWriter *writer, uint32_t record_count)
{
    TraceHeader header = {.magic = TRACE_MAGIC,
                          .version = TRACE_VERSION,
                          .frame_buffer_mb = TRACE_MEMORY_MB,
                          .texture_mb = TRACE_MEMORY_MB,
                          .tmu_count = 1,
                          .cpu_hz = CLOCK_HZ,
                          .record_count = record_count};
    check(writer, fwrite(&header, sizeof header, 1, writer->file) == 1);
}

static void put_open_record(TraceWriter *writer)
{
    if (writer->record_count > 0)
        check(writer, fwrite(&writer->open, sizeof writer->open, 1, writer->file) == 1);
}

bool trace_writer_open(TraceWriter *writer, const char *path, Error *error)
{
    *writer = (TraceWriter){.file = fopen(path, "wbxe")};
    if (!writer->file)
        return error_from_errno(error, path);
    writer->path = alloc_string(path);
    put_header(writer, 0);
    return true;
}

void trace_writer_put(TraceWriter *writer, Clock clock, TraceRecordType type, uint32_t address,
                      uint32_t data)
{
    TraceRecord *open = &writer->open;
    if (writer->record_count > 0 && open->type == type && open->address == address &&
        open->data == data && open->repetitions < UINT32_MAX) {
        open->last_time = (uint32_t)clock;
        open->repetitions++;
        return;
    }
    put_open_record(writer);
    *open = (TraceRecord){(uint32_t)clock, (uint32_t)clock, type, {0}, address, data, 1};
    writer->record_count++;
}

bool trace_writer_close(TraceWriter *writer, uint32_t record_count, Error *error)
{
    put_open_record(writer);
    check(writer, fflush(writer->file) == 0);
    /* After a failed write the count stays unknown, so what did get written can be played. */
    if (!writer->failure) {
        check(writer, host_stream_resize(writer->file, trace_offset_of(record_count)));
        rewind(writer->file);
        put_header(writer, record_count);
    }
    check(writer, fclose(writer->file) == 0);
    bool ok =
        !writer->failure || error_set(error, "%s: %s", writer->path, strerror(writer->failure));
    free(writer->path);
    *writer = (TraceWriter){0};
    return ok;
}
