/*
 * Questions about the past, which are answered by running it again in the twin. So nothing is
 * recorded while the target runs, and the answers are right after going back too.
 */
#pragma once

#include "debug/debugger.h"
#include "mem/miss.h"

/* One way to look at an interval that ends at the present. Each function but `found` may be NULL.
 */
typedef struct Inquiry {
    void *user;
    /* At the interval's start, and if `every_clock`, after each of its clocks. */
    void (*look)(void *user, Target *twin, bool first);
    bool every_clock;
    void (*step)(void *user, const CpuStep *step);
    void (*event)(void *user, const SstEvent *event);
    /* Once an interval is over. If not, a longer one is tried. */
    bool (*found)(void *user);
} Inquiry;

/* Returns the length of the last interval. It goes back a tenth of a second at most. */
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

typedef struct PastMiss {
    Miss miss;
    Clock searched_clk;
    CpuStep departure; /* the step that evicted or invalidated the line, if `miss.departed` */
} PastMiss;

/* Classifies the miss of a line that the step at clock `missed` brought into a CPU's cache. */
PastMiss past_miss(Debugger *debugger, CpuCacheName cache, uint32_t line, Clock missed);
