/* Requests from outside to stop. Only the program calls these; the library leaves signals alone. */
#pragma once

#include <stdbool.h>

typedef enum {
    HOST_SIGNAL_NONE,
    HOST_SIGNAL_INTERRUPT, /* Ctrl+C */
    HOST_SIGNAL_END,       /* a request to terminate, or a terminal or pipe that has closed */
} HostSignal;

/* Turns a closed pipe and a limit on file size into write errors, which end nothing by force. */
void host_survive_write_errors(void);

/*
 * From now on a signal is only noted, so that the run can end in order. A second Ctrl+C kills,
 * unless this is called again first, which also forgets the first.
 */
void host_catch_signals(void);
HostSignal host_caught_signal(void);

/* Between true and false, a request to stop waits. */
void host_hold_signals(bool hold);
