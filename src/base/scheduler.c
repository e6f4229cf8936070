#include "base/scheduler.h"

#include <assert.h>

#include "base/bits.h"

/* There are so few events that a scan beats keeping them sorted. */
static Event *earliest(const Scheduler *scheduler)
{
    Event *first = NULL;
    for (unsigned i = 0; i < scheduler->event_count; i++)
        if (!first || scheduler->events[i]->due < first->due)
            first = scheduler->events[i];
    return first;
}

static void find_deadline(Scheduler *scheduler)
{
    const Event *first = earliest(scheduler);
    scheduler->deadline = first ? first->due : CLOCK_NEVER;
}

void scheduler_init(Scheduler *scheduler)
{
    *scheduler = (Scheduler){.deadline = CLOCK_NEVER};
}

void scheduler_add(Scheduler *scheduler, Event *event, const char *name,
                   void (*fire)(void *context), void *context)
{
    assert(scheduler->event_count < SCHEDULER_MAX_EVENTS);
    *event = (Event){.due = CLOCK_NEVER, .name = name, .fire = fire, .context = context};
    scheduler->events[scheduler->event_count++] = event;
}

void scheduler_post(Scheduler *scheduler, Event *event, Clock due)
{
    event->due = MAX(due, scheduler->now);
    find_deadline(scheduler);
}

void scheduler_cancel(Scheduler *scheduler, Event *event)
{
    scheduler_post(scheduler, event, CLOCK_NEVER);
}

void scheduler_advance(Scheduler *scheduler, Clock until)
{
    while (scheduler->deadline <= until && scheduler->deadline != CLOCK_NEVER) {
        Event *event = earliest(scheduler);
        scheduler->now = event->due;
        scheduler_cancel(scheduler, event);
        event->fire(event->context);
    }
    scheduler->now = MAX(scheduler->now, until);
}

void scheduler_serialize(Scheduler *scheduler, State *state)
{
    STATE_FIELD(state, scheduler, now);
    state_enter(state, "due");
    for (unsigned i = 0; i < scheduler->event_count; i++) {
        Event *event = scheduler->events[i];
        STATE_VALUE(state, event->name, event->due);
        /* An event that an older state lacks still has its power-on clock. */
        event->due = MAX(event->due, scheduler->now);
    }
    state_leave(state);
    find_deadline(scheduler);
}
