/* Pushes, pops and frames. */
#include "cpu/exec/exec.h"
#include "cpu/segments.h"

enum { ENTER_LEVELS = 32 };

void exec_push(Cpu *cpu, const Insn *insn)
{
    Stack stack = current_stack(cpu);
    stack_push(cpu, &stack, read_src(cpu, insn), insn->size);
    stack_commit(cpu, &stack);
}

void exec_pop(Cpu *cpu, const Insn *insn)
{
    Stack stack = current_stack(cpu);
    uint32_t value = stack_pop(cpu, &stack, insn->size);
    if (insn->dst != MEMORY) {
        stack_commit(cpu, &stack);
        write_dst(cpu, insn, value);
        return;
    }
    /* The address is made from ESP as it will be. */
    uint32_t offset = effective_address(cpu, insn) + (insn->base == ESP ? stack.esp - cpu->esp : 0);
    write_memory(cpu, insn->segment, offset, value, insn->size);
    stack_commit(cpu, &stack);
}

/* A 486 moves only the selector's word, whatever the operand size. */
void exec_push_segment(Cpu *cpu, const Insn *insn)
{
    Stack stack = current_stack(cpu);
    stack_skip(&stack, 2u - insn->size);
    stack_push(cpu, &stack, cpu->segments[insn->variant].selector, 2);
    stack_commit(cpu, &stack);
}

void exec_pop_segment(Cpu *cpu, const Insn *insn)
{
    Stack stack = current_stack(cpu);
    load_segment(cpu, insn->variant, (uint16_t)stack_pop(cpu, &stack, 2));
    stack_skip(&stack, insn->size - 2u);
    stack_commit(cpu, &stack);
    if (insn->variant == SS)
        cast_shadow(cpu);
}

void exec_pusha(Cpu *cpu, const Insn *insn)
{
    Stack stack = current_stack(cpu);
    /* The limit is checked before anything is stored. */
    for (unsigned slot = 1; slot <= 8; slot++) {
        uint32_t offset = (stack.esp - slot * insn->size) & stack.mask;
        if (!within_segment(stack.segment, offset, insn->size, true))
            probe_write(cpu, SS, offset, insn->size);
    }
    for (unsigned name = EAX; name <= EDI; name += 4)
        stack_push(cpu, &stack, read_register(cpu, name, insn->size), insn->size);
    stack_commit(cpu, &stack);
}

void exec_popa(Cpu *cpu, const Insn *insn)
{
    Stack stack = current_stack(cpu);
    uint32_t values[8];
    for (unsigned i = COUNT_OF(values); i-- > 0;)
        values[i] = stack_pop(cpu, &stack, insn->size);
    for (unsigned i = 0; i < COUNT_OF(values); i++)
        write_register(cpu, (Operand)(4 * i), values[i], insn->size);
    stack_commit(cpu, &stack);
}

void exec_enter(Cpu *cpu, const Insn *insn)
{
    unsigned size = insn->size, level = insn->second_immediate % ENTER_LEVELS;
    Stack stack = current_stack(cpu);
    stack_push(cpu, &stack, cpu->ebp, size);
    uint32_t frame = stack.esp;
    for (unsigned i = 1; i < level; i++)
        stack_push(cpu, &stack, read_memory(cpu, SS, (cpu->ebp - i * size) & stack.mask, size),
                   size);
    if (level)
        stack_push(cpu, &stack, frame, size);
    stack_skip(&stack, -insn->immediate);
    probe_write(cpu, SS, stack.esp & stack.mask, size);
    report_count(cpu, level);
    write_register(cpu, EBP, frame, size);
    stack_commit(cpu, &stack);
}

void exec_leave(Cpu *cpu, const Insn *insn)
{
    Stack stack = current_stack(cpu);
    stack_skip(&stack, cpu->ebp - cpu->esp);
    write_register(cpu, EBP, stack_pop(cpu, &stack, insn->size), insn->size);
    stack_commit(cpu, &stack);
}
