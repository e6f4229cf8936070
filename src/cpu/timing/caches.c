#include "cpu/timing/caches.h"

#include "cpu/core.h"
#include "cpu/inspect.h"
#include "cpu/timing/latencies.h"

enum { KIB = 1024 };

void cpu_caches_init(Caches *caches, const CpuParams *params, RtlRules rules)
{
    caches->rules = rules;
    caches->stamp = FIRST_STAMP;
    cpu_tags_init(&caches->code, params->l1_code_kib * KIB / L1_LINE_BYTES);
    cpu_tags_init(&caches->data, params->l1_data_kib * KIB / L1_LINE_BYTES);
    cpu_tags_init(&caches->tlb, params->tlb_entries);
    l2_init(&caches->l2, params->l2_kib * KIB);
}

void cpu_caches_serialize(Caches *caches, State *state)
{
    cpu_tags_serialize(&caches->code, "l1_code", state);
    cpu_tags_serialize(&caches->data, "l1_data", state);
    cpu_tags_serialize(&caches->tlb, "tlb", state);
    STATE_BUFFER(state, "tlb_frames", caches->tlb_frames, tags_slots(&caches->tlb));
    STATE_ARRAY(state, caches, early_tlb);
    state_enter(state, "l2");
    l2_serialize(&caches->l2, state);
    state_leave(state);

    CpuAccess *current = &caches->current;
    state_enter(state, "current");
    STATE_FIELD(state, current, linear);
    STATE_FIELD(state, current, physical);
    STATE_FIELD(state, current, size);
    uint8_t region = current->region;
    STATE_VALUE(state, "region", region);
    current->region = region;
    state_require(state, current->size <= 4, "size");
    state_leave(state);
    STATE_FIELD(state, caches, last_stored_dword);
    STATE_FIELD(state, caches, last_code_miss);
}

void cpu_caches_flush_tlb(Cpu *cpu)
{
    Caches *caches = &cpu->timing.caches;
    uint32_t page = cpu->trace.flushed_page;
    if (page == FLUSHED_ALL) {
        cpu_tags_clear(&caches->tlb);
        memset(caches->early_tlb, 0xFF, sizeof caches->early_tlb);
    } else if (page != FLUSHED_NOTHING) {
        cpu_tags_drop(&caches->tlb, page);
        caches->early_tlb[page % EARLY_TLB_ENTRIES] = NO_KEY;
    }
    cpu->trace.flushed_page = FLUSHED_NOTHING;
}

static void fill_early_tlb(Caches *caches, uint32_t linear)
{
    caches->early_tlb[(linear >> PAGE_BITS) % EARLY_TLB_ENTRIES] = linear >> PAGE_BITS;
}

/* The data L1 gives up the whole set, without looking at its tags. */
void cpu_caches_dma_wrote(Caches *caches, uint32_t address, uint32_t size)
{
    for (uint32_t line = address >> L1_LINE_BITS; line <= (address + size - 1) >> L1_LINE_BITS;
         line++) {
        cpu_tags_drop(&caches->code, line);
        cpu_tags_drop_set(&caches->data, line);
        if (caches->rules & RULE_L2)
            l2_access(&caches->l2, line << L1_LINE_BITS, true);
    }
}

bool cpu_bypasses_l2(uint32_t physical)
{
    return memory_in_rom_area(physical) || physical >= 0u - MEMORY_ROM_BYTES;
}

static uint32_t miss(Caches *caches, Tags *l1, uint32_t physical)
{
    cpu_tags_fill(l1, physical >> L1_LINE_BITS, caches->stamp);
    BusCycle cycle = !(caches->rules & RULE_L2) ? BUS_L2_HIT
                     : cpu_bypasses_l2(physical)
                         ? BUS_ROM
                         : (BusCycle)l2_access(&caches->l2, physical, false);
    return OUTCOME_L1_MISS | outcome_of_cycle(cycle, 0);
}

uint32_t cpu_vga_store_outcome(const Cpu *cpu, unsigned size)
{
    return cpu->memory->vga_packed ? outcome_of_cycle(BUS_VGA_PACKED, 0)
                                   : outcome_of_cycle(BUS_VGA_PLANES, PLANE_WRITE_BYTE_CLK * size);
}

/* The L2's tags are updated now, although the store reaches it later and a load may overtake it. */
uint32_t cpu_caches_write_through(Caches *caches, uint32_t physical)
{
    uint32_t outcome = caches->last_stored_dword == physical / 4 ? OUTCOME_SAME_DWORD : 0;
    caches->last_stored_dword = physical / 4;
    return caches->rules & RULE_L2
               ? outcome | outcome_of_cycle((BusCycle)l2_access(&caches->l2, physical, true), 0)
               : outcome;
}

