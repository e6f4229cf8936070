/* Pushes, pops and frames. */
#include "cpu/exec/exec.h"

enum { ENTER_LEVELS = 32 };

void cpu_exec_push(Cpu *cpu, const Insn *insn)
{
    Stack stack = current_stack(cpu);
    cpu_stack_push(cpu, &stack, cpu_read_src(cpu, insn), insn->size);
    stack_commit(cpu, &stack);
}

void cpu_exec_pop(Cpu *cpu, const Insn *insn)
{
    Stack stack = current_stack(cpu);
    uint32_t value = cpu_stack_pop(cpu, &stack, insn->size);
    if (insn->dst != MEMORY) {
        stack_commit(cpu, &stack);
        cpu_write_dst(cpu, insn, value);
        return;
    }
    /* The address is made from ESP as it will be. */
    uint32_t offset = effective_address(cpu, insn) + (insn->base == ESP ? stack.esp - cpu->esp : 0);
    cpu_write_memory(cpu, insn->segment, offset, value, insn->size);
    stack_commit(cpu, &stack);
}

/* A 486 moves only the selector's word, whatever the operand size. */
void cpu_exec_push_segment(Cpu *cpu, const Insn *insn)
{
    Stack stack = current_stack(cpu);
    stack_skip(&stack, 2u - insn->size);
    cpu_stack_push(cpu, &stack, cpu->segments[insn->variant].selector, 2);
    stack_commit(cpu, &stack);
}

void cpu_exec_pop_segment(Cpu *cpu, const Insn *insn)
{
    Stack stack = current_stack(cpu);
    cpu_load_segment(cpu, insn->variant, (uint16_t)cpu_stack_pop(cpu, &stack, 2));
    stack_skip(&stack, insn->size - 2u);
    stack_commit(cpu, &stack);
    if (insn->variant == SS)
        cpu_inhibit_interrupts(cpu);
}

void cpu_exec_pusha(Cpu *cpu, const Insn *insn)
{
    Stack stack = current_stack(cpu);
    /* The limit is checked before anything is stored. */
    for (unsigned slot = 1; slot <= 8; slot++) {
        uint32_t offset = (stack.esp - slot * insn->size) & stack.mask;
        if (!within_segment(stack.segment, offset, insn->size, true))
            cpu_probe_write(cpu, SS, offset, insn->size);
    }
    for (unsigned name = EAX; name <= EDI; name += 4)
        cpu_stack_push(cpu, &stack, read_register(cpu, name, insn->size), insn->size);
    stack_commit(cpu, &stack);
}

void cpu_exec_popa(Cpu *cpu, const Insn *insn)
{
    Stack stack = current_stack(cpu);
    uint32_t values[8];
    for (unsigned i = COUNT_OF(values); i-- > 0;)
        values[i] = cpu_stack_pop(cpu, &stack, insn->size);
    for (unsigned i = 0; i < COUNT_OF(values); i++)
        write_register(cpu, (Operand)(4 * i), values[i], insn->size);
    stack_commit(cpu, &stack);
}

void cpu_exec_enter(Cpu *cpu, const Insn *insn)
{
    unsigned size = insn->size, level = insn->second_immediate % ENTER_LEVELS;
    Stack stack = current_stack(cpu);
    cpu_stack_push(cpu, &stack, cpu->ebp, size);
    uint32_t frame = stack.esp;
    for (unsigned i = 1; i < level; i++)
        cpu_stack_push(cpu, &stack,
                       cpu_read_memory(cpu, SS, (cpu->ebp - i * size) & stack.mask, size), size);
    if (level)
        cpu_stack_push(cpu, &stack, frame, size);
    stack_skip(&stack, -insn->immediate);
    cpu_probe_write(cpu, SS, stack.esp & stack.mask, size);
    trace_dynamic(cpu, level);
    write_register(cpu, EBP, frame, size);
    stack_commit(cpu, &stack);
}

void cpu_exec_leave(Cpu *cpu, const Insn *insn)
{
    Stack stack = current_stack(cpu);
    stack_skip(&stack, cpu->ebp - cpu->esp);
    write_register(cpu, EBP, cpu_stack_pop(cpu, &stack, insn->size), insn->size);
    stack_commit(cpu, &stack);
}
