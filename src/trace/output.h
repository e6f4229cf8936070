/*
 * Writing text that can outgrow memory. A name that ends in .gz zips it, and "-" is standard
 * output. It goes to a draft first, so that a failure leaves an older file whole. A second thread
 * zips and writes the draft.
 */
#pragma once

#include "base/error.h"

typedef struct OutputFile OutputFile;

OutputFile *trace_output_open(const char *path, Error *error);

enum { OUTPUT_PIECE_BYTES = 8192 };

/* Up to a piece. False once a write is known to have failed; trace_output_close() says why. */
bool trace_output_printf(OutputFile *output, const char *format, ...) PRINTF_LIKE(2, 3);

/* The same in two halves: the caller puts its text in the room that the first returns. */
char *trace_output_reserve(OutputFile *output);
bool trace_output_commit(OutputFile *output, const char *end);

/* Unless `keep`, it drops the draft, and neither fails nor touches `error`. */
bool trace_output_close(OutputFile *output, bool keep, Error *error);
