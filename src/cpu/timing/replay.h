/*
 * Replays the memo, which is most of the work of exact timing, so it is inline in the run loop.
 *
 * The common questions have quick answers. Each gives up at anything but a plain hit, having done
 * nothing that caches_answer() will not do again.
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

static ALWAYS_INLINE bool try_fetch(Caches *caches, uint64_t stamp, uint32_t address, bool paged)
{
    size_t slot;
    if (paged) {
        if (!tags_try_use(&caches->tlb, address >> PAGE_BITS, stamp, &slot))
            return false;
        address = caches->tlb_frames[slot] | (address & PAGE_OFFSET);
    }
    return tags_try_use(&caches->code, address >> LINE_BITS, stamp, &slot);
}

/* In one comparison: it is this instruction's, it is to that region, and it has no quirk. */
static ALWAYS_INLINE bool is_plain(const Access *access, const Node *node, Region region)
{
    return LIKELY(access->summary == access_summary(node->argument & ARGUMENT_INSN, region));
}

static ALWAYS_INLINE bool try_translate(Caches *caches, uint64_t stamp, const Access *access,
                                        const Node *node, bool paged, uint32_t *outcome)
{
    size_t slot;
    *outcome = paged && (access->linear ^ node->argument) < PAGE_BYTES ? OUTCOME_CODE_PAGE : 0;
    return !paged || tags_try_use(&caches->tlb, access->linear >> PAGE_BITS, stamp, &slot);
}

static ALWAYS_INLINE bool try_load(Caches *caches, Cursor *cursor, const Node *node, bool paged,
                                   uint32_t *outcome)
{
    const Access *access = cursor->load;
    size_t slot;
    if (!is_plain(access, node, REGION_RAM) ||
        !try_translate(caches, cursor->stamp, access, node, paged, outcome) ||
        !tags_try_use(&caches->data, access->physical >> LINE_BITS, cursor->stamp, &slot))
        return false;
    cursor->current = cursor->load++;
    return true;
}

static ALWAYS_INLINE bool try_store(Cpu *cpu, Cursor *cursor, const Node *node, bool paged,
                                    uint32_t *outcome)
{
    Caches *caches = &cpu->timing.caches;
    const Access *access = cursor->store;
    uint32_t line = access->physical >> LINE_BITS;
    size_t slot;
    if (is_plain(access, node, REGION_RAM)) {
        if (!try_translate(caches, cursor->stamp, access, node, paged, outcome) ||
            UNLIKELY(tags_hold(&caches->code, line)) ||
            (!tags_try_use(&caches->data, line, cursor->stamp, &slot) &&
             UNLIKELY(tags_hold(&caches->data, line))))
            return false;
        *outcome |= caches_write_through(caches, access->physical);
    } else {
        if (!is_plain(access, node, REGION_VGA) ||
            !try_translate(caches, cursor->stamp, access, node, paged, outcome))
            return false;
        *outcome |= outcome_of_vga_store(cpu->memory->vga_packed, access->size);
    }
    cursor->current = cursor->store++;
    return true;
}

static ALWAYS_INLINE uint32_t answer_of(Cpu *cpu, Cursor *cursor, const Node *node, bool paged)
{
    Caches *caches = &cpu->timing.caches;
    uint32_t answer;
    cursor->stamp++;
    if (node->kind == NODE_FETCH) {
        if (try_fetch(caches, cursor->stamp, node->argument, paged))
            return 0;
    } else if (node->kind == NODE_LOAD) {
        if (try_load(caches, cursor, node, paged, &answer))
            return answer;
    } else if (node->kind == NODE_STORE) {
        if (try_store(cpu, cursor, node, paged, &answer))
            return answer;
    } else if (node->kind == NODE_FACTS) {
        return cpu->reports.facts[node->argument];
    }
    cursor_put_back(cpu, cursor);
    answer = caches_answer(cpu, node->question, node->argument);
    *cursor = cursor_take(cpu);
    return answer;
}

static ALWAYS_INLINE bool is_course_of(const Course *course, Stretch stretch)
{
    return course->extent == stretch.extent && course->block == stretch.block;
}

/* Times the stretch, or its first piece. Returns the number of the instruction after that. */
static ALWAYS_INLINE unsigned replay_piece(Cpu *cpu, Stretch stretch, bool paged)
{
    Memo *memo = &cpu->timing.memo;
    Course *course = memo_at(memo, *courses_like(memo->moment, stretch));
    if (UNLIKELY(!is_course_of(course, stretch))) {
        course = memo_find_course(memo, stretch);
        if (!course)
            return memo_explore(cpu, stretch, NULL, 0);
    }

    Node *node = course->nodes;
    Cursor cursor = cursor_take(cpu);
    for (; node->kind != NODE_END; node++) {
        uint32_t answer = answer_of(cpu, &cursor, node, paged);
        while (UNLIKELY(node->answer != answer)) {
            if (UNLIKELY(!node->link)) {
                cursor_put_back(cpu, &cursor);
                return memo_explore(cpu, stretch, node, answer);
            }
            node = memo_at(memo, node->link);
        }
    }
    cursor_put_back(cpu, &cursor);
    Tally *tally = memo_at(memo, node->tally);
    tally->uses++;
    memo->latest = tally->counts;
    memo->moment = memo_at(memo, node->moment);
    cpu->cycles += node->clocks;
    return node->number;
}

/* As memo_time(), for a caller that knows whether the block runs under paging. */
static ALWAYS_INLINE void replay(Cpu *cpu, Stretch stretch, bool paged)
{
    for (unsigned next; UNLIKELY((next = replay_piece(cpu, stretch, paged)) <= stretch_last(stretch));)
        stretch.extent += next - stretch_first(stretch);
}
