/* Instructions that move or change flags. */
#include "cpu/exec/exec.h"

void cpu_exec_lahf(Cpu *cpu, UNUSED const Insn *insn)
{
    write_register(cpu, AH, cpu_eflags(cpu), 1);
}

void cpu_exec_sahf(Cpu *cpu, UNUSED const Insn *insn)
{
    flags_change(&cpu->flags, FLAGS_ARITHMETIC & ~FLAG_OF, read_register(cpu, AH, 1));
}

void cpu_exec_salc(Cpu *cpu, UNUSED const Insn *insn)
{
    write_register(cpu, EAX, flag_cf(&cpu->flags) ? 0xFF : 0, 1);
}

void cpu_exec_cmc(Cpu *cpu, UNUSED const Insn *insn)
{
    flags_set_cf(&cpu->flags, !flag_cf(&cpu->flags));
}

void cpu_exec_set_carry(Cpu *cpu, const Insn *insn)
{
    flags_set_cf(&cpu->flags, insn->variant);
}

void cpu_exec_set_direction(Cpu *cpu, const Insn *insn)
{
    cpu->eflags = (cpu->eflags & ~FLAG_DF) | (insn->variant ? FLAG_DF : 0);
}

void cpu_exec_cli(Cpu *cpu, UNUSED const Insn *insn)
{
    cpu_require(cpu, cpu->cpl <= cpu_iopl(cpu), VECTOR_PROTECTION, 0);
    cpu->eflags &= ~FLAG_IF;
}

void cpu_exec_sti(Cpu *cpu, UNUSED const Insn *insn)
{
    cpu_require(cpu, cpu->cpl <= cpu_iopl(cpu), VECTOR_PROTECTION, 0);
    /* Unlike a load of SS, it does not put off a single step. */
    if (!(cpu->eflags & (FLAG_IF | FLAG_TF)))
        cpu_inhibit_interrupts(cpu);
    cpu->eflags |= FLAG_IF;
}

void cpu_exec_pushf(Cpu *cpu, const Insn *insn)
{
    cpu_require_v86_iopl(cpu);
    Stack stack = current_stack(cpu);
    cpu_stack_push(cpu, &stack, cpu_eflags(cpu) & ~(FLAG_VM | FLAG_RF), insn->size);
    stack_commit(cpu, &stack);
}

void cpu_exec_popf(Cpu *cpu, const Insn *insn)
{
    cpu_require_v86_iopl(cpu);
    Stack stack = current_stack(cpu);
    uint32_t value = cpu_stack_pop(cpu, &stack, insn->size);
    stack_commit(cpu, &stack);
    if (cpu->interrupt_line && value & ~cpu->eflags & FLAG_IF)
        cpu->timing.interrupt_cycle = AFTER_POPF;
    cpu_set_eflags(cpu, value, cpu_changeable_flags(cpu, insn->size) & ~FLAG_RF);
}
