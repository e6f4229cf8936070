/* Reads an event log as a list of commands and a stream of pixels. */
#pragma once

#include "trace/event_log.h"

enum { NOT_WRITTEN = -1, MAX_PIXELS_IN_FLIGHT = 1 << 16 };

/* The Nth retire event, with the Nth issue event if the log has those. */
typedef struct LoggedPixel {
    uint64_t command; /* the number of commands accepted before it was issued */
    bool has_position, passed, failed_depth;
    int x, y, color, aux;
} LoggedPixel;

typedef struct LoggedCommand {
    uint64_t access;
    char name[LOG_VALUE_BYTES];
} LoggedCommand;

typedef struct PixelReader {
    EventSource *source;
    bool ended;
    LoggedPixel pixel;       /* the latest, unless the log has ended */
    LoggedCommand *commands; /* all so far */
    size_t command_count, command_room;
    LoggedPixel *in_flight;
    uint64_t issued, retired;
    uint32_t digest;
} PixelReader;

/* Moves on to the next pixel. A reader begins as all zero but for its source. */
bool pixel_reader_next(PixelReader *reader, Error *error);
bool pixel_reader_drain(PixelReader *reader, Error *error);
void pixel_reader_free(PixelReader *reader);
