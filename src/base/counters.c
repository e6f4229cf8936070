#include "base/counters.h"

#include <stdarg.h>
#include <stdio.h>

void counters_put(const Counters *counters, uint64_t value, const char *name, ...)
{
    char text[128];
    va_list arguments;
    va_start(arguments, name);
    vsnprintf(text, sizeof text, name, arguments);
    va_end(arguments);
    counters->sink(counters->user, text, value);
}
