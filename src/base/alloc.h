/*
 * Allocation that cannot fail: without memory the process ends. Check a size that comes from a
 * file against its limit first.
 */
#pragma once

#include <stdarg.h>
#include <stddef.h>

void *alloc_zeroed(size_t bytes) __attribute__((returns_nonnull));
void *alloc_resize(void *block, size_t bytes) __attribute__((returns_nonnull));
char *alloc_string(const char *text) __attribute__((returns_nonnull));
char *alloc_printf(const char *format, ...) __attribute__((returns_nonnull, format(printf, 1, 2)));

/* Replaces `*text`, which may be NULL, by a longer one. No argument may point into it. */
void alloc_append(char **text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void alloc_append_list(char **text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* Whole zeroed megabytes that are used all over, in the host's huge pages if it has them. */
void *alloc_pages(size_t bytes) __attribute__((returns_nonnull));
void free_pages(void *block, size_t bytes);
