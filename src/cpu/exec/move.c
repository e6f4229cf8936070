/* Moves and conversions. */
#include "cpu/exec/exec.h"

void cpu_exec_mov(Cpu *cpu, const Insn *insn)
{
    cpu_write_dst(cpu, insn, cpu_read_src(cpu, insn));
}

void cpu_exec_movzx(Cpu *cpu, const Insn *insn)
{
    cpu_write_dst(cpu, insn, cpu_read_sized(cpu, insn, insn->src, insn->variant));
}

void cpu_exec_movsx(Cpu *cpu, const Insn *insn)
{
    uint32_t value = cpu_read_sized(cpu, insn, insn->src, insn->variant);
    cpu_write_dst(cpu, insn, (uint32_t)size_signed(value, insn->variant));
}

void cpu_exec_lea(Cpu *cpu, const Insn *insn)
{
    cpu_write_dst(cpu, insn, effective_address(cpu, insn));
}

void cpu_exec_xchg(Cpu *cpu, const Insn *insn)
{
    uint32_t value = cpu_read_dst(cpu, insn, true);
    cpu_write_dst(cpu, insn, cpu_read_src(cpu, insn));
    write_register(cpu, insn->src, value, insn->size);
}

/* On a word the result is undefined; a 486 gives zero. */
void cpu_exec_bswap(Cpu *cpu, const Insn *insn)
{
    cpu_write_dst(cpu, insn, __builtin_bswap32(cpu_read_dst(cpu, insn, true)));
}

void cpu_exec_cbw(Cpu *cpu, const Insn *insn)
{
    write_register(cpu, EAX, (uint32_t)size_signed(cpu->eax, insn->size / 2), insn->size);
}

void cpu_exec_cwd(Cpu *cpu, const Insn *insn)
{
    write_register(cpu, EDX, size_top_bit(cpu->eax, insn->size) ? UINT32_MAX : 0, insn->size);
}

void cpu_exec_xlat(Cpu *cpu, const Insn *insn)
{
    uint32_t offset = (cpu->ebx + read_register(cpu, EAX, 1)) & insn->address_mask;
    write_register(cpu, EAX, cpu_read_memory(cpu, insn->segment, offset, 1), 1);
}

void cpu_exec_mov_from_segment(Cpu *cpu, const Insn *insn)
{
    cpu_write_dst_word(cpu, insn, cpu->segments[insn->variant].selector);
}

void cpu_exec_mov_to_segment(Cpu *cpu, const Insn *insn)
{
    cpu_load_segment(cpu, insn->variant, (uint16_t)cpu_read_src(cpu, insn));
    if (insn->variant == SS)
        cpu_inhibit_interrupts(cpu);
}

void cpu_exec_load_pointer(Cpu *cpu, const Insn *insn)
{
    uint32_t offset = cpu_read_src(cpu, insn);
    cpu_load_segment(cpu, insn->variant, (uint16_t)cpu_read_further(cpu, insn, insn->size, 2));
    cpu_write_dst(cpu, insn, offset);
}
