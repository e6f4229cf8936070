#include "session/recording.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "machine/conditions.h"
#include "session/script.h"

#define HEADING   "# z486xl recording "
#define ORIGIN    " from clock "
#define CONDITION "# with "

enum { FORMAT_VERSION = 1, MAX_INPUTS = 8000000, MAX_CONDITIONS = 500 };

typedef struct LogParser {
    InputLog *log;
    Clock start, now;
    bool headed, ended;
    char *conditions;
    unsigned condition_count;
} LogParser;

void recording_write_heading(FILE *stream, Machine *machine)
{
    fprintf(stream, HEADING "%d" ORIGIN "%" PRIu64 "\n", FORMAT_VERSION,
            z486xl_machine_clock(machine));
    char *conditions = machine_conditions(machine);
    for (const char *line = conditions, *end; (end = strchr(line, '\n')); line = end + 1)
        fprintf(stream, CONDITION "%.*s\n", (int)(end - line), line);
    free(conditions);
}

static bool read_heading(LogParser *reading, const char *line, Error *error)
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
    LogParser *reading = user;
    const ScriptCommand *command = statement->command;
    if (!reading->headed)
        return !line[strspn(line, " \t")] || read_heading(reading, line, error);
    line += strspn(line, " \t");
    if (strncmp(line, CONDITION, strlen(CONDITION)) == 0 && reading->now == reading->start &&
        reading->condition_count++ < MAX_CONDITIONS)
        alloc_append(&reading->conditions, "%s\n", line + strlen(CONDITION));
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

bool recording_read(const char *path, Machine *machine, InputLog *log, Clock *length, Error *error)
{
    Clock start = z486xl_machine_clock(machine);
    LogParser reading = {.log = log, .start = start, .now = start};
    bool ok = script_read(path, &session_commands, read_line, &reading, error) &&
              (reading.headed || error_set(error, "%s: the file is empty", path));
    *length = reading.now - start;
    if (!ok)
        input_log_free(log);
    else if (reading.conditions)
        machine_match_conditions(machine, reading.conditions);
    else
        log_line(machine_log(machine),
                 "%s does not say which disk, ROMs and timing it was made with; under others the "
                 "run may go differently",
                 path);
    free(reading.conditions);
    return ok;
}
