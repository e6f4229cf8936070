#include "cpu/access.h"

#include "cpu/breakpoints.h"
#include "cpu/interrupt.h"
#include "cpu/segments.h"

void write_ram(Cpu *cpu, uint32_t address, uint32_t value, unsigned size)
{
    bool changes_code = load_value(cpu->blocks.marks + address, size) &&
                        load_value(cpu->ram + address, size) != (value & size_mask(size));
    store_value(cpu->ram + address, value, size);
    idle_note_store(&cpu->idle, address, value, size);
    if (changes_code)
        blocks_code_written(cpu, address, size);
}

/* The next two take 1 to 4 bytes within one dword. */
static uint32_t read_physical(Cpu *cpu, Physical at, unsigned size)
{
    switch (at.region) {
    case REGION_VGA: return read_vga(cpu, at.address, size) & size_mask(size);
    case REGION_WINDOW: return window_read(cpu, at.address % MEMORY_WINDOW_BYTES, size);
    case REGION_VOID: return size_mask(size);
    default: return load_value(cpu->ram + at.address, size);
    }
}

static void write_physical(Cpu *cpu, Physical at, uint32_t value, unsigned size)
{
    value &= size_mask(size);
    switch (at.region) {
    case REGION_VGA: write_vga(cpu, at.address, value, size); break;
    case REGION_WINDOW: window_write(cpu, at.address % MEMORY_WINDOW_BYTES, size, value); break;
    case REGION_ROM:
    case REGION_VOID: break;
    default: write_ram(cpu, at.address, value, size); break;
    }
}

/* An access as the bus makes it: one part, or two if it crosses a dword. */
typedef struct Parts {
    Physical first, second;
    unsigned first_size;
} Parts;

static ALWAYS_INLINE Physical locate(Cpu *cpu, uint32_t linear, bool write, bool user)
{
    Physical at = {.region = REGION_RAM};
    if (take_shortcut(cpu->paging.data_shortcuts[user], linear, 1, write, &at.address))
        return at;
    return translate_data(cpu, linear, write, user);
}

static ALWAYS_INLINE void report_access(Cpu *cpu, uint32_t linear, Physical at, unsigned size,
                                        bool write)
{
    Reports *reports = &cpu->reports;
    AccessList *list = write ? &reports->stores : &reports->loads;
    if (!list->end || list->end == list->entries + MAX_REPORTED)
        return;
    *list->end++ =
        (Access){.linear = linear,
                 .physical = at.address,
                 .insn = current_insn_number(cpu),
                 .region = at.region == REGION_ROM && !write ? REGION_RAM : at.region,
                 .quirks = (uint8_t)((crosses_dword(linear, size) ? QUIRK_CROSSES : 0) |
                                     (write && reports->dirtied_page ? QUIRK_DIRTIES_PAGE : 0)),
                 .size = (uint8_t)size};
    if (write && region_in_ram(at.region))
        list->end[-1].overwritten = load_value(cpu->ram + at.address, size_in_page(linear, size));
    reports->dirtied_page &= !write;
}

/* There is room for one such record, so the block ends with this instruction. */
static void report_spill(Cpu *cpu, uint32_t physical, unsigned size)
{
    cpu->reports.spill = (Access){.physical = physical,
                                  .insn = current_insn_number(cpu),
                                  .size = (uint8_t)size,
                                  .overwritten = load_value(cpu->ram + physical, size)};
    cpu->reports.any_facts = cpu->leave = true;
}

static ALWAYS_INLINE Parts begin_access(Cpu *cpu, uint32_t linear, unsigned size, bool write,
                                        bool user)
{
    Parts parts = {.first = locate(cpu, linear, write, user),
                   .first_size = MIN(size, 4 - linear % 4)};
    if (parts.first_size < size)
        parts.second = locate(cpu, linear + parts.first_size, write, user);
    if (UNLIKELY(cpu->careful))
        breakpoints_check_data(cpu, linear, size, write);
    report_access(cpu, linear, parts.first, size, write);
    return parts;
}

static NEVER_INLINE uint32_t read_parts(Cpu *cpu, uint32_t linear, unsigned size, bool user)
{
    Parts parts = begin_access(cpu, linear, size, false, user);
    uint32_t value = read_physical(cpu, parts.first, parts.first_size);
    if (parts.first_size < size)
        value |= read_physical(cpu, parts.second, size - parts.first_size) << 8 * parts.first_size;
    return value;
}

static NEVER_INLINE void write_parts(Cpu *cpu, uint32_t linear, uint32_t value, unsigned size,
                                     bool user)
{
    Parts parts = begin_access(cpu, linear, size, true, user);
    if (size_in_page(linear, size) < size && region_in_ram(parts.second.region))
        report_spill(cpu, parts.second.address, size - parts.first_size);
    write_physical(cpu, parts.first, value, parts.first_size);
    if (parts.first_size < size)
        write_physical(cpu, parts.second, value >> 8 * parts.first_size, size - parts.first_size);
}

/* The common case: plain RAM in one page, and no breakpoint to look for. */
static ALWAYS_INLINE bool begin_whole(Cpu *cpu, uint32_t linear, unsigned size, bool write,
                                      bool user, uint32_t *physical)
{
    if (cpu->careful ||
        !take_shortcut(cpu->paging.data_shortcuts[user], linear, size, write, physical))
        return false;
    report_access(cpu, linear, (Physical){*physical, REGION_RAM}, size, write);
    return true;
}

static ALWAYS_INLINE uint32_t read_linear(Cpu *cpu, uint32_t linear, unsigned size, bool user)
{
    uint32_t physical;
    return LIKELY(begin_whole(cpu, linear, size, false, user, &physical))
               ? load_value(cpu->ram + physical, size)
               : read_parts(cpu, linear, size, user);
}

