/*
 * A hit in the memo: walks a decision tree (memo.h). This is most of the work of exact timing.
 *
 * The common probes have fast paths here. Each handles only a hit, and otherwise gives up having
 * done nothing that cpu_caches_probe() will not do again.
 */
#include "cpu/timing/memo_tree.h"

enum { MAX_TREES_IN_BUCKET = 128 };

/* What every probe changes, copied to where the compiler can keep it in registers. */
typedef struct ProbeCursor {
    uint64_t stamp;
    const CpuAccess *load, *store, *current;
} ProbeCursor;

static ALWAYS_INLINE ProbeCursor load_cursor(const Cpu *cpu)
{
    return (ProbeCursor){cpu->timing.caches.stamp, cpu->trace.loads.unread,
                         cpu->trace.stores.unread, &cpu->timing.caches.current};
}

static ALWAYS_INLINE void store_cursor(Cpu *cpu, const ProbeCursor *cursor)
{
    cpu->timing.caches.stamp = cursor->stamp;
    cpu->trace.loads.unread = cursor->load;
    cpu->trace.stores.unread = cursor->store;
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
    return tags_try_use(&caches->code, address >> L1_LINE_BITS, stamp);
}

/* One comparison: the access is the probed instruction's, is to that region, and has no flag. */
static ALWAYS_INLINE bool is_simple(const CpuAccess *access, uint32_t argument, Region region)
{
    return LIKELY(access->summary == access_summary(argument & ARGUMENT_INSN, region));
}

static ALWAYS_INLINE bool is_in_code_page(const CpuAccess *access, uint32_t argument, bool paged)
{
    return paged && (access->linear ^ argument) < PAGE_BYTES;
}

static ALWAYS_INLINE bool try_translate(Caches *caches, uint64_t stamp, const CpuAccess *access,
                                        uint32_t argument, bool paged, uint32_t *outcome)
{
    *outcome = is_in_code_page(access, argument, paged) ? OUTCOME_CODE_PAGE : 0;
    return !paged || tags_try_use(&caches->tlb, access->linear >> PAGE_BITS, stamp);
}

static ALWAYS_INLINE bool try_load(Caches *caches, ProbeCursor *cursor, uint32_t argument,
                                   bool paged, uint32_t *outcome)
{
    const CpuAccess *access = cursor->load;
    cursor->stamp++;
    if (!is_simple(access, argument, REGION_RAM) ||
        !try_translate(caches, cursor->stamp, access, argument, paged, outcome) ||
        !tags_try_use(&caches->data, access->physical >> L1_LINE_BITS, cursor->stamp))
        return false;
    cursor->current = cursor->load++;
    return true;
}

static ALWAYS_INLINE bool try_early_load(const Caches *caches, ProbeCursor *cursor,
                                         uint32_t argument, bool paged)
{
    const CpuAccess *access = cursor->load;
    uint32_t page = access->linear >> PAGE_BITS, line = access->physical >> L1_LINE_BITS;
    if (!is_simple(access, argument, REGION_RAM) ||
        UNLIKELY(paged && caches->early_tlb[page % EARLY_TLB_ENTRIES] != page) ||
        UNLIKELY(tags_hint(&caches->data, line)->key != line))
        return false;
    cursor->current = cursor->load++;
    return true;
}

static ALWAYS_INLINE bool try_any_early(const Caches *caches, ProbeCursor *cursor,
                                        const PathNode *node, bool paged)
{
    uint32_t argument = node->probe.argument;
    return !cpu_caches_refuse_early(caches, cursor->load, argument) &&
           (node->probe.kind == PROBE_EARLY_LOAD ||
            is_simple(cursor->store, argument, REGION_RAM)) &&
           try_early_load(caches, cursor, argument, paged);
}

static ALWAYS_INLINE bool try_store(Cpu *cpu, ProbeCursor *cursor, uint32_t argument, bool paged,
                                    uint32_t *outcome)
{
    Caches *caches = &cpu->timing.caches;
    const CpuAccess *access = cursor->store;
    cursor->stamp++;
    uint32_t line = access->physical >> L1_LINE_BITS;
    if (is_simple(access, argument, REGION_RAM)) {
        if (!try_translate(caches, cursor->stamp, access, argument, paged, outcome) ||
            UNLIKELY(tags_hold(&caches->code, line)) ||
            (!tags_try_use(&caches->data, line, cursor->stamp) &&
             UNLIKELY(tags_hold(&caches->data, line))))
            return false;
        *outcome |= cpu_caches_write_through(caches, access->physical);
    } else {
        if (!is_simple(access, argument, REGION_VGA) ||
            !try_translate(caches, cursor->stamp, access, argument, paged, outcome))
            return false;
        *outcome |= cpu_vga_store_outcome(cpu, access->size);
    }
    cursor->current = cursor->store++;
    return true;
}

/* Makes the node's probe, and returns its result. */
static ALWAYS_INLINE uint32_t probe(Cpu *cpu, ProbeCursor *cursor, const PathNode *node, bool paged)
{
    Caches *caches = &cpu->timing.caches;
    uint32_t argument = node->probe.argument, result;
    if (node->kind == NODE_STORE && try_store(cpu, cursor, argument, paged, &result))
        return result;
    if (node->kind == NODE_EARLY && try_any_early(caches, cursor, node, paged))
        return EARLY_HIT;
    if (node->kind == NODE_FAST_STORE && try_store(cpu, cursor, argument, false, &result))
        return result;
    if (node->kind == NODE_DYNAMIC)
        return cpu->trace.dynamic[argument];
    if (node->kind == NODE_LOAD && try_load(caches, cursor, argument, paged, &result))
        return result;
    if (node->kind == NODE_FETCH && try_fetch(caches, ++cursor->stamp, argument, paged))
        return 0;
    store_cursor(cpu, cursor);
    result = cpu_caches_probe(cpu, node->probe.kind, argument);
    *cursor = load_cursor(cpu);
    return result;
}

