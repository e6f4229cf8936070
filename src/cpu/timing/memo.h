/*
 * The memo: a cache of the pipeline model's results, which makes exact timing affordable.
 *
 * The clocks that a block takes depend on three things only:
 *
 *   1. the pipeline's state at entry. Equal states are stored once, and known by a StateId;
 *   2. which instructions ran and how the last one left the block: the MemoKey;
 *   3. the result of each probe (caches.h): whether a fetch or a load hit, and so on.
 *
 * For each state and key, the memo keeps a decision tree over the probes' results:
 *
 *   (state 7, key) -> fetch --hit--> load --hit---> end: 9 clocks, state 7
 *                                      '---miss--> fetch --hit--> end: 19 clocks, state 12
 *
 * replay.c walks the tree. It makes each probe on the real tags, so the caches change exactly as
 * under the model, and follows the edge for the result. The leaf gives the clocks, the counters
 * and the next state. Where there is no such edge, record.c runs the model with the results that
 * are known so far, and adds what it does to the tree as a new path.
 *
 * The memo never changes a result. When it is full it is emptied, together with the decoded blocks.
 */
#pragma once

#include "cpu/timing/pipeline.h"

/* An index into the memo's states. 0 holds a state that is not interned, and has no trees. */
typedef uint32_t StateId;

/* What is to be timed: instructions of the current block, or clocks in which the CPU stalls. */
typedef union MemoKey {
    struct {
        uint32_t jumped : 1;
        uint32_t repeating : 1; /* the last instruction is a REP with elements still to do */
        uint32_t stalls : 1;    /* this is the other kind of key, below */
        /* The last instruction's offset in the blocks' arena, which identifies the block too. */
        uint32_t last : 24;
        uint32_t first : 5;   /* the first instruction's number in the block */
        uint32_t next_linear; /* where execution goes on, and so what is fetched next */
    };
    struct {
        uint32_t flags : 3, stall_reason : 29, stall_clocks;
    };
    uint64_t word; /* to hash and compare */
} MemoKey;

typedef struct Memo {
    StateId state;              /* the pipeline's, now */
    uint32_t latest;            /* the index of the counts of what was timed last */
    union PathNode *latest_end; /* of the path that was replayed last */
    bool full;
    struct MemoTables *tables;
    uint8_t *arena; /* holds the trees, which refer to each other by offsets into it */
    size_t arena_used;
    uint32_t state_count, counts_count;
    uint64_t totals[CPU_COUNTERS]; /* up to date only after cpu_memo_sum() */
} Memo;

void cpu_memo_init(Memo *memo);
void cpu_memo_free(Memo *memo);

/* Forgets every tree, and keeps the present state and the totals. */
void cpu_memo_clear(Memo *memo);

/* Brings Memo.totals up to date. */
void cpu_memo_sum(Memo *memo);

/* The pipeline's present state, and the counts: what the last timing added to each counter. */
const CpuPipeline *cpu_memo_state(const Memo *memo);
const uint32_t *cpu_memo_counts(const Memo *memo);

/* The same, as private copies that the caller may change. */
CpuPipeline *cpu_memo_edit_state(Memo *memo);
uint32_t *cpu_memo_edit_counts(Memo *memo);

/* Both add to Cpu.cycles. `paged` says whether the key's instructions ran under paging. */
void cpu_memo_time(Cpu *cpu, MemoKey key, bool paged);
void cpu_memo_time_handler_entry(Cpu *cpu);
