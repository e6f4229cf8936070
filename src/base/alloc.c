#include "base/alloc.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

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

/* The sanitizers do not watch such a block, so a page that faults lies on either side of it. */
void *alloc_pages(size_t bytes)
{
    size_t reserved = bytes + 3 * HUGE_PAGE_BYTES;
    char *start = mmap(NULL, reserved, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    checked(start == MAP_FAILED ? NULL : start);
    size_t before = -(uintptr_t)start % HUGE_PAGE_BYTES;
    munmap(start, before);
    munmap(start + before + bytes + 2 * HUGE_PAGE_BYTES, HUGE_PAGE_BYTES - before);

    char *block = start + before + HUGE_PAGE_BYTES;
    madvise(block, bytes, MADV_HUGEPAGE);
    return checked(mprotect(block, bytes, PROT_READ | PROT_WRITE) == 0 ? block : NULL);
}

void free_pages(void *block, size_t bytes)
{
    if (block)
        munmap((char *)block - HUGE_PAGE_BYTES, bytes + 2 * HUGE_PAGE_BYTES);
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
