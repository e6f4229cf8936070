#include "cpu/access.h"

#include "cpu/breakpoints.h"
#include "cpu/interrupt.h"
#include "cpu/segments.h"

NEVER_INLINE void cpu_write_ram(Cpu *cpu, uint32_t address, uint32_t value, unsigned size)
{
    bool changes = load_value(cpu->ram + address, size) != (value & size_mask(size));
    bool changes_code = changes && load_value(cpu->blocks.code_map + address, size);
    if (changes && cpu->insn && cpu->config.timing == TIMING_EXACT)
        cpu_stale_code_keep(cpu, address, size);
    store_value(cpu->ram + address, value, size);
    idle_note_store(&cpu->idle, address, value, size);
    if (changes_code)
        cpu_blocks_code_written(cpu, address, size);
}

/* The next two take 1 to 4 bytes within one dword. */
static uint32_t read_physical(Cpu *cpu, Physical at, unsigned size)
{
    switch (at.region) {
    case REGION_VGA: return read_vga(cpu, at.address, size) & size_mask(size);
    case REGION_WINDOW: return cpu_window_read(cpu, at.address % MEMORY_WINDOW_BYTES, size);
    case REGION_VOID: return size_mask(size);
    default: return load_value(cpu->ram + at.address, size);
    }
}

static void write_physical(Cpu *cpu, Physical at, uint32_t value, unsigned size)
{
    value &= size_mask(size);
    switch (at.region) {
    case REGION_VGA: write_vga(cpu, at.address, value, size); break;
    case REGION_WINDOW: cpu_window_write(cpu, at.address % MEMORY_WINDOW_BYTES, size, value); break;
    case REGION_ROM:
    case REGION_VOID: break;
    default: cpu_write_ram(cpu, at.address, value, size); break;
    }
}

/* An access as the bus makes it: one part, or two if it crosses a dword. */
typedef struct AccessParts {
    Physical first, second;
    unsigned first_size;
} AccessParts;

static ALWAYS_INLINE Physical locate(Cpu *cpu, uint32_t linear, bool write, bool user)
{
    Physical at = {.region = REGION_RAM};
    if (host_tlb_lookup(cpu->paging.host_data_tlb[user], linear, 1, write, &at.address))
        return at;
    return cpu_translate_data(cpu, linear, write, user);
}

static ALWAYS_INLINE void trace_access(Cpu *cpu, uint32_t linear, Physical at, unsigned size,
                                       bool write)
{
    ExecTrace *trace = &cpu->trace;
    AccessList *list = write ? &trace->stores : &trace->loads;
    if (!list->end || list->end == list->entries + MAX_TRACED)
        return;
    *list->end++ =
        (CpuAccess){.linear = linear,
                    .physical = at.address,
                    .insn = current_insn_number(cpu),
                    .region = at.region == REGION_ROM && !write ? REGION_RAM : at.region,
                    .flags = (uint8_t)((crosses_dword(linear, size) ? ACCESS_CROSSES : 0) |
                                       (write && trace->dirtied_page ? ACCESS_DIRTIES_PAGE : 0)),
                    .size = (uint8_t)size};
    if (write && region_in_ram(at.region))
        list->end[-1].overwritten = load_value(cpu->ram + at.address, size_in_page(linear, size));
    trace->dirtied_page &= !write;
}

/* There is room for one such record, so the block ends with this instruction. */
static void trace_spill(Cpu *cpu, uint32_t physical, unsigned size)
{
    cpu->trace.spill = (CpuAccess){.physical = physical,
                                   .insn = current_insn_number(cpu),
                                   .size = (uint8_t)size,
                                   .overwritten = load_value(cpu->ram + physical, size)};
    cpu->trace.needs_clearing = cpu->exit_block = true;
}

static ALWAYS_INLINE AccessParts begin_access(Cpu *cpu, uint32_t linear, unsigned size, bool write,
                                              bool user)
{
    AccessParts parts = {.first = locate(cpu, linear, write, user),
                         .first_size = MIN(size, 4 - linear % 4)};
    if (parts.first_size < size)
        parts.second = locate(cpu, linear + parts.first_size, write, user);
    /* A block's worst case allows for one access that crosses a page. */
    cpu->exit_block |= size_in_page(linear, size) < size;
    if (UNLIKELY(cpu->debug_checks))
        cpu_breakpoints_check_data(cpu, linear, size, write);
    if (is_filtered(cpu))
        cpu->exit_block |= cpu_filter_matches(&cpu->observation.filter,
                                              write ? WATCH_WRITES : WATCH_READS, linear, size);
    trace_access(cpu, linear, parts.first, size, write);
    return parts;
}

static NEVER_INLINE uint32_t read_parts(Cpu *cpu, uint32_t linear, unsigned size, bool user)
{
    AccessParts parts = begin_access(cpu, linear, size, false, user);
    uint32_t value = read_physical(cpu, parts.first, parts.first_size);
    if (parts.first_size < size)
        value |= read_physical(cpu, parts.second, size - parts.first_size) << 8 * parts.first_size;
    return value;
}

static NEVER_INLINE void write_parts(Cpu *cpu, uint32_t linear, uint32_t value, unsigned size,
                                     bool user)
{
    AccessParts parts = begin_access(cpu, linear, size, true, user);
    if (size_in_page(linear, size) < size && region_in_ram(parts.second.region))
        trace_spill(cpu, parts.second.address, size - parts.first_size);
    write_physical(cpu, parts.first, value, parts.first_size);
    if (parts.first_size < size)
        write_physical(cpu, parts.second, value >> 8 * parts.first_size, size - parts.first_size);
}

