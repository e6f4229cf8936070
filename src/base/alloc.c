#include "base/alloc.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *block)
{
    if (!block) {
        fputs("z486xl: out of memory\n", stderr);
        exit(2);
    }
    return block;
}

void *alloc_zeroed(size_t bytes)
{
    return checked(calloc(1, bytes ? bytes : 1));
}

void *alloc_resize(void *block, size_t bytes)
{
    return checked(realloc(block, bytes ? bytes : 1));
}

char *alloc_string(const char *text)
{
    return checked(strdup(text));
}

char *alloc_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t bytes = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = alloc_zeroed(bytes);
    va_start(arguments, format);
    vsnprintf(text, bytes, format, arguments);
    va_end(arguments);
    return text;
}
