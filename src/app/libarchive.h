/* libarchive, which is loaded at its first use. libarchive.read_new() is archive_read_new(). */
#pragma once

#include <archive.h>
#include <archive_entry.h>

#include "base/host/library.h"

// clang-format off
#define ARCHIVE_FUNCTIONS(X) \
    X(archive_, entry_filetype) X(archive_, entry_is_encrypted) X(archive_, entry_mtime) \
    X(archive_, entry_pathname) X(archive_, entry_size) X(archive_, error_string) \
    X(archive_, read_data) X(archive_, read_free) X(archive_, read_new) \
    X(archive_, read_next_header) X(archive_, read_open2) X(archive_, read_open_filename) \
    X(archive_, read_open_memory) X(archive_, read_set_options) \
    X(archive_, read_support_format_iso9660) X(archive_, read_support_format_zip_seekable)
// clang-format on

typedef struct ArchiveLibrary {
    ARCHIVE_FUNCTIONS(LIBRARY_POINTER)
} ArchiveLibrary;

extern ArchiveLibrary libarchive;

/* Must succeed before any other call. It may be repeated, on the program's main thread. */
bool libarchive_load(Error *error);
