/*
 * How the memo (memo.h) stores its decision trees. Only memo.c, replay.c and record.c need this.
 *
 * A path is an array of nodes in the arena, so a replay that meets the results that were recorded
 * first reads straight ahead. A later path that leaves it at a probe is a new array, and begins
 * with its own node for that probe:
 *
 *   PathTree: [key] [fetch: hit] [load: hit] [end]
 *                        ^            | alternative
 *               previous |            v
 *                   [back link] [load: miss] [fetch: hit] [end]
 */
#pragma once

#include "cpu/core.h"

/* The kind of a probe's node selects replay.c's fast path for it, if it has one. */
typedef enum {
    NODE_FETCH_HIT, /* a fetch whose result is 0: a plain hit */
    NODE_LOAD_HIT,  /* the same for a load */
    NODE_EARLY_HIT, /* an early load that hit, with no condition */
    NODE_FETCH,
    NODE_LOAD,
    NODE_EARLY, /* any other probe by the load pipe */
    NODE_STORE,
    NODE_FAST_STORE,
    NODE_DYNAMIC, /* a value from the trace on which a cost depends */
    NODE_OTHER,
    NODE_END,
    NODE_BACK_LINK,
} NodeKind;

typedef union PathNode {
    uint8_t kind;
    /* A probe and one result of it. With that result, the path goes on at the next node. */
    struct {
        uint8_t node_kind, kind;
        uint16_t depth;            /* how many probes come before it */
        uint32_t argument, result; /* of cpu_caches_probe() */
        uint32_t alternative;      /* the node of the same probe with another result, or 0 */
    } probe;
    struct {
        uint32_t node_kind : 8;
        uint32_t next_insn : 5; /* with which the next chunk (record.c) begins, or 0 */
        uint32_t counts : 19;   /* an index into MemoTables.counts */
        uint32_t clocks;
        StateId state;
        uint32_t next_tree; /* the tree that was replayed next last time, to prefetch */
    } end;
    /* Stands before every alternative, so that a path can be walked backwards. */
    struct {
        uint8_t node_kind;
        uint32_t previous; /* the node of the probe before */
        uint32_t first;    /* the node of this probe that heads its list of alternatives */
    } back;
} PathNode;

typedef struct PathTree {
    MemoKey key;
    uint32_t next_in_bucket;
    _Alignas(MemoKey) PathNode nodes[]; /* the path that was recorded first */
} PathTree;

enum { MAX_STATES = 1 << 18, MAX_COUNTS = 1 << 18, BUCKET_BITS = 3, ALTERNATIVE_CACHE_BITS = 16 };

/* A replay mostly waits for the host's memory, so what it reads is kept together, at the start. */
typedef struct MemoTables {
    /* For each state, a small hash table of the trees that begin in it, by key. */
    uint32_t buckets[MAX_STATES][1 << BUCKET_BITS];
    /* How often each set of counts has been replayed since it was added to Memo.totals. */
    uint64_t count_uses[MAX_COUNTS];
    /* Recently found alternatives, by the first node and the result. */
    uint32_t alternative_cache[1 << ALTERNATIVE_CACHE_BITS];

    /* The interned values, and open hash tables of their indexes. */
    CpuPipeline states[MAX_STATES];
    uint32_t counts[MAX_COUNTS][CPU_COUNTERS];
    uint32_t state_index[2 * MAX_STATES], counts_index[2 * MAX_COUNTS];

    Probe probes[MAX_PROBES]; /* of the path that is being recorded */
} MemoTables;

/* memo.c. Room is whether there is space for one more path, state and set of counts. */
bool cpu_memo_has_room(const Memo *memo);
void *cpu_memo_allocate(Memo *memo, size_t bytes);
StateId cpu_memo_intern_state(Memo *memo, const CpuPipeline *pipeline);
uint32_t cpu_memo_intern_counts(Memo *memo, const uint32_t counts[CPU_COUNTERS]);

/* replay.c. The bucket for a key, in the present state. */
uint32_t *cpu_memo_bucket(const Memo *memo, MemoKey key);

/*
 * record.c. Times the key's first chunk with the model, and records the path. `fork` is the node
 * at which the probe gave the unknown `result`, or NULL if there is no tree yet. Returns the
 * instruction with which the next chunk begins, or 0.
 */
unsigned cpu_memo_record(Cpu *cpu, MemoKey key, bool paged, PathNode *fork, uint32_t result);

#define MEMO_AT(memo, offset)      ((void *)((memo)->arena + (offset)))
#define MEMO_OFFSET(memo, pointer) ((uint32_t)((const uint8_t *)(pointer) - (memo)->arena))
#define FIBONACCI_HASH             UINT64_C(0x9E3779B97F4A7C15)
