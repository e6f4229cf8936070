/* Memory as instructions see it: through a segment, paging and the address map. All may fault. */
#pragma once

#include "cpu/core.h"

/* Values are 1, 2 or 4 bytes. */
uint32_t cpu_read_memory(Cpu *cpu, SegmentRegister segment, uint32_t offset, unsigned size);
void cpu_write_memory(Cpu *cpu, SegmentRegister segment, uint32_t offset, uint32_t value,
                      unsigned size);

/* Raises now whatever writing the bytes would, so that an instruction need not stop half done. */
void cpu_probe_write(Cpu *cpu, SegmentRegister segment, uint32_t offset, unsigned size);

/* Longer operands. A write is all or nothing. */
void cpu_read_bytes(Cpu *cpu, SegmentRegister segment, uint32_t offset, uint8_t *bytes,
                    unsigned size);
void cpu_write_bytes(Cpu *cpu, SegmentRegister segment, uint32_t offset, const uint8_t *bytes,
                     unsigned size);

/* Descriptor tables and task state, which are reached with the supervisor's rights. */
uint32_t cpu_read_system(Cpu *cpu, uint32_t linear, unsigned size);
void cpu_write_system(Cpu *cpu, uint32_t linear, uint32_t value, unsigned size);

/* A stack being worked on. ESP changes only at stack_commit(), when nothing can fault any more. */
typedef struct Stack {
    const Segment *segment;
    uint32_t esp, mask;
    bool user;
    uint16_t fault_code;
} Stack;

static inline Stack current_stack(const Cpu *cpu)
{
    return (Stack){&cpu->segments[SS], cpu->esp, cpu->stack_mask, cpu->cpl == 3, 0};
}

static inline void stack_skip(Stack *stack, uint32_t bytes)
{
    stack->esp = add_within(stack->esp, bytes, stack->mask);
}

static inline void stack_commit(Cpu *cpu, const Stack *stack)
{
    cpu->esp = stack->esp;
}

void cpu_stack_push(Cpu *cpu, Stack *stack, uint32_t value, unsigned size);
uint32_t cpu_stack_pop(Cpu *cpu, Stack *stack, unsigned size);

/* Physical addresses whose region is known. */
void cpu_write_ram(Cpu *cpu, uint32_t address, uint32_t value, unsigned size);

static inline uint32_t read_vga(Cpu *cpu, uint32_t address, unsigned size)
{
    cpu->idle.watching = false;
    const Memory *memory = cpu->memory;
    return memory->vga.read(memory->vga.context, memory_vga_offset(memory, address), size);
}

static inline void write_vga(Cpu *cpu, uint32_t address, uint32_t value, unsigned size)
{
    cpu->idle.watching = false;
    const Memory *memory = cpu->memory;
    memory->vga.write(memory->vga.context, memory_vga_offset(memory, address), size, value);
}

/* Values of 1 to 4 bytes in the host's memory. */
static ALWAYS_INLINE uint32_t load_value(const uint8_t *from, unsigned size)
{
    switch (size) {
    case 1: return *from;
    case 2: return load_le16(from);
    case 3: return load_le16(from) | (uint32_t)from[2] << 16;
    default: return load_le32(from);
    }
}

static ALWAYS_INLINE void store_value(uint8_t *to, uint32_t value, unsigned size)
{
    switch (size) {
    case 1: *to = (uint8_t)value; break;
    case 2: store_le16(to, (uint16_t)value); break;
    case 3: memcpy(to, &value, 3); break;
    default: store_le32(to, value); break;
    }
}

/* In bytes, which takes one shift where an index takes two. */
static ALWAYS_INLINE const HostTlbEntry *host_tlb_entry(const HostTlbEntry *host_tlb,
                                                        uint32_t linear)
{
    size_t offset = linear / (PAGE_BYTES / sizeof *host_tlb) & (TLB_ENTRIES - 1) * sizeof *host_tlb;
    return (const HostTlbEntry *)((const uint8_t *)host_tlb + offset);
}

/* True, with the physical address, if the bytes lie in one page of plain RAM that allows this. */
static ALWAYS_INLINE bool host_tlb_lookup(const HostTlbEntry *host_tlb, uint32_t linear,
                                          unsigned size, bool write, uint32_t *physical)
{
    const HostTlbEntry *host = host_tlb_entry(host_tlb, linear);
    *physical = linear;
    /* Most games run without paging. The host then predicts this, and does not wait for the entry.
     */
    if (UNLIKELY(host->to_physical)) {
        *physical += host->to_physical;
        OPAQUE(*physical);
    }
    /* The first byte selects the entry and the last is compared, so crossing a page misses. */
    return (write ? host->write_tag : host->read_tag) == ((linear + size - 1) | PAGE_OFFSET);
}

static ALWAYS_INLINE bool within_segment(const Segment *segment, uint32_t offset, unsigned size,
                                         bool write)
{
    return (uint64_t)offset + size <= (write ? segment->write_end : segment->read_end);
}

static ALWAYS_INLINE uint32_t effective_address(const Cpu *cpu, const Insn *insn)
{
    return (read_register(cpu, insn->base, 4) +
            (read_register(cpu, insn->index, 4) << insn->scale) + insn->displacement) &
           insn->address_mask;
}
