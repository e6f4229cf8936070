/*
 * An output may replace only an empty file, a device or a file of its own kind. A forgotten value
 * or a slip of Tab completion then cannot destroy a disk, a trace or a save.
 */
#pragma once

#include "base/file_set.h"

typedef enum {
    OUTPUT_PNG,
    OUTPUT_WAV,
    OUTPUT_STATE,
    OUTPUT_RECORDING,
    OUTPUT_PORT_LOG,
    OUTPUT_REPORT,
    OUTPUT_PAGE,
    OUTPUT_JUNIT,
    OUTPUT_EVENT_LOG,
    OUTPUT_PERFETTO,
    OUTPUT_VCD,
    OUTPUT_KONATA,
    OUTPUT_CALLGRIND,
    OUTPUT_FOLDED,
    OUTPUT_SWEEP_TABLE,
    OUTPUT_PLOT,
    OUTPUT_CHECKED, /* its caller has read it, and checks it; it only must not be another output */
} OutputKind;

/* By the start of an ordinary file, which may be zipped. */
bool file_is_kind(const char *path, OutputKind kind);

/* Whether such an output could be written there, and may replace what is there. */
bool output_check(const char *path, OutputKind kind, const FileSet *in_use, Error *error);
