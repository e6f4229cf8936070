/*
 * Quick answers to the three common questions, since replaying a memo is little else. Each gives
 * up at anything but a plain hit, having done nothing that caches_answer() will not do again.
 */
#pragma once

#include "cpu/core.h"

static ALWAYS_INLINE bool try_fetch(Caches *caches, uint32_t argument)
{
    size_t slot;
    if (argument & ARGUMENT_PAGED) {
        if (!tags_try_use(&caches->tlb, argument >> PAGE_BITS, &slot))
            return false;
        argument = caches->tlb_frames[slot] | (argument & PAGE_OFFSET);
    }
    return tags_try_use(&caches->code, argument >> LINE_BITS, &slot);
}

static ALWAYS_INLINE bool try_translate(Caches *caches, const Access *access, uint32_t argument,
                                        uint32_t *outcome)
{
    if (UNLIKELY(access->insn != (uint8_t)argument) || UNLIKELY(access->region != REGION_RAM) ||
        UNLIKELY(access->quirks))
        return false;
    *outcome = 0;
    if (!(argument & ARGUMENT_ACCESS_PAGED))
        return true;
    size_t slot;
    *outcome = (access->linear ^ argument) < PAGE_BYTES ? OUTCOME_CODE_PAGE : 0;
    return tags_try_use(&caches->tlb, access->linear >> PAGE_BITS, &slot);
}

static ALWAYS_INLINE bool try_load(Cpu *cpu, uint32_t argument, uint32_t *outcome)
{
    Caches *caches = &cpu->timing.caches;
    const Access *access = cpu->reports.loads.unread;
    size_t slot;
    if (!try_translate(caches, access, argument, outcome) ||
        !tags_try_use(&caches->data, access->physical >> LINE_BITS, &slot))
        return false;
    cpu->reports.loads.unread = access + 1;
    caches->current = *access;
    return true;
}

static ALWAYS_INLINE bool try_store(Cpu *cpu, uint32_t argument, uint32_t *outcome)
{
    Caches *caches = &cpu->timing.caches;
    const Access *access = cpu->reports.stores.unread;
    uint32_t physical = access->physical, line = physical >> LINE_BITS;
    size_t slot;
    if (!try_translate(caches, access, argument, outcome) ||
        UNLIKELY(tags_hold(&caches->code, line)) ||
        (!tags_try_use(&caches->data, line, &slot) && tags_hold(&caches->data, line)))
        return false;
    cpu->reports.stores.unread = access + 1;
    caches->current = *access;
    *outcome |= caches_write_through(caches, physical);
    return true;
}
