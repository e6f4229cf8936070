#include "cpu/interrupt.h"

#include "cpu/task.h"
#include "cpu/transfer.h"

/* Sets of vectors. */
enum {
    SELECTOR_FAULTS = 1 << VECTOR_INVALID_TSS | 1 << VECTOR_NOT_PRESENT | 1 << VECTOR_STACK |
                      1 << VECTOR_PROTECTION,
    CONTRIBUTORY = SELECTOR_FAULTS | 1 << VECTOR_DIVIDE,
    BEFORE_ALIGNMENT = SELECTOR_FAULTS | 1 << VECTOR_PAGE_FAULT | 1 << VECTOR_X87,
};

/* The low bits of an error code. */
enum { CODE_EXTERNAL = 1 << 0, CODE_IDT = 1 << 1 };

void cpu_raise_fault(Cpu *cpu, unsigned vector)
{
    cpu->raised = (Exception){.vector = (uint8_t)vector};
    siglongjmp(cpu->abort_point, ABORTED_BY_FAULT);
}

void cpu_raise_fault_code(Cpu *cpu, unsigned vector, unsigned code)
{
    if (cpu->entering != ENTERING_NOTHING && bit(SELECTOR_FAULTS, vector))
        code |= CODE_EXTERNAL;
    cpu->raised = (Exception){(uint8_t)vector, true, (uint16_t)code};
    siglongjmp(cpu->abort_point, ABORTED_BY_FAULT);
}

void cpu_suspend_instruction(Cpu *cpu)
{
    siglongjmp(cpu->abort_point, ABORTED_FOR_READ);
}

void cpu_freeze_for_x87(Cpu *cpu)
{
    if (cpu->pins.x87_error)
        cpu->pins.x87_error(cpu->pins.context, true);
    cpu->halted = true;
    siglongjmp(cpu->abort_point, ABORTED_FOR_X87);
}

void cpu_instruction_committed(Cpu *cpu, uint32_t eip)
{
    cpu->eip = cpu->restart_eip = eip;
    cpu->jumped = true;
}

static void enter_real_mode_handler(Cpu *cpu, uint8_t vector)
{
    const DescriptorTable *idt = &cpu->tables[TABLE_IDT];
    cpu_require(cpu, 4u * vector + 3 <= idt->limit, VECTOR_PROTECTION, 0);
    Stack stack = current_stack(cpu);
    cpu_stack_push(cpu, &stack, cpu_eflags(cpu), 2);
    cpu_stack_push(cpu, &stack, cpu->segments[CS].selector, 2);
    cpu_stack_push(cpu, &stack, cpu->eip, 2);
    uint32_t target = cpu_read_system(cpu, idt->base + 4u * vector, 4);
    cpu_real_mode_jump(cpu, (uint16_t)(target >> 16), (uint16_t)target, &stack);
    cpu_set_eflags(cpu, 0, FLAG_IF | FLAG_TF | FLAG_AC | FLAG_RF);
}

static void enter_through_gate(Cpu *cpu, const Descriptor *descriptor, const Exception *cause)
{
    static const SegmentRegister v86_order[] = {GS, FS, DS, ES};
    Gate gate = cpu_gate_of(descriptor);
    unsigned ring;
    Descriptor code = cpu_fetch_gate_target(cpu, &gate, &ring);
    bool from_v86 = in_v86_mode(cpu);
    cpu_require(cpu, !from_v86 || ring == 0, VECTOR_PROTECTION, gate.selector);

    Stack stack = current_stack(cpu);
    Segment inner;
    if (ring < cpu->cpl) {
        stack = cpu_inner_stack(cpu, ring, &inner);
        for (size_t i = 0; from_v86 && i < COUNT_OF(v86_order); i++)
            cpu_stack_push(cpu, &stack, cpu->segments[v86_order[i]].selector, gate.size);
        cpu_stack_push(cpu, &stack, cpu->segments[SS].selector, gate.size);
        cpu_stack_push(cpu, &stack, cpu->esp, gate.size);
    }
    /* After a fault, RF keeps a breakpoint on the instruction from firing a second time. */
    bool fault = cpu->entering == ENTERING_EXCEPTION && cause->vector != VECTOR_DEBUG;
    cpu_stack_push(cpu, &stack, cpu_eflags(cpu) | (fault ? FLAG_RF : 0), gate.size);
    cpu_stack_push(cpu, &stack, cpu->segments[CS].selector, gate.size);
    cpu_stack_push(cpu, &stack, cpu->eip, gate.size);
    if (cause->has_code)
        cpu_stack_push(cpu, &stack, cause->code, gate.size);
    cpu_complete_transfer(cpu, &code, ring, gate.offset, &stack);

    if (from_v86) {
        trace_dynamic(cpu, DYNAMIC_V86);
        for (size_t i = 0; i < COUNT_OF(v86_order); i++)
            cpu->segments[v86_order[i]] = (Segment){.limit = UINT16_MAX};
    }
    bool masks = has_type(&descriptor->segment, TYPE_INTERRUPT_GATE);
    if (!masks)
        trace_dynamic(cpu, DYNAMIC_TRAP_GATE);
    cpu_set_eflags(cpu, 0, FLAG_TF | FLAG_NT | FLAG_RF | FLAG_VM | (masks ? FLAG_IF : 0));
}

