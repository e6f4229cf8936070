/* Streams a trace's records from a file, a gzipped file or SpinalVoodoo's directory form. */
#pragma once

#include "base/log.h"
#include "trace/format.h"
#include "trace/input.h"

enum { TRACE_BATCH_RECORDS = 4096 };

typedef struct TraceReader {
    InputFile input;
    Log *log;
    TraceHeader header;
    uint64_t records_read; /* up to the end of the batch */
    uint32_t crc;          /* of the unzipped file, likewise */
    bool at_end;
    const TraceRecord *next, *end;
    TraceRecord batch[TRACE_BATCH_RECORDS];
} TraceReader;

/* Whether a path that might name a disk instead is meant as a trace, if perhaps a damaged one. */
bool trace_is_meant(const char *path);

bool trace_reader_open(TraceReader *reader, const char *path, Log *log, Error *error);
void trace_reader_close(TraceReader *reader);

/* Makes `next` to `end` the following records. They are equal only at the end of the trace. */
bool trace_reader_refill(TraceReader *reader, Error *error);

/* How many records come before `next`. */
uint64_t trace_reader_position(const TraceReader *reader);
bool trace_reader_seek(TraceReader *reader, uint64_t position, Error *error);

/* The name in a golden table: the folder's for trace.bin, else the file's less .bin and .gz. */
char *trace_name(const char *path);
