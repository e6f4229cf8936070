/*
 * How long instructions take. The rest of the CPU says what has run, and Cpu.cycles moves on.
 *
 * Exact timing is the model of pipeline.h, through the memo of memo.h. Fast timing charges each
 * instruction the length of its microcode.
 */
#pragma once

#include "cpu/timing/memo.h"

typedef struct CpuTiming {
    const Profile *profile;
    Caches caches;
    Memo memo;
} CpuTiming;

void timing_init(Cpu *cpu);
void timing_free(Cpu *cpu);

/* CS:EIP has been set from outside the instruction stream. */
void timing_reset(Cpu *cpu);
void timing_serialize(Cpu *cpu, State *state);
void timing_counters(Cpu *cpu, const Counters *counters);

/* Fills in a new block's fixed and worst costs. */
void timing_prepare(const Cpu *cpu, Block *block);

/* An instruction will be run again. For those that have run, see charge.h. */
void timing_drop_reports(Cpu *cpu);

/* Charges for the way into a handler, with the instruction that faulted, if one did. */
void timing_enter_handler(Cpu *cpu);

void timing_stall(Cpu *cpu, uint64_t until, Reason reason);

/* The cycle from which the queued access to the window is offered, and that in which it ended. */
uint64_t timing_window_offer(const Cpu *cpu, bool read);
void timing_window_done(Cpu *cpu, bool read, uint64_t cycle);
