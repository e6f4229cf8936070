#include "files.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "base/alloc.h"
#include "machine/config.h"
#include "trace/input.h"

static Log quiet;

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("\"%s\" is not in:\n%s", part, text);
}

Bytes unzipped(const char *path)
{
    Bytes bytes;
    Error error;
    assert_ok(input_read_file(path, 32 << 20, &bytes, &error), error);
    return bytes;
}

Path put_file(const char *name, const void *data, size_t size)
{
    Path path = scratch_path(name);
    for (char *slash = path.text + 1; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = 0;
        mkdir(path.text, ACCESSPERMS);
    }
    Error error;
    assert_ok(file_replace(path.text, data, size, &error), error);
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
    Results results = results_of(replay);
    const Column *column = results_find(&results, name);
    assert_non_null(column);
    uint64_t value = column ? column->value : 0;
    results_free(&results);
    return value;
}

void assert_same_results(Replay *a, Replay *b)
{
    Results first = results_of(a), second = results_of(b);
    assert_int_equal(first.count, second.count);
    for (size_t i = 0; i < first.count; i++)
        if (first.columns[i].value != second.columns[i].value)
            fail_msg("%s differs", first.columns[i].name);
    results_free(&first);
    results_free(&second);
}

Outcome run_program(const char *arguments, ...)
{
    char words[2048];
    va_list list;
    va_start(list, arguments);
    vsnprintf(words, sizeof words, arguments, list);
    va_end(list);

    char *command = alloc_printf("cd '%s' && '" PROGRAM "' %s 2>&1", scratch_path(".").text, words);
    FILE *pipe = popen(command, "r");
    free(command);
    assert_non_null(pipe);
    Outcome outcome = {0};
    assert_in_range(fread(outcome.text, 1, sizeof outcome.text - 1, pipe), 0,
                    sizeof outcome.text - 2);
    int status = pclose(pipe);
    assert_true(WIFEXITED(status));
    outcome.status = WEXITSTATUS(status);
    return outcome;
}

void assert_outcome(Outcome outcome, int status, const char *part)
{
    if (outcome.status != status)
        fail_msg("status %d, not %d:\n%s", outcome.status, status, outcome.text);
    assert_contains(outcome.text, part);
}
