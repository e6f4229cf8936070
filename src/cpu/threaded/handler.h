/* The parts of the threaded handlers. They are inline so that each folds to one size and form. */
#pragma once

#include "cpu/exec/exec.h"
#include "cpu/threaded/threaded.h"

Handler cpu_run_general;

/* Each returns NULL for a form that it has no handler for. */
Handler *cpu_pick_data_handler(const Insn *insn);
Handler *cpu_pick_flow_handler(const Insn *insn);
Handler *cpu_pick_string_handler(const Insn *insn);
Handler *cpu_pick_x87_handler(Insn *insn, unsigned mode, Timing timing);
/* The same, but leaving the flags alone. */
Handler *cpu_pick_no_flags_handler(const Insn *insn);
/* One that also does the conditional jump that follows. */
Handler *cpu_pick_fused_handler(const Insn *insn);

/* Compilers make this call a jump. Where one does not, a block's length bounds the depth. */
static ALWAYS_INLINE const Insn *next(Cpu *cpu, const Insn *insn)
{
    insn++;
    OPAQUE(insn);
    return insn->run(cpu, insn);
}

typedef struct MappedAddress {
    uint32_t linear, physical;
} MappedAddress;

static ALWAYS_INLINE const Segment *segment_of(const Cpu *cpu, const Insn *insn)
{
    const uint8_t *at = (const uint8_t *)cpu + insn->segment_at;
    OPAQUE(at);
    return (const Segment *)(at + offsetof(Cpu, segments));
}

/* True if the bytes are plain RAM that allows the access; for a write, RAM that is not code. */
static ALWAYS_INLINE bool resolve(const Cpu *cpu, const Segment *segment, uint32_t offset,
                                  unsigned size, bool write, MappedAddress *address)
{
    address->linear = segment->base + offset;
    if (UNLIKELY(!within_segment(segment, offset, size, write)) ||
        UNLIKELY(
            !host_tlb_lookup(cpu->host_data_tlb, address->linear, size, write, &address->physical)))
        return false;
    const uint8_t *code_map = cpu->blocks.code_map + address->physical;
    return !write || LIKELY(!(size == 8 ? load_le64(code_map) : load_value(code_map, size)));
}

static ALWAYS_INLINE bool resolve_operand(const Cpu *cpu, const Insn *insn, unsigned size,
                                          bool write, MappedAddress *address)
{
    return resolve(cpu, segment_of(cpu, insn), effective_address(cpu, insn), size, write, address);
}

/* True if a store of these bytes goes, in one piece, to the VGA or to the Voodoo. */
static ALWAYS_INLINE bool resolve_device(const Cpu *cpu, const Segment *segment, uint32_t offset,
                                         unsigned size, MappedAddress *address)
{
    address->linear = segment->base + offset;
    const HostTlbEntry *host = host_tlb_entry(cpu->host_data_tlb, address->linear);
    address->physical = address->linear + host->to_physical;
    return host->device_tag == (address->linear | PAGE_OFFSET) &&
           !crosses_dword(address->linear, size) && within_segment(segment, offset, size, true);
}

/* There is always room: a block cannot fill a list. */
static ALWAYS_INLINE void trace_access(AccessList *list, const Insn *insn, MappedAddress address,
                                       Region region, unsigned size)
{
    CpuAccess *access = list->end;
    if (!access)
        return;
    list->end = access + 1;
    access->linear = address.linear;
    access->physical = address.physical;
    store_le32(&access->summary, access_summary(insn->number, region) | size << 16);
    if (size > 1 && UNLIKELY(crosses_dword(address.linear, size)))
        access->flags = ACCESS_CROSSES;
}

static ALWAYS_INLINE uint32_t load(Cpu *cpu, const Insn *insn, MappedAddress address, unsigned size)
{
    uint32_t value = load_value(cpu->ram + address.physical, size);
    trace_access(&cpu->trace.loads, insn, address, REGION_RAM, size);
    return value;
}

static ALWAYS_INLINE void store(Cpu *cpu, const Insn *insn, MappedAddress address, uint32_t value,
                                unsigned size)
{
    uint8_t *bytes = cpu->ram + address.physical;
    if (cpu->trace.stores.end)
        cpu->trace.stores.end->overwritten = load_value(bytes, size);
    trace_access(&cpu->trace.stores, insn, address, REGION_RAM, size);
    store_value(bytes, value, size);
}

/* After resolve_device(). A store to the Voodoo sets Cpu.exit_block. */
static ALWAYS_INLINE void store_to_device(Cpu *cpu, const Insn *insn, MappedAddress address,
                                          uint32_t value, unsigned size)
{
    if (memory_is_vga(cpu->memory, address.physical)) {
        trace_access(&cpu->trace.stores, insn, address, REGION_VGA, size);
        write_vga(cpu, address.physical, value, size);
    } else {
        trace_access(&cpu->trace.stores, insn, address, REGION_WINDOW, size);
        cpu_window_write(cpu, address.physical % MEMORY_WINDOW_BYTES, size, value);
    }
}

static ALWAYS_INLINE uint32_t following_eip(const Cpu *cpu, const Insn *insn)
{
    return cpu->block_eip + insn[1].offset;
}

/* Fetches a source that is a register or memory. */
static ALWAYS_INLINE bool fetch(Cpu *cpu, const Insn *insn, bool memory, unsigned size,
                                uint32_t *value)
{
    MappedAddress address = {0};
    if (memory && !resolve_operand(cpu, insn, size, false, &address))
        return false;
    *value = memory ? load(cpu, insn, address, size) : read_register(cpu, insn->src, size);
    return true;
}

static ALWAYS_INLINE bool within_code(const Cpu *cpu, uint32_t eip)
{
    return LIKELY(eip <= cpu->segments[CS].limit);
}

static ALWAYS_INLINE const Insn *jump_to(Cpu *cpu, const Insn *insn, uint32_t eip)
{
    cpu->eip = eip;
    cpu->jumped = true;
    return insn;
}

/* A relative jump, if it is taken. */
static ALWAYS_INLINE const Insn *branch(Cpu *cpu, const Insn *insn, bool taken, unsigned size)
{
    if (!taken)
        return next(cpu, insn);
    uint32_t target = (following_eip(cpu, insn) + insn->immediate) & size_mask(size);
    return within_code(cpu, target) ? jump_to(cpu, insn, target) : cpu_run_general(cpu, insn);
}

/*
 * HANDLERS(name, pattern, arguments...) makes name_1, name_2 and name_4 from an inline pattern
 * whose last argument is the size. BY_SIZE(name) lists them, to be indexed by size / 2.
 */
#define HANDLER(name, pattern, ...)                                                                \
    static const Insn *name(Cpu *cpu, const Insn *insn)                                            \
    {                                                                                              \
        return pattern(cpu, insn, __VA_ARGS__);                                                    \
    }
#define WIDE_HANDLERS(name, pattern, ...)                                                          \
    HANDLER(name##_2, pattern, __VA_ARGS__, 2) HANDLER(name##_4, pattern, __VA_ARGS__, 4)
#define HANDLERS(name, pattern, ...)                                                               \
    HANDLER(name##_1, pattern, __VA_ARGS__, 1) WIDE_HANDLERS(name, pattern, __VA_ARGS__)
#define BY_SIZE(name)                                                                              \
    {                                                                                              \
        name##_1, name##_2, name##_4                                                               \
    }
#define WIDE(name, insn) ((insn)->size == 4 ? name##_4 : name##_2)