static uint32_t device_outcome(const Cpu *cpu, const CpuAccess *access, bool store)
{
    unsigned lane = access->physical % 4, size = MIN(access->size, 4 - lane);
    switch (access->region) {
    case REGION_UNCACHED: return outcome_of_cycle(BUS_UNCACHED, 0);
    case REGION_VGA:
        if (store)
            return cpu_vga_store_outcome(cpu, size);
        return cpu->memory->vga_packed
                   ? outcome_of_cycle(BUS_VGA_PACKED, 0)
                   : outcome_of_cycle(BUS_VGA_PLANES, PLANE_READ_CLK + size - lane);
    /* A read of the window has done its waiting by now. */
    case REGION_WINDOW: return store ? outcome_of_cycle(BUS_WINDOW, 0) : 0;
    default: return store ? OUTCOME_DROPPED : 0;
    }
}

static uint32_t load_from_l1(Caches *caches, uint32_t physical)
{
    if (cpu_tags_use(&caches->data, physical >> L1_LINE_BITS, caches->stamp) != NO_SLOT)
        return 0;
    return miss(caches, &caches->data, physical) |
           outcome_of_cycle(0, physical / 4 % fill_beats(caches->rules));
}

/* A store drops its line from the code L1, unless that is being filled: then the fill is patched.
 */
static uint32_t store_to_l1(Caches *caches, uint32_t physical, bool filling)
{
    cpu_tags_use(&caches->data, physical >> L1_LINE_BITS, caches->stamp);
    bool hit_code = (filling && caches->last_code_miss == physical >> L1_LINE_BITS) ||
                    cpu_tags_drop(&caches->code, physical >> L1_LINE_BITS);
    return cpu_caches_write_through(caches, physical) | (hit_code ? OUTCOME_HIT_CODE : 0);
}

static uint32_t access_current(Cpu *cpu, uint32_t argument, bool store)
{
    Caches *caches = &cpu->timing.caches;
    const CpuAccess *access = &caches->current;
    uint32_t outcome = crosses_dword(access->linear, access->size) ? OUTCOME_CROSSES : 0;
    if (argument & ARGUMENT_ACCESS_PAGED) {
        if ((access->linear ^ argument) < PAGE_BYTES)
            outcome |= OUTCOME_CODE_PAGE;
        if (cpu_tags_use(&caches->tlb, access->linear >> PAGE_BITS, caches->stamp) == NO_SLOT)
            return outcome | OUTCOME_TLB_MISS;
    }
    if (access->region != REGION_RAM || (store && cpu_bypasses_l2(access->physical) &&
                                         !memory_is_vga_bios_ram(cpu->memory, access->physical)))
        return outcome | device_outcome(cpu, access, store);
    return outcome | (store ? store_to_l1(caches, access->physical, argument & ARGUMENT_FILLING)
                            : load_from_l1(caches, access->physical));
}

/* The instruction's next access in a list, or NULL if the microcode makes more than it did. */
static const CpuAccess *next_in(AccessList *list, uint32_t argument)
{
    while (list->unread->insn < (argument & ARGUMENT_INSN))
        list->unread++;
    return list->unread->insn == (argument & ARGUMENT_INSN) ? list->unread : NULL;
}

/* Where there is no next access, the last is made again. */
static uint32_t access_next(Cpu *cpu, uint32_t argument, bool store, bool consume)
{
    AccessList *list = store ? &cpu->trace.stores : &cpu->trace.loads;
    const CpuAccess *access = next_in(list, argument);
    if (access) {
        cpu->timing.caches.current = *access;
        list->unread += consume;
        /* Marking a page as dirty takes a walk. */
        if (access->flags & ACCESS_DIRTIES_PAGE)
            return OUTCOME_TLB_MISS;
    }
    return access_current(cpu, argument, store);
}

bool cpu_caches_refuse_early(const Caches *caches, const CpuAccess *access, uint32_t argument)
{
    uint32_t set_bits = caches->data.set_mask << L1_LINE_BITS;
    uint32_t difference = access->physical ^ 4 * caches->last_stored_dword;
    return (argument & ARGUMENT_IF_OTHER_SET && !(difference & set_bits)) ||
           (argument & ARGUMENT_IF_SAME_DWORD && difference & (set_bits | (L1_LINE_BYTES - 4)));
}

/* A look at the tags that changes nothing, not even the order of replacement. */
static bool hits_early(const Caches *caches, const CpuAccess *access, uint32_t argument)
{
    uint32_t page = access->linear >> PAGE_BITS;
    bool translated = caches->rules & RULE_EARLY_TLB
                          ? caches->early_tlb[page % EARLY_TLB_ENTRIES] == page
                          : tags_hold(&caches->tlb, page);
    return (translated || !(argument & ARGUMENT_ACCESS_PAGED)) && access->region == REGION_RAM &&
           !(access->flags & ACCESS_CROSSES) &&
           tags_hold(&caches->data, access->physical >> L1_LINE_BITS);
}

static EarlyResult early_load(Cpu *cpu, uint32_t argument, bool modifies)
{
    Caches *caches = &cpu->timing.caches;
    const CpuAccess *access = next_in(&cpu->trace.loads, argument);
    if (!access)
        return EARLY_MISS;
    if (cpu_caches_refuse_early(caches, access, argument))
        return EARLY_REFUSED;
    /* A read of the Voodoo has done its waiting by now. */
    bool hit =
        hits_early(caches, access, argument) || (access->region == REGION_WINDOW && !modifies);
    const CpuAccess *store = modifies ? next_in(&cpu->trace.stores, argument) : NULL;
    if (modifies && (!hit || !store || store->flags || store->region != REGION_RAM))
        return EARLY_MISS;
    caches->current = *cpu->trace.loads.unread++;
    return hit ? EARLY_HIT : EARLY_MISS;
}

