#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/prose.h"

PRINTF_LIKE(2, 0) static void emit(const Log *log, const char *format, va_list arguments)
{
    if (!log->sink)
        return;
    char line[1024];
    vsnprintf(line, sizeof line, format, arguments);
    keep_printable(line);
    log->sink(log->user, line);
}

void log_line(Log *log, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    emit(log, format, arguments);
    va_end(arguments);
}

void log_once(Log *log, const char *format, ...)
{
    for (unsigned i = 0; i < log->said_count; i++)
        if (log->said[i] == format)
            return;
    if (log->said_count == LOG_MAX_KINDS)
        return;
    log->said[log->said_count++] = format;

    va_list arguments;
    va_start(arguments, format);
    emit(log, format, arguments);
    va_end(arguments);
}
