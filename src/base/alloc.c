#include "base/alloc.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/host/pages.h"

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

void *alloc_pages(size_t bytes)
{
    return checked(host_map_pages(bytes));
}

void free_pages(void *block, size_t bytes)
{
    if (block)
        host_unmap_pages(block, bytes);
}

char *alloc_string(const char *text)
{
    return checked(strdup(text));
}

void alloc_append_list(char **text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t length = *text ? strlen(*text) : 0, more = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    *text = alloc_resize(*text, length + more);
    vsnprintf(*text + length, more, format, arguments);
}

void alloc_append(char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    alloc_append_list(text, format, arguments);
    va_end(arguments);
}

char *alloc_printf(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    alloc_append_list(&text, format, arguments);
    va_end(arguments);
    return text;
}
