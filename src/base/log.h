/* Notes about odd things that a guest or a file did. They never change a run. */
#pragma once

#include "base/bits.h"
#include "z486xl/common.h"

enum { LOG_MAX_KINDS = 128 };

typedef struct Log {
    Z486xlLogFn *sink; /* NULL drops every line */
    void *user;
    const char *said[LOG_MAX_KINDS];
    unsigned said_count;
} Log;

void log_line(Log *log, const char *format, ...) PRINTF_LIKE(2, 3);

/* Logs only the first use of each format, so that a guest cannot flood the host. */
void log_once(Log *log, const char *format, ...) PRINTF_LIKE(2, 3);
