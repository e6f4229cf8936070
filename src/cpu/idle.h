/*
 * Skips the iterations of an idle loop, such as DOS's at its prompt.
 *
 * Now and then the CPU is single-stepped for a while. If it comes back twice to the same registers,
 * pipeline state and tags, with the same stores and no DDR access, every further iteration will be
 * the same until an event fires or a polled port changes. Those iterations are added to the clocks
 * and the counters without being run, which gives exactly the same result.
 */
#pragma once

#include "cpu/cpu.h"
#include "cpu/timing/tags.h"

enum { IDLE_MAX_STORES = 512 };

typedef struct IdleStore {
    uint32_t address, value, size;
} IdleStore;

typedef struct Idle {
    uint64_t next_check;                  /* the cycle at which to look for a loop again */
    uint32_t backoff;                     /* cycles from a check that finds no loop to the next */
    bool watching;                        /* cleared by anything that rules an idle loop out */
    bool polled;                          /* a port was read while watching */
    uint64_t steady_until;                /* the cycle in which one of those may change */
    uint32_t poll_eip, poll_value, polls; /* the latest read of a port, and how often it came */
    unsigned store_count;
    IdleStore stores[2 * IDLE_MAX_STORES];
    Tags tags[3]; /* the L1s' and the TLB's, after the first iteration */
} Idle;

/* Runs for a while with `step`, which does one instruction, and then skips what it can. */
void cpu_idle_skip(Cpu *cpu, void (*step)(Cpu *cpu));

/* Follows every read of a port. */
void cpu_idle_note_poll(Cpu *cpu, uint16_t port, unsigned size, uint32_t value);

static inline void idle_note_store(Idle *idle, uint32_t address, uint32_t value, unsigned size)
{
    if (LIKELY(!idle->watching))
        return;
    idle->stores[idle->store_count++] = (IdleStore){address, value, size};
    idle->watching = idle->store_count < COUNT_OF(idle->stores);
}
