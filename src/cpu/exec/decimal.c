/* Decimal adjustment. Each takes SF, ZF and PF from AL, and clears OF. */
#include "cpu/exec/exec.h"

static void finish(Cpu *cpu, uint32_t al, bool af, bool cf)
{
    write_register(cpu, EAX, al, 1);
    alu_logic(&cpu->flags, al, 1);
    flags_change(&cpu->flags, FLAG_AF | FLAG_CF, af * FLAG_AF | cf * FLAG_CF);
}

static bool low_digit_overflowed(const Cpu *cpu)
{
    return cpu->eax % 16 > 9 || flag_af(&cpu->flags);
}

void cpu_exec_adjust_packed(Cpu *cpu, const Insn *insn)
{
    int sign = insn->op == OP_DAA ? +1 : -1;
    int al = (int)read_register(cpu, EAX, 1);
    bool low = low_digit_overflowed(cpu), high = al > 0x99 || flag_cf(&cpu->flags);
    al += sign * 0x06 * low;
    finish(cpu, (uint32_t)(al + sign * 0x60 * high), low, high || al < 0);
}

void cpu_exec_adjust_unpacked(Cpu *cpu, const Insn *insn)
{
    int sign = insn->op == OP_AAA ? +1 : -1;
    bool carry = low_digit_overflowed(cpu);
    write_register(cpu, EAX, cpu->eax + (uint32_t)(sign * 0x106 * carry), 2);
    finish(cpu, cpu->eax % 16, carry, carry);
}

void cpu_exec_aam(Cpu *cpu, const Insn *insn)
{
    uint32_t al = read_register(cpu, EAX, 1), radix = insn->immediate;
    if (radix == 0)
        cpu_raise_fault(cpu, VECTOR_DIVIDE);
    write_register(cpu, AH, al / radix, 1);
    finish(cpu, al % radix, false, false);
}

void cpu_exec_aad(Cpu *cpu, const Insn *insn)
{
    uint32_t al = read_register(cpu, EAX, 1) + read_register(cpu, AH, 1) * insn->immediate;
    write_register(cpu, AH, 0, 1);
    finish(cpu, al, false, false);
}
