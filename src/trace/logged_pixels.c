#include "trace/logged_pixels.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>
#include <zlib.h>

#include "base/alloc.h"

static bool parse_value(const LoggedEvent *event, size_t place, int base, int *value, Error *error)
{
    const char *text = event->values[place];
    char *end;
    long number = strtol(text, &end, base);
    *value = (int)number;
    return (*text && !*end && labs(number) <= UINT16_MAX) ||
           error_set(error, "the event \"%s\" at clock %" PRIu64 " has a bad value",
                     logged_event_text(event, ' ').text, event->clock);
}

static bool parse_written(const LoggedEvent *event, size_t place, int *value, Error *error)
{
    *value = NOT_WRITTEN;
    return strcmp(event->values[place], "-") == 0 || parse_value(event, place, 16, value, error);
}

static void add_command(PixelReader *reader, const LoggedEvent *event)
{
    if (reader->command_count == reader->command_room) {
        reader->command_room = 2 * reader->command_room + 1;
        reader->commands =
            alloc_resize(reader->commands, reader->command_room * sizeof *reader->commands);
    }
    LoggedCommand *command = &reader->commands[reader->command_count++];
    command->access = strtoull(event->values[0], NULL, 10);
    memcpy(command->name, event->values[1], sizeof command->name);
    reader->digest += (uint32_t)crc32_z(0, (const Bytef *)&command->access, sizeof command->access);
}

static bool add_issue(PixelReader *reader, const LoggedEvent *event, Error *error)
{
    if (!reader->in_flight)
        reader->in_flight = alloc_zeroed(MAX_PIXELS_IN_FLIGHT * sizeof *reader->in_flight);
    LoggedPixel *pixel = &reader->in_flight[reader->issued++ % MAX_PIXELS_IN_FLIGHT];
    *pixel = (LoggedPixel){reader->command_count, .has_position = true};
    return parse_value(event, 0, 10, &pixel->x, error) &&
           parse_value(event, 1, 10, &pixel->y, error);
}

static bool take_retire(PixelReader *reader, const LoggedEvent *event, Error *error)
{
    if (reader->issued && reader->issued - reader->retired - 1 >= MAX_PIXELS_IN_FLIGHT)
        return error_set(
            error, "the retire event at clock %" PRIu64 " has no issue event among the last %d",
            event->clock, MAX_PIXELS_IN_FLIGHT);
    LoggedPixel *pixel = &reader->pixel;
    *pixel = reader->issued ? reader->in_flight[reader->retired % MAX_PIXELS_IN_FLIGHT]
                            : (LoggedPixel){.command = reader->command_count};
    reader->retired++;
    pixel->passed = strcasecmp(event->values[0], "pass") == 0;
    pixel->failed_depth = strcasecmp(event->values[0], "depth") == 0;
    if (!pixel->passed)
        return true;
    if (!parse_written(event, 1, &pixel->color, error) ||
        !parse_written(event, 2, &pixel->aux, error))
        return false;
    /* A sum, so that the order of the pixels does not matter. */
    const int values[] = {pixel->x, pixel->y, pixel->color, pixel->aux};
    reader->digest += (uint32_t)crc32_z(0, (const Bytef *)values, sizeof values);
    pixel->passed = pixel->color != NOT_WRITTEN || pixel->aux != NOT_WRITTEN;
    return true;
}

bool pixel_reader_next(PixelReader *reader, Error *error)
{
    for (LoggedEvent event; !reader->ended;) {
        if (!reader->source->next(reader->source, &event, error))
            return false;
        if (event.clock == CLOCK_NEVER)
            reader->ended = true;
        else if (event.kind == SST_EVENT_COMMAND)
            add_command(reader, &event);
        else if (event.kind == SST_EVENT_ISSUE && !add_issue(reader, &event, error))
            return false;
        else if (event.kind == SST_EVENT_RETIRE)
            return take_retire(reader, &event, error);
    }
    return true;
}

bool pixel_reader_drain(PixelReader *reader, Error *error)
{
    while (!reader->ended)
        if (!pixel_reader_next(reader, error))
            return false;
    return true;
}

void pixel_reader_free(PixelReader *reader)
{
    free(reader->commands);
    free(reader->in_flight);
}
