/* What the tests of traces share: files to play, and ways to play them. */
#pragma once

#include "support/test.h"
#include "trace/golden.h"

#define TRACES      SOURCE_DIR "/traces"
#define TRACE(name) TRACES "/" name ".bin.gz"

#define assert_ok(call, error)                                                                     \
    do {                                                                                           \
        if (!(call))                                                                               \
            fail_msg("%s", (error).message);                                                       \
    } while (0)

void assert_contains(const char *text, const char *part);

Bytes unzipped(const char *path);

/* Into the scratch folder, with the folders that the name needs. */
Path put_file(const char *name, const void *data, size_t size);
Path put_text(const char *name, const char *text);
Path put_copy(const char *name, const char *from);

ReplayConfig bench(Timing timing, ReplayHost host);

/* At clock 0, and run to its end. */
Replay *opened(const char *path, ReplayConfig config);
Replay *played(const char *path, ReplayConfig config);

/* Why the trace cannot be played to its end. */
Error refusal(const char *path);

uint64_t column_of(Replay *replay, const char *name);
void assert_same_results(Replay *a, Replay *b);

typedef struct Outcome {
    int status;
    char text[1 << 15]; /* standard output and standard error */
} Outcome;

/* Runs z486xl in the scratch folder. The arguments are a printf format, and go through a shell. */
Outcome run_program(const char *arguments, ...) PRINTF_LIKE(1, 2);

/* Fails unless the program ended with that status and said `part`. */
void assert_outcome(Outcome outcome, int status, const char *part);
