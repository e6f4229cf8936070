#include "base/log.h"

#include "base/prose.h"

PRINTF_LIKE(3, 0)
static void emit(const Log *log, bool alert, const char *format, va_list arguments)
{
    if (!log->sink)
        return;
    char line[1024];
    format_message(line, sizeof line, format, arguments);
    log->sink(log->user, line);
    if (alert && log->alert)
        log->alert(log->alert_user, line);
}

static bool is_first_use(Log *log, const char *format)
{
    for (unsigned i = 0; i < log->said_count; i++)
        if (log->said[i] == format)
            return false;
    if (log->said_count == LOG_MAX_KINDS)
        return false;
    log->said[log->said_count++] = format;
    return true;
}

void log_line(Log *log, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    emit(log, false, format, arguments);
    va_end(arguments);
}

void log_once(Log *log, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (is_first_use(log, format))
        emit(log, false, format, arguments);
    va_end(arguments);
}

void log_alert(Log *log, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    emit(log, true, format, arguments);
    va_end(arguments);
}

void log_alert_once(Log *log, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (is_first_use(log, format))
        emit(log, true, format, arguments);
    va_end(arguments);
}
