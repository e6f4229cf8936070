/* The lines of an event log, and a file of them as a source. */
#include "trace/event_log.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/alloc.h"
#include "trace/input.h"
#include "trace/table.h"

static const char *kind_name(LogKind kind)
{
    return kind == LOG_DONE ? "done" : sst_event_name(kind);
}

static LogKind find_kind(const char *name)
{
    int first = tolower((unsigned char)*name);
    for (LogKind kind = 0; kind < LOG_KIND_COUNT; kind++)
        if (*kind_name(kind) == first && strcasecmp(kind_name(kind), name) == 0)
            return kind;
    return LOG_KIND_COUNT;
}

bool log_kinds_parse(const char *text, LogKinds *kinds, Error *error)
{
    char *list = alloc_string(text), *rest;
    LogKinds found = 0;
    bool ok = true;
    for (char *name = strtok_r(list, ", ", &rest); name && ok; name = strtok_r(NULL, ", ", &rest)) {
        if (strcasecmp(name, "all") == 0)
            found |= LOG_ALL;
        else if (strcasecmp(name, "brief") == 0)
            found |= LOG_BRIEF;
        else if (find_kind(name) < LOG_KIND_COUNT)
            found |= 1u << find_kind(name);
        else
            ok = error_set(error, "there is no event \"%s\"; docs/traces.md lists them", name);
    }
    free(list);
    if (ok && !found)
        return error_set(error, "the list of events is empty");
    *kinds = found;
    return ok;
}

/* These texts are so short that a call of stpcpy() costs more. */
static char *put_text(char *to, const char *text)
{
    while ((*to = *text++))
        to++;
    return to;
}

char *logged_event_put(char *to, const LoggedEvent *event, char separator)
{
    to = put_text(to, kind_name(event->kind));
    for (size_t i = 0; i < LOG_VALUES && event->values[i][0]; i++) {
        *to++ = separator;
        to = put_text(to, event->values[i]);
    }
    return to;
}

LogLine logged_event_text(const LoggedEvent *event, char separator)
{
    LogLine line;
    logged_event_put(line.text, event, separator);
    return line;
}

static bool parse_cells(const char *const *cells, size_t count, LoggedEvent *event, Error *error)
{
    if (count < 2 || count > 2 + LOG_VALUES || !table_parse("clock", cells[0], &event->clock) ||
        event->clock == CLOCK_NEVER)
        return error_set(error, "not a clock, an event and up to three values, separated by tabs");
    event->kind = find_kind(cells[1]);
    if (event->kind == LOG_KIND_COUNT)
        return error_set(error, "there is no event \"%s\"", cells[1]);
    for (size_t i = 0; i < LOG_VALUES; i++)
        if (!memccpy(event->values[i], cells[2 + i], 0, LOG_VALUE_BYTES))
            return error_set(error, "\"%s\" is too long for a value", cells[2 + i]);
    return true;
}

/* Copies a cell that needs no cleaning. Returns its end, or NULL if it does need some. */
static const char *take_plain_cell(const char *at, char cell[LOG_VALUE_BYTES])
{
    size_t length = 0;
    for (; at[length] > '"' && length < LOG_VALUE_BYTES - 1; length++)
        cell[length] = at[length];
    cell[length] = 0;
    return at[length] == '\t' || at[length] == '\n' ? at + length : NULL;
}

/* A log has millions of lines, and nearly all are spelled as we write them. */
static bool parse_plain_line(const char *at, LoggedEvent *event)
{
    enum { MOST_DIGITS = 18 };
    Clock clock = 0;
    const char *line = at;
    while (isdigit((unsigned char)*at) && at - line < MOST_DIGITS)
        clock = 10 * clock + (Clock)(*at++ - '0');
    char name[LOG_VALUE_BYTES];
    if (at == line || *at != '\t' || !(at = take_plain_cell(at + 1, name)))
        return false;
    event->clock = clock;
    event->kind = find_kind(name);
    for (size_t i = 0; i < LOG_VALUES; i++) {
        event->values[i][0] = 0;
        if (*at == '\t' && !(at = take_plain_cell(at + 1, event->values[i])))
            return false;
    }
    return *at == '\n' && event->kind < LOG_KIND_COUNT;
}

typedef enum { LINE_EVENT, LINE_SKIPPED, LINE_BAD } LineKind;

