/*
 * A few lines on where the clocks are going, to lay over a running game. They come from the
 * counters alone, so the game loses no speed; unlike a profile, they take polling for work.
 */
#pragma once

#include "base/prose.h"
#include "cpu/observer.h"
#include "machine/machine.h"

typedef struct Reading {
    Clock clock;
    uint64_t swaps, flips, triangles;
    Clock cpu[REASON_COUNT], stages[SST_STAGES][SST_REASONS];
    Clock contention;
} Reading;

/* Zeroed, it has read nothing. */
typedef struct Gauge {
    Reading before;
    Phrase text;
} Gauge;

/* Call it as often as you like. The text changes twice in a second of guest time. */
const char *gauge_text(Gauge *gauge, Machine *machine);
