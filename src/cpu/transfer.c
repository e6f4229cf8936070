#include "cpu/transfer.h"

#include "cpu/interrupt.h"
#include "cpu/task.h"

void cpu_real_mode_jump(Cpu *cpu, uint16_t selector, uint32_t offset, const Stack *stack)
{
    cpu_require(cpu, offset <= cpu->segments[CS].limit, VECTOR_PROTECTION, 0);
    if (stack)
        stack_commit(cpu, stack);
    cpu_load_segment(cpu, CS, selector);
    cpu->eip = offset;
    cpu->jumped = true;
}

void cpu_complete_transfer(Cpu *cpu, Descriptor *code, unsigned ring, uint32_t eip,
                           const Stack *stack)
{
    cpu_require(cpu, eip <= code->segment.limit, VECTOR_PROTECTION, 0);
    cpu_set_descriptor_rights(cpu, code, code->segment.rights | RIGHTS_ACCESSED);
    if (ring != cpu->cpl)
        trace_dynamic(cpu, DYNAMIC_RING_CHANGE);
    if (stack) {
        cpu->segments[SS] = *stack->segment;
        stack_commit(cpu, stack);
    }
    cpu_enter_code(cpu, &code->segment, ring, eip);
}

Descriptor cpu_fetch_gate_target(Cpu *cpu, const Gate *gate, unsigned *ring)
{
    Descriptor code = cpu_fetch_descriptor(cpu, gate->selector, VECTOR_PROTECTION);
    cpu_require(cpu, is_code(&code.segment) && dpl_of(&code.segment) <= cpu->cpl, VECTOR_PROTECTION,
                gate->selector);
    cpu_require(cpu, is_present(&code.segment), VECTOR_NOT_PRESENT, gate->selector);
    *ring = is_conforming(&code.segment) ? cpu->cpl : dpl_of(&code.segment);
    return code;
}

Stack cpu_inner_stack(Cpu *cpu, unsigned ring, Segment *segment)
{
    unsigned size = tss_word_size(&cpu->tr);
    uint32_t offset = size * (1 + 2 * ring);
    cpu_require(cpu, offset + size + 1 <= cpu->tr.limit, VECTOR_INVALID_TSS, cpu->tr.selector);
    uint32_t esp = cpu_read_system(cpu, cpu->tr.base + offset, size);
    uint16_t selector = (uint16_t)cpu_read_system(cpu, cpu->tr.base + offset + size, 2);
    *segment = cpu_fetch_stack_segment(cpu, selector, ring, VECTOR_INVALID_TSS);
    /* On a 16-bit stack only SP is loaded. */
    uint32_t mask = segment_mask(segment);
    return (Stack){segment, (cpu->esp & ~mask) | (esp & mask), mask, false,
                   selector & ~SELECTOR_RPL};
}

static void push_far(Cpu *cpu, Stack *stack, uint16_t selector, uint32_t offset, unsigned size)
{
    cpu_stack_push(cpu, stack, selector, size);
    cpu_stack_push(cpu, stack, offset, size);
}

static void call_through_gate(Cpu *cpu, const Gate *gate)
{
    unsigned ring;
    Descriptor code = cpu_fetch_gate_target(cpu, gate, &ring);
    Stack stack = current_stack(cpu);
    Segment inner;
    if (ring < cpu->cpl) {
        stack = cpu_inner_stack(cpu, ring, &inner);
        push_far(cpu, &stack, cpu->segments[SS].selector, cpu->esp, gate->size);
        for (unsigned i = gate->parameters; i-- > 0;) {
            uint32_t offset = (cpu->esp + i * gate->size) & cpu->stack_mask;
            cpu_stack_push(cpu, &stack, cpu_read_memory(cpu, SS, offset, gate->size), gate->size);
        }
        trace_dynamic(cpu, gate->parameters);
    }
    push_far(cpu, &stack, cpu->segments[CS].selector, cpu->eip, gate->size);
    cpu_complete_transfer(cpu, &code, ring, gate->offset, &stack);
}

static void jump_through_gate(Cpu *cpu, const Gate *gate)
{
    unsigned ring;
    Descriptor code = cpu_fetch_gate_target(cpu, gate, &ring);
    cpu_require(cpu, ring == cpu->cpl, VECTOR_PROTECTION, gate->selector);
    cpu_complete_transfer(cpu, &code, ring, gate->offset, NULL);
}

