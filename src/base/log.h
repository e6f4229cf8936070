/* Notes about odd things that a guest or a file did. They never change a run. */
#pragma once

#include "base/bits.h"
#include "z486xl/common.h"

enum { LOG_MAX_KINDS = 256 };

typedef struct Log {
    Z486xlLogFn *sink; /* NULL drops every line */
    void *user;
    /* Also gets the lines that a player must see, who may have no terminal. May be NULL. */
    Z486xlLogFn *alert;
    void *alert_user;
    const char *said[LOG_MAX_KINDS];
    unsigned said_count;
} Log;

void log_line(Log *log, const char *format, ...) PRINTF_LIKE(2, 3);

/* Logs only the first use of each format, so that a guest cannot flood the host. */
void log_once(Log *log, const char *format, ...) PRINTF_LIKE(2, 3);

/* The same two, for what happens to the user's files. */
void log_alert(Log *log, const char *format, ...) PRINTF_LIKE(2, 3);
void log_alert_once(Log *log, const char *format, ...) PRINTF_LIKE(2, 3);
