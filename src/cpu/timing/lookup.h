/*
 * Quick answers to the three common questions, since replaying a memo is little else. Each gives
 * up at anything but a plain hit, having done nothing that caches_answer() will not do again.
 */
#pragma once

#include "cpu/core.h"

/* What changes with each question, kept where the compiler can hold it in registers. */
typedef struct Cursor {
    uint64_t stamp;
    const Access *load, *store, *current;
} Cursor;

static ALWAYS_INLINE Cursor cursor_take(const Cpu *cpu)
{
    return (Cursor){cpu->timing.caches.stamp, cpu->reports.loads.unread, cpu->reports.stores.unread,
                    &cpu->timing.caches.current};
}

static ALWAYS_INLINE void cursor_put_back(Cpu *cpu, const Cursor *cursor)
{
    cpu->timing.caches.stamp = cursor->stamp;
    cpu->reports.loads.unread = cursor->load;
    cpu->reports.stores.unread = cursor->store;
    cpu->timing.caches.current = *cursor->current;
}

static ALWAYS_INLINE bool try_fetch(Caches *caches, Cursor *cursor, uint32_t argument)
{
    size_t slot;
    cursor->stamp++;
    if (argument & ARGUMENT_PAGED) {
        if (!tags_try_use(&caches->tlb, argument >> PAGE_BITS, cursor->stamp, &slot))
            return false;
        argument = caches->tlb_frames[slot] | (argument & PAGE_OFFSET);
    }
    return tags_try_use(&caches->code, argument >> LINE_BITS, cursor->stamp, &slot);
}

static ALWAYS_INLINE bool try_translate(Caches *caches, Cursor *cursor, const Access *access,
                                        uint32_t argument, uint32_t *outcome)
{
    /* In one comparison: it is this instruction's, it is to RAM, and it has no quirk. */
    _Static_assert(REGION_RAM == 0 && offsetof(Access, size) == offsetof(Access, insn) + 3, "");
    if (UNLIKELY(bits(load_le32(&access->insn), 23, 0) != (argument & ARGUMENT_INSN)))
        return false;
    cursor->stamp++;
    if (!(argument & ARGUMENT_ACCESS_PAGED))
        return true;
    size_t slot;
    if (UNLIKELY((access->linear ^ argument) < PAGE_BYTES))
        *outcome = OUTCOME_CODE_PAGE;
    return tags_try_use(&caches->tlb, access->linear >> PAGE_BITS, cursor->stamp, &slot);
}

static ALWAYS_INLINE bool try_load(Caches *caches, Cursor *cursor, uint32_t argument,
                                   uint32_t *outcome)
{
    size_t slot;
    if (!try_translate(caches, cursor, cursor->load, argument, outcome) ||
        !tags_try_use(&caches->data, cursor->load->physical >> LINE_BITS, cursor->stamp, &slot))
        return false;
    cursor->current = cursor->load++;
    return true;
}

static ALWAYS_INLINE bool try_store(Caches *caches, Cursor *cursor, uint32_t argument,
                                    uint32_t *outcome)
{
    uint32_t physical = cursor->store->physical, line = physical >> LINE_BITS;
    size_t slot;
    if (!try_translate(caches, cursor, cursor->store, argument, outcome) ||
        UNLIKELY(tags_hold(&caches->code, line)) ||
        (!tags_try_use(&caches->data, line, cursor->stamp, &slot) &&
         tags_hold(&caches->data, line)))
        return false;
    cursor->current = cursor->store++;
    *outcome |= caches_write_through(caches, physical);
    return true;
}
