#include "cpu/timing/caches.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "cpu/timing/lookup.h"

enum { KIB = 1024 };

/* Clocks to a plane read's data, less its size and its place in the dword (main_memory.sv). */
enum { PLANE_READ_CLK = 5 };

static void tags_init(Tags *tags, uint32_t slots)
{
    *tags = (Tags){alloc_zeroed(slots * sizeof *tags->keys), alloc_zeroed(slots / WAYS),
                   slots / WAYS - 1};
}

static void tags_free(Tags *tags)
{
    free(tags->keys);
    free(tags->trees);
}

static void tags_serialize(Tags *tags, const char *name, State *state)
{
    state_enter(state, "%s", name);
    STATE_BUFFER(state, "keys", tags->keys, tags_slots(tags));
    STATE_BUFFER(state, "trees", tags->trees, tags_slots(tags) / WAYS);
    state_leave(state);
}

void caches_init(Caches *caches, const CpuParams *params, bool has_l2)
{
    *caches = (Caches){.has_l2 = has_l2};
    tags_init(&caches->code, params->l1_code_kib * KIB / LINE_BYTES);
    tags_init(&caches->data, params->l1_data_kib * KIB / LINE_BYTES);
    tags_init(&caches->tlb, params->tlb_entries);
    caches->tlb_frames = alloc_zeroed(params->tlb_entries * sizeof *caches->tlb_frames);
    l2_init(&caches->l2, params->l2_kib * KIB);
}

void caches_free(Caches *caches)
{
    tags_free(&caches->code);
    tags_free(&caches->data);
    tags_free(&caches->tlb);
    free(caches->tlb_frames);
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

    /* A shortcut reports ROM as RAM, and whether one was taken is the host's affair. */
    Access *current = &caches->current;
    if (current->region == REGION_ROM && !caches->current_is_store)
        current->region = REGION_RAM;
    state_enter(state, "current");
    STATE_FIELD(state, current, linear);
    STATE_FIELD(state, current, physical);
    STATE_FIELD(state, current, size);
    STATE_FIELD(state, current, region);
    state_require(state, current->size <= 4, "size");
    state_leave(state);
    STATE_FIELD(state, caches, current_is_store);
    STATE_FIELD(state, caches, last_stored_dword);
}

/* The data L1 gives up the whole set, without looking at its tags. */
void caches_dma_wrote(Caches *caches, uint32_t address, uint32_t size)
{
    for (uint32_t line = address >> LINE_BITS; line <= (address + size - 1) >> LINE_BITS; line++) {
        tags_drop(&caches->code, line);
        memset(caches->data.keys + (line & caches->data.set_mask) * WAYS, 0,
               WAYS * sizeof(uint32_t));
        if (caches->has_l2)
            l2_access(&caches->l2, line << LINE_BITS, true);
    }
}

static bool is_rom(uint32_t physical)
{
    return physical - MEMORY_ROM_START < MEMORY_ROM_BYTES || physical >= 0u - MEMORY_ROM_BYTES;
}

uint32_t caches_miss(Caches *caches, Tags *l1, uint32_t physical)
{
    tags_fill(l1, physical >> LINE_BITS);
    Job job = !caches->has_l2    ? JOB_L2_HIT
              : is_rom(physical) ? JOB_ROM
                                 : (Job)l2_access(&caches->l2, physical, false);
    return OUTCOME_L1_MISS | outcome_of_job(job, 0);
}

uint32_t caches_device(const Cpu *cpu, const Access *access, bool store)
{
    unsigned lane = access->physical % 4, size = MIN(access->size, 4 - lane);
    switch (access->region) {
    case REGION_UNCACHED: return outcome_of_job(JOB_UNCACHED, 0);
    case REGION_VGA:
        if (cpu->memory->vga_packed)
            return outcome_of_job(JOB_VGA_PACKED, 0);
        return outcome_of_job(JOB_VGA_PLANES, store ? 2 * size : PLANE_READ_CLK + size - lane);
    /* A read of the window has done its waiting by now. */
    case REGION_WINDOW: return store ? outcome_of_job(JOB_WINDOW, 0) : 0;
    default: return store ? OUTCOME_DROPPED : 0;
    }
}

static uint32_t walk_step(Cpu *cpu, uint32_t argument)
{
    Caches *caches = &cpu->timing.caches;
    uint32_t linear = argument & ARGUMENT_FOR_FETCH ? argument : caches->current.linear;
    Walk walk = paging_peek(cpu, linear);
    switch ((WalkStep)(argument & ARGUMENT_WALK_STEP)) {
    case WALK_READ_DIRECTORY:
        return lookup_l1_load(caches, walk.directory_entry_at) |
               (walk.directory_entry & PAGE_PRESENT ? 0 : OUTCOME_ABSENT);
    case WALK_READ_TABLE:
        return lookup_l1_load(caches, walk.table_entry_at) |
               (walk.table_entry & PAGE_PRESENT ? 0 : OUTCOME_ABSENT);
    case WALK_MARK_DIRECTORY: return lookup_l1_store(caches, walk.directory_entry_at);
    default:
        caches->tlb_frames[tags_fill(&caches->tlb, linear >> PAGE_BITS)] =
            page_of(walk.table_entry);
        return lookup_l1_store(caches, walk.table_entry_at);
    }
}

static uint32_t second_half(Cpu *cpu, uint32_t argument)
{
    Access *access = &cpu->timing.caches.current;
    uint32_t first = MIN(access->size, 4 - access->linear % 4);
    access->linear += first;
    access->physical += first;
    access->size -= (uint8_t)first;
    return lookup_current(cpu, argument, cpu->timing.caches.current_is_store);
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
    switch (question) {
    case ASK_LOAD: return lookup_next(cpu, argument, false);
    case ASK_STORE: return lookup_next(cpu, argument, true);
    case ASK_FETCH: return lookup_fetch(cpu, argument);
    case ASK_WALK: return walk_step(cpu, argument);
    case ASK_AGAIN: return lookup_current(cpu, 0, caches->current_is_store);
    case ASK_SECOND_HALF: return second_half(cpu, argument);
    case ASK_WRITE_BACK:
        caches->current_is_store = true;
        if (is_rom(caches->current.physical))
            caches->current.region = REGION_ROM;
        return lookup_current(cpu, argument, true);
    case ASK_FACTS: return cpu->reports.facts[argument] & ~(uint32_t)FACT_DIRTIED_PAGE;
    case ASK_STORED_LINE: return caches->current.linear & -(uint32_t)LINE_BYTES;
    case ASK_DDR_READ: return ddr_latency(cpu, argument, false);
    case ASK_DDR_WRITE: return ddr_latency(cpu, argument, true);
    case ASK_NOTHING: break;
    }
    return 0;
}
