/*
 * The memo of the pipeline. Its course through a block follows from its state at the start and the
 * caches' answers, so each course is recorded once, as its questions and how it ended. The next
 * time only the questions are put. If an answer differs, the pipeline runs with the answers so far,
 * and what it does becomes one more branch of the record.
 *
 * This is a host cache: it never changes a result.
 */
#pragma once

#include "cpu/timing/pipeline.h"

enum { COURSE_LIST_BITS = 3 };

/* A state of the pipeline between instructions. Equal states are one Moment. */
typedef struct Moment {
    uint32_t courses[1 << COURSE_LIST_BITS]; /* that begin here, as places in the arena */
} Moment;

/* What is timed: instructions of the current block, or idle clocks. One word, to compare quickly.
 */
typedef uint64_t Stretch;

enum {
    STRETCH_JUMPED = 1 << 0,
    STRETCH_REPEATING = 1 << 1,
    STRETCH_IDLE = 1 << 2,
    STRETCH_LAST_SHIFT = 3, /* a place in the blocks' arena, whose low bits are 0 */
    STRETCH_FIRST_SHIFT = 27,
};

static inline Stretch stretch_of(const Blocks *blocks, unsigned first, const Insn *last, Exit exit)
{
    uint32_t place = (uint32_t)((uintptr_t)last - (uintptr_t)blocks->arena);
    return (uint64_t)exit.next_linear << 32 |
           (first << STRETCH_FIRST_SHIFT | place | exit.jumped * STRETCH_JUMPED |
            exit.repeating * STRETCH_REPEATING);
}

static inline Stretch stretch_of_idling(uint32_t clocks, Reason reason)
{
    return (uint64_t)clocks << 32 | (uint32_t)reason << STRETCH_LAST_SHIFT | STRETCH_IDLE;
}

/* What is left of it after a piece. */
static inline Stretch stretch_from(Stretch stretch, unsigned first)
{
    return stretch + ((first - bits(stretch, 31, STRETCH_FIRST_SHIFT)) << STRETCH_FIRST_SHIFT);
}

/* How a question is put again. Each of the first few has a quick way, in replay.h. */
typedef enum {
    NODE_FETCH_HIT, /* these two have the answer 0 */
    NODE_LOAD_HIT,
    NODE_FETCH,
    NODE_LOAD,
    NODE_STORE,
    NODE_FACTS,
    NODE_OTHER,
    NODE_END,
    NODE_FORK,
} NodeKind;

/* A question and one of its answers, after which the course goes on with the next node. */
typedef struct Node {
    union {
        struct {
            uint8_t kind, question;
            uint16_t number; /* in its course */
        };
        /* NODE_END. `rest` is the instruction with which the next piece begins, or 0. */
        struct {
            uint32_t : 8, rest : 5, tally : 19;
        };
    };
    union {
        /* `link` is the place of the same question with another answer. */
        struct {
            uint32_t argument, answer, link;
        };
        /* NODE_END says how the course ended. `successor` followed last time, and is a guess. */
        struct {
            uint32_t clocks, moment, successor;
        };
        /* NODE_FORK stands before a node that a link leads to. */
        struct {
            uint32_t previous; /* the question before */
            uint32_t origin;   /* the first node with the same question */
        };
    };
} Node;

typedef struct Course {
    Stretch stretch;
    uint32_t next, unused;
    Node nodes[];
} Course;

/* What a course adds to the counters. Many add the same, and share one Tally. */
typedef struct Tally {
    uint32_t counts[TALLY_COUNT];
} Tally;

enum { MAX_MOMENTS = 1 << 17, MAX_TALLIES = 1 << 17, FORK_GUESS_BITS = 16 };

/*
 * Replaying waits more for the host's memory than for anything else, so what it reads is kept
 * close together, and apart from what only recording needs. Moments and tallies go by number.
 */
typedef struct MemoTables {
    Moment moments[MAX_MOMENTS];
    uint64_t tally_uses[MAX_TALLIES]; /* not yet in Memo.totals */
    uint32_t fork_guesses[1 << FORK_GUESS_BITS];

    Pipeline pipelines[MAX_MOMENTS];
    Tally tallies[MAX_TALLIES];
    /* Open hash tables of numbers. Number 0 is in neither: it is for what is not recorded. */
    uint32_t moment_index[2 * MAX_MOMENTS], tally_index[2 * MAX_TALLIES];
} MemoTables;

typedef struct Memo {
    uint32_t moment; /* the present one */
    uint32_t latest; /* the tally of what was timed last */
    Node *last_end;  /* of the course that was replayed last */
    bool full;
    MemoTables *tables;
    uint8_t *arena;
    size_t arena_used;
    uint32_t moment_count, tally_count;
    uint64_t totals[TALLY_COUNT];
    Node no_end;
    Asked asked[MAX_QUESTIONS];
} Memo;

static inline const Pipeline *memo_pipeline(const Memo *memo)
{
    return &memo->tables->pipelines[memo->moment];
}

static inline const uint32_t *memo_latest(const Memo *memo)
{
    return memo->tables->tallies[memo->latest].counts;
}

void memo_init(Memo *memo);
void memo_free(Memo *memo);

/* Forgets every course, and keeps the present state and the totals. */
void memo_clear(Memo *memo);

/* Brings Memo.totals up to date. */
void memo_total(Memo *memo);

/* The present state, to be changed. */
Pipeline *memo_edit(Memo *memo);

/* The latest tally, to be replaced. */
uint32_t *memo_edit_latest(Memo *memo);

/* Both move Cpu.cycles on. */
void memo_time(Cpu *cpu, Stretch stretch);
void memo_time_handler_entry(Cpu *cpu);

/* The rest is for replay.h. */

static inline void *memo_at(const Memo *memo, uint32_t place)
{
    return memo->arena + place;
}

static inline uint32_t place_in(const Memo *memo, const void *pointer)
{
    return (uint32_t)((const uint8_t *)pointer - memo->arena);
}

static inline size_t hash_to_bits(uint64_t value, unsigned count)
{
    return value * UINT64_C(0x9E3779B97F4A7C15) >> (64 - count);
}

static inline uint32_t *courses_like(const Memo *memo, Stretch stretch)
{
    return &memo->tables->moments[memo->moment].courses[hash_to_bits(stretch, COURSE_LIST_BITS)];
}

/* The same question as the node's, with this answer. Returns NULL if that is new. */
Node *memo_find_fork(Memo *memo, const Node *node, uint32_t answer);

/* For a course that is not the first of its list. Returns NULL if it is new. */
Course *memo_find_course(Memo *memo, Stretch stretch);

/*
 * Runs the pipeline, and records what it does. `fork` is the node whose answer was not
 * `answer`, or NULL for a stretch that is new. Returns as a NODE_END would.
 */
unsigned memo_explore(Cpu *cpu, Stretch stretch, Node *fork, uint32_t answer);
