#include "files.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "machine/config.h"
#include "trace/input.h"

static Log quiet;

Bytes unzipped(const char *path)
{
    Bytes bytes;
    Error error;
    assert_ok(trace_input_read_file(path, 32 << 20, &bytes, &error), error);
    return bytes;
}

Path put_file(const char *name, const void *data, size_t size)
{
    Path path = scratch_path(name);
    for (char *slash = path.text + 1; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = 0;
        mkdir(path.text, ACCESSPERMS);
    }
    write_scratch(name, data, size);
    return path;
}

Path put_text(const char *name, const char *text)
{
    return put_file(name, text, strlen(text));
}

Path put_copy(const char *name, const char *from)
{
    Bytes bytes = unzipped(from);
    Path path = put_file(name, bytes.data, bytes.size);
    free(bytes.data);
    return path;
}

ReplayConfig bench(Timing timing, ReplayHost host)
{
    Config config;
    config_init(&config);
    config.timing = timing;
    return (ReplayConfig){.sst = config_for_sst(&config, SST_ON_BENCH), .host = host};
}

Replay *opened(const char *path, ReplayConfig config)
{
    Error error;
    Replay *replay = replay_open(path, &config, &quiet, &error);
    assert_ok(replay, error);
    return replay;
}

Replay *played(const char *path, ReplayConfig config)
{
    Error error;
    Replay *replay = opened(path, config);
    assert_ok(replay_run(replay, CLOCK_NEVER, &error), error);
    return replay;
}

Error refusal(const char *path)
{
    Error error = {0};
    ReplayConfig config = bench(TIMING_FAST, HOST_EAGER);
    Replay *replay = replay_open(path, &config, &quiet, &error);
    bool ok = replay && replay_run(replay, CLOCK_NEVER, &error);
    replay_close(replay);
    assert_false(ok);
    return error;
}

uint64_t column_of(Replay *replay, const char *name)
{
    ReplayResults results = golden_results_of(replay);
    const ResultColumn *column = golden_results_find(&results, name);
    assert_non_null(column);
    uint64_t value = column ? column->value : 0;
    golden_results_free(&results);
    return value;
}

void assert_same_results(Replay *a, Replay *b)
{
    ReplayResults first = golden_results_of(a), second = golden_results_of(b);
    assert_int_equal(first.count, second.count);
    for (size_t i = 0; i < first.count; i++)
        if (first.columns[i].value != second.columns[i].value)
            fail_msg("%s differs", first.columns[i].name);
    golden_results_free(&first);
    golden_results_free(&second);
}

void assert_outcome(Run run, int status, const char *part)
{
    if (run.status != status || !(strstr(run.out, part) || strstr(run.err, part)))
        fail_msg("status %d, where %d and \"%s\" were expected: %s%s", run.status, status, part,
                 run.err, run.out);
}
