/* The memo's storage: the arena of trees, and the interned states and counts. */
#include "base/alloc.h"
#include "cpu/timing/memo_tree.h"

/* The host backs only the pages that are used, so the trees, states and counts share a budget. */
enum { ARENA_BYTES = 64 << 20, BUDGET_BYTES = 92 << 20 };

void cpu_memo_init(Memo *memo)
{
    memo->tables = alloc_pages(sizeof *memo->tables);
    memo->arena = alloc_pages(ARENA_BYTES);
    /* Offset 0 means none. It holds a tree that matches no key, which spares a replay a test. */
    ((PathTree *)memo->arena)->key.word = UINT64_MAX;
    cpu_memo_clear(memo);
}

void cpu_memo_free(Memo *memo)
{
    free_pages(memo->tables, sizeof *memo->tables);
    free_pages(memo->arena, ARENA_BYTES);
}

void cpu_memo_sum(Memo *memo)
{
    MemoTables *tables = memo->tables;
    for (unsigned index = 1; index < memo->counts_count; index++) {
        for (unsigned i = 0; i < CPU_COUNTERS && tables->count_uses[index]; i++)
            memo->totals[i] += tables->count_uses[index] * tables->counts[index][i];
        tables->count_uses[index] = 0;
    }
}

const CpuPipeline *cpu_memo_state(const Memo *memo)
{
    return &memo->tables->states[memo->state];
}

const uint32_t *cpu_memo_counts(const Memo *memo)
{
    return memo->tables->counts[memo->latest];
}

CpuPipeline *cpu_memo_edit_state(Memo *memo)
{
    memo->tables->states[0] = *cpu_memo_state(memo);
    memo->state = 0;
    return memo->tables->states;
}

uint32_t *cpu_memo_edit_counts(Memo *memo)
{
    memmove(memo->tables->counts[0], cpu_memo_counts(memo), sizeof memo->tables->counts[0]);
    memo->latest = 0;
    return memo->tables->counts[0];
}

void cpu_memo_clear(Memo *memo)
{
    MemoTables *tables = memo->tables;
    cpu_memo_sum(memo);
    cpu_memo_edit_state(memo);
    cpu_memo_edit_counts(memo);
    if (memo->state_count > 1) {
        memset(tables->state_index, 0, sizeof tables->state_index);
        memset(tables->counts_index, 0, sizeof tables->counts_index);
        memset(tables->alternative_cache, 0, sizeof tables->alternative_cache);
    }
    memo->full = false;
    memo->arena_used = sizeof(PathTree);
    memo->latest_end = cpu_memo_allocate(memo, sizeof(PathNode));
    memo->state_count = memo->counts_count = 1;
}

bool cpu_memo_has_room(const Memo *memo)
{
    size_t per_state = sizeof *memo->tables->states + sizeof *memo->tables->buckets;
    size_t per_counts = sizeof *memo->tables->counts + sizeof *memo->tables->count_uses;
    size_t used =
        memo->arena_used + memo->state_count * per_state + memo->counts_count * per_counts;
    return used < BUDGET_BYTES &&
           memo->arena_used + (MAX_PROBES + 2) * sizeof(PathNode) <= ARENA_BYTES &&
           memo->state_count < MAX_STATES && memo->counts_count < MAX_COUNTS;
}

void *cpu_memo_allocate(Memo *memo, size_t bytes)
{
    memo->arena_used += bytes;
    return MEMO_AT(memo, memo->arena_used - bytes);
}

static uint32_t hash_of(const void *words, size_t bytes)
{
    uint64_t hash = 0;
    for (size_t at = 0; at < bytes; at += sizeof(uint32_t))
        hash = (hash + load_le32((const uint8_t *)words + at)) * FIBONACCI_HASH;
    return (uint32_t)(hash >> 32);
}

/*
 * Finds the item among `items`, or appends it, and returns its index. An entry of the hash table
 * has the index in its low bits, and above them the top of the hash, which spares most comparisons.
 */
static ALWAYS_INLINE uint32_t intern(const void *item, size_t bytes, void *items, uint32_t *count,
                                     uint32_t *table, uint32_t most)
{
    uint32_t hash = hash_of(item, bytes), slot = hash % (2 * most);
    for (; table[slot]; slot = (slot + 1) % (2 * most))
        if ((table[slot] ^ hash) < most &&
            memcmp((uint8_t *)items + table[slot] % most * bytes, item, bytes) == 0)
            return table[slot] % most;
    memcpy((uint8_t *)items + *count * bytes, item, bytes);
    table[slot] = (hash & -most) | *count;
    return (*count)++;
}

uint32_t cpu_memo_intern_counts(Memo *memo, const uint32_t counts[CPU_COUNTERS])
{
    MemoTables *tables = memo->tables;
    return intern(counts, sizeof *tables->counts, tables->counts, &memo->counts_count,
                  tables->counts_index, MAX_COUNTS);
}

StateId cpu_memo_intern_state(Memo *memo, const CpuPipeline *pipeline)
{
    MemoTables *tables = memo->tables;
    memset(tables->buckets[memo->state_count], 0, sizeof *tables->buckets);
    return intern(pipeline, sizeof *pipeline, tables->states, &memo->state_count,
                  tables->state_index, MAX_STATES);
}
