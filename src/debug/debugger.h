/* The debugger of a session: it moves the target both ways, and says why it stopped. */
#pragma once

#include "debug/history/timeline.h"
#include "debug/stepping/scanner.h"
#include "session/session.h"

/* Why the target stopped. */
typedef enum {
    ARRIVAL_DONE, /* it went as far as it was asked to */
    ARRIVAL_BREAKPOINT,
    ARRIVAL_START,  /* of the history */
    ARRIVAL_END,    /* of the trace */
    ARRIVAL_HALTED, /* the CPU has halted with interrupts off, and the Voodoo is at rest */
    ARRIVAL_INTERRUPTED,
    ARRIVAL_SESSION_OVER,
} Arrival;

/*
 * Where a sequence of steps of one unit began. Steps back of that unit stop there too, so that N
 * forwards and N back return to the same clock, wherever that was.
 */
typedef struct StepOrigin {
    Clock clock, reached;
    Motion motion;
} StepOrigin;

enum { MAX_ORIGINS = 4096 };

struct Debugger {
    Session *session;
    Timeline timeline;
    Breakpoints breakpoints;
    Symbols *built_in_symbols;      /* for a session that has no others; may be NULL */
    unsigned history_number;        /* changes whenever a clock's state may have become another */
    bool drops_interrupted_answers; /* so a query of the past may end at once, and half done */

    /* The last motion, and how it ended. */
    Motion motion;
    Arrival arrival;
    ScanHit hit;
    bool stepping; /* a step, not a `continue`, is in progress */

    StepOrigin origins[MAX_ORIGINS];
    unsigned origin_count;
    Scanner scanner;
    bool in_sequence; /* the scanner's state is still that of the last step's end */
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

/* As debug_breakpoints_add() and debug_breakpoints_delete(). */
bool debugger_add_breakpoint(Debugger *debugger, Breakpoint *breakpoint, Error *error);
bool debugger_delete_breakpoint(Debugger *debugger, unsigned number, Error *error);

/* Both stop at breakpoints. */
void debugger_step(Debugger *debugger, const Motion *motion);
void debugger_back(Debugger *debugger, const Motion *motion);
/* Either way, past any breakpoint. */
void debugger_go_to(Debugger *debugger, Clock clock);

/* The breakpoint that the run would have stopped for on its way here, or NULL. */
const Breakpoint *debugger_breakpoint_here(Debugger *debugger);

/* Why it stopped, such as "swap 21 is shown". */
Phrase debugger_name_arrival(Debugger *debugger);
/* Prints the clock, the reason for the stop and the next instruction. */
void debugger_print_stop(Debugger *debugger);

/* The place of the stall that the last motion stopped at, or PLACE_ANY. */
unsigned debugger_stall_place(Debugger *debugger);

/* For the files of the debugger. */
bool debug_motions_alike(const Motion *a, const Motion *b);
/* Lets the host handle its events. False if the user interrupted or the session is closing. */
bool debugger_poll_host(Debugger *debugger);
void debugger_arrive(Debugger *debugger, Arrival arrival);
void debugger_return_to(Debugger *debugger, Clock clock);
