/* Shifts, rotates, bit tests and scans. */
#include "cpu/exec/exec.h"

void cpu_exec_shift(Cpu *cpu, const Insn *insn)
{
    uint32_t value = cpu_read_dst(cpu, insn, true);
    unsigned count = cpu_read_src(cpu, insn) & SHIFT_COUNT_MASK;
    if (insn->variant == SHIFT_RCL || insn->variant == SHIFT_RCR)
        trace_dynamic(cpu, count);
    cpu_write_dst(cpu, insn,
                  count ? alu_shift(&cpu->flags, insn->variant, value, count, insn->size) : value);
}

void cpu_exec_double_shift(Cpu *cpu, const Insn *insn)
{
    bool left = insn->op == OP_SHLD;
    uint32_t value = cpu_read_dst(cpu, insn, true);
    unsigned count = cpu_read_sized(cpu, insn, insn->third, 1) & SHIFT_COUNT_MASK;
    if (count)
        value =
            alu_double_shift(&cpu->flags, left, value, cpu_read_src(cpu, insn), count, insn->size);
    cpu_write_dst(cpu, insn, value);
}

void cpu_exec_bit(Cpu *cpu, const Insn *insn)
{
    unsigned size = insn->size;
    uint32_t number = cpu_read_src(cpu, insn), mask = 1u << number % (8 * size);
    /* A number in a register reaches beyond the operand, in either direction. */
    Insn reaching = *insn;
    if (insn->dst == MEMORY && insn->src != IMMEDIATE)
        reaching.displacement += (uint32_t)(size_signed(number, size) >> 3) & -size;

    uint32_t value = cpu_read_dst(cpu, &reaching, insn->variant != BIT_TEST);
    flags_set_cf(&cpu->flags, value & mask);
    switch (insn->variant) {
    case BIT_SET: cpu_write_dst(cpu, &reaching, value | mask); break;
    case BIT_RESET: cpu_write_dst(cpu, &reaching, value & ~mask); break;
    case BIT_COMPLEMENT: cpu_write_dst(cpu, &reaching, value ^ mask); break;
    default: break;
    }
}

void cpu_exec_scan(Cpu *cpu, const Insn *insn)
{
    bool forward = insn->op == OP_BSF;
    uint32_t value = cpu_read_src(cpu, insn);
    alu_logic(&cpu->flags, value, insn->size);
    if (value == 0)
        return;
    unsigned found = (unsigned)(forward ? __builtin_ctz(value) : 31 - __builtin_clz(value));
    trace_dynamic(cpu, forward ? found + 1 : 8u * insn->size - found);
    cpu_write_dst(cpu, insn, found);
}

void cpu_exec_setcc(Cpu *cpu, const Insn *insn)
{
    bool holds = flags_condition(&cpu->flags, insn->variant);
    trace_dynamic(cpu, holds);
    cpu_write_dst(cpu, insn, holds);
}
