#include "cpu/interrupt.h"

#include "cpu/task.h"
#include "cpu/transfer.h"

enum { CODE_EXTERNAL = 1 << 0, CODE_IDT = 1 << 1 };

void raise_fault(Cpu *cpu, unsigned vector)
{
    cpu->raised = (Exception){.vector = (uint8_t)vector};
    siglongjmp(cpu->abandon, ABANDONED_BY_FAULT);
}

void raise_fault_code(Cpu *cpu, unsigned vector, unsigned code)
{
    if (cpu->entering != ENTERING_NOTHING && vector >= VECTOR_INVALID_TSS &&
        vector <= VECTOR_PROTECTION)
        code |= CODE_EXTERNAL;
    cpu->raised = (Exception){(uint8_t)vector, true, (uint16_t)code};
    siglongjmp(cpu->abandon, ABANDONED_BY_FAULT);
}

void suspend_instruction(Cpu *cpu)
{
    siglongjmp(cpu->abandon, ABANDONED_FOR_READ);
}

void instruction_committed(Cpu *cpu, uint32_t eip)
{
    cpu->eip = cpu->restart_eip = eip;
    cpu->jumped = true;
}

static void enter_real_mode_handler(Cpu *cpu, uint8_t vector)
{
    const DescriptorTable *idt = &cpu->tables[TABLE_IDT];
    require(cpu, 4u * vector + 3 <= idt->limit, VECTOR_PROTECTION, 0);
    Stack stack = current_stack(cpu);
    stack_push(cpu, &stack, cpu_eflags(cpu), 2);
    stack_push(cpu, &stack, cpu->segments[CS].selector, 2);
    stack_push(cpu, &stack, cpu->eip, 2);
    uint32_t target = read_system(cpu, idt->base + 4u * vector, 4);
    real_mode_jump(cpu, (uint16_t)(target >> 16), (uint16_t)target, &stack);
    cpu_set_eflags(cpu, 0, FLAG_IF | FLAG_TF | FLAG_AC | FLAG_RF);
}

static void enter_through_gate(Cpu *cpu, const Descriptor *descriptor, const Exception *cause)
{
    static const SegmentRegister v86_order[] = {GS, FS, DS, ES};
    Gate gate = gate_of(descriptor);
    unsigned ring;
    Descriptor code = fetch_gate_target(cpu, &gate, &ring);
    bool from_v86 = in_v86_mode(cpu);
    require(cpu, !from_v86 || ring == 0, VECTOR_PROTECTION, gate.selector);

    Stack stack = current_stack(cpu);
    Segment inner;
    if (ring < cpu->cpl) {
        stack = inner_stack(cpu, ring, &inner);
        for (size_t i = 0; from_v86 && i < COUNT_OF(v86_order); i++)
            stack_push(cpu, &stack, cpu->segments[v86_order[i]].selector, gate.size);
        stack_push(cpu, &stack, cpu->segments[SS].selector, gate.size);
        stack_push(cpu, &stack, cpu->esp, gate.size);
    }
    /* After a fault, RF keeps a breakpoint on the instruction from firing a second time. */
    bool fault = cpu->entering == ENTERING_EXCEPTION && cause->vector != VECTOR_DEBUG;
    stack_push(cpu, &stack, cpu_eflags(cpu) | (fault ? FLAG_RF : 0), gate.size);
    stack_push(cpu, &stack, cpu->segments[CS].selector, gate.size);
    stack_push(cpu, &stack, cpu->eip, gate.size);
    if (cause->has_code)
        stack_push(cpu, &stack, cause->code, gate.size);
    complete_transfer(cpu, &code, ring, gate.offset, &stack);

    if (from_v86) {
        report_fact(cpu, FACT_V86);
        for (size_t i = 0; i < COUNT_OF(v86_order); i++)
            cpu->segments[v86_order[i]] = (Segment){.limit = UINT16_MAX};
    }
    bool masks = has_type(&descriptor->segment, TYPE_INTERRUPT_GATE);
    cpu_set_eflags(cpu, 0, FLAG_TF | FLAG_NT | FLAG_RF | FLAG_VM | (masks ? FLAG_IF : 0));
}

