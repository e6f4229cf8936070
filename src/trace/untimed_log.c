/*
 * The expected log is taken one command at a time. The actual log's next pixels must be that
 * command's, in any order. Its own cmd events only settle whose an unexpected pixel is.
 */
#include "trace/untimed_log.h"

#include <stdlib.h>
#include <strings.h>

#include "base/alloc.h"
#include "sst/pixel/triangle.h"
#include "trace/logged_pixels.h"

typedef struct ExpectedWrite {
    LoggedPixel pixel;
    bool is_matched, failed_depth; /* in the actual log */
} ExpectedWrite;

typedef struct Footprint {
    uint64_t command;
    SstSpan columns, rows; /* a pixel wider than the writes, on each side */
} Footprint;

typedef struct Matcher {
    PixelReader expected, actual;
    UntimedComparison *result;
    bool overlaps; /* the actual design has accepted a command while it drew an earlier one */
    Footprint present, previous;

    /* The present command's writes. From `in_order` on, they are sorted once that is needed. */
    ExpectedWrite *writes;
    size_t count, room, matched, in_order;
    bool is_sorted;
} Matcher;

static void add_write(Matcher *matcher, const LoggedPixel *pixel)
{
    if (matcher->count == matcher->room) {
        matcher->room = 2 * matcher->room + 1;
        matcher->writes = alloc_resize(matcher->writes, matcher->room * sizeof *matcher->writes);
    }
    matcher->writes[matcher->count++] = (ExpectedWrite){.pixel = *pixel};
    Footprint *box = &matcher->present;
    box->columns =
        (SstSpan){MIN(box->columns.first, pixel->x - 1), MAX(box->columns.last, pixel->x + 1)};
    box->rows = (SstSpan){MIN(box->rows.first, pixel->y - 1), MAX(box->rows.last, pixel->y + 1)};
}

/* Takes the next command that writes a pixel. After the last, there are no writes. */
static bool read_writes(Matcher *matcher, Error *error)
{
    const SstSpan empty = {INT32_MAX, INT32_MIN};
    PixelReader *reader = &matcher->expected;
    matcher->previous = matcher->present;
    matcher->present = (Footprint){0, empty, empty};
    matcher->count = matcher->matched = matcher->in_order = 0;
    matcher->is_sorted = false;
    while (!reader->ended &&
           (!matcher->count || reader->pixel.command == matcher->present.command)) {
        matcher->present.command = reader->pixel.command;
        if (reader->pixel.passed)
            add_write(matcher, &reader->pixel);
        if (!pixel_reader_next(reader, error))
            return false;
    }
    if (!matcher->count)
        matcher->present.command = reader->command_count + 1;
    return true;
}

static int by_position(const void *one, const void *other)
{
    const LoggedPixel *a = one, *b = other;
    return a->y != b->y ? a->y - b->y : a->x - b->x;
}

static ExpectedWrite *find_write(Matcher *matcher, const LoggedPixel *pixel)
{
    ExpectedWrite *rest = matcher->writes + matcher->in_order;
    size_t left = matcher->count - matcher->in_order;
    if (!left)
        return NULL;
    if (!pixel->has_position || !rest->pixel.has_position)
        return pixel->passed ? rest : NULL;
    if (!matcher->is_sorted && by_position(pixel, rest) == 0)
        return rest;
    if (!matcher->is_sorted)
        qsort(rest, left, sizeof *rest, by_position);
    matcher->is_sorted = true;
    ExpectedWrite *found = bsearch(pixel, rest, left, sizeof *rest, by_position);
    return found && !found->is_matched ? found : NULL;
}

static Phrase place_of(const LoggedPixel *pixel)
{
    return pixel->has_position ? phrase("pixel %d,%d", pixel->x, pixel->y) : phrase("a pixel");
}

static Phrase value_text(int value)
{
    return value == NOT_WRITTEN ? phrase("nothing") : phrase("%04x", value);
}

static void set_wrong(Matcher *matcher, WrongKind kind, const LoggedPixel *pixel, Phrase symptom)
{
    UntimedComparison *result = matcher->result;
    result->kind = kind;
    result->command = result->earliest = matcher->present.command;
    result->has_position = pixel->has_position;
    result->x = pixel->x;
    result->y = pixel->y;
    result->symptom = symptom;
}

static void blame_value(Matcher *matcher, const LoggedPixel *expected, const LoggedPixel *actual)
{
    bool color = actual->color != expected->color;
    set_wrong(matcher, color ? WRONG_COLOR : WRONG_AUX, expected,
              phrase("writes %s%s to %s, expected %s", color ? "" : "aux ",
                     value_text(color ? actual->color : actual->aux).text, place_of(expected).text,
                     value_text(color ? expected->color : expected->aux).text));
}

static void blame_missing(Matcher *matcher)
{
    const ExpectedWrite *write = matcher->writes;
    while (write->is_matched)
        write++;
    set_wrong(matcher, write->failed_depth ? WRONG_DEPTH_TEST : WRONG_MISSING, &write->pixel,
              write->failed_depth
                  ? phrase("fails the depth test at %s", place_of(&write->pixel).text)
              : matcher->matched
                  ? phrase("does not write %s", place_of(&write->pixel).text)
                  : phrase("writes none of its pixels, such as %s", place_of(&write->pixel).text));
}

