#include "cpu/exec/exec.h"

void execute(Cpu *cpu, const Insn *insn)
{
#define EXECUTOR_ENTRY(name, function) exec_##function,
    static Executor *const executors[OP_COUNT] = {OPERATIONS(EXECUTOR_ENTRY)};
    cpu->insn = insn;
    cpu->reports.dirtied_page = false;
    cpu->restart_eip = cpu->block_eip + insn->offset;
    cpu->eip = cpu->restart_eip + insn->length;
    executors[insn->op](cpu, insn);
}

void exec_invalid(Cpu *cpu, const Insn *insn)
{
    const char *name = later_opcode_name(insn);
    if (name)
        log_once(cpu->log, "cpu: the program used %s at %04X:%08X, which this 486 does not have",
                 name, cpu->segments[CS].selector, cpu->restart_eip);
    raise_fault(cpu, VECTOR_INVALID_OPCODE);
}

void exec_too_long(Cpu *cpu, UNUSED const Insn *insn)
{
    raise_fault_code(cpu, VECTOR_PROTECTION, 0);
}

void exec_nop(UNUSED Cpu *cpu, UNUSED const Insn *insn)
{
}
