/*
 * Queries about the past. Each is answered by running that past again on the twin machine. So
 * nothing is recorded while the target runs, and the answers are right after going back too.
 */
#pragma once

#include "debug/debugger.h"
#include "debug/views/disassembly.h"
#include "mem/miss.h"

/* Callbacks for an interval that ends at the present. All but `found` may be NULL.
 */
typedef struct HistoryQuery {
    void *user;
    /* At the interval's start, and if `every_clock`, after each of its clocks. */
    void (*look)(void *user, Target *twin, bool first);
    bool every_clock;
    void (*step)(void *user, const CpuStep *step);
    void (*event)(void *user, const SstEvent *event);
    /* Called after the interval. If it returns false, a longer interval is tried. */
    bool (*found)(void *user);
} HistoryQuery;

/* Returns the length of the last interval. It goes back a tenth of a second at most. */
Clock history_query(Debugger *debugger, const HistoryQuery *query);

/* Whether a search may end half done, because it was interrupted and nobody will see its answer. */
bool history_answer_is_dropped(Debugger *debugger);

SstPast history_of_voodoo(Debugger *debugger);

typedef struct PastSender {
    bool found;
    Clock clock, searched_clk; /* the first is when the Voodoo accepted the access */
    CodePlace place;
} PastSender;

/* The instruction that made one of the Voodoo's accesses. Not for a trace. */
PastSender history_sender(Debugger *debugger, uint64_t access);

/* An instruction or a handler's entry, with any wait that belongs to it. */
typedef struct PastStep {
    CpuStep step;                /* without its lists of accesses */
    uint32_t filled[CPU_CACHES]; /* a line that it brought into each cache, or CPU_NO_LINE */
    bool left_load;              /* its load missed, and the next step waits for it */
} PastStep;

enum { PAST_STEPS = 16 };

typedef struct PastSteps {
    PastStep list[PAST_STEPS]; /* the latest first */
    unsigned count;
} PastSteps;

PastSteps history_steps(Debugger *debugger);

typedef struct PastMiss {
    Miss miss;
    Clock searched_clk;
    CpuStep departure; /* the step that evicted or invalidated the line, if `miss.departed` */
} PastMiss;

/* Classifies the miss of a line that the step at clock `missed` brought into a CPU's cache. */
PastMiss history_miss(Debugger *debugger, CpuCacheName cache, uint32_t line, Clock missed);
