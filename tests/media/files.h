/* Files for the media tests to open. */
#pragma once

#include "app/program.h"
#include "base/log.h"

Path make_file(const char *name, const void *data, size_t size);
void patch_file(const Path *path, uint64_t offset, const void *data, size_t size);

/* Skips the test without this program. */
void need_program(const char *name);

/* A log that keeps its last line. */
typedef struct HeardLog {
    Log log;
    char line[1024];
} HeardLog;

void heard_log_init(HeardLog *heard);
