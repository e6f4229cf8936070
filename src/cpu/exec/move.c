/* Moves and conversions. */
#include "cpu/exec/exec.h"
#include "cpu/segments.h"

void exec_mov(Cpu *cpu, const Insn *insn)
{
    write_dst(cpu, insn, read_src(cpu, insn));
}

void exec_movzx(Cpu *cpu, const Insn *insn)
{
    write_dst(cpu, insn, read_sized(cpu, insn, insn->src, insn->variant));
}

void exec_movsx(Cpu *cpu, const Insn *insn)
{
    uint32_t value = read_sized(cpu, insn, insn->src, insn->variant);
    write_dst(cpu, insn, (uint32_t)size_signed(value, insn->variant));
}

void exec_lea(Cpu *cpu, const Insn *insn)
{
    write_dst(cpu, insn, effective_address(cpu, insn));
}

void exec_xchg(Cpu *cpu, const Insn *insn)
{
    uint32_t value = read_dst(cpu, insn, true);
    write_dst(cpu, insn, read_src(cpu, insn));
    write_register(cpu, insn->src, value, insn->size);
}

/* On a word the result is undefined; a 486 gives zero. */
void exec_bswap(Cpu *cpu, const Insn *insn)
{
    write_dst(cpu, insn, __builtin_bswap32(read_dst(cpu, insn, true)));
}

void exec_cbw(Cpu *cpu, const Insn *insn)
{
    write_register(cpu, EAX, (uint32_t)size_signed(cpu->eax, insn->size / 2), insn->size);
}

void exec_cwd(Cpu *cpu, const Insn *insn)
{
    write_register(cpu, EDX, size_top_bit(cpu->eax, insn->size) ? UINT32_MAX : 0, insn->size);
}

void exec_xlat(Cpu *cpu, const Insn *insn)
{
    uint32_t offset = (cpu->ebx + read_register(cpu, EAX, 1)) & insn->address_mask;
    write_register(cpu, EAX, read_memory(cpu, insn->segment, offset, 1), 1);
}

void exec_mov_from_segment(Cpu *cpu, const Insn *insn)
{
    write_dst_word(cpu, insn, cpu->segments[insn->variant].selector);
}

void exec_mov_to_segment(Cpu *cpu, const Insn *insn)
{
    load_segment(cpu, insn->variant, (uint16_t)read_src(cpu, insn));
    if (insn->variant == SS)
        cast_shadow(cpu);
}

void exec_load_pointer(Cpu *cpu, const Insn *insn)
{
    uint32_t offset = read_src(cpu, insn);
    load_segment(cpu, insn->variant, (uint16_t)read_further(cpu, insn, insn->size, 2));
    write_dst(cpu, insn, offset);
}
