#include "cpu/timing/caches.h"

#include "cpu/core.h"

enum { KIB = 1024 };

/* Clocks to a plane read's data, less its size and its place in the dword (main_memory.sv). */
enum { PLANE_READ_CLK = 5 };

void caches_init(Caches *caches, const CpuParams *params, const Profile *profile)
{
    caches->has_l2 = profile->has_l2;
    caches->fill_beats = profile->fill_beats;
    caches->stamp = FIRST_STAMP;
    tags_init(&caches->code, params->l1_code_kib * KIB / LINE_BYTES);
    tags_init(&caches->data, params->l1_data_kib * KIB / LINE_BYTES);
    tags_init(&caches->tlb, params->tlb_entries);
    l2_init(&caches->l2, params->l2_kib * KIB);
}

void caches_free(Caches *caches)
{
    l2_free(&caches->l2);
}

void caches_serialize(Caches *caches, State *state)
{
    tags_serialize(&caches->code, "l1_code", state);
    tags_serialize(&caches->data, "l1_data", state);
    tags_serialize(&caches->tlb, "tlb", state);
    STATE_BUFFER(state, "tlb_frames", caches->tlb_frames, tags_slots(&caches->tlb));
    state_enter(state, "l2");
    l2_serialize(&caches->l2, state);
    state_leave(state);

    Access *current = &caches->current;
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
}

/* The data L1 gives up the whole set, without looking at its tags. */
void caches_dma_wrote(Caches *caches, uint32_t address, uint32_t size)
{
    for (uint32_t line = address >> LINE_BITS; line <= (address + size - 1) >> LINE_BITS; line++) {
        tags_drop(&caches->code, line);
        tags_drop_set(&caches->data, line);
        if (caches->has_l2)
            l2_access(&caches->l2, line << LINE_BITS, true);
    }
}

static uint32_t miss(Caches *caches, Tags *l1, uint32_t physical)
{
    tags_fill(l1, physical >> LINE_BITS, caches->stamp);
    Job job = !caches->has_l2           ? JOB_L2_HIT
              : caches_is_rom(physical) ? JOB_ROM
                                        : (Job)l2_access(&caches->l2, physical, false);
    return OUTCOME_L1_MISS | outcome_of_job(job, 0);
}

static uint32_t device_outcome(const Cpu *cpu, const Access *access, bool store)
{
    unsigned lane = access->physical % 4, size = MIN(access->size, 4 - lane);
    switch (access->region) {
    case REGION_UNCACHED: return outcome_of_job(JOB_UNCACHED, 0);
    case REGION_VGA:
        if (store)
            return outcome_of_vga_store(cpu->memory->vga_packed, size);
        return cpu->memory->vga_packed
                   ? outcome_of_job(JOB_VGA_PACKED, 0)
                   : outcome_of_job(JOB_VGA_PLANES, PLANE_READ_CLK + size - lane);
    /* A read of the window has done its waiting by now. */
    case REGION_WINDOW: return store ? outcome_of_job(JOB_WINDOW, 0) : 0;
    default: return store ? OUTCOME_DROPPED : 0;
    }
}

static uint32_t load_from_l1(Caches *caches, uint32_t physical)
{
    if (tags_use(&caches->data, physical >> LINE_BITS, caches->stamp) != NO_SLOT)
        return 0;
    return miss(caches, &caches->data, physical) |
           outcome_of_job(0, physical / 4 % caches->fill_beats);
}

static uint32_t store_to_l1(Caches *caches, uint32_t physical)
{
    tags_use(&caches->data, physical >> LINE_BITS, caches->stamp);
    bool hit_code = tags_drop(&caches->code, physical >> LINE_BITS);
    return caches_write_through(caches, physical) | (hit_code ? OUTCOME_HIT_CODE : 0);
}