/* It cuts the line up. */
static LineKind parse_line(char *line, LoggedEvent *event, Error *error)
{
    if (parse_plain_line(line, event))
        return LINE_EVENT;
    const char *cells[2 + LOG_VALUES];
    size_t count = table_split_cells(line + byte_order_mark_bytes(line), cells, COUNT_OF(cells));
    if (count == 0 || strcasecmp(cells[0], "clock") == 0)
        return LINE_SKIPPED;
    return parse_cells(cells, count, event, error) ? LINE_EVENT : LINE_BAD;
}

enum { MAX_LINE_BYTES = 4096, MAX_LINES_BETWEEN_EVENTS = 100000 };

typedef struct FileSource {
    EventSource source;
    InputFile input;
    uint64_t line_number;
    bool began; /* until then, lines of words are taken for a simulator's banner */
    LoggedEvent ahead;
} FileSource;

/* Damaged gzip data is the better explanation of a bad line. */
static bool blame_line(FileSource *file, Error *error)
{
    return trace_input_ok(&file->input, error) &&
           error_set(error, "%s:%" PRIu64 ": %s", file->input.path, file->line_number,
                     error->message);
}

static bool check_line(FileSource *file, const char *line, unsigned skipped, Error *error)
{
    if (!strchr(line, '\n') && !trace_input_at_end(&file->input))
        return error_set(error, "not text, or longer than the limit of %d bytes", MAX_LINE_BYTES);
    return skipped < MAX_LINES_BETWEEN_EVENTS ||
           error_set(error, "no event within the limit of %d lines", MAX_LINES_BETWEEN_EVENTS);
}

static bool read_ahead(FileSource *file, Error *error)
{
    char line[MAX_LINE_BYTES + sizeof "\n"];
    LoggedEvent *event = &file->ahead;
    Clock before = file->began ? event->clock : 0;
    for (unsigned skipped = 0; trace_input_line(&file->input, line, sizeof line); skipped++) {
        file->line_number++;
        if (!check_line(file, line, skipped, error))
            return blame_line(file, error);
        bool is_banner = !file->began && !isdigit((unsigned char)line[strspn(line, " \"")]);
        LineKind kind = parse_line(line, event, error);
        if (kind == LINE_SKIPPED || (kind == LINE_BAD && is_banner))
            continue;
        file->began = true;
        if (kind == LINE_EVENT && event->clock >= before)
            return true;
        if (kind == LINE_EVENT)
            error_set(error, "clock %" PRIu64 " comes after a later one", event->clock);
        return blame_line(file, error);
    }
    event->clock = CLOCK_NEVER;
    return trace_input_ok(&file->input, error);
}

static bool next_from_file(EventSource *source, LoggedEvent *event, Error *error)
{
    FileSource *file = (FileSource *)source;
    *event = file->ahead;
    if (event->clock != CLOCK_NEVER && !bit(source->kinds, event->kind))
        return error_set(
            error,
            "%s: begins as a brief log, but has %s events; give such a log as a file, not a pipe",
            file->input.path, kind_name(event->kind));
    return event->clock == CLOCK_NEVER || read_ahead(file, error);
}

static void close_file(EventSource *source)
{
    trace_input_close(&((FileSource *)source)->input);
    free(source);
}

/* Reads the log through to learn its kinds of event, and goes back to its first event. */
static bool find_kinds(FileSource *file, Error *error)
{
    while (file->ahead.clock != CLOCK_NEVER) {
        file->source.kinds |= 1u << file->ahead.kind;
        if (!read_ahead(file, error))
            return false;
    }
    file->began = false;
    file->line_number = 0;
    return trace_input_rewind(&file->input, error) && read_ahead(file, error);
}

EventSource *event_source_from_file(const char *path, Error *error)
{
    FileSource *file = alloc_zeroed(sizeof *file);
    bool ok =
        trace_input_open(&file->input, path, error) && read_ahead(file, error) &&
        (file->ahead.clock != CLOCK_NEVER || error_set(error, "%s: the log holds no events", path));
    /* A full log begins with the host's first access. */
    bool is_brief = bit(LOG_BRIEF, file->ahead.kind);
    file->source = (EventSource){next_from_file, close_file, is_brief ? LOG_BRIEF : LOG_ALL};
    if (ok && (!is_brief || file_is_special(path) || find_kinds(file, error)))
        return &file->source;
    close_file(&file->source);
    return NULL;
}
