/*
 * Skips the turns of a loop that only waits, such as DOS's at its prompt.
 *
 * Now and then the CPU is stepped for a while and watched. If it comes back twice to the same
 * registers, pipeline state and tags, by the same stores and with no device or DDR, every further
 * turn will be the same until an event comes. Those turns are then only counted, so the clocks and
 * the counters are exactly what running them gives.
 */
#pragma once

#include "cpu/cpu.h"
#include "cpu/timing/tags.h"

enum { IDLE_MAX_STORES = 512 };

typedef struct IdleStore {
    uint32_t address, value, size;
} IdleStore;

typedef struct Idle {
    uint64_t next_look; /* a cycle */
    uint32_t patience;  /* cycles from a look that finds nothing to the next */
    bool watching;      /* cleared by anything that rules a turn out */
    unsigned store_count;
    IdleStore stores[2 * IDLE_MAX_STORES];
    Tags tags[3]; /* the L1s' and the TLB's, after the first turn */
} Idle;

/* Runs for a while with `step`, which does one instruction, and then skips what it can. */
void idle_look(Cpu *cpu, void (*step)(Cpu *cpu));

static inline void idle_note_store(Idle *idle, uint32_t address, uint32_t value, unsigned size)
{
    if (LIKELY(!idle->watching))
        return;
    idle->stores[idle->store_count++] = (IdleStore){address, value, size};
    idle->watching = idle->store_count < COUNT_OF(idle->stores);
}
