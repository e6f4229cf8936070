/*
 * Questions about the past, which are answered by running it again in the twin. So nothing is
 * recorded while the target runs, and the answers are right after going back too.
 */
#pragma once

#include "debug/debugger.h"

/* One way to look at a stretch that ends at the present. Each function but `found` may be NULL. */
typedef struct Inquiry {
    void *user;
    /* At the stretch's start, and if `looks_often`, every few clocks from there. */
    void (*look)(void *user, Target *twin, bool first);
    bool looks_often, every_clock;
    void (*step)(void *user, const CpuStep *step);
    void (*event)(void *user, const SstEvent *event);
    /* Once a stretch is over. If not, a longer one is tried. */
    bool (*found)(void *user);
} Inquiry;

/* Returns the length of the last stretch. It goes back a tenth of a second at most. */
Clock past_inquire(Debugger *debugger, const Inquiry *inquiry);

SstPast past_of_voodoo(Debugger *debugger);

/* An instruction or a handler's entry, with any wait that belongs to it. */
typedef struct PastStep {
    CpuStep step;                /* without its lists of accesses */
    uint32_t filled[CPU_CACHES]; /* a line that it brought into each cache, or CPU_NO_LINE */
    bool left_load;              /* which missed, for the next step to wait for */
} PastStep;

enum { PAST_STEPS = 16 };

typedef struct PastSteps {
    PastStep list[PAST_STEPS]; /* the latest first */
    unsigned count;
} PastSteps;

PastSteps past_steps(Debugger *debugger);

typedef struct PastEviction {
    bool seen;
    Clock searched_clk;
    CpuStep step;       /* that did it */
    uint32_t successor; /* CPU_NO_LINE if the slot was emptied */
} PastEviction;

/* The last time before a clock that a line left one of the CPU's caches. */
PastEviction past_eviction(Debugger *debugger, CpuCacheName cache, uint32_t line, Clock before);