static void blame_extra(Matcher *matcher, const LoggedPixel *pixel, uint64_t command)
{
    set_wrong(matcher, WRONG_EXTRA, pixel,
              phrase("writes %s, and should not", place_of(pixel).text));
    matcher->result->command = matcher->result->earliest = command;
}

/* Where commands overlap, the first pixel after one command's last may be any later one's too. */
static void widen_blame(Matcher *matcher, const LoggedPixel *pixel)
{
    const Footprint *previous = &matcher->previous;
    UntimedComparison *result = matcher->result;
    bool is_near = !pixel->has_position ||
                   (span_has(previous->columns, pixel->x) && span_has(previous->rows, pixel->y));
    if (matcher->overlaps && !matcher->matched)
        result->earliest = MIN(result->command, MAX(previous->command + !is_near, 1));
}

static void match_pixel(Matcher *matcher, const LoggedPixel *pixel)
{
    uint64_t present = matcher->present.command;
    /* A log without cmd events puts no limit on whose a pixel is. */
    matcher->overlaps |= pixel->command == 0;
    uint64_t latest = pixel->command ? pixel->command : present;
    ExpectedWrite *write = latest >= present ? find_write(matcher, pixel) : NULL;
    if (!pixel->passed) {
        if (write && (matcher->overlaps || latest == present))
            write->failed_depth = pixel->failed_depth;
        return;
    }
    if (write && write->pixel.color == pixel->color && write->pixel.aux == pixel->aux) {
        write->is_matched = true;
        matcher->matched++;
        matcher->in_order += !matcher->is_sorted;
        matcher->overlaps |= latest > present;
        matcher->result->equal_pixels++;
        return;
    }
    bool may_be_present = latest == present || matcher->overlaps;
    if (latest < present || !matcher->count)
        blame_extra(matcher, pixel, MAX(MIN(latest, matcher->expected.command_count), 1));
    else if (write && may_be_present)
        blame_value(matcher, &write->pixel, pixel);
    else if (latest == present && pixel->command && !matcher->overlaps)
        blame_extra(matcher, pixel, present);
    else
        blame_missing(matcher);
    widen_blame(matcher, pixel);
}

static bool compare_pixels(Matcher *matcher, Error *error)
{
    PixelReader *actual = &matcher->actual;
    if (!pixel_reader_next(&matcher->expected, error) || !pixel_reader_next(actual, error))
        return false;
    while (matcher->result->kind == WRONG_NOTHING) {
        if (matcher->matched == matcher->count && !read_writes(matcher, error))
            return false;
        if (actual->ended) {
            if (matcher->count)
                blame_missing(matcher);
            break;
        }
        match_pixel(matcher, &actual->pixel);
        if (!pixel_reader_next(actual, error))
            return false;
    }
    return true;
}

/* A command that is left out shows where the next one's access has taken its place. */
static void compare_commands(Matcher *matcher)
{
    const PixelReader *expected = &matcher->expected, *actual = &matcher->actual;
    UntimedComparison *result = matcher->result;
    size_t end = result->kind ? MIN(result->command, expected->command_count)
                              : MAX(expected->command_count, actual->command_count);
    for (size_t i = 0; i < end; i++) {
        const LoggedCommand *ours = i < expected->command_count ? &expected->commands[i] : NULL;
        const LoggedCommand *theirs = i < actual->command_count ? &actual->commands[i] : NULL;
        bool is_skipped =
            !theirs || (i + 1 < expected->command_count && theirs->access == ours[1].access &&
                        (i == 0 || theirs[-1].access == ours[-1].access));
        if (ours && !is_skipped && strcasecmp(ours->name, theirs->name) == 0)
            continue;
        if (!result->kind || i + 1 < result->command)
            result->has_position = false;
        result->kind = WRONG_COMMAND;
        result->command = result->earliest = i + 1;
        result->symptom = !ours ? phrase("is one more than there should be")
                          : is_skipped
                              ? phrase("is not in the log")
                              : phrase("is logged as %s, expected %s", theirs->name, ours->name);
        keep_printable(result->symptom.text);
        return;
    }
}

static bool compare(Matcher *matcher, Error *error)
{
    PixelReader *expected = &matcher->expected, *actual = &matcher->actual;
    UntimedComparison *result = matcher->result;
    if (!compare_pixels(matcher, error) || !pixel_reader_drain(actual, error))
        return false;
    bool has_pixels = expected->retired && actual->retired;
    if (!has_pixels)
        *result = (UntimedComparison){0};
    if (!result->kind && !pixel_reader_drain(expected, error))
        return false;
    if (actual->command_count && expected->command_count)
        compare_commands(matcher);
    result->has_pixels = has_pixels;
    result->commands = MIN(expected->command_count, actual->command_count);
    result->digest = actual->digest;
    return true;
}

bool event_logs_compare_untimed(EventSource *expected, EventSource *actual,
                                UntimedComparison *comparison, Error *error)
{
    *comparison = (UntimedComparison){0};
    Matcher matcher = {{.source = expected},
                       {.source = actual},
                       .result = comparison,
                       .present = {0, {0, -1}, {0, -1}}};
    bool ok = compare(&matcher, error);
    pixel_reader_free(&matcher.expected);
    pixel_reader_free(&matcher.actual);
    free(matcher.writes);
    return ok;
}