/* The inner loop: goes past the fetches and loads that were recorded as hits, and hit again. */
static ALWAYS_INLINE PathNode *pass_hits(Caches *caches, ProbeCursor *cursor, PathNode *node,
                                         bool paged)
{
    for (;; node++) {
        uint32_t argument = node->probe.argument, result;
        if (node->kind == NODE_FETCH_HIT) {
            if (UNLIKELY(!try_fetch(caches, ++cursor->stamp, argument, paged)))
                return node;
        } else if (node->kind == NODE_EARLY_HIT) {
            if (UNLIKELY(!try_early_load(caches, cursor, argument, paged)))
                return node;
        } else if (node->kind != NODE_LOAD_HIT ||
                   UNLIKELY(is_in_code_page(cursor->load, argument, paged) ||
                            !try_load(caches, cursor, argument, paged, &result))) {
            return node;
        }
    }
}

/* A cost that depends on values can have many results, so their list has a cache in front. */
static NEVER_INLINE PathNode *search_alternatives(Memo *memo, const PathNode *node, uint32_t result)
{
    uint32_t first = MEMO_OFFSET(memo, node);
    uint64_t hash = ((uint64_t)first << 32 | result) * FIBONACCI_HASH;
    uint32_t *cached = &memo->tables->alternative_cache[hash >> (64 - ALTERNATIVE_CACHE_BITS)];
    PathNode *other = MEMO_AT(memo, *cached);
    if (*cached && other->probe.result == result && other[-1].back.first == first)
        return other;
    for (uint32_t at = node->probe.alternative; at; at = other->probe.alternative) {
        other = MEMO_AT(memo, at);
        if (other->probe.result == result) {
            *cached = at;
            return other;
        }
    }
    return NULL;
}

/* The node of the same probe with this result, or NULL if none has been recorded. */
static ALWAYS_INLINE PathNode *find_alternative(Memo *memo, const PathNode *node, uint32_t result)
{
    PathNode *next = MEMO_AT(memo, node->probe.alternative);
    bool few_results = node->kind != NODE_DYNAMIC && node->kind != NODE_OTHER;
    return few_results && node->probe.alternative && next->probe.result == result
               ? next
               : search_alternatives(memo, node, result);
}

uint32_t *cpu_memo_bucket(const Memo *memo, MemoKey key)
{
    return &memo->tables->buckets[memo->state][key.word * FIBONACCI_HASH >> (64 - BUCKET_BITS)];
}

/* What is found moves to the front. Trees of dropped blocks sink to the end, and are cut off. */
static NEVER_INLINE PathTree *search_bucket(Memo *memo, MemoKey key)
{
    uint32_t *bucket = cpu_memo_bucket(memo, key), *link = bucket;
    for (unsigned seen = 1; *link; seen++) {
        PathTree *tree = MEMO_AT(memo, *link);
        if (tree->key.word == key.word) {
            *link = tree->next_in_bucket;
            tree->next_in_bucket = *bucket;
            *bucket = MEMO_OFFSET(memo, tree);
            return tree;
        }
        if (seen == MAX_TREES_IN_BUCKET)
            tree->next_in_bucket = 0;
        link = &tree->next_in_bucket;
    }
    return NULL;
}

/* Applies a path's result. The host prefetches what the next replay will need as the block runs. */
static ALWAYS_INLINE unsigned finish_path(Cpu *cpu, PathNode *node)
{
    Memo *memo = &cpu->timing.memo;
    __builtin_prefetch(memo->tables->buckets[node->end.state]);
    __builtin_prefetch(MEMO_AT(memo, node->end.next_tree));
    __builtin_prefetch(MEMO_AT(memo, node->end.next_tree + HOST_LINE_BYTES));
    memo->latest_end = node;
    memo->tables->count_uses[node->end.counts]++;
    memo->latest = node->end.counts;
    memo->state = node->end.state;
    cpu->cycles += node->end.clocks;
    return node->end.next_insn;
}

/* Times the key's first chunk. Returns the instruction with which the next begins, or 0. */
static ALWAYS_INLINE unsigned replay_chunk(Cpu *cpu, MemoKey key, bool paged)
{
    Memo *memo = &cpu->timing.memo;
    PathTree *tree = MEMO_AT(memo, *cpu_memo_bucket(memo, key));
    if (UNLIKELY(tree->key.word != key.word) && !(tree = search_bucket(memo, key)))
        return cpu_memo_record(cpu, key, paged, NULL, 0);
    memo->latest_end->end.next_tree = MEMO_OFFSET(memo, tree);

    PathNode *node = tree->nodes;
    ProbeCursor cursor = load_cursor(cpu);
    for (; (node = pass_hits(&cpu->timing.caches, &cursor, node, paged))->kind != NODE_END;
         node++) {
        uint32_t result = probe(cpu, &cursor, node, paged);
        if (LIKELY(node->probe.result == result))
            continue;
        PathNode *alternative = find_alternative(memo, node, result);
        if (UNLIKELY(!alternative)) {
            store_cursor(cpu, &cursor);
            return cpu_memo_record(cpu, key, paged, node, result);
        }
        node = alternative;
    }
    store_cursor(cpu, &cursor);
    return finish_path(cpu, node);
}

void cpu_memo_time(Cpu *cpu, MemoKey key, bool paged)
{
    for (unsigned next;
         UNLIKELY(next = paged ? replay_chunk(cpu, key, true) : replay_chunk(cpu, key, false));)
        key.first = next;
}
