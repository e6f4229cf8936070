/*
 * Runs a target until a step completes or a breakpoint triggers. It advances only to the next clock
 * at which either could happen, so it never overshoots. A reverse step scans the past the same way.
 */
#pragma once

#include "debug/stepping/breakpoints.h"
#include "debug/stepping/motion.h"

typedef struct ScanHit {
    Clock clock;
    bool counts; /* as one of the motion's units */
    int depth;   /* of calls, since the scan began; only counted for UNIT_CALL and UNIT_RETURN */
    uint8_t place, reason;        /* of a stall */
    const Breakpoint *breakpoint; /* may be NULL */
    uint32_t address, data;       /* of the access that triggered it */
} ScanHit;

/* A stall in one place, which counts once it has lasted until `due`. */
typedef struct StallRun {
    unsigned reason;
    Clock due;
} StallRun;

typedef struct Scanner {
    Target *target;
    Motion motion;
    const Breakpoints *breakpoints;
    bool follows_cpu, follows_voodoo, observes_voodoo, watches_symbols, only_counts_triangles;

    SstProgress progress;
    uint64_t flips;
    StallRun runs[PLACE_CPU + 1];
    uint64_t true_conditions; /* a bit for each breakpoint */
    int depth;
    bool in_step;   /* the CPU has begun a step whose end has not been handled */
    ScanHit seen;   /* by the observers, in this advance */
    ScanHit at_end; /* a breakpoint that stops when the step is over */
} Scanner;

/* What is under way at this clock does not count. It borrows the target and the breakpoints. */
void debug_scanner_begin(Scanner *scanner, Target *target, const Motion *motion,
                         const Breakpoints *breakpoints);

/* False if only the clock can stop the run. */
static inline bool scanner_is_needed(const Scanner *scanner)
{
    return scanner->follows_cpu || scanner->follows_voodoo;
}

/* Runs to the first hit, or to `until`. Returns as target_run() does. */
bool debug_scanner_run(Scanner *scanner, Clock until, ScanHit *hit);

/* Whether the hit is one step forwards. If so, calls are counted from its level on. */
bool debug_scanner_completes_unit(Scanner *scanner, const ScanHit *hit);
