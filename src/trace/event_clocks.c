/* Event logs taken a clock at a time, to write one in order or to compare two. */
#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

#include "base/digits.h"
#include "base/gzip.h"
#include "trace/event_log.h"
#include "trace/output.h"

/* Gathers a source's events clock by clock, each clock's in the log's order. */
typedef struct Gatherer {
    EventSource *source;
    LogKinds kinds;
    bool started;
    bool command_open, lfb_open; /* what the next `end` will be the end of */
    LoggedEvent ahead;
} Gatherer;

static bool gather_all(Gatherer *gatherer, ClockEvents *group, Error *error)
{
    EventSource *source = gatherer->source;
    LoggedEvent *ahead = &gatherer->ahead;
    if (!gatherer->started && !source->next(source, ahead, error))
        return false;
    gatherer->started = true;
    group->clock = ahead->clock;
    group->count = 0;
    while (group->clock != CLOCK_NEVER && ahead->clock == group->clock &&
           group->count < LOG_MAX_EVENTS_PER_CLOCK) {
        size_t place = group->count++;
        for (; place > 0 && group->events[place - 1].kind > ahead->kind; place--)
            group->events[place] = group->events[place - 1];
        group->events[place] = *ahead;
        if (!source->next(source, ahead, error))
            return false;
    }
    return true;
}

/* A log without the LFB accesses is without their ends too. */
static bool is_wanted(Gatherer *gatherer, const LoggedEvent *event)
{
    bool wanted = bit(gatherer->kinds, event->kind);
    if (event->kind == SST_EVENT_END) {
        wanted &=
            gatherer->command_open || !gatherer->lfb_open || bit(gatherer->kinds, SST_EVENT_LFB);
        gatherer->command_open = gatherer->lfb_open = false;
    }
    gatherer->lfb_open |= event->kind == SST_EVENT_LFB;
    gatherer->command_open |=
        event->kind == SST_EVENT_COMMAND && strcasecmp(event->values[1], "swap") != 0;
    return wanted;
}

static bool gather(Gatherer *gatherer, ClockEvents *group, Error *error)
{
    do {
        if (!gather_all(gatherer, group, error))
            return false;
        size_t kept = 0;
        for (size_t i = 0; i < group->count; i++)
            if (is_wanted(gatherer, &group->events[i]) && kept++ < i)
                group->events[kept - 1] = group->events[i];
        group->count = kept;
    } while (group->count == 0 && group->clock != CLOCK_NEVER);
    return true;
}

static bool write_clock(const ClockEvents *group, OutputFile *output)
{
    _Static_assert(LOG_MAX_EVENTS_PER_CLOCK * (LOG_VALUE_BYTES + sizeof(LogLine)) <=
                       OUTPUT_PIECE_BYTES,
                   "a clock's lines are one piece");
    char clock[LOG_VALUE_BYTES] = {0}, *end = trace_output_reserve(output);
    size_t digits = (size_t)(put_decimal(clock, group->clock) - clock);
    clock[digits] = '\t';
    for (size_t i = 0; i < group->count; i++) {
        memcpy(end, clock, sizeof clock);
        end = logged_event_put(end + digits + 1, &group->events[i], '\t');
        *end++ = '\n';
    }
    return trace_output_commit(output, end);
}

static bool write_events(EventSource *source, OutputFile *output, Error *error)
{
    Gatherer gatherer = {.source = source, .kinds = source->kinds};
    ClockEvents group;
    trace_output_printf(output, "clock\tevent\ta\tb\tc\n");
    do {
        if (!gather(&gatherer, &group, error))
            return false;
    } while (group.count > 0 && write_clock(&group, output));
    return true;
}

bool event_log_write(EventSource *source, const char *path, Error *error)
{
    OutputFile *output = trace_output_open(path, error);
    if (!output)
        return false;
    bool ok = write_events(source, output, error);
    return trace_output_close(output, ok, error) && ok;
}

/* Numbers may be spelled with or without 0x and leading zeros, in either letter case. */
static const char *significant(const char *value)
{
    if (value[0] == '0' && tolower((unsigned char)value[1]) == 'x')
        value += 2;
    while (value[0] == '0' && value[1])
        value++;
    return value;
}

bool event_log_digest(EventSource *source, uint32_t *digest, Error *error)
{
    Gatherer gatherer = {.source = source, .kinds = source->kinds};
    ClockEvents group;
    *digest = 0;
    do {
        if (!gather(&gatherer, &group, error))
            return false;
        for (const LoggedEvent *event = group.events; event < group.events + group.count; event++) {
            struct {
                uint64_t clock, kind;
                char values[LOG_VALUES][LOG_VALUE_BYTES];
            } plain = {event->clock, event->kind, {""}};
            for (size_t i = 0; i < LOG_VALUES; i++) {
                const char *text = significant(event->values[i]);
                for (size_t k = 0; text[k]; k++)
                    plain.values[i][k] = (char)tolower((unsigned char)text[k]);
            }
            *digest = gzip_crc(*digest, &plain, sizeof plain);
        }
    } while (group.count);
    return true;
}

static bool values_equal(const char *a, const char *b)
{
    return (!*a && !*b) || strcmp(a, b) == 0 || strcasecmp(significant(a), significant(b)) == 0;
}

static bool groups_equal(const ClockEvents *a, const ClockEvents *b)
{
    if (a->clock != b->clock || a->count != b->count)
        return false;
    for (size_t i = 0; i < a->count; i++) {
        const LoggedEvent *x = &a->events[i], *y = &b->events[i];
        if (x->kind != y->kind)
            return false;
        for (size_t v = 0; v < LOG_VALUES; v++)
            if (!values_equal(x->values[v], y->values[v]))
                return false;
    }
    return true;
}

static void note_agreement(LogComparison *comparison, const ClockEvents *group)
{
    comparison->equal_events += group->count;
    comparison->last_agreed.clock = group->clock;
    comparison->last_agreed.count = group->count;
    for (size_t i = 0; i < group->count; i++) {
        comparison->last_agreed.events[i] = group->events[i];
        if (group->events[i].kind == SST_EVENT_COMMAND) {
            comparison->last_command = group->events[i];
            comparison->equal_commands++;
        }
    }
}

bool event_logs_compare(EventSource *first, EventSource *second, LogKinds kinds,
                        LogComparison *comparison, Error *error)
{
    *comparison = (LogComparison){.parted = CLOCK_NEVER, .last_command.clock = CLOCK_NEVER};
    Gatherer gatherers[] = {{.source = first, .kinds = kinds}, {.source = second, .kinds = kinds}};
    ClockEvents *sides = comparison->sides;
    for (;;) {
        if (!gather(&gatherers[0], &sides[0], error) || !gather(&gatherers[1], &sides[1], error))
            return false;
        if (sides[0].count == 0 && sides[1].count == 0)
            return true;
        if (!groups_equal(&sides[0], &sides[1])) {
            comparison->parted = MIN(sides[0].clock, sides[1].clock);
            return true;
        }
        note_agreement(comparison, &sides[0]);
    }
}
