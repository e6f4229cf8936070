#include "cpu/segments.h"

#include "cpu/interrupt.h"

enum { RIGHTS_BYTE = 5, DESCRIPTOR_BYTES = 8 };

void cpu_segment_derive(Segment *segment)
{
    uint64_t end = expands_down(segment) ? 0 : (uint64_t)segment->limit + 1;
    segment->read_end = is_readable(segment) ? end : 0;
    segment->write_end = is_writable(segment) ? end : 0;
}

Segment cpu_segment_of(uint64_t descriptor)
{
    Segment segment = {.base = bits(descriptor, DESCRIPTOR_BASE_HIGH) << 24 |
                               bits(descriptor, DESCRIPTOR_BASE_LOW),
                       .limit = bits(descriptor, DESCRIPTOR_LIMIT_HIGH) << 16 |
                                bits(descriptor, DESCRIPTOR_LIMIT_LOW),
                       .rights = bits(descriptor, DESCRIPTOR_RIGHTS) & ~RIGHTS_LIMIT_HIGH};
    if (segment.rights & RIGHTS_PAGES)
        segment.limit = segment.limit << PAGE_BITS | PAGE_OFFSET;
    cpu_segment_derive(&segment);
    return segment;
}

Descriptor cpu_descriptor_at(Cpu *cpu, uint32_t linear)
{
    uint64_t raw = cpu_read_system(cpu, linear, 4);
    raw |= (uint64_t)cpu_read_system(cpu, linear + 4, 4) << 32;
    return (Descriptor){cpu_segment_of(raw), raw, linear};
}

Gate cpu_gate_of(const Descriptor *descriptor)
{
    bool wide = descriptor->segment.rights & TYPE_386;
    uint64_t raw = descriptor->raw;
    return (Gate){.selector = bits(raw, GATE_SELECTOR),
                  .offset =
                      (wide ? bits(raw, GATE_OFFSET_HIGH) << 16 : 0) | bits(raw, GATE_OFFSET_LOW),
                  .size = wide ? 4 : 2,
                  .parameters = bits(raw, GATE_PARAMETERS)};
}

bool cpu_find_descriptor(Cpu *cpu, uint16_t selector, Descriptor *descriptor)
{
    bool local = selector & SELECTOR_LOCAL;
    uint32_t base = local ? cpu->ldtr.base : cpu->tables[TABLE_GDT].base;
    uint32_t limit = local ? cpu->ldtr.limit : cpu->tables[TABLE_GDT].limit;
    uint32_t offset = selector / DESCRIPTOR_BYTES * DESCRIPTOR_BYTES;
    if (is_null(selector) || offset + DESCRIPTOR_BYTES - 1 > limit)
        return false;
    *descriptor = cpu_descriptor_at(cpu, base + offset);
    descriptor->segment.selector = selector;
    return true;
}

void cpu_require(Cpu *cpu, bool condition, unsigned vector, uint16_t selector)
{
    if (!condition)
        cpu_raise_fault_code(cpu, vector, selector & ~SELECTOR_RPL);
}

Descriptor cpu_fetch_descriptor(Cpu *cpu, uint16_t selector, unsigned vector)
{
    Descriptor descriptor = {0};
    cpu_require(cpu, cpu_find_descriptor(cpu, selector, &descriptor), vector, selector);
    return descriptor;
}

void cpu_set_descriptor_rights(Cpu *cpu, Descriptor *descriptor, uint16_t rights)
{
    if (descriptor->segment.rights != rights)
        cpu_write_system(cpu, descriptor->linear + RIGHTS_BYTE, rights, 1);
    descriptor->segment.rights = rights;
}

Segment cpu_fetch_stack_segment(Cpu *cpu, uint16_t selector, unsigned ring, unsigned vector)
{
    Descriptor descriptor = cpu_fetch_descriptor(cpu, selector, vector);
    const Segment *stack = &descriptor.segment;
    cpu_require(cpu, is_writable(stack) && rpl_of(selector) == ring && dpl_of(stack) == ring,
                vector, selector);
    cpu_require(cpu, is_present(stack), VECTOR_STACK, selector);
    cpu_set_descriptor_rights(cpu, &descriptor, stack->rights | RIGHTS_ACCESSED);
    return *stack;
}

Segment cpu_fetch_data_segment(Cpu *cpu, uint16_t selector, unsigned vector)
{
    if (is_null(selector)) {
        trace_dynamic(cpu, DYNAMIC_NULL_SELECTOR);
        /* Back in real mode it must be usable again, and a load there sets no limit. */
        return (Segment){.selector = selector, .limit = UINT16_MAX};
    }
    Descriptor descriptor = cpu_fetch_descriptor(cpu, selector, vector);
    const Segment *data = &descriptor.segment;
    cpu_require(cpu, is_readable(data) && is_reachable(cpu, data), vector, selector);
    cpu_require(cpu, is_present(data), VECTOR_NOT_PRESENT, selector);
    cpu_set_descriptor_rights(cpu, &descriptor, data->rights | RIGHTS_ACCESSED);
    return *data;
}

Segment cpu_v86_segment(uint16_t selector)
{
    Segment segment = {.base = 16u * selector,
                       .limit = UINT16_MAX,
                       .selector = selector,
                       .rights = RIGHTS_PLAIN_DATA | 3 << RIGHTS_DPL_SHIFT};
    cpu_segment_derive(&segment);
    return segment;
}

void cpu_load_segment(Cpu *cpu, SegmentRegister name, uint16_t selector)
{
    Segment *segment = &cpu->segments[name];
    if (in_v86_mode(cpu)) {
        *segment = cpu_v86_segment(selector);
    } else if (!in_protected_mode(cpu)) {
        /* The limit and the size stay, which is what "unreal" mode lives on. */
        segment->selector = selector;
        segment->base = 16u * selector;
        segment->rights = (segment->rights & (RIGHTS_BIG | RIGHTS_PAGES)) | RIGHTS_PLAIN_DATA;
        cpu_segment_derive(segment);
    } else if (name == SS) {
        *segment = cpu_fetch_stack_segment(cpu, selector, cpu->cpl, VECTOR_PROTECTION);
        cpu_mode_changed(cpu);
    } else {
        *segment = cpu_fetch_data_segment(cpu, selector, VECTOR_PROTECTION);
    }
}

void cpu_enter_code(Cpu *cpu, const Segment *code, unsigned ring, uint32_t eip)
{
    cpu->segments[CS] = *code;
    cpu->segments[CS].selector = (uint16_t)((code->selector & ~SELECTOR_RPL) | ring);
    cpu->cpl = (uint8_t)ring;
    cpu->eip = eip;
    cpu->jumped = true;
    cpu_mode_changed(cpu);
}

void cpu_load_ldtr(Cpu *cpu, uint16_t selector, unsigned invalid_vector, unsigned absent_vector)
{
    if (is_null(selector)) {
        cpu->ldtr = (Segment){.selector = selector};
        return;
    }
    cpu_require(cpu, !(selector & SELECTOR_LOCAL), invalid_vector, selector);
    Segment table = cpu_fetch_descriptor(cpu, selector, invalid_vector).segment;
    cpu_require(cpu, type_of(&table) == TYPE_LDT, invalid_vector, selector);
    cpu_require(cpu, is_present(&table), absent_vector, selector);
    cpu->ldtr = table;
}
