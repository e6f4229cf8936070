/* The debugger of a session: it moves the target both ways, and says why it stopped. */
#pragma once

#include "debug/history/timeline.h"
#include "debug/stepping/scanner.h"
#include "session/session.h"

typedef enum {
    ARRIVAL_DONE, /* it went as far as it was asked to */
    ARRIVAL_BREAKPOINT,
    ARRIVAL_START, /* of the history */
    ARRIVAL_END,   /* of the trace */
    ARRIVAL_DEAD,  /* the CPU has halted with interrupts off, and the Voodoo is at rest */
    ARRIVAL_INTERRUPTED,
    ARRIVAL_SESSION_OVER,
} Arrival;

/*
 * Where a row of steps of one unit began. Steps back of that unit stop there too, so that N
 * forwards and N back return to the same clock, wherever that was.
 */
typedef struct Origin {
    Clock clock, reached;
    Motion motion;
} Origin;

enum { MAX_ORIGINS = 4096 };

struct Debugger {
    Session *session;
    Timeline timeline;
    Breakpoints breakpoints;

    /* The last motion, and how it ended. */
    Motion motion;
    Arrival arrival;
    Hit hit;
    bool stepping; /* it is under way, and is no `continue` */

    Origin origins[MAX_ORIGINS];
    unsigned origin_count;
    Scanner scanner;
    bool in_row; /* the scanner stands where the last step left it */
};

/* The history begins here. Does nothing if the session has a debugger already. */
bool debugger_attach(Session *session, Error *error);
/* Does nothing if there is no debugger. */
void debugger_detach(Session *session);

static inline Target *debugger_target(Debugger *debugger)
{
    return &debugger->timeline.live;
}

/* Fails once a trace has turned out damaged, until a step back. */
bool debugger_is_sound(Debugger *debugger, Error *error);

/* As breakpoints_add() and breakpoints_delete(). */
bool debugger_add_breakpoint(Debugger *debugger, Breakpoint *breakpoint, Error *error);
bool debugger_delete_breakpoint(Debugger *debugger, unsigned number, Error *error);

/* Both stop at breakpoints. */
void debugger_step(Debugger *debugger, const Motion *motion);
void debugger_back(Debugger *debugger, const Motion *motion);
/* Either way, past any breakpoint. */
void debugger_go_to(Debugger *debugger, Clock clock);

/* The breakpoint that the run would have stopped for on its way here, or NULL. */
const Breakpoint *debugger_breakpoint_here(Debugger *debugger);

/* Says where the target stands and why. */
void debugger_tell_arrival(Debugger *debugger);

/* The place of the stall that the last motion stopped at, or PLACE_ANY. */
unsigned debugger_stall_place(Debugger *debugger);

/* For the files of the debugger. */
bool motions_alike(const Motion *a, const Motion *b);
/* Lets the host breathe. False if the user or the session has had enough. */
bool debugger_may_go_on(Debugger *debugger);
void debugger_arrive(Debugger *debugger, Arrival arrival);
void debugger_return_to(Debugger *debugger, Clock clock);
