/* Instructions that move or change flags. */
#include "cpu/exec/exec.h"

void exec_lahf(Cpu *cpu, UNUSED const Insn *insn)
{
    write_register(cpu, AH, cpu_eflags(cpu), 1);
}

void exec_sahf(Cpu *cpu, UNUSED const Insn *insn)
{
    flags_change(&cpu->flags, FLAGS_ARITHMETIC & ~FLAG_OF, read_register(cpu, AH, 1));
}

void exec_salc(Cpu *cpu, UNUSED const Insn *insn)
{
    write_register(cpu, EAX, flag_cf(&cpu->flags) ? 0xFF : 0, 1);
}

void exec_cmc(Cpu *cpu, UNUSED const Insn *insn)
{
    flags_set_cf(&cpu->flags, !flag_cf(&cpu->flags));
}

void exec_set_carry(Cpu *cpu, const Insn *insn)
{
    flags_set_cf(&cpu->flags, insn->variant);
}

void exec_set_direction(Cpu *cpu, const Insn *insn)
{
    cpu->eflags = (cpu->eflags & ~FLAG_DF) | (insn->variant ? FLAG_DF : 0);
}

static void require_iopl(Cpu *cpu)
{
    if (cpu->cpl > cpu_iopl(cpu))
        raise_fault_code(cpu, VECTOR_PROTECTION, 0);
}

void exec_cli(Cpu *cpu, UNUSED const Insn *insn)
{
    require_iopl(cpu);
    cpu->eflags &= ~FLAG_IF;
}

void exec_sti(Cpu *cpu, UNUSED const Insn *insn)
{
    require_iopl(cpu);
    /* Unlike a load of SS, it does not put off a single step. */
    if (!(cpu->eflags & (FLAG_IF | FLAG_TF)))
        cast_shadow(cpu);
    cpu->eflags |= FLAG_IF;
}

void exec_pushf(Cpu *cpu, const Insn *insn)
{
    require_v86_iopl(cpu);
    Stack stack = current_stack(cpu);
    stack_push(cpu, &stack, cpu_eflags(cpu) & ~(FLAG_VM | FLAG_RF), insn->size);
    stack_commit(cpu, &stack);
}

void exec_popf(Cpu *cpu, const Insn *insn)
{
    require_v86_iopl(cpu);
    Stack stack = current_stack(cpu);
    uint32_t value = stack_pop(cpu, &stack, insn->size);
    stack_commit(cpu, &stack);
    cpu_set_eflags(cpu, value, changeable_flags(cpu, insn->size) & ~FLAG_RF);
}
