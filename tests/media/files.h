/* Files for the media tests to open. */
#pragma once

#include "support/test.h"

#include "base/log.h"

Path write_scratch(const char *name, const void *data, size_t size);
void patch_file(const Path *path, uint64_t offset, const void *data, size_t size);

/* Runs a shell command in the scratch folder. True if it succeeds. */
bool shell(const char *format, ...) PRINTF_LIKE(1, 2);
/* Skips the test without this program. */
void need_program(const char *name);

/* A log that keeps its last line. */
typedef struct HeardLog {
    Log log;
    char line[1024];
} HeardLog;

void heard_log_init(HeardLog *heard);

void assert_contains(const char *text, const char *part);
