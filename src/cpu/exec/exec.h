/*
 * The general form of every operation: any size, any operands, any fault. These are the reference
 * that threaded/ is tested against.
 */
#pragma once

#include "cpu/access.h"
#include "cpu/alu.h"
#include "cpu/interrupt.h"
#include "cpu/timing/x87_work.h"

typedef void Executor(Cpu *cpu, const Insn *insn);

#define DECLARE_EXECUTOR(name, function) Executor exec_##function;
OPERATIONS(DECLARE_EXECUTOR)

/* Runs one instruction of the current block. */
void execute(Cpu *cpu, const Insn *insn);

static inline uint32_t read_sized(Cpu *cpu, const Insn *insn, Operand operand, unsigned size)
{
    if (operand == MEMORY)
        return read_memory(cpu, insn->segment, effective_address(cpu, insn), size);
    return operand == IMMEDIATE ? insn->immediate : read_register(cpu, operand, size);
}

static inline uint32_t read_src(Cpu *cpu, const Insn *insn)
{
    return read_sized(cpu, insn, insn->src, insn->size);
}

/* If the destination will be written too, that is made sure of first, so flags may then change. */
static inline uint32_t read_dst(Cpu *cpu, const Insn *insn, bool will_write)
{
    if (will_write && insn->dst == MEMORY)
        probe_write(cpu, insn->segment, effective_address(cpu, insn), insn->size);
    return read_sized(cpu, insn, insn->dst, insn->size);
}

static inline void write_dst(Cpu *cpu, const Insn *insn, uint32_t value)
{
    if (insn->dst == MEMORY)
        write_memory(cpu, insn->segment, effective_address(cpu, insn), value, insn->size);
    else
        write_register(cpu, insn->dst, value, insn->size);
}

/* Selectors and the like fill a register, but only ever a word of memory. */
static inline void write_dst_word(Cpu *cpu, const Insn *insn, uint32_t value)
{
    if (insn->dst == MEMORY)
        write_memory(cpu, insn->segment, effective_address(cpu, insn), value, 2);
    else
        write_register(cpu, insn->dst, value, insn->size);
}

/* The part of a memory operand that lies `skip` bytes into it. */
static inline uint32_t read_further(Cpu *cpu, const Insn *insn, unsigned skip, unsigned size)
{
    uint32_t offset = (effective_address(cpu, insn) + skip) & insn->address_mask;
    return read_memory(cpu, insn->segment, offset, size);
}

static inline void require_ring0(Cpu *cpu)
{
    if (cpu->cpl != 0)
        raise_fault_code(cpu, VECTOR_PROTECTION, 0);
}

/* A V86 program gets at the interrupt flag only with IOPL 3. */
static inline void require_v86_iopl(Cpu *cpu)
{
    if (in_v86_mode(cpu) && cpu_iopl(cpu) < 3)
        raise_fault_code(cpu, VECTOR_PROTECTION, 0);
}

/* Holds interrupts off until the next instruction is done. */
static inline void cast_shadow(Cpu *cpu)
{
    cpu->shadowed = cpu->leave = true;
}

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
static ALWAYS_INLINE void report_x87_effort(Cpu *cpu, const Insn *insn, const uint8_t *operand)
{
    if (cpu->reports.loads.end)
        report_fact_of(cpu, insn->number,
                       x87_effort_facts(&cpu->x87, insn_x87_opcode(insn), operand));
}
