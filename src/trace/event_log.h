/*
 * Event logs: what the Voodoo did in each clock, as the RTL's test bench wrote it down.
 * docs/traces.md lists the events. A log is read from a file, or comes from a replay as it runs.
 */
#pragma once

#include "trace/replay.h"

/* The Voodoo's events, in their order within a clock, and then the end of the run. */
typedef unsigned LogKind;
enum { LOG_DONE = SST_EVENT_KINDS, LOG_KIND_COUNT };

/* A set of kinds, one bit each. */
typedef uint32_t LogKinds;

enum {
    LOG_ALL = (1 << LOG_KIND_COUNT) - 1,
    LOG_BRIEF = 1 << SST_EVENT_COMMAND | 1 << SST_EVENT_END | 1 << SST_EVENT_SHOW | 1 << LOG_DONE,
};

/* Takes names separated by commas; "brief" and "all" name those sets. */
bool log_kinds_parse(const char *text, LogKinds *kinds, Error *error);

enum { LOG_VALUES = SST_EVENT_VALUES, LOG_VALUE_BYTES = SST_EVENT_VALUE_BYTES };

typedef struct LoggedEvent {
    Clock clock; /* CLOCK_NEVER after the last event */
    LogKind kind;
    char values[LOG_VALUES][LOG_VALUE_BYTES]; /* as text; empty if there are fewer */
} LoggedEvent;

typedef struct LogLine {
    char text[128];
} LogLine;

/* The event's name and values, without its clock. The second returns the text's end. */
LogLine logged_event_text(const LoggedEvent *event, char separator);
char *logged_event_put(char *to, const LoggedEvent *event, char separator);

/* Gives events in the order of their clocks, and within a clock in any order. */
typedef struct EventSource EventSource;
struct EventSource {
    bool (*next)(EventSource *source, LoggedEvent *event, Error *error);
    void (*close)(EventSource *source);
    LogKinds kinds; /* that it holds all of; it may give others too */
};

/* A log that begins with one of the brief events holds those, and any other kind that it has. */
EventSource *event_source_from_file(const char *path, Error *error);

/* Runs a replay that is still at clock 0 as events are asked for, up to `until`. */
EventSource *event_source_from_replay(Replay *replay, LogKinds kinds, Clock until);

/* A name that ends in .gz is gzipped, and "-" is standard output. */
bool event_log_write(EventSource *source, const char *path, Error *error);

enum { LOG_MAX_EVENTS_PER_CLOCK = 32 };

typedef struct ClockEvents {
    Clock clock; /* CLOCK_NEVER if the log has ended */
    size_t count;
    LoggedEvent events[LOG_MAX_EVENTS_PER_CLOCK];
} ClockEvents;

typedef struct LogComparison {
    uint64_t equal_events, equal_commands;
    Clock parted;             /* CLOCK_NEVER if the logs agree */
    ClockEvents sides[2];     /* each log's events in that clock, or else its next ones */
    ClockEvents last_agreed;  /* no events if they part at once */
    LoggedEvent last_command; /* before that clock; its clock is CLOCK_NEVER if there was none */
} LogComparison;

/* A checksum of the rest of a log, whatever its spelling and its order within a clock. */
bool event_log_digest(EventSource *source, uint32_t *digest, Error *error);

/* Finds the first clock in which two logs differ in an event of the given kinds. */
bool event_logs_compare(EventSource *first, EventSource *second, LogKinds kinds,
                        LogComparison *comparison, Error *error);
