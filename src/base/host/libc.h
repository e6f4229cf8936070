/*
 * The functions of glibc that the sources use and another C library lacks, or has in another sense.
 * The build includes this before every file, on Windows and macOS.
 */
#pragma once

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void *memrchr(const void *block, int byte, size_t size);
void tdestroy(void *root, void (*release)(void *key));

#ifdef _WIN32
void *memmem(const void *block, size_t size, const void *wanted, size_t length);
char *stpcpy(char *to, const char *from);
char *strcasestr(const char *text, const char *wanted);
char *strsep(char **rest, const char *separators);
#define timegm _mkgmtime

/* Always binary, and it knows the modes 'e' and 'x'. */
FILE *windows_fopen(const char *path, const char *mode);
/* It replaces a file that has the new name. */
int windows_rename(const char *from, const char *to);
/* It also removes an empty folder or a read-only file. */
int windows_remove(const char *path);
#define fopen(path, mode) windows_fopen(path, mode)
#define rename(from, to)  windows_rename(from, to)
#define remove(path)      windows_remove(path)

/* Windows takes line buffering for full buffering. */
#undef _IOLBF
#define _IOLBF _IONBF

/* Without a frame, longjmp() does not unwind the stack, which would slow every guest fault. */
#define sigjmp_buf                  jmp_buf
#define sigsetjmp(point, with_mask) _setjmp(point, NULL)
#define siglongjmp                  longjmp
#endif
