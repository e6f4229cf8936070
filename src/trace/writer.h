/* Writes a trace file. Equal accesses in a row become one record. */
#pragma once

#include <stdio.h>

#include "base/clock.h"
#include "base/error.h"
#include "trace/format.h"

typedef struct TraceWriter {
    FILE *file;
    char *path;
    TraceRecord open;      /* the last record, which may still be repeated */
    uint32_t record_count; /* with the open one */
    int failure;           /* errno of the first write that failed */
} TraceWriter;

/* The file must not exist. Until it is closed, its header says that the count is unknown. */
bool trace_writer_open(TraceWriter *writer, const char *path, Error *error);

void trace_writer_put(TraceWriter *writer, Clock clock, TraceRecordType type, uint32_t address,
                      uint32_t data);

/* Keeps the first `record_count` records. */
bool trace_writer_close(TraceWriter *writer, uint32_t record_count, Error *error);

static inline uint64_t trace_offset_of(uint64_t record)
{
    return sizeof(TraceHeader) + record * sizeof(TraceRecord);
}