static ALWAYS_INLINE void write_linear(Cpu *cpu, uint32_t linear, uint32_t value, unsigned size,
                                       bool user)
{
    uint32_t physical;
    if (LIKELY(begin_whole(cpu, linear, size, true, user, &physical)))
        write_ram(cpu, physical, value & size_mask(size), size);
    else
        write_parts(cpu, linear, value, size, user);
}

uint32_t read_system(Cpu *cpu, uint32_t linear, unsigned size)
{
    return read_linear(cpu, linear, size, false);
}

void write_system(Cpu *cpu, uint32_t linear, uint32_t value, unsigned size)
{
    write_linear(cpu, linear, value, size, false);
}

static bool unusual_segment_allows(const Cpu *cpu, const Segment *segment, uint32_t offset,
                                   unsigned size, bool write)
{
    if (in_protected_mode(cpu) && !(write ? is_writable(segment) : is_readable(segment)))
        return false;
    uint64_t last = (uint64_t)offset + size - 1;
    if (expands_down(segment))
        return offset > segment->limit && last <= segment_mask(segment);
    /* An access may wrap round a segment that spans everything. */
    return last <= segment->limit || segment->limit == UINT32_MAX;
}

static ALWAYS_INLINE bool segment_allows(const Cpu *cpu, const Segment *segment, uint32_t offset,
                                         unsigned size, bool write)
{
    return LIKELY(within_segment(segment, offset, size, write)) ||
           unusual_segment_allows(cpu, segment, offset, size, write);
}

static void check_alignment(Cpu *cpu, uint32_t linear, unsigned size)
{
    /* A far pointer or an x87 environment needs a dword's alignment, an 80-bit value a qword's. */
    unsigned alignment = size == 10 ? 8 : size > 10 ? (size % 4 ? 2 : 4) : size;
    if (cpu->cpl == 3 && cpu->cr0 & CR0_AM && cpu->eflags & FLAG_AC && linear % alignment)
        raise_fault_code(cpu, VECTOR_ALIGNMENT, 0);
}

static ALWAYS_INLINE uint32_t to_linear(Cpu *cpu, SegmentRegister name, uint32_t offset,
                                        unsigned size, bool write)
{
    const Segment *segment = &cpu->segments[name];
    if (!segment_allows(cpu, segment, offset, size, write))
        raise_fault_code(cpu, name == SS ? VECTOR_STACK : VECTOR_PROTECTION, 0);
    if (UNLIKELY(cpu->careful))
        check_alignment(cpu, segment->base + offset, size);
    return segment->base + offset;
}

uint32_t read_memory(Cpu *cpu, SegmentRegister segment, uint32_t offset, unsigned size)
{
    return read_linear(cpu, to_linear(cpu, segment, offset, size, false), size, cpu->cpl == 3);
}

void write_memory(Cpu *cpu, SegmentRegister segment, uint32_t offset, uint32_t value, unsigned size)
{
    write_linear(cpu, to_linear(cpu, segment, offset, size, true), value, size, cpu->cpl == 3);
}

void probe_write(Cpu *cpu, SegmentRegister segment, uint32_t offset, unsigned size)
{
    uint32_t linear = to_linear(cpu, segment, offset, size, true), last = linear + size - 1;
    locate(cpu, linear, true, cpu->cpl == 3);
    if (page_of(last) != page_of(linear))
        locate(cpu, page_of(last), true, cpu->cpl == 3);
}

/* An x87 operand moves in dwords, but a 16-bit environment, which is 14 bytes, in words. */
static unsigned part_of(unsigned size, unsigned done)
{
    enum { SHORT_ENVIRONMENT_BYTES = 14 };
    bool in_words = size >= SHORT_ENVIRONMENT_BYTES && size % 4 && done < SHORT_ENVIRONMENT_BYTES;
    return in_words ? 2 : MIN(size - done, 4);
}

void read_bytes(Cpu *cpu, SegmentRegister segment, uint32_t offset, uint8_t *bytes, unsigned size)
{
    uint32_t linear = to_linear(cpu, segment, offset, size, false);
    for (unsigned done = 0, part; done < size; done += part) {
        part = part_of(size, done);
        store_value(bytes + done, read_linear(cpu, linear + done, part, cpu->cpl == 3), part);
    }
}

void write_bytes(Cpu *cpu, SegmentRegister segment, uint32_t offset, const uint8_t *bytes,
                 unsigned size)
{
    probe_write(cpu, segment, offset, size);
    uint32_t linear = cpu->segments[segment].base + offset;
    for (unsigned done = 0, part; done < size; done += part) {
        part = part_of(size, done);
        write_linear(cpu, linear + done, load_value(bytes + done, part), part, cpu->cpl == 3);
    }
}

static uint32_t stack_top(Cpu *cpu, const Stack *stack, unsigned size, bool write)
{
    uint32_t offset = stack->esp & stack->mask;
    if (!segment_allows(cpu, stack->segment, offset, size, write))
        raise_fault_code(cpu, VECTOR_STACK, stack->fault_code);
    if (UNLIKELY(cpu->careful) && stack->user)
        check_alignment(cpu, stack->segment->base + offset, size);
    return stack->segment->base + offset;
}

void stack_push(Cpu *cpu, Stack *stack, uint32_t value, unsigned size)
{
    stack_skip(stack, -size);
    write_linear(cpu, stack_top(cpu, stack, size, true), value, size, stack->user);
}

uint32_t stack_pop(Cpu *cpu, Stack *stack, unsigned size)
{
    uint32_t value = read_linear(cpu, stack_top(cpu, stack, size, false), size, stack->user);
    stack_skip(stack, size);
    return value;
}
