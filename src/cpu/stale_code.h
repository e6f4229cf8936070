/*
 * A store does not reach the z486's fetch queue, so the instructions that are already there run as
 * they were. Under exact timing, a store just ahead of the running instruction keeps a copy of the
 * old bytes. The CPU decodes from that copy until it jumps or passes its end.
 */
#pragma once

#include "cpu/cpu.h"

enum { FETCH_QUEUE_BYTES = 32 };

typedef struct StaleCode {
    uint32_t linear, size; /* the size is 0 nearly always */
    uint8_t bytes[FETCH_QUEUE_BYTES];
} StaleCode;

/* Before the running instruction changes these bytes of RAM. */
void cpu_stale_code_keep(Cpu *cpu, uint32_t address, uint32_t size);

/* Between instructions. Cuts the copy down to what the queue really holds. */
void cpu_stale_code_trim(Cpu *cpu);

void cpu_stale_code_serialize(StaleCode *stale, State *state);
