/*
 * Runs a target no further than the next clock at which something of interest could show, and says
 * what did. It never overshoots, so going forwards needs no snapshot; going backwards is the same
 * scan over a stretch of the past.
 */
#pragma once

#include "debug/stepping/breakpoints.h"
#include "debug/stepping/motion.h"

typedef struct Hit {
    Clock clock;
    bool counts; /* as one of the motion's units */
    int depth;   /* of calls, since the scan began; only counted for UNIT_CALL and UNIT_RETURN */
    uint8_t place, reason;        /* of a stall */
    const Breakpoint *breakpoint; /* may be NULL */
    uint32_t address, data;       /* of what set it off */
} Hit;

/* A stall in one place, which counts once it has lasted until `due`. */
typedef struct StallRun {
    unsigned reason;
    Clock due;
} StallRun;

typedef struct Scanner {
    Target *target;
    Motion motion;
    const Breakpoints *breakpoints;
    bool follows_cpu, follows_voodoo, hears_voodoo;

    SstProgress progress;
    StallRun runs[PLACE_CPU + 1];
    uint64_t true_conditions; /* a bit for each breakpoint */
    int depth;
    bool in_step; /* the CPU has begun a step whose end has not been told */
    Hit seen;     /* by the observers, in this advance */
    Hit at_end;   /* a breakpoint that stops when the step is over */
} Scanner;

/* What is under way at this clock does not count. It borrows the target and the breakpoints. */
void scanner_begin(Scanner *scanner, Target *target, const Motion *motion,
                   const Breakpoints *breakpoints);

/* Whether it has anything to look out for, beyond the clock. */
static inline bool scanner_is_needed(const Scanner *scanner)
{
    return scanner->follows_cpu || scanner->follows_voodoo;
}

/* Runs to the first hit, or to `until`. Returns as target_run() does. */
bool scanner_run(Scanner *scanner, Clock until, Hit *hit);

/* Whether the hit is one step forwards. If so, calls are counted from its level on. */
bool scanner_completes_unit(Scanner *scanner, const Hit *hit);
