/*
 * The general form of every operation: any size, any operands, any fault. These are the reference
 * that threaded/ is tested against.
 */
#pragma once

#include "cpu/alu.h"
#include "cpu/interrupt.h"
#include "cpu/segments.h"
#include "cpu/timing/x87_work.h"

typedef void Executor(Cpu *cpu, const Insn *insn);

#define DECLARE_EXECUTOR(name, function) Executor cpu_exec_##function;
OPERATIONS(DECLARE_EXECUTOR)

/* Runs one instruction of the current block. */
void cpu_execute(Cpu *cpu, const Insn *insn);

uint32_t cpu_read_sized(Cpu *cpu, const Insn *insn, Operand operand, unsigned size);

uint32_t cpu_read_src(Cpu *cpu, const Insn *insn);

/* If the destination will be written too, that is made sure of first, so flags may then change. */
uint32_t cpu_read_dst(Cpu *cpu, const Insn *insn, bool will_write);

void cpu_write_dst(Cpu *cpu, const Insn *insn, uint32_t value);

/* Selectors and the like fill a register, but only ever a word of memory. */
void cpu_write_dst_word(Cpu *cpu, const Insn *insn, uint32_t value);

/* The part of a memory operand that lies `skip` bytes into it. */
uint32_t cpu_read_further(Cpu *cpu, const Insn *insn, unsigned skip, unsigned size);

void cpu_require_ring0(Cpu *cpu);

/* A V86 program gets at the interrupt flag only with IOPL 3. */
void cpu_require_v86_iopl(Cpu *cpu);

/* Holds interrupts off until the next instruction is done. */
void cpu_inhibit_interrupts(Cpu *cpu);

/* What the x87 keeps of an instruction, for an exception handler to find it by. */
static ALWAYS_INLINE void note_x87_instruction(Cpu *cpu, const Insn *insn, bool memory,
                                               uint32_t offset)
{
    X87Pointers *last = &cpu->x87.last;
    last->ip = cpu->block_eip + insn->offset;
    last->cs = cpu->segments[CS].selector;
    last->opcode = (uint16_t)insn_x87_opcode(insn);
    if (memory) {
        last->dp = offset;
        last->ds = cpu->segments[insn->segment].selector;
    }
}

/* Before the instruction runs, and only if its cost is wanted. */
static ALWAYS_INLINE void trace_x87_steps(Cpu *cpu, const Insn *insn, const uint8_t *operand)
{
    trace_dynamic_of(cpu, insn->number, x87_pack_steps(&cpu->x87, insn_x87_opcode(insn), operand));
}
