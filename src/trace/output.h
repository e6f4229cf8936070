/*
 * Writing text that can outgrow memory. A name that ends in .gz zips it, and "-" is standard
 * output. It goes to a draft first, so that a failure leaves an older file whole.
 */
#pragma once

#include <zlib.h>

#include "base/error.h"

typedef struct OutputFile {
    gzFile file;
    char *path, *draft; /* a device or a pipe has no draft */
    int failure;        /* the first errno */
} OutputFile;

bool trace_output_open(OutputFile *output, const char *path, Error *error);

/* Up to 8 KiB. False once any write has failed, which trace_output_close() will tell. */
bool trace_output_printf(OutputFile *output, const char *format, ...) PRINTF_LIKE(2, 3);

/* Unless `keep`, it drops the draft, and neither fails nor touches `error`. */
bool trace_output_close(OutputFile *output, bool keep, Error *error);