/* A far JMP or CALL whose selector names a gate or a task. */
static void transfer_to_system(Cpu *cpu, const Descriptor *descriptor, bool call)
{
    const Segment *target = &descriptor->segment;
    bool call_gate = has_type(target, TYPE_CALL_GATE), task = has_type(target, TYPE_TSS);
    cpu_require(
        cpu, (call_gate || task || type_of(target) == TYPE_TASK_GATE) && is_reachable(cpu, target),
        VECTOR_PROTECTION, target->selector);
    cpu_require(cpu, is_present(target), VECTOR_NOT_PRESENT, target->selector);

    Gate gate = cpu_gate_of(descriptor);
    if (call_gate)
        trace_dynamic(cpu, DYNAMIC_CALL_GATE);
    if (!call_gate)
        cpu_switch_task(cpu, task ? target->selector : gate.selector, call ? TASK_CALL : TASK_JUMP);
    else if (call)
        call_through_gate(cpu, &gate);
    else
        jump_through_gate(cpu, &gate);
}

static void check_direct_target(Cpu *cpu, const Segment *code)
{
    bool allowed = is_conforming(code)
                       ? dpl_of(code) <= cpu->cpl
                       : dpl_of(code) == cpu->cpl && rpl_of(code->selector) <= cpu->cpl;
    cpu_require(cpu, allowed, VECTOR_PROTECTION, code->selector);
    cpu_require(cpu, is_present(code), VECTOR_NOT_PRESENT, code->selector);
}

void cpu_far_jump(Cpu *cpu, uint16_t selector, uint32_t offset)
{
    if (!uses_descriptors(cpu)) {
        cpu_real_mode_jump(cpu, selector, offset, NULL);
        return;
    }
    Descriptor target = cpu_fetch_descriptor(cpu, selector, VECTOR_PROTECTION);
    if (!is_code(&target.segment)) {
        transfer_to_system(cpu, &target, false);
        return;
    }
    check_direct_target(cpu, &target.segment);
    cpu_complete_transfer(cpu, &target, cpu->cpl, offset, NULL);
}

void cpu_far_call(Cpu *cpu, uint16_t selector, uint32_t offset, unsigned size)
{
    Stack stack = current_stack(cpu);
    if (!uses_descriptors(cpu)) {
        push_far(cpu, &stack, cpu->segments[CS].selector, cpu->eip, size);
        cpu_real_mode_jump(cpu, selector, offset, &stack);
        return;
    }
    Descriptor target = cpu_fetch_descriptor(cpu, selector, VECTOR_PROTECTION);
    if (!is_code(&target.segment)) {
        transfer_to_system(cpu, &target, true);
        return;
    }
    check_direct_target(cpu, &target.segment);
    push_far(cpu, &stack, cpu->segments[CS].selector, cpu->eip, size);
    cpu_complete_transfer(cpu, &target, cpu->cpl, offset, &stack);
}

/* An outer ring must not inherit segments that it could not have loaded. */
static void drop_inner_segments(Cpu *cpu)
{
    static const SegmentRegister names[] = {ES, DS, FS, GS};
    unsigned dropped = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Segment *segment = &cpu->segments[names[i]];
        if (dpl_of(segment) < cpu->cpl && !is_conforming(segment)) {
            *segment = (Segment){.limit = UINT16_MAX};
            dropped++;
        }
    }
    trace_dynamic(cpu, dropped);
}

void cpu_far_return(Cpu *cpu, Stack *stack, uint16_t selector, uint32_t offset, unsigned size,
                    uint32_t release)
{
    stack_skip(stack, release);
    if (!uses_descriptors(cpu)) {
        cpu_real_mode_jump(cpu, selector, offset, stack);
        return;
    }

    Descriptor target = cpu_fetch_descriptor(cpu, selector, VECTOR_PROTECTION);
    const Segment *code = &target.segment;
    unsigned ring = rpl_of(selector);
    cpu_require(cpu,
                is_code(code) && ring >= cpu->cpl &&
                    (is_conforming(code) ? dpl_of(code) <= ring : dpl_of(code) == ring),
                VECTOR_PROTECTION, selector);
    cpu_require(cpu, is_present(code), VECTOR_NOT_PRESENT, selector);
    if (ring == cpu->cpl) {
        cpu_complete_transfer(cpu, &target, ring, offset, stack);
        return;
    }

    uint32_t esp = cpu_stack_pop(cpu, stack, size);
    uint16_t stack_selector = (uint16_t)cpu_stack_pop(cpu, stack, size);
    Segment segment = cpu_fetch_stack_segment(cpu, stack_selector, ring, VECTOR_PROTECTION);
    uint32_t mask = segment_mask(&segment);
    Stack outer = {.segment = &segment, .esp = (cpu->esp & ~mask) | ((esp + release) & mask)};
    cpu_complete_transfer(cpu, &target, ring, offset, &outer);
    drop_inner_segments(cpu);
}