static void enter_handler(Cpu *cpu, const Exception *cause, bool check_privilege)
{
    /* A single step does not follow the program into a handler. */
    cpu->debug_causes = 0;
    cpu->reports.dirtied_page = false;
    if (!in_protected_mode(cpu)) {
        enter_real_mode_handler(cpu, cause->vector);
        return;
    }

    const DescriptorTable *idt = &cpu->tables[TABLE_IDT];
    unsigned offset = 8u * cause->vector;
    if (offset + 7 > idt->limit)
        raise_fault_code(cpu, VECTOR_PROTECTION, offset | CODE_IDT);
    Descriptor descriptor = descriptor_at(cpu, idt->base + offset);
    const Segment *gate = &descriptor.segment;
    bool task = type_of(gate) == TYPE_TASK_GATE;
    if (!(task || has_type(gate, TYPE_INTERRUPT_GATE) || has_type(gate, TYPE_TRAP_GATE)) ||
        (check_privilege && dpl_of(gate) < cpu->cpl))
        raise_fault_code(cpu, VECTOR_PROTECTION, offset | CODE_IDT);
    if (!is_present(gate))
        raise_fault_code(cpu, VECTOR_NOT_PRESENT, offset | CODE_IDT);

    if (!task) {
        enter_through_gate(cpu, &descriptor, cause);
        return;
    }
    switch_task(cpu, gate_of(&descriptor).selector, TASK_CALL);
    if (cause->has_code) {
        Stack stack = current_stack(cpu);
        stack_push(cpu, &stack, cause->code, tss_word_size(&cpu->tr));
        stack_commit(cpu, &stack);
    }
}

static bool is_contributory(unsigned vector)
{
    return vector == VECTOR_DIVIDE || (vector >= VECTOR_INVALID_TSS && vector <= VECTOR_PROTECTION);
}

static bool makes_double_fault(unsigned first, unsigned second)
{
    /* Two alignment faults in a row would otherwise go on for ever within one clock. */
    return first == second || (is_contributory(first) && is_contributory(second)) ||
           (first == VECTOR_PAGE_FAULT && is_contributory(second)) ||
           (first >= VECTOR_INVALID_TSS && second == VECTOR_ALIGNMENT);
}

void enter_exception(Cpu *cpu)
{
    if (cpu->entering == ENTERING_EXCEPTION) {
        if (cpu->exception.vector == VECTOR_DOUBLE_FAULT) {
            cpu_reset(cpu);
            return;
        }
        if (makes_double_fault(cpu->exception.vector, cpu->raised.vector))
            cpu->raised = (Exception){.vector = VECTOR_DOUBLE_FAULT, .has_code = true};
    }
    cpu->entering = ENTERING_EXCEPTION;
    cpu->exception = cpu->raised;
    enter_handler(cpu, &cpu->exception, false);
}

void enter_hardware_interrupt(Cpu *cpu, uint8_t vector)
{
    cpu->entering = ENTERING_INTERRUPT;
    enter_handler(cpu, &(Exception){.vector = vector}, false);
}

void enter_software_interrupt(Cpu *cpu, uint8_t vector, bool check_privilege)
{
    enter_handler(cpu, &(Exception){.vector = vector}, check_privilege);
}

uint32_t changeable_flags(const Cpu *cpu, unsigned size)
{
    uint32_t mask = FLAGS_ALL & ~FLAG_VM;
    if (cpu->cpl > 0)
        mask &= ~FLAG_IOPL;
    if (cpu->cpl > cpu_iopl(cpu))
        mask &= ~FLAG_IF;
    return mask & size_mask(size);
}

static void return_to_v86(Cpu *cpu, Stack *stack, uint16_t cs, uint32_t eip, uint32_t eflags)
{
    static const SegmentRegister order[] = {SS, ES, DS, FS, GS};
    uint16_t selectors[SEGMENT_COUNT] = {[CS] = cs};
    uint32_t esp = stack_pop(cpu, stack, 4);
    for (size_t i = 0; i < COUNT_OF(order); i++)
        selectors[order[i]] = (uint16_t)stack_pop(cpu, stack, 4);

    for (unsigned name = 0; name < SEGMENT_COUNT; name++)
        cpu->segments[name] = v86_segment(selectors[name]);
    cpu->esp = esp;
    cpu->cpl = 3;
    instruction_committed(cpu, (uint16_t)eip);
    cpu_set_eflags(cpu, eflags, FLAGS_ALL);
    report_fact(cpu, FACT_V86);
}

void return_from_interrupt(Cpu *cpu, unsigned size)
{
    if (uses_descriptors(cpu) && cpu->eflags & FLAG_NT) {
        switch_task(cpu, (uint16_t)read_system(cpu, cpu->tr.base, 2), TASK_RETURN);
        return;
    }
    Stack stack = current_stack(cpu);
    uint32_t eip = stack_pop(cpu, &stack, size);
    uint16_t cs = (uint16_t)stack_pop(cpu, &stack, size);
    uint32_t eflags = stack_pop(cpu, &stack, size);
    if (eflags & FLAG_VM && in_protected_mode(cpu) && cpu->cpl == 0) {
        return_to_v86(cpu, &stack, cs, eip, eflags);
        return;
    }
    uint32_t mask = changeable_flags(cpu, size);
    far_return(cpu, &stack, cs, eip, size, 0);
    cpu_set_eflags(cpu, eflags, mask);
}
