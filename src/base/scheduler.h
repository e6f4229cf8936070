/*
 * The event queue. Devices embed their events and are never polled; the CPU runs to the deadline.
 * An event fires with `now` equal to its due clock. Ties go to the event that was added first.
 */
#pragma once

#include <stdbool.h>

#include "base/clock.h"
#include "base/state.h"

enum { SCHEDULER_MAX_EVENTS = 32 };

typedef struct Event {
    Clock due; /* CLOCK_NEVER when idle */
    const char *name;
    void (*fire)(void *context);
    void *context;
} Event;

typedef struct Scheduler {
    Clock now;      /* the clock of the event or port access being handled */
    Clock deadline; /* when the earliest event is due */
    Event *events[SCHEDULER_MAX_EVENTS];
    unsigned event_count;
} Scheduler;

void scheduler_init(Scheduler *scheduler);

/* Registers an idle event, once, when its device is built. */
void scheduler_add(Scheduler *scheduler, Event *event, const char *name,
                   void (*fire)(void *context), void *context);

/* Moves the event to `due`, or to now if that is past. */
void scheduler_post(Scheduler *scheduler, Event *event, Clock due);
void scheduler_cancel(Scheduler *scheduler, Event *event);

/* Fires every event that is due by `until`, and makes that the present. */
void scheduler_advance(Scheduler *scheduler, Clock until);

/* Covers the present and every event's due clock, by name. Load it after the devices. */
void scheduler_serialize(Scheduler *scheduler, State *state);

static inline bool event_pending(const Event *event)
{
    return event->due != CLOCK_NEVER;
}
