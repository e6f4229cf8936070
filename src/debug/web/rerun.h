/* Runs an interval of the history again on the twin, for the views that cover more than a clock. */
#pragma once

#include "debug/debugger.h"
#include "debug/profile/collector.h"

/*
 * How far the twin can run. A machine's twin cannot pass the present, because the disks do not yet
 * hold what the guest will write. A trace can be read to its end.
 */
Clock rerun_horizon(Debugger *debugger);

typedef struct Rerun {
    Debugger *debugger;
    Target *twin;
    Clock from, until; /* cut to what the history has */
    bool ended;        /* the trace is over */
} Rerun;

/* The twin then stands `lead` clocks before the interval, or at the history's start. */
Rerun rerun_begin(Debugger *debugger, Clock from, Clock until, Clock lead);

/* Runs on by at most `clocks`. False once the interval is over, or the user has interrupted. */
bool rerun_slice(Rerun *rerun, Clock clocks);

/* Gives a listener the spans, under exact timing. It stops early if `go_on`, if any, says so. */
void rerun_spans(Rerun *rerun, SpanListener listener, bool (*go_on)(void *user));