static uint32_t slow_load(Cpu *cpu, uint32_t argument)
{
    uint32_t outcome = access_current(cpu, argument, false);
    if (argument & ARGUMENT_ACCESS_PAGED && !(outcome & OUTCOME_TLB_MISS))
        fill_early_tlb(&cpu->timing.caches, cpu->timing.caches.current.linear);
    return outcome;
}

static uint32_t fetch(Caches *caches, uint32_t argument)
{
    uint32_t physical = argument;
    if (argument & ARGUMENT_PAGED) {
        int slot = cpu_tags_use(&caches->tlb, argument >> PAGE_BITS, caches->stamp);
        if (slot == NO_SLOT)
            return OUTCOME_TLB_MISS;
        physical = caches->tlb_frames[slot] | (argument & PAGE_OFFSET);
    }
    if (cpu_tags_use(&caches->code, physical >> L1_LINE_BITS, caches->stamp) != NO_SLOT)
        return 0;
    if (argument & ARGUMENT_DURING_SNOOP &&
        (physical ^ 4 * caches->last_stored_dword) < L1_LINE_BYTES)
        return OUTCOME_HIT_CODE;
    caches->last_code_miss = physical >> L1_LINE_BITS;
    return miss(caches, &caches->code, physical);
}

static uint32_t walk_step(Cpu *cpu, uint32_t argument)
{
    Caches *caches = &cpu->timing.caches;
    uint32_t linear = argument & ARGUMENT_FOR_FETCH ? argument : caches->current.linear;
    Walk walk =
        cpu_paging_peek_after(cpu, linear, bits(argument, PAGE_BITS - 1, ARGUMENT_WALK_INSN_SHIFT));
    switch (argument & ARGUMENT_WALK_STEP) {
    case WALK_READ_DIRECTORY:
        return load_from_l1(caches, walk.directory_entry_at) |
               (walk.directory_entry & PAGE_PRESENT ? 0 : OUTCOME_ABSENT);
    case WALK_READ_TABLE:
        return load_from_l1(caches, walk.table_entry_at) |
               (walk.table_entry & PAGE_PRESENT ? 0 : OUTCOME_ABSENT);
    case WALK_MARK_DIRECTORY: return store_to_l1(caches, walk.directory_entry_at, false);
    default:
        fill_early_tlb(caches, linear);
        caches->tlb_frames[cpu_tags_fill(&caches->tlb, linear >> PAGE_BITS, caches->stamp)] =
            page_of(walk.table_entry);
        return store_to_l1(caches, walk.table_entry_at, false);
    }
}

static uint32_t second_half(Cpu *cpu, uint32_t argument)
{
    CpuAccess *access = &cpu->timing.caches.current;
    uint32_t first = MIN(access->size, 4 - access->linear % 4);
    access->linear += first;
    access->physical += first;
    access->size -= (uint8_t)first;
    return access_current(cpu, argument, argument & ARGUMENT_STORE);
}

static uint32_t ddr_latency(Cpu *cpu, uint32_t argument, bool write)
{
    const MemoryPort *ddr = &cpu->pins.ddr;
    return ddr->request(ddr->context, clock_of_cycle(cpu, cpu->cycles + argument / 8), write,
                        argument % 8);
}

NEVER_INLINE FLATTEN uint32_t cpu_caches_probe(Cpu *cpu, ProbeKind kind, uint32_t argument)
{
    Caches *caches = &cpu->timing.caches;
    caches->stamp++;
    switch (kind) {
    case PROBE_LOAD: return access_next(cpu, argument, false, true);
    case PROBE_LOAD_AHEAD: return access_next(cpu, argument, false, false);
    case PROBE_STORE:
    case PROBE_FAST_STORE: return access_next(cpu, argument, true, true);
    case PROBE_EARLY_LOAD: return early_load(cpu, argument, false);
    case PROBE_EARLY_RMW: return early_load(cpu, argument, true);
    case PROBE_FLUSH_TLB: cpu_caches_flush_tlb(cpu); break;
    case PROBE_SLOW_LOAD: return slow_load(cpu, argument);
    case PROBE_FETCH: return fetch(caches, argument);
    case PROBE_WALK: return walk_step(cpu, argument);
    case PROBE_AGAIN: return access_current(cpu, 0, argument & ARGUMENT_STORE);
    case PROBE_SECOND_HALF: return second_half(cpu, argument);
    case PROBE_WRITE_BACK: return access_current(cpu, argument, true);
    case PROBE_DYNAMIC: return cpu->trace.dynamic[argument];
    case PROBE_STORED_LINE: return caches->current.linear & -(uint32_t)L1_LINE_BYTES;
    case PROBE_DDR_READ: return ddr_latency(cpu, argument, false);
    case PROBE_DDR_WRITE: return ddr_latency(cpu, argument, true);
    }
    return 0;
}
