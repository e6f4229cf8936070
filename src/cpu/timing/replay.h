/*
 * Replays the memo, which is most of the work of exact timing, so it is inline in the run loop.
 *
 * The common questions have quick answers. Each gives up at anything but a plain hit, having done
 * nothing that caches_answer() will not do again.
 */
#pragma once

#include "cpu/core.h"

enum { HOST_LINE_BYTES = 64 };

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
    if (paged) {
        uint32_t page = address >> PAGE_BITS;
        if (!tags_try_use(&caches->tlb, page, stamp))
            return false;
        address = caches->tlb_frames[tags_hint(&caches->tlb, page)->slot] | (address & PAGE_OFFSET);
    }
    return tags_try_use(&caches->code, address >> LINE_BITS, stamp);
}

/* In one comparison: it is this instruction's, it is to that region, and it has no quirk. */
static ALWAYS_INLINE bool is_plain(const Access *access, const Node *node, Region region)
{
    return LIKELY(access->summary == access_summary(node->argument & ARGUMENT_INSN, region));
}

static ALWAYS_INLINE bool is_in_code_page(const Access *access, const Node *node, bool paged)
{
    return paged && (access->linear ^ node->argument) < PAGE_BYTES;
}

static ALWAYS_INLINE bool try_translate(Caches *caches, uint64_t stamp, const Access *access,
                                        const Node *node, bool paged, uint32_t *outcome)
{
    *outcome = is_in_code_page(access, node, paged) ? OUTCOME_CODE_PAGE : 0;
    return !paged || tags_try_use(&caches->tlb, access->linear >> PAGE_BITS, stamp);
}

static ALWAYS_INLINE bool try_load(Caches *caches, Cursor *cursor, const Node *node, bool paged,
                                   uint32_t *outcome)
{
    const Access *access = cursor->load;
    cursor->stamp++;
    if (!is_plain(access, node, REGION_RAM) ||
        !try_translate(caches, cursor->stamp, access, node, paged, outcome) ||
        !tags_try_use(&caches->data, access->physical >> LINE_BITS, cursor->stamp))
        return false;
    cursor->current = cursor->load++;
    return true;
}

static ALWAYS_INLINE bool try_store(Cpu *cpu, Cursor *cursor, const Node *node, bool paged,
                                    uint32_t *outcome)
{
    Caches *caches = &cpu->timing.caches;
    const Access *access = cursor->store;
    cursor->stamp++;
    uint32_t line = access->physical >> LINE_BITS;
    if (is_plain(access, node, REGION_RAM)) {
        if (!try_translate(caches, cursor->stamp, access, node, paged, outcome) ||
            UNLIKELY(tags_hold(&caches->code, line)) ||
            (!tags_try_use(&caches->data, line, cursor->stamp) &&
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
    if (node->kind == NODE_STORE) {
        if (try_store(cpu, cursor, node, paged, &answer))
            return answer;
    } else if (node->kind == NODE_FACTS) {
        return cpu->reports.facts[node->argument];
    } else if (node->kind == NODE_LOAD) {
        if (try_load(caches, cursor, node, paged, &answer))
            return answer;
    } else if (node->kind == NODE_FETCH) {
        if (try_fetch(caches, ++cursor->stamp, node->argument, paged))
            return 0;
    }
    cursor_put_back(cpu, cursor);
    answer = caches_answer(cpu, node->question, node->argument);
    *cursor = cursor_take(cpu);
    return answer;
}

/* Goes past the fetches and loads that hit again as they did before. */
static ALWAYS_INLINE Node *pass_hits(Caches *caches, Cursor *cursor, Node *node, bool paged)
{
    for (;; node++) {
        uint32_t answer;
        if (node->kind == NODE_FETCH_HIT) {
            if (UNLIKELY(!try_fetch(caches, ++cursor->stamp, node->argument, paged)))
                return node;
        } else if (node->kind != NODE_LOAD_HIT ||
                   UNLIKELY(is_in_code_page(cursor->load, node, paged) ||
                            !try_load(caches, cursor, node, paged, &answer))) {
            return node;
        }
    }
}

/* Times the stretch, or its first piece. Returns the instruction after that piece, or 0. */
static ALWAYS_INLINE unsigned replay_piece(Cpu *cpu, Stretch stretch, bool paged)
{
    Memo *memo = &cpu->timing.memo;
    Course *course = memo_at(memo, *courses_like(memo, stretch));
    if (UNLIKELY(course->stretch != stretch)) {
        course = memo_find_course(memo, stretch);
        if (!course)
            return memo_explore(cpu, stretch, NULL, 0);
    }

    memo->last_end->successor = place_in(memo, course);

    Node *node = course->nodes;
    Cursor cursor = cursor_take(cpu);
    for (; (node = pass_hits(&cpu->timing.caches, &cursor, node, paged))->kind != NODE_END;
         node++) {
        uint32_t answer = answer_of(cpu, &cursor, node, paged);
        if (LIKELY(node->answer == answer))
            continue;
        Node *fork = memo_at(memo, node->link);
        if (node->kind >= NODE_FACTS || !node->link || fork->answer != answer)
            fork = memo_find_fork(memo, node, answer);
        if (UNLIKELY(!fork)) {
            cursor_put_back(cpu, &cursor);
            return memo_explore(cpu, stretch, node, answer);
        }
        node = fork;
    }
    cursor_put_back(cpu, &cursor);

    /* The next block gives the host time to fetch these. */
    __builtin_prefetch(&memo->tables->moments[node->moment]);
    __builtin_prefetch(memo_at(memo, node->successor));
    __builtin_prefetch(memo_at(memo, node->successor + HOST_LINE_BYTES));
    memo->last_end = node;
    memo->tables->tally_uses[node->tally]++;
    memo->latest = node->tally;
    memo->moment = node->moment;
    cpu->cycles += node->clocks;
    return node->rest;
}

/* As memo_time(), for a caller that knows whether the block runs under paging. */
static ALWAYS_INLINE void replay(Cpu *cpu, Stretch stretch, bool paged)
{
    for (unsigned rest; UNLIKELY(rest = replay_piece(cpu, stretch, paged));)
        stretch = stretch_from(stretch, rest);
}
