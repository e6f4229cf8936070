/*
 * Compares two event logs without their clocks: the commands in their order, and the pixels that
 * each triangle writes. The second log's design may walk a triangle in any order, reject pixels
 * early, and accept later commands while it still draws.
 */
#pragma once

#include "base/prose.h"
#include "trace/event_log.h"

enum { LOG_UNTIMED = 1 << SST_EVENT_COMMAND | 1 << SST_EVENT_ISSUE | 1 << SST_EVENT_RETIRE };

typedef enum {
    WRONG_NOTHING,
    WRONG_COMMAND,    /* it is missing, or of another kind */
    WRONG_MISSING,    /* a pixel is not written */
    WRONG_DEPTH_TEST, /* the same, and the log says that it failed that test */
    WRONG_EXTRA,
    WRONG_COLOR,
    WRONG_AUX,
} WrongKind;

typedef struct UntimedComparison {
    WrongKind kind;
    uint64_t command;  /* the first that is wrong, from 1 */
    uint64_t earliest; /* less than `command` if the wrong pixel may be from an earlier one */
    bool has_position;
    int x, y;
    Phrase symptom; /* what the second log does: "writes f800 at 3,4, expected 07e0" */
    uint64_t equal_pixels, commands;
    bool has_pixels; /* both logs have retire events; if not, only commands were compared */
    uint32_t digest; /* of all that the second log holds, whatever its timing */
} UntimedComparison;

bool event_logs_compare_untimed(EventSource *expected, EventSource *actual,
                                UntimedComparison *comparison, Error *error);
