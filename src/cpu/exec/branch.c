/* Transfers of control. */
#include "cpu/exec/exec.h"
#include "cpu/transfer.h"

static uint32_t checked_target(Cpu *cpu, const Insn *insn, uint32_t target)
{
    target &= size_mask(insn->size);
    require(cpu, target <= cpu->segments[CS].limit, VECTOR_PROTECTION, 0);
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
    stack_push(cpu, &stack, cpu->eip, insn->size);
    stack_commit(cpu, &stack);
    jump(cpu, insn, target);
}

void exec_jmp(Cpu *cpu, const Insn *insn)
{
    jump(cpu, insn, cpu->eip + insn->immediate);
}

void exec_jcc(Cpu *cpu, const Insn *insn)
{
    if (flags_condition(&cpu->flags, insn->variant))
        exec_jmp(cpu, insn);
}

void exec_jcxz(Cpu *cpu, const Insn *insn)
{
    if (!(cpu->ecx & insn->address_mask))
        exec_jmp(cpu, insn);
}

void exec_loop(Cpu *cpu, const Insn *insn)
{
    uint32_t ecx = add_within(cpu->ecx, -1u, insn->address_mask);
    if (ecx & insn->address_mask && (insn->variant == LOOP_ALWAYS ||
                                     flag_zf(&cpu->flags) == (insn->variant == LOOP_WHILE_ZERO)))
        exec_jmp(cpu, insn);
    cpu->ecx = ecx;
}

void exec_call(Cpu *cpu, const Insn *insn)
{
    call(cpu, insn, cpu->eip + insn->immediate);
}

void exec_jmp_indirect(Cpu *cpu, const Insn *insn)
{
    jump(cpu, insn, read_src(cpu, insn));
}

void exec_call_indirect(Cpu *cpu, const Insn *insn)
{
    call(cpu, insn, read_src(cpu, insn));
}

void exec_ret(Cpu *cpu, const Insn *insn)
{
    Stack stack = current_stack(cpu);
    jump(cpu, insn, stack_pop(cpu, &stack, insn->size));
    stack_skip(&stack, insn->immediate);
    stack_commit(cpu, &stack);
}

static uint16_t far_selector(Cpu *cpu, const Insn *insn)
{
    return insn->src == MEMORY ? (uint16_t)read_further(cpu, insn, insn->size, 2)
                               : (uint16_t)insn->displacement;
}

void exec_jmp_far(Cpu *cpu, const Insn *insn)
{
    uint32_t offset = read_src(cpu, insn);
    far_jump(cpu, far_selector(cpu, insn), offset);
}

void exec_call_far(Cpu *cpu, const Insn *insn)
{
    uint32_t offset = read_src(cpu, insn);
    far_call(cpu, far_selector(cpu, insn), offset, insn->size);
}

void exec_retf(Cpu *cpu, const Insn *insn)
{
    Stack stack = current_stack(cpu);
    uint32_t offset = stack_pop(cpu, &stack, insn->size);
    uint16_t selector = (uint16_t)stack_pop(cpu, &stack, insn->size);
    far_return(cpu, &stack, selector, offset, insn->size, insn->immediate);
}

void exec_int(Cpu *cpu, const Insn *insn)
{
    require_v86_iopl(cpu);
    enter_software_interrupt(cpu, (uint8_t)insn->immediate, true);
}

void exec_int3(Cpu *cpu, UNUSED const Insn *insn)
{
    enter_software_interrupt(cpu, VECTOR_BREAKPOINT, true);
}

void exec_into(Cpu *cpu, UNUSED const Insn *insn)
{
    if (flag_of(&cpu->flags))
        enter_software_interrupt(cpu, VECTOR_OVERFLOW, true);
}

void exec_icebp(Cpu *cpu, UNUSED const Insn *insn)
{
    enter_software_interrupt(cpu, VECTOR_DEBUG, false);
}

void exec_iret(Cpu *cpu, const Insn *insn)
{
    require_v86_iopl(cpu);
    return_from_interrupt(cpu, insn->size);
}
