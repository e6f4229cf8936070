/* The three common questions to the caches, inline because a memo is little else. */
#pragma once

#include "cpu/core.h"

/* The rare outcomes, in caches.c. */
uint32_t caches_miss(Caches *caches, Tags *l1, uint32_t physical);
uint32_t caches_device(const Cpu *cpu, const Access *access, bool store);

static ALWAYS_INLINE uint32_t lookup_l1_load(Caches *caches, uint32_t physical)
{
    if (LIKELY(tags_use(&caches->data, physical >> LINE_BITS) != NO_SLOT))
        return 0;
    return caches_miss(caches, &caches->data, physical) |
           outcome_of_job(0, physical % LINE_BYTES / 4);
}

/* The L2 is asked now, though the store reaches it later and a load may pass it. */
static ALWAYS_INLINE uint32_t lookup_l1_store(Caches *caches, uint32_t physical)
{
    uint32_t outcome = caches->last_stored_dword == physical / 4 ? OUTCOME_SAME_DWORD : 0;
    caches->last_stored_dword = physical / 4;
    tags_use(&caches->data, physical >> LINE_BITS);
    if (UNLIKELY(tags_drop(&caches->code, physical >> LINE_BITS)))
        outcome |= OUTCOME_HIT_CODE;
    if (caches->has_l2)
        outcome |= outcome_of_job((Job)l2_access(&caches->l2, physical, true), 0);
    return outcome;
}

static ALWAYS_INLINE uint32_t lookup_current(Cpu *cpu, uint32_t argument, bool store)
{
    Caches *caches = &cpu->timing.caches;
    const Access *access = &caches->current;
    uint32_t outcome = access->linear % 4 + access->size > 4 ? OUTCOME_CROSSES : 0;
    if (argument & ARGUMENT_ACCESS_PAGED) {
        if ((access->linear ^ argument) < PAGE_BYTES)
            outcome |= OUTCOME_CODE_PAGE;
        if (UNLIKELY(tags_use(&caches->tlb, access->linear >> PAGE_BITS) == NO_SLOT))
            return outcome | OUTCOME_TLB_MISS;
    }
    if (UNLIKELY(access->region > (store ? REGION_RAM : REGION_ROM)))
        return outcome | caches_device(cpu, access, store);
    return outcome | (store ? lookup_l1_store(caches, access->physical)
                            : lookup_l1_load(caches, access->physical));
}

/* Where the microcode makes more accesses than the instruction did, the last is made again. */
static ALWAYS_INLINE uint32_t lookup_next(Cpu *cpu, uint32_t argument, bool store)
{
    Caches *caches = &cpu->timing.caches;
    AccessList *list = store ? &cpu->reports.stores : &cpu->reports.loads;
    unsigned insn = argument & ARGUMENT_INSN;
    const Access *next = list->unread;
    while (UNLIKELY(next->insn < insn))
        next++;
    if (LIKELY(next->insn == insn))
        caches->current = *next++;
    list->unread = next;
    caches->current_is_store = store;

    uint16_t *facts = &cpu->reports.facts[insn];
    if (store && UNLIKELY(*facts & FACT_DIRTIED_PAGE)) {
        *facts &= (uint16_t)~FACT_DIRTIED_PAGE;
        return OUTCOME_TLB_MISS; /* the entry must be marked, which takes a walk */
    }
    return lookup_current(cpu, argument, store);
}

static ALWAYS_INLINE uint32_t lookup_fetch(Cpu *cpu, uint32_t argument)
{
    Caches *caches = &cpu->timing.caches;
    uint32_t physical = argument;
    if (argument & ARGUMENT_PAGED) {
        int slot = tags_use(&caches->tlb, argument >> PAGE_BITS);
        if (UNLIKELY(slot == NO_SLOT))
            return OUTCOME_TLB_MISS;
        physical = caches->tlb_frames[slot] | (argument & PAGE_OFFSET);
    }
    physical &= cpu->memory->a20_mask;
    if (LIKELY(tags_use(&caches->code, physical >> LINE_BITS) != NO_SLOT))
        return 0;
    return caches_miss(caches, &caches->code, physical);
}