/* The common case: plain RAM in one page, and no breakpoint to look for. */
static ALWAYS_INLINE bool begin_whole(Cpu *cpu, uint32_t linear, unsigned size, bool write,
                                      bool user, uint32_t *physical)
{
    if (cpu->debug_checks ||
        !host_tlb_lookup(cpu->paging.host_data_tlb[user], linear, size, write, physical))
        return false;
    trace_access(cpu, linear, (Physical){*physical, REGION_RAM}, size, write);
    return true;
}

static ALWAYS_INLINE uint32_t read_linear(Cpu *cpu, uint32_t linear, unsigned size, bool user)
{
    uint32_t physical;
    return LIKELY(begin_whole(cpu, linear, size, false, user, &physical))
               ? load_value(cpu->ram + physical, size)
               : read_parts(cpu, linear, size, user);
}

/* Whether cpu_write_ram() has more to do than to store. Uncached code is not in the code map. */
static ALWAYS_INLINE bool is_store_watched(const Cpu *cpu, uint32_t physical, unsigned size)
{
    return load_value(cpu->blocks.code_map + physical, size) || cpu->idle.watching ||
           cpu->block == cpu->blocks.uncached;
}

static ALWAYS_INLINE void write_linear(Cpu *cpu, uint32_t linear, uint32_t value, unsigned size,
                                       bool user)
{
    uint32_t physical;
    if (UNLIKELY(!begin_whole(cpu, linear, size, true, user, &physical)))
        write_parts(cpu, linear, value, size, user);
    else if (UNLIKELY(is_store_watched(cpu, physical, size)))
        cpu_write_ram(cpu, physical, value & size_mask(size), size);
    else
        store_value(cpu->ram + physical, value, size);
}

uint32_t cpu_read_system(Cpu *cpu, uint32_t linear, unsigned size)
{
    return read_linear(cpu, linear, size, false);
}

void cpu_write_system(Cpu *cpu, uint32_t linear, uint32_t value, unsigned size)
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
        cpu_raise_fault_code(cpu, VECTOR_ALIGNMENT, 0);
}

static ALWAYS_INLINE uint32_t to_linear(Cpu *cpu, SegmentRegister name, uint32_t offset,
                                        unsigned size, bool write)
{
    const Segment *segment = &cpu->segments[name];
    if (!segment_allows(cpu, segment, offset, size, write))
        cpu_raise_fault_code(cpu, name == SS ? VECTOR_STACK : VECTOR_PROTECTION, 0);
    if (UNLIKELY(cpu->debug_checks))
        check_alignment(cpu, segment->base + offset, size);
    return segment->base + offset;
}

uint32_t cpu_read_memory(Cpu *cpu, SegmentRegister segment, uint32_t offset, unsigned size)
{
    return read_linear(cpu, to_linear(cpu, segment, offset, size, false), size, cpu->cpl == 3);
}

void cpu_write_memory(Cpu *cpu, SegmentRegister segment, uint32_t offset, uint32_t value,
                      unsigned size)
{
    write_linear(cpu, to_linear(cpu, segment, offset, size, true), value, size, cpu->cpl == 3);
}

void cpu_probe_write(Cpu *cpu, SegmentRegister segment, uint32_t offset, unsigned size)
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

void cpu_read_bytes(Cpu *cpu, SegmentRegister segment, uint32_t offset, uint8_t *bytes,
                    unsigned size)
{
    uint32_t linear = to_linear(cpu, segment, offset, size, false);
    for (unsigned done = 0, part; done < size; done += part) {
        part = part_of(size, done);
        store_value(bytes + done, read_linear(cpu, linear + done, part, cpu->cpl == 3), part);
    }
}

void cpu_write_bytes(Cpu *cpu, SegmentRegister segment, uint32_t offset, const uint8_t *bytes,
                     unsigned size)
{
    cpu_probe_write(cpu, segment, offset, size);
    uint32_t linear = cpu->segments[segment].base + offset;
    for (unsigned done = 0, part; done < size; done += part) {
        part = part_of(size, done);
        write_linear(cpu, linear + done, load_value(bytes + done, part), part, cpu->cpl == 3);
    }
}

static ALWAYS_INLINE uint32_t stack_top(Cpu *cpu, const Stack *stack, unsigned size, bool write)
{
    uint32_t offset = stack->esp & stack->mask;
    if (!segment_allows(cpu, stack->segment, offset, size, write))
        cpu_raise_fault_code(cpu, VECTOR_STACK, stack->fault_code);
    if (UNLIKELY(cpu->debug_checks) && stack->user)
        check_alignment(cpu, stack->segment->base + offset, size);
    return stack->segment->base + offset;
}

static ALWAYS_INLINE void push(Cpu *cpu, Stack *stack, uint32_t value, unsigned size)
{
    stack_skip(stack, -size);
    write_linear(cpu, stack_top(cpu, stack, size, true), value, size, stack->user);
}

static ALWAYS_INLINE uint32_t pop(Cpu *cpu, Stack *stack, unsigned size)
{
    uint32_t value = read_linear(cpu, stack_top(cpu, stack, size, false), size, stack->user);
    stack_skip(stack, size);
    return value;
}

/* A constant size halves the work. */
void cpu_stack_push(Cpu *cpu, Stack *stack, uint32_t value, unsigned size)
{
    if (size == 4)
        push(cpu, stack, value, 4);
    else
        push(cpu, stack, value, 2);
}

uint32_t cpu_stack_pop(Cpu *cpu, Stack *stack, unsigned size)
{
    return size == 4 ? pop(cpu, stack, 4) : pop(cpu, stack, 2);
}
