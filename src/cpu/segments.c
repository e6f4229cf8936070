#include "cpu/segments.h"

#include "cpu/interrupt.h"

enum { RIGHTS_BYTE = 5, DESCRIPTOR_BYTES = 8 };

void segment_derive(Segment *segment)
{
    uint64_t end = expands_down(segment) ? 0 : (uint64_t)segment->limit + 1;
    segment->read_end = is_readable(segment) ? end : 0;
    segment->write_end = is_writable(segment) ? end : 0;
}

Descriptor descriptor_at(Cpu *cpu, uint32_t linear)
{
    uint32_t low = read_system(cpu, linear, 4), high = read_system(cpu, linear + 4, 4);
    Segment segment = {
        .base = bits(high, 31, 24) << 24 | bits(high, 7, 0) << 16 | bits(low, 31, 16),
        .limit = bits(high, 19, 16) << 16 | bits(low, 15, 0),
        .rights = (uint16_t)(bits(high, 23, 20) << 12 | bits(high, 15, 8)),
    };
    if (segment.rights & RIGHTS_PAGES)
        segment.limit = segment.limit << PAGE_BITS | PAGE_OFFSET;
    segment_derive(&segment);
    return (Descriptor){segment, low, high, linear};
}

Gate gate_of(const Descriptor *descriptor)
{
    bool wide = descriptor->segment.rights & TYPE_386;
    return (Gate){
        .selector = (uint16_t)bits(descriptor->low, 31, 16),
        .offset = (wide ? bits(descriptor->high, 31, 16) << 16 : 0) | bits(descriptor->low, 15, 0),
        .size = wide ? 4 : 2,
        .parameters = bits(descriptor->high, 4, 0),
    };
}

bool find_descriptor(Cpu *cpu, uint16_t selector, Descriptor *descriptor)
{
    bool local = selector & SELECTOR_LOCAL;
    uint32_t base = local ? cpu->ldtr.base : cpu->tables[TABLE_GDT].base;
    uint32_t limit = local ? cpu->ldtr.limit : cpu->tables[TABLE_GDT].limit;
    uint32_t offset = selector / DESCRIPTOR_BYTES * DESCRIPTOR_BYTES;
    if (is_null(selector) || offset + DESCRIPTOR_BYTES - 1 > limit)
        return false;
    *descriptor = descriptor_at(cpu, base + offset);
    descriptor->segment.selector = selector;
    return true;
}

_Noreturn static void refuse(Cpu *cpu, unsigned vector, uint16_t selector)
{
    raise_fault_code(cpu, vector, selector & ~SELECTOR_RPL);
}

void require(Cpu *cpu, bool condition, unsigned vector, uint16_t selector)
{
    if (!condition)
        refuse(cpu, vector, selector);
}

Descriptor fetch_descriptor(Cpu *cpu, uint16_t selector, unsigned vector)
{
    Descriptor descriptor;
    if (!find_descriptor(cpu, selector, &descriptor))
        refuse(cpu, vector, selector);
    return descriptor;
}

void set_descriptor_rights(Cpu *cpu, Descriptor *descriptor, uint16_t rights)
{
    if (descriptor->segment.rights != rights)
        write_system(cpu, descriptor->linear + RIGHTS_BYTE, rights, 1);
    descriptor->segment.rights = rights;
}

Segment fetch_stack_segment(Cpu *cpu, uint16_t selector, unsigned ring, unsigned vector)
{
    Descriptor descriptor = fetch_descriptor(cpu, selector, vector);
    const Segment *stack = &descriptor.segment;
    require(cpu, is_writable(stack) && rpl_of(selector) == ring && dpl_of(stack) == ring, vector,
            selector);
    require(cpu, is_present(stack), VECTOR_STACK, selector);
    set_descriptor_rights(cpu, &descriptor, stack->rights | RIGHTS_ACCESSED);
    return *stack;
}

Segment fetch_data_segment(Cpu *cpu, uint16_t selector, unsigned vector)
{
    if (is_null(selector)) {
        report_fact(cpu, FACT_NULL_SELECTOR);
        /* Back in real mode it must be usable again, and a load there sets no limit. */
        return (Segment){.selector = selector, .limit = UINT16_MAX};
    }
    Descriptor descriptor = fetch_descriptor(cpu, selector, vector);
    const Segment *data = &descriptor.segment;
    require(cpu, is_readable(data) && is_reachable(cpu, data), vector, selector);
    require(cpu, is_present(data), VECTOR_NOT_PRESENT, selector);
    set_descriptor_rights(cpu, &descriptor, data->rights | RIGHTS_ACCESSED);
    return *data;
}

Segment v86_segment(uint16_t selector)
{
    Segment segment = {.base = 16u * selector,
                       .limit = UINT16_MAX,
                       .selector = selector,
                       .rights = RIGHTS_PLAIN_DATA | 3 << RIGHTS_DPL_SHIFT};
    segment_derive(&segment);
    return segment;
}

void load_segment(Cpu *cpu, SegmentRegister name, uint16_t selector)
{
    Segment *segment = &cpu->segments[name];
    if (in_v86_mode(cpu)) {
        *segment = v86_segment(selector);
    } else if (!in_protected_mode(cpu)) {
        /* The limit and the size stay, which is what "unreal" mode lives on. */
        segment->selector = selector;
        segment->base = 16u * selector;
        segment->rights = (segment->rights & (RIGHTS_BIG | RIGHTS_PAGES)) | RIGHTS_PLAIN_DATA;
        segment_derive(segment);
    } else if (name == SS) {
        *segment = fetch_stack_segment(cpu, selector, cpu->cpl, VECTOR_PROTECTION);
        cpu_mode_changed(cpu);
    } else {
        *segment = fetch_data_segment(cpu, selector, VECTOR_PROTECTION);
    }
}

void enter_code(Cpu *cpu, const Segment *code, unsigned ring, uint32_t eip)
{
    cpu->segments[CS] = *code;
    cpu->segments[CS].selector = (uint16_t)((code->selector & ~SELECTOR_RPL) | ring);
    cpu->cpl = (uint8_t)ring;
    cpu->eip = eip;
    cpu->jumped = true;
    cpu_mode_changed(cpu);
}

void load_ldtr(Cpu *cpu, uint16_t selector, unsigned invalid_vector, unsigned absent_vector)
{
    if (is_null(selector)) {
        cpu->ldtr = (Segment){.selector = selector};
        return;
    }
    require(cpu, !(selector & SELECTOR_LOCAL), invalid_vector, selector);
    Segment table = fetch_descriptor(cpu, selector, invalid_vector).segment;
    require(cpu, type_of(&table) == TYPE_LDT, invalid_vector, selector);
    require(cpu, is_present(&table), absent_vector, selector);
    cpu->ldtr = table;
}
