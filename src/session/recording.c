#include "session/recording.h"

#include <inttypes.h>
#include <stdlib.h>

#include "session/script.h"

#define HEADING "# z486xl recording "
#define ORIGIN  " from clock "

enum { FORMAT_VERSION = 1, MAX_INPUTS = 8000000 };

typedef struct Reading {
    InputLog *log;
    Clock start, now;
    bool headed, ended;
} Reading;

bool recording_is_file(const char *path)
{
    char start[64];
    size_t size = file_read_start(path, start, sizeof start);
    return size && memmem(start, size, HEADING, strlen(HEADING));
}

void recording_write_heading(FILE *stream, Clock start)
{
    fprintf(stream, HEADING "%d" ORIGIN "%" PRIu64 "\n", FORMAT_VERSION, start);
}

static bool read_heading(Reading *reading, const char *line, Error *error)
{
    char *rest = NULL;
    if (strncmp(line, HEADING, strlen(HEADING)) == 0 &&
        strtoull(line + strlen(HEADING), &rest, 10) > FORMAT_VERSION)
        return error_set(error, "recorded in a format that needs a later z486xl");
    if (!rest || strncmp(rest, ORIGIN, strlen(ORIGIN)) != 0)
        return error_set(error, "not a recording; a script is run with --script");
    Clock origin = strtoull(rest + strlen(ORIGIN), NULL, 10);
    reading->headed = true;
    return origin == reading->start ||
           error_set(error,
                     "recorded from clock %" PRIu64 ", but this run begins at clock %" PRIu64
                     "; give the same --load-state as when it was recorded",
                     origin, reading->start);
}

static bool read_line(void *user, const char *line, const Statement *statement, Error *error)
{
    Reading *reading = user;
    const ScriptCommand *command = statement->command;
    if (!reading->headed)
        return !line[strspn(line, " \t")] || read_heading(reading, line, error);
    if (!command || reading->ended)
        return true;

    if (command->inputs) {
        Input inputs[CHORD_MAX_KEYS];
        unsigned count = command->inputs(statement->arguments, inputs);
        if (reading->log->count + count > MAX_INPUTS)
            return error_set(error, "more inputs than the limit of %d", MAX_INPUTS);
        for (unsigned i = 0; i < count; i++)
            input_log_append(reading->log, reading->now, inputs[i]);
    } else if (strcmp(command->name, "wait") == 0) {
        if (__builtin_add_overflow(reading->now, statement->arguments[0].time, &reading->now))
            return error_set(error, "the waits add up to more than the clock can count");
    } else if (strcmp(command->name, "quit") == 0) {
        reading->ended = true;
    } else {
        return error_set(error, "a recording cannot hold `%s`; run it with --script",
                         command->name);
    }
    return true;
}

bool recording_read(const char *path, Clock start, InputLog *log, Clock *length, Error *error)
{
    Reading reading = {.log = log, .start = start, .now = start};
    bool ok = script_read(path, read_line, &reading, error) &&
              (reading.headed || error_set(error, "%s: the file is empty", path));
    *length = reading.now - start;
    if (!ok)
        input_log_free(log);
    return ok;
}
