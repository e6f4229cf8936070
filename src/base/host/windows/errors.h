/* Windows's own header, and its errors as the C library's. */
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <stdbool.h>
#include <windows.h>

/* Sets errno from GetLastError() unless `ok`, which it returns. */
bool windows_check(bool ok);

enum { WINDOWS_SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

/* Opens a file or a folder that exists. NULL, with errno, if it cannot. */
HANDLE windows_open(const char *path, DWORD access, DWORD sharing, DWORD flags);
