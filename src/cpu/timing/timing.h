/* How long instructions take. The rest of the CPU tells this what ran, and learns the clock. */
#pragma once

#include "cpu/blocks.h"

typedef enum { REASON_HALTED, REASON_VOODOO_FIFO, REASON_VOODOO_READ, REASON_COUNT } Reason;

typedef struct CpuTiming {
    uint64_t spent[REASON_COUNT];
} CpuTiming;

void timing_init(Cpu *cpu);
void timing_free(Cpu *cpu);
void timing_reset(Cpu *cpu);
void timing_serialize(Cpu *cpu, State *state);
void timing_counters(Cpu *cpu, const Counters *counters);

size_t timing_block_bytes(unsigned count);
void timing_prepare(Cpu *cpu, Block *block, void *room);
void timing_forget_blocks(Cpu *cpu);

void timing_block(Cpu *cpu, Block *block, const Insn *last);
void timing_step(Cpu *cpu, const Insn *insn);
void timing_enter_handler(Cpu *cpu);
void timing_drop_reports(Cpu *cpu);
void timing_stall(Cpu *cpu, uint64_t until, Reason reason);
uint64_t timing_window_offer(const Cpu *cpu, bool read);
void timing_window_done(Cpu *cpu, bool read, uint64_t cycle);
void timing_dma_wrote(Cpu *cpu, uint32_t address, uint32_t size);
