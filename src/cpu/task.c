#include "cpu/task.h"

#include "cpu/breakpoints.h"
#include "cpu/interrupt.h"

enum { TSS_CR3 = 0x1C, TSS_TRAP = 0x64, TSS_BITMAP_BASE = 0x66, REGISTER_COUNT = 8 };

/* Both forms of TSS hold EIP, EFLAGS, the registers, the selectors and the LDT in a row. */
typedef struct TssLayout {
    unsigned word, first, segments, least_limit;
} TssLayout;

typedef struct TaskImage {
    uint32_t eip, eflags, registers[REGISTER_COUNT], cr3;
    uint16_t selectors[SEGMENT_COUNT], ldt;
    bool trap;
} TaskImage;

static TssLayout layout_of(const Segment *tss)
{
    return tss_word_size(tss) == 4 ? (TssLayout){4, 0x20, SEGMENT_COUNT, 0x67}
                                   : (TssLayout){2, 0x0E, FS, 0x2B};
}

static TaskImage read_image(Cpu *cpu, const Segment *tss)
{
    TssLayout layout = layout_of(tss);
    unsigned word = layout.word;
    uint32_t at = tss->base + layout.first;
    TaskImage image = {.cr3 = cpu->cr3};
    image.eip = cpu_read_system(cpu, at, word);
    image.eflags = cpu_read_system(cpu, at += word, word);
    /* A 16-bit task starts with ones in the upper halves of its registers. */
    for (unsigned i = 0; i < REGISTER_COUNT; i++)
        image.registers[i] = cpu_read_system(cpu, at += word, word) | ~size_mask(word);
    for (unsigned i = 0; i < layout.segments; i++)
        image.selectors[i] = (uint16_t)cpu_read_system(cpu, at += word, 2);
    image.ldt = (uint16_t)cpu_read_system(cpu, at + word, 2);
    if (word == 4) {
        image.cr3 = cpu_read_system(cpu, tss->base + TSS_CR3, 4);
        image.trap = cpu_read_system(cpu, tss->base + TSS_TRAP, 2) & 1;
    }
    return image;
}

static void save_current_task(Cpu *cpu, uint32_t eflags)
{
    TssLayout layout = layout_of(&cpu->tr);
    unsigned word = layout.word;
    uint32_t at = cpu->tr.base + layout.first;
    cpu_write_system(cpu, at, cpu->eip, word);
    cpu_write_system(cpu, at += word, eflags, word);
    for (unsigned i = 0; i < REGISTER_COUNT; i++)
        cpu_write_system(cpu, at += word, cpu->registers[i], word);
    for (unsigned i = 0; i < layout.segments; i++)
        cpu_write_system(cpu, at += word, cpu->segments[i].selector, 2);
}

static void load_descriptors(Cpu *cpu, const TaskImage *image)
{
    uint16_t selector = image->selectors[CS];
    Descriptor descriptor = cpu_fetch_descriptor(cpu, selector, VECTOR_INVALID_TSS);
    const Segment *code = &descriptor.segment;
    cpu_require(cpu,
                is_code(code) &&
                    (is_conforming(code) ? dpl_of(code) <= cpu->cpl : dpl_of(code) == cpu->cpl),
                VECTOR_INVALID_TSS, selector);
    cpu_require(cpu, is_present(code), VECTOR_NOT_PRESENT, selector);
    cpu_set_descriptor_rights(cpu, &descriptor, code->rights | RIGHTS_ACCESSED);
    cpu->segments[CS] = *code;
    cpu->segments[SS] =
        cpu_fetch_stack_segment(cpu, image->selectors[SS], cpu->cpl, VECTOR_INVALID_TSS);
    cpu_mode_changed(cpu);
    for (unsigned name = 0; name < SEGMENT_COUNT; name++)
        if (name != CS && name != SS)
            cpu->segments[name] =
                cpu_fetch_data_segment(cpu, image->selectors[name], VECTOR_INVALID_TSS);
}

