/*
 * Runs a target until a step completes or a breakpoint triggers. It advances only to the next clock
 * at which either could happen (horizon.h), so it never overshoots. A reverse step scans the past
 * the same way.
 */
#pragma once

#include "debug/stepping/breakpoints.h"
#include "debug/stepping/motion.h"
#include "sst/inspect/watch.h"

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
    bool follows_cpu, follows_voodoo, watches_symbols;

    /* For horizon.c. */
    bool skips; /* or else it looks at each instruction, and each clock of a busy Voodoo */
    bool has_conditions, tests_step_ends;
    bool has_moved; /* a program may have, since the watchpoints were set */
    int cs;         /* that the symbols were last checked for */
    Clock run_end;  /* of this advance */
    CpuWatchpoint watchpoints[MAX_BREAKPOINTS];
    SstWatch voodoo;

    SstProgress progress;
    uint64_t flips;
    StallRun runs[PLACE_CPU + 1];
    uint64_t true_conditions; /* a bit for each breakpoint */
    int depth;
    bool in_step;   /* the CPU has begun a step whose end needs a look */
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