static uint32_t access_current(Cpu *cpu, uint32_t argument, bool store)
{
    Caches *caches = &cpu->timing.caches;
    const Access *access = &caches->current;
    uint32_t outcome = crosses_dword(access->linear, access->size) ? OUTCOME_CROSSES : 0;
    if (argument & ARGUMENT_ACCESS_PAGED) {
        if ((access->linear ^ argument) < PAGE_BYTES)
            outcome |= OUTCOME_CODE_PAGE;
        if (tags_use(&caches->tlb, access->linear >> PAGE_BITS, caches->stamp) == NO_SLOT)
            return outcome | OUTCOME_TLB_MISS;
    }
    if (access->region != REGION_RAM || (store && caches_is_rom(access->physical) &&
                                         !memory_is_vga_bios_ram(cpu->memory, access->physical)))
        return outcome | device_outcome(cpu, access, store);
    return outcome |
           (store ? store_to_l1(caches, access->physical) : load_from_l1(caches, access->physical));
}

/* Where the microcode makes more accesses than the instruction did, the last is made again. */
static uint32_t access_next(Cpu *cpu, uint32_t argument, bool store)
{
    AccessList *list = store ? &cpu->reports.stores : &cpu->reports.loads;
    unsigned insn = argument & ARGUMENT_INSN;
    while (list->unread->insn < insn)
        list->unread++;
    if (list->unread->insn == insn) {
        cpu->timing.caches.current = *list->unread++;
        /* Marking a page as dirty takes a walk. */
        if (cpu->timing.caches.current.quirks & QUIRK_DIRTIES_PAGE)
            return OUTCOME_TLB_MISS;
    }
    return access_current(cpu, argument, store);
}

static uint32_t fetch(Caches *caches, uint32_t argument)
{
    uint32_t physical = argument;
    if (argument & ARGUMENT_PAGED) {
        int slot = tags_use(&caches->tlb, argument >> PAGE_BITS, caches->stamp);
        if (slot == NO_SLOT)
            return OUTCOME_TLB_MISS;
        physical = caches->tlb_frames[slot] | (argument & PAGE_OFFSET);
    }
    return tags_use(&caches->code, physical >> LINE_BITS, caches->stamp) == NO_SLOT
               ? miss(caches, &caches->code, physical)
               : 0;
}

static uint32_t walk_step(Cpu *cpu, uint32_t argument)
{
    Caches *caches = &cpu->timing.caches;
    uint32_t linear = argument & ARGUMENT_FOR_FETCH ? argument : caches->current.linear;
    Walk walk =
        paging_peek_after(cpu, linear, bits(argument, PAGE_BITS - 1, ARGUMENT_WALK_INSN_SHIFT));
    switch ((WalkStep)(argument & ARGUMENT_WALK_STEP)) {
    case WALK_READ_DIRECTORY:
        return load_from_l1(caches, walk.directory_entry_at) |
               (walk.directory_entry & PAGE_PRESENT ? 0 : OUTCOME_ABSENT);
    case WALK_READ_TABLE:
        return load_from_l1(caches, walk.table_entry_at) |
               (walk.table_entry & PAGE_PRESENT ? 0 : OUTCOME_ABSENT);
    case WALK_MARK_DIRECTORY: return store_to_l1(caches, walk.directory_entry_at);
    default:
        caches->tlb_frames[tags_fill(&caches->tlb, linear >> PAGE_BITS, caches->stamp)] =
            page_of(walk.table_entry);
        return store_to_l1(caches, walk.table_entry_at);
    }
}

static uint32_t second_half(Cpu *cpu, uint32_t argument)
{
    Access *access = &cpu->timing.caches.current;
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

uint32_t caches_answer(Cpu *cpu, Question question, uint32_t argument)
{
    Caches *caches = &cpu->timing.caches;
    caches->stamp++;
    switch (question) {
    case ASK_LOAD: return access_next(cpu, argument, false);
    case ASK_STORE: return access_next(cpu, argument, true);
    case ASK_FETCH: return fetch(caches, argument);
    case ASK_WALK: return walk_step(cpu, argument);
    case ASK_AGAIN: return access_current(cpu, 0, argument & ARGUMENT_STORE);
    case ASK_SECOND_HALF: return second_half(cpu, argument);
    case ASK_WRITE_BACK: return access_current(cpu, argument, true);
    case ASK_FACTS: return cpu->reports.facts[argument];
    case ASK_STORED_LINE: return caches->current.linear & -(uint32_t)LINE_BYTES;
    case ASK_DDR_READ: return ddr_latency(cpu, argument, false);
    case ASK_DDR_WRITE: return ddr_latency(cpu, argument, true);
    }
    return 0;
}
