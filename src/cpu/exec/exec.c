#include "cpu/exec/exec.h"

void cpu_execute(Cpu *cpu, const Insn *insn)
{
#define EXECUTOR_ENTRY(name, function) cpu_exec_##function,
    static Executor *const executors[OP_COUNT] = {OPERATIONS(EXECUTOR_ENTRY)};
    cpu->insn = insn;
    cpu->trace.dirtied_page = false;
    cpu->restart_eip = cpu->block_eip + insn->offset;
    cpu->eip = cpu->restart_eip + insn->length;
    executors[insn->op](cpu, insn);
}

void cpu_exec_invalid(Cpu *cpu, const Insn *insn)
{
    const char *later = cpu_later_opcode_name(insn), *pentium = cpu_pentium_opcode_name(insn);
    if (later)
        log_once(cpu->log, "cpu: the program used %s at %04X:%08X, which this %s does not have",
                 later, cpu->segments[CS].selector, cpu->restart_eip,
                 is_pentium(cpu) ? "Pentium" : "486");
    if (pentium && !is_pentium(cpu))
        log_once(cpu->log,
                 "cpu: the program used %s at %04X:%08X, which this 486 does not have; try --cpu "
                 "pentium",
                 pentium, cpu->segments[CS].selector, cpu->restart_eip);
    cpu_raise_fault(cpu, VECTOR_INVALID_OPCODE);
}

void cpu_exec_too_long(Cpu *cpu, UNUSED const Insn *insn)
{
    cpu_raise_fault_code(cpu, VECTOR_PROTECTION, 0);
}

void cpu_exec_nop(UNUSED Cpu *cpu, UNUSED const Insn *insn)
{
}

uint32_t cpu_read_sized(Cpu *cpu, const Insn *insn, Operand operand, unsigned size)
{
    if (operand == MEMORY)
        return cpu_read_memory(cpu, insn->segment, effective_address(cpu, insn), size);
    return operand == IMMEDIATE ? insn->immediate : read_register(cpu, operand, size);
}

uint32_t cpu_read_src(Cpu *cpu, const Insn *insn)
{
    return cpu_read_sized(cpu, insn, insn->src, insn->size);
}

uint32_t cpu_read_dst(Cpu *cpu, const Insn *insn, bool will_write)
{
    if (will_write && insn->dst == MEMORY)
        cpu_probe_write(cpu, insn->segment, effective_address(cpu, insn), insn->size);
    return cpu_read_sized(cpu, insn, insn->dst, insn->size);
}

void cpu_write_dst(Cpu *cpu, const Insn *insn, uint32_t value)
{
    if (insn->dst == MEMORY)
        cpu_write_memory(cpu, insn->segment, effective_address(cpu, insn), value, insn->size);
    else
        write_register(cpu, insn->dst, value, insn->size);
}

void cpu_write_dst_word(Cpu *cpu, const Insn *insn, uint32_t value)
{
    if (insn->dst == MEMORY)
        cpu_write_memory(cpu, insn->segment, effective_address(cpu, insn), value, 2);
    else
        write_register(cpu, insn->dst, value, insn->size);
}

uint32_t cpu_read_further(Cpu *cpu, const Insn *insn, unsigned skip, unsigned size)
{
    uint32_t offset = (effective_address(cpu, insn) + skip) & insn->address_mask;
    return cpu_read_memory(cpu, insn->segment, offset, size);
}

void cpu_require_ring0(Cpu *cpu)
{
    cpu_require(cpu, cpu->cpl == 0, VECTOR_PROTECTION, 0);
}

void cpu_require_v86_iopl(Cpu *cpu)
{
    cpu_require(cpu, !in_v86_mode(cpu) || cpu_iopl(cpu) == 3, VECTOR_PROTECTION, 0);
}

void cpu_inhibit_interrupts(Cpu *cpu)
{
    cpu->interrupts_inhibited = cpu->exit_block = true;
}
