/* Transfers of control. */
#include "cpu/exec/exec.h"
#include "cpu/transfer.h"

static uint32_t checked_target(Cpu *cpu, const Insn *insn, uint32_t target)
{
    target &= size_mask(insn->size);
    cpu_require(cpu, target <= cpu->segments[CS].limit, VECTOR_PROTECTION, 0);
    return target;
}

static void jump(Cpu *cpu, const Insn *insn, uint32_t target)
{
    cpu->eip = checked_target(cpu, insn, target);
    cpu->jumped = true;
}

static void call(Cpu *cpu, const Insn *insn, uint32_t target)
{
    checked_target(cpu, insn, target);
    Stack stack = current_stack(cpu);
    cpu_stack_push(cpu, &stack, cpu->eip, insn->size);
    stack_commit(cpu, &stack);
    jump(cpu, insn, target);
}

void cpu_exec_jmp(Cpu *cpu, const Insn *insn)
{
    jump(cpu, insn, cpu->eip + insn->immediate);
}

void cpu_exec_jcc(Cpu *cpu, const Insn *insn)
{
    if (flags_condition(&cpu->flags, insn->variant))
        cpu_exec_jmp(cpu, insn);
}

void cpu_exec_jcxz(Cpu *cpu, const Insn *insn)
{
    if (!(cpu->ecx & insn->address_mask))
        cpu_exec_jmp(cpu, insn);
}

void cpu_exec_loop(Cpu *cpu, const Insn *insn)
{
    uint32_t ecx = add_within(cpu->ecx, -1u, insn->address_mask);
    if (ecx & insn->address_mask && (insn->variant == LOOP_ALWAYS ||
                                     flag_zf(&cpu->flags) == (insn->variant == LOOP_WHILE_ZERO)))
        cpu_exec_jmp(cpu, insn);
    cpu->ecx = ecx;
}

void cpu_exec_call(Cpu *cpu, const Insn *insn)
{
    call(cpu, insn, cpu->eip + insn->immediate);
}

void cpu_exec_jmp_indirect(Cpu *cpu, const Insn *insn)
{
    jump(cpu, insn, cpu_read_src(cpu, insn));
}

void cpu_exec_call_indirect(Cpu *cpu, const Insn *insn)
{
    call(cpu, insn, cpu_read_src(cpu, insn));
}

void cpu_exec_ret(Cpu *cpu, const Insn *insn)
{
    Stack stack = current_stack(cpu);
    jump(cpu, insn, cpu_stack_pop(cpu, &stack, insn->size));
    stack_skip(&stack, insn->immediate);
    stack_commit(cpu, &stack);
}

static uint16_t far_selector(Cpu *cpu, const Insn *insn)
{
    return insn->src == MEMORY ? (uint16_t)cpu_read_further(cpu, insn, insn->size, 2)
                               : (uint16_t)insn->displacement;
}

void cpu_exec_jmp_far(Cpu *cpu, const Insn *insn)
{
    uint32_t offset = cpu_read_src(cpu, insn);
    cpu_far_jump(cpu, far_selector(cpu, insn), offset);
}

void cpu_exec_call_far(Cpu *cpu, const Insn *insn)
{
    uint32_t offset = cpu_read_src(cpu, insn);
    cpu_far_call(cpu, far_selector(cpu, insn), offset, insn->size);
}

void cpu_exec_retf(Cpu *cpu, const Insn *insn)
{
    Stack stack = current_stack(cpu);
    uint32_t offset = cpu_stack_pop(cpu, &stack, insn->size);
    uint16_t selector = (uint16_t)cpu_stack_pop(cpu, &stack, insn->size);
    cpu_far_return(cpu, &stack, selector, offset, insn->size, insn->immediate);
}

void cpu_exec_int(Cpu *cpu, const Insn *insn)
{
    cpu_require_v86_iopl(cpu);
    cpu_enter_software_interrupt(cpu, (uint8_t)insn->immediate, true);
}

void cpu_exec_int3(Cpu *cpu, UNUSED const Insn *insn)
{
    cpu_enter_software_interrupt(cpu, VECTOR_BREAKPOINT, true);
}

void cpu_exec_into(Cpu *cpu, UNUSED const Insn *insn)
{
    if (flag_of(&cpu->flags))
        cpu_enter_software_interrupt(cpu, VECTOR_OVERFLOW, true);
}

void cpu_exec_icebp(Cpu *cpu, UNUSED const Insn *insn)
{
    cpu_enter_software_interrupt(cpu, VECTOR_DEBUG, false);
}

void cpu_exec_iret(Cpu *cpu, const Insn *insn)
{
    cpu_require_v86_iopl(cpu);
    cpu_return_from_interrupt(cpu, insn->size);
}
