#include "base/error.h"

#include <errno.h>
#include <stdarg.h>

#include "base/prose.h"

bool error_set(Error *error, const char *format, ...)
{
    /* Built apart, so that the old message can be one of the arguments. */
    Error built;
    va_list arguments;
    va_start(arguments, format);
    format_message(built.message, sizeof built.message, format, arguments);
    va_end(arguments);
    *error = built;
    return false;
}

bool error_from_errno(Error *error, const char *path)
{
    return error_set(error, "%s: %s", path, strerror(errno));
}
