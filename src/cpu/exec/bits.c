/* Shifts, rotates, bit tests and scans. */
#include "cpu/exec/exec.h"

void exec_shift(Cpu *cpu, const Insn *insn)
{
    uint32_t value = read_dst(cpu, insn, true);
    unsigned count = read_src(cpu, insn) & SHIFT_COUNT_MASK;
    if (insn->variant == SHIFT_RCL || insn->variant == SHIFT_RCR)
        report_count(cpu, count);
    write_dst(cpu, insn,
              count ? alu_shift(&cpu->flags, insn->variant, value, count, insn->size) : value);
}

static void double_shift(Cpu *cpu, const Insn *insn, bool left)
{
    uint32_t value = read_dst(cpu, insn, true);
    unsigned count = read_sized(cpu, insn, insn->third, 1) & SHIFT_COUNT_MASK;
    if (count)
        value = alu_double_shift(&cpu->flags, left, value, read_src(cpu, insn), count, insn->size);
    write_dst(cpu, insn, value);
}

void exec_shld(Cpu *cpu, const Insn *insn)
{
    double_shift(cpu, insn, true);
}

void exec_shrd(Cpu *cpu, const Insn *insn)
{
    double_shift(cpu, insn, false);
}

void exec_bit(Cpu *cpu, const Insn *insn)
{
    unsigned size = insn->size;
    uint32_t number = read_src(cpu, insn), mask = 1u << number % (8 * size);
    /* A number in a register reaches beyond the operand, in either direction. */
    Insn reaching = *insn;
    if (insn->dst == MEMORY && insn->src != IMMEDIATE)
        reaching.displacement += (uint32_t)(size_signed(number, size) >> 3) & -size;

    uint32_t value = read_dst(cpu, &reaching, insn->variant != BIT_TEST);
    flags_set_cf(&cpu->flags, value & mask);
    switch (insn->variant) {
    case BIT_SET: write_dst(cpu, &reaching, value | mask); break;
    case BIT_RESET: write_dst(cpu, &reaching, value & ~mask); break;
    case BIT_COMPLEMENT: write_dst(cpu, &reaching, value ^ mask); break;
    default: break;
    }
}

static void scan(Cpu *cpu, const Insn *insn, bool forward)
{
    uint32_t value = read_src(cpu, insn);
    alu_logic(&cpu->flags, value, insn->size);
    if (value == 0)
        return;
    unsigned found = (unsigned)(forward ? __builtin_ctz(value) : 31 - __builtin_clz(value));
    report_count(cpu, forward ? found + 1 : 8u * insn->size - found);
    write_dst(cpu, insn, found);
}

void exec_bsf(Cpu *cpu, const Insn *insn)
{
    scan(cpu, insn, true);
}

void exec_bsr(Cpu *cpu, const Insn *insn)
{
    scan(cpu, insn, false);
}

void exec_setcc(Cpu *cpu, const Insn *insn)
{
    bool holds = flags_condition(&cpu->flags, insn->variant);
    report_count(cpu, holds);
    write_dst(cpu, insn, holds);
}