static void load_image(Cpu *cpu, const TaskImage *image)
{
    /* From here on a fault belongs to the new task, and does not restart the old instruction. */
    cpu_instruction_committed(cpu, image->eip);
    if (cpu->cr0 & CR0_PG && cpu->cr3 != image->cr3) {
        cpu->cr3 = image->cr3;
        cpu_paging_flush(cpu);
    }
    memcpy(cpu->registers, image->registers, sizeof image->registers);
    bool v86 = image->eflags & FLAG_VM;
    for (unsigned name = 0; name < SEGMENT_COUNT; name++)
        cpu->segments[name] = v86 ? cpu_v86_segment(image->selectors[name])
                                  : (Segment){.selector = image->selectors[name]};
    cpu->ldtr = (Segment){.selector = image->ldt};
    cpu->cpl = (uint8_t)(v86 ? 3 : rpl_of(image->selectors[CS]));
    cpu_set_eflags(cpu, image->eflags, FLAGS_ALL);

    cpu_load_ldtr(cpu, image->ldt, VECTOR_INVALID_TSS, VECTOR_INVALID_TSS);
    if (!v86)
        load_descriptors(cpu, image);
    if (image->trap)
        cpu->debug_causes |= DR6_TASK;
}

void cpu_switch_task(Cpu *cpu, uint16_t selector, TaskSwitch reason)
{
    bool returning = reason == TASK_RETURN;
    unsigned vector = returning ? VECTOR_INVALID_TSS : VECTOR_PROTECTION;
    cpu_require(cpu, !(selector & SELECTOR_LOCAL), vector, selector);
    Descriptor descriptor = cpu_fetch_descriptor(cpu, selector, vector);
    const Segment *tss = &descriptor.segment;
    cpu_require(cpu, has_type(tss, returning ? TYPE_BUSY_TSS : TYPE_TSS), vector, selector);
    cpu_require(cpu, is_present(tss), VECTOR_NOT_PRESENT, selector);
    cpu_require(cpu, tss->limit >= layout_of(tss).least_limit, VECTOR_INVALID_TSS, selector);

    /* Whatever can page-fault comes before the busy bits, so that the switch can be restarted. */
    TaskImage image = read_image(cpu, tss);
    save_current_task(cpu, cpu_eflags(cpu) & ~(returning ? FLAG_NT : 0));
    if (reason == TASK_CALL) {
        cpu_write_system(cpu, tss->base, cpu->tr.selector, 2);
        image.eflags |= FLAG_NT;
    } else {
        Descriptor old;
        if (cpu_find_descriptor(cpu, cpu->tr.selector, &old))
            cpu_set_descriptor_rights(cpu, &old, old.segment.rights & ~TYPE_BUSY);
    }
    cpu_set_descriptor_rights(cpu, &descriptor, tss->rights | TYPE_BUSY);

    cpu->tr = *tss;
    cpu->cr0 |= CR0_TS;
    cpu->dr[7] &= ~DR7_LOCAL_ENABLES;
    trace_dynamic(cpu, DYNAMIC_TASK_SWITCH);
    load_image(cpu, &image);
}

void cpu_check_port_permission(Cpu *cpu, uint16_t port, unsigned size)
{
    if (cpu->cpl <= cpu_iopl(cpu) && !in_v86_mode(cpu))
        return;
    const Segment *tss = &cpu->tr;
    cpu_require(cpu, tss_word_size(tss) == 4 && tss->limit > TSS_BITMAP_BASE, VECTOR_PROTECTION, 0);
    uint32_t offset = cpu_read_system(cpu, tss->base + TSS_BITMAP_BASE, 2) + port / 8;
    cpu_require(cpu, offset < tss->limit, VECTOR_PROTECTION, 0);
    uint32_t denied = cpu_read_system(cpu, tss->base + offset, 2) >> port % 8;
    cpu_require(cpu, bits(denied, size - 1, 0) == 0, VECTOR_PROTECTION, 0);
    trace_dynamic(cpu, DYNAMIC_IO_BITMAP);
}
