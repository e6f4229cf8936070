/* What the tests of traces share: files to play, and ways to play them. */
#pragma once

#include "app/program.h"
#include "trace/golden.h"

#define TRACES      SOURCE_DIR "/traces"
#define TRACE(name) TRACES "/" name ".bin.gz"

#define assert_ok(call, error)                                                                     \
    do {                                                                                           \
        if (!(call))                                                                               \
            fail_msg("%s", (error).message);                                                       \
    } while (0)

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

#define run_program(...) shell("z486xl " __VA_ARGS__)

/* Fails unless the program ended with that status, and said `part` on either stream. */
void assert_outcome(Run run, int status, const char *part);