static void enter_handler(Cpu *cpu, const Exception *cause, bool check_privilege)
{
    /* A single step does not follow the program into a handler. */
    cpu->debug_causes = 0;
    cpu->trace.dirtied_page = false;
    if (!in_protected_mode(cpu)) {
        enter_real_mode_handler(cpu, cause->vector);
        return;
    }

    const DescriptorTable *idt = &cpu->tables[TABLE_IDT];
    unsigned offset = 8u * cause->vector;
    if (offset + 7 > idt->limit)
        cpu_raise_fault_code(cpu, VECTOR_PROTECTION, offset | CODE_IDT);
    Descriptor descriptor = cpu_descriptor_at(cpu, idt->base + offset);
    const Segment *gate = &descriptor.segment;
    bool task = type_of(gate) == TYPE_TASK_GATE;
    if (!(task || has_type(gate, TYPE_INTERRUPT_GATE) || has_type(gate, TYPE_TRAP_GATE)) ||
        (check_privilege && dpl_of(gate) < cpu->cpl))
        cpu_raise_fault_code(cpu, VECTOR_PROTECTION, offset | CODE_IDT);
    if (!is_present(gate))
        cpu_raise_fault_code(cpu, VECTOR_NOT_PRESENT, offset | CODE_IDT);

    if (!task) {
        enter_through_gate(cpu, &descriptor, cause);
        return;
    }
    cpu_switch_task(cpu, cpu_gate_of(&descriptor).selector, TASK_CALL);
    if (cause->has_code) {
        Stack stack = current_stack(cpu);
        cpu_stack_push(cpu, &stack, cause->code, tss_word_size(&cpu->tr));
        stack_commit(cpu, &stack);
    }
}

static bool makes_double_fault(unsigned first, unsigned second)
{
    /* Two alignment faults in a row would otherwise go on for ever within one clock. */
    return first == second ||
           (bit(CONTRIBUTORY | 1 << VECTOR_PAGE_FAULT, first) && bit(CONTRIBUTORY, second)) ||
           (bit(BEFORE_ALIGNMENT, first) && second == VECTOR_ALIGNMENT);
}

void cpu_enter_exception(Cpu *cpu)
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

void cpu_enter_hardware_interrupt(Cpu *cpu, uint8_t vector)
{
    cpu->entering = ENTERING_INTERRUPT;
    enter_handler(cpu, &(Exception){.vector = vector}, false);
}

void cpu_enter_software_interrupt(Cpu *cpu, uint8_t vector, bool check_privilege)
{
    enter_handler(cpu, &(Exception){.vector = vector}, check_privilege);
}

uint32_t cpu_changeable_flags(const Cpu *cpu, unsigned size)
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
    uint32_t esp = cpu_stack_pop(cpu, stack, 4);
    for (size_t i = 0; i < COUNT_OF(order); i++)
        selectors[order[i]] = (uint16_t)cpu_stack_pop(cpu, stack, 4);

    for (unsigned name = 0; name < SEGMENT_COUNT; name++)
        cpu->segments[name] = cpu_v86_segment(selectors[name]);
    cpu->esp = esp;
    cpu->cpl = 3;
    cpu_instruction_committed(cpu, (uint16_t)eip);
    cpu_set_eflags(cpu, eflags, FLAGS_ALL);
    trace_dynamic(cpu, DYNAMIC_V86);
}

void cpu_return_from_interrupt(Cpu *cpu, unsigned size)
{
    if (uses_descriptors(cpu) && cpu->eflags & FLAG_NT) {
        cpu_switch_task(cpu, (uint16_t)cpu_read_system(cpu, cpu->tr.base, 2), TASK_RETURN);
        return;
    }
    Stack stack = current_stack(cpu);
    uint32_t eip = cpu_stack_pop(cpu, &stack, size);
    uint16_t cs = (uint16_t)cpu_stack_pop(cpu, &stack, size);
    uint32_t eflags = cpu_stack_pop(cpu, &stack, size);
    if (eflags & FLAG_VM && in_protected_mode(cpu) && cpu->cpl == 0) {
        return_to_v86(cpu, &stack, cs, eip, eflags);
        return;
    }
    uint32_t mask = cpu_changeable_flags(cpu, size);
    cpu_far_return(cpu, &stack, cs, eip, size, 0);
    cpu_set_eflags(cpu, eflags, mask);
}
