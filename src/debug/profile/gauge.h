/*
 * The text of the overlay on a running game. It comes from the counters alone, so it costs no
 * speed. Unlike a profile, it counts polling as work.
 */
#pragma once

#include "base/prose.h"
#include "cpu/observer.h"
#include "machine/machine.h"

typedef struct GaugeCounters {
    Clock clock;
    uint64_t swaps, flips, triangles;
    Clock cpu[REASON_COUNT], stages[SST_STAGES][SST_REASONS];
    Clock contention;
} GaugeCounters;

/* Zeroed, it has read nothing. */
typedef struct Gauge {
    GaugeCounters before;
    Phrase text;
} Gauge;

/* Call it as often as you like. The text changes twice in a second of guest time. */
const char *gauge_text(Gauge *gauge, Machine *machine);
