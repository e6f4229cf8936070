/* `z486xl diff-events`: the first clock at which two event logs part. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "app/command.h"
#include "app/words.h"
#include "base/alloc.h"
#include "base/prose.h"
#include "trace/untimed_log.h"

typedef struct DiffOptions {
    LogKinds only;
    bool ignore_clocks;
} DiffOptions;

static bool set_only(void *options, const char *text, Error *error)
{
    return log_kinds_parse(text, &((DiffOptions *)options)->only, error);
}

static const Option diff_options[] = {
    {"only", "EVENT,...", "Compare only these events; brief is cmd,end,show,done",
     .kind = OPTION_CUSTOM, .set = set_only},
    {"ignore-clocks", NULL, "Compare the commands, and the pixels that each writes",
     OPTION_FIELD(FLAG, DiffOptions, ignore_clocks)},
    {0},
};

static void print_event(const LoggedEvent *event)
{
    LogLine line = logged_event_text(event, ' ');
    keep_printable(line.text);
    printf("  %10" PRIu64 "  %s\n", event->clock, line.text);
}

static void print_events(const ClockEvents *group)
{
    for (size_t i = 0; i < group->count; i++)
        print_event(&group->events[i]);
}

static void print_parting(const LogComparison *comparison, char *const paths[2])
{
    printf("The logs part at clock %" PRIu64 ", after %" PRIu64 " equal events.\n",
           comparison->parted, comparison->equal_events);
    if (comparison->last_command.clock != CLOCK_NEVER) {
        printf("The last command before it, number %" PRIu64 ":\n", comparison->equal_commands);
        print_event(&comparison->last_command);
    }
    if (comparison->last_agreed.count) {
        puts("The last events in common:");
        print_events(&comparison->last_agreed);
    }
    for (size_t i = 0; i < 2; i++) {
        const ClockEvents *side = &comparison->sides[i];
        char *name = printable(paths[i]);
        printf("%s %s\n", name,
               side->count == 0                    ? "has ended."
               : side->clock == comparison->parted ? "has:"
                                                   : "has nothing until:");
        free(name);
        print_events(side);
    }
}

static Status compare(EventSource *first, EventSource *second, const Invocation *invocation,
                      Error *error)
{
    const DiffOptions *options = invocation->options;
    LogKinds kinds = options->only ? options->only : LOG_ALL;
    if (!options->only && first->kinds != second->kinds) {
        kinds = first->kinds & second->kinds;
        char *name = printable(invocation->operands[first->kinds != kinds]);
        printf("%s is a brief log, so only %s are compared.\n", name,
               kinds == LOG_BRIEF ? "cmd, end, show and done"
                                  : "the kinds of event that both have");
        free(name);
    }
    LogComparison *comparison = alloc_zeroed(sizeof *comparison);
    Status status = STATUS_UNUSABLE;
    if (event_logs_compare(first, second, kinds, comparison, error))
        status = comparison->parted == CLOCK_NEVER ? STATUS_DONE : STATUS_MISMATCH;
    if (status == STATUS_DONE && comparison->equal_events == 0) {
        error_set(error, "neither log has any of the events to compare");
        status = STATUS_UNUSABLE;
    }
    if (status == STATUS_DONE)
        printf("The logs agree in all %" PRIu64 " events.\n", comparison->equal_events);
    else if (status == STATUS_MISMATCH)
        print_parting(comparison, invocation->operands);
    free(comparison);
    return status;
}

static Status compare_untimed(EventSource *first, EventSource *second, const char *second_path,
                              Error *error)
{
    UntimedComparison found;
    if (!event_logs_compare_untimed(first, second, &found, error))
        return STATUS_UNUSABLE;
    if (!found.kind && !found.commands && !found.has_pixels) {
        error_set(error, "the logs have neither cmd nor retire events in common");
        return STATUS_UNUSABLE;
    }
    char *name = printable(second_path);
    if (!found.kind)
        printf("The logs agree in %s and %s.\n", phrase_count(found.commands, "command").text,
               phrase_count(found.equal_pixels, "pixel").text);
    else if (found.earliest < found.command)
        printf("%s first differs in one of commands %" PRIu64 " to %" PRIu64 ", which overlap.\n",
               name, found.earliest, found.command);
    else
        printf("%s first differs in command %" PRIu64 ", which %s.\n", name, found.command,
               found.symptom.text);
    free(name);
    return found.kind ? STATUS_MISMATCH : STATUS_DONE;
}

static Status run_diff(Invocation *invocation, Error *error)
{
    const DiffOptions *options = invocation->options;
    if (options->only && options->ignore_clocks) {
        error_set(error, "--ignore-clocks chooses its own events, so it takes no --only");
        return STATUS_UNUSABLE;
    }
    EventSource *first = event_source_from_file(invocation->operands[0], error);
    if (!first)
        return STATUS_UNUSABLE;
    EventSource *second = event_source_from_file(invocation->operands[1], error);
    Status status = !second ? STATUS_UNUSABLE
                    : options->ignore_clocks
                        ? compare_untimed(first, second, invocation->operands[1], error)
                        : compare(first, second, invocation, error);
    if (second)
        second->close(second);
    first->close(first);
    return status;
}

const Command diff_events_command = {
    .name = "diff-events",
    .operands = "LOG LOG",
    .summary = "Find the first clock at which two event logs part",
    .min_operands = 2,
    .max_operands = 2,
    .options = diff_options,
    .options_size = sizeof(DiffOptions),
    .run = run_diff,
};
