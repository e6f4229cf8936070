/*
 * How long instructions take. The run loop reports what has run, and this adds to Cpu.cycles.
 *
 * Exact timing is the model of pipeline.h, through the memo of memo.h. Fast timing charges each
 * instruction the length of its microcode.
 */
#pragma once

#include "cpu/stale_code.h"

#include "cpu/timing/memo.h"

/* In CpuTiming.interrupt_cycle, until the POPF that has just run has been charged for. */
#define AFTER_POPF UINT64_MAX

typedef struct CpuTiming {
    RtlRules rules;
    uint64_t interrupt_cycle; /* from which the interrupt line counts as pending */
    StaleCode stale_code;
    Caches caches;
    Memo memo;
} CpuTiming;

void cpu_timing_init(Cpu *cpu);
void cpu_timing_free(Cpu *cpu);

/* CS:EIP has been set from outside the instruction stream. */
void cpu_timing_reset(Cpu *cpu);
void cpu_timing_serialize(Cpu *cpu, State *state);
void cpu_timing_counters(Cpu *cpu, const Counters *counters);

/* Fills in a new block's fixed and worst costs. A `stepped` block never runs in one go. */
void cpu_timing_prepare(const Cpu *cpu, Block *block, bool stepped);

/*
 * These charge for instructions of the current block that have just run. The first leaves the
 * trace as it is. The last is for the run loop, where `timing` and `paged` are constants.
 */
void cpu_timing_charge(Cpu *cpu, unsigned first, const Insn *last, bool repeating);
void cpu_timing_charge_one(Cpu *cpu, const Insn *insn);
void cpu_timing_charge_block(Cpu *cpu, Timing timing, bool paged, const Insn *last);

/* Empties the trace, for an instruction that will be run again. */
void cpu_timing_drop_trace(Cpu *cpu);

/* Charges for the way into a handler, with the instruction that faulted, if one did. */
void cpu_timing_enter_handler(Cpu *cpu);

/* Whether an interrupt that is asserted and enabled comes before the next instruction. */
bool cpu_timing_takes_interrupt(const Cpu *cpu);

void cpu_timing_stall(Cpu *cpu, uint64_t until, CpuReason reason);
