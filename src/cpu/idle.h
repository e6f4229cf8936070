/*
 * Skips the turns of a loop that only waits, such as DOS's at its prompt.
 *
 * Now and then the CPU is stepped for a while and watched. If it comes back twice to the same
 * registers, pipeline state and tags, by the same stores and with no DDR, every further turn will
 * be the same until an event comes or a port that it polls changes. Those turns are then only
 * counted, so the clocks and the counters are exactly what running them gives.
 */
#pragma once

#include "cpu/cpu.h"
#include "cpu/timing/tags.h"

enum { IDLE_MAX_STORES = 512 };

typedef struct IdleStore {
    uint32_t address, value, size;
} IdleStore;

typedef struct Idle {
    uint64_t next_look;                   /* a cycle */
    uint32_t patience;                    /* cycles from a look that finds nothing to the next */
    bool watching;                        /* cleared by anything that rules a turn out */
    bool polled;                          /* a port was read while watching */
    uint64_t steady_until;                /* the cycle in which one of those may change */
    uint32_t poll_eip, poll_value, polls; /* the latest read of a port, and how often it came */
    unsigned store_count;
    IdleStore stores[2 * IDLE_MAX_STORES];
    Tags tags[3]; /* the L1s' and the TLB's, after the first turn */
} Idle;

/* Runs for a while with `step`, which does one instruction, and then skips what it can. */
void idle_look(Cpu *cpu, void (*step)(Cpu *cpu));

/* Follows every read of a port. */
void idle_note_poll(Cpu *cpu, uint16_t port, unsigned size, uint32_t value);

static inline void idle_note_store(Idle *idle, uint32_t address, uint32_t value, unsigned size)
{
    if (LIKELY(!idle->watching))
        return;
    idle->stores[idle->store_count++] = (IdleStore){address, value, size};
    idle->watching = idle->store_count < COUNT_OF(idle->stores);
}
