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
    struct Moment *next_in_bucket;
    Pipeline pipeline;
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
    uint8_t kind;
    uint8_t question;
    uint16_t number; /* in its course. At the end: the instruction to go on from, or 0 if none */
    union {
        struct {
            uint32_t argument, answer;
            /* The place of the same question with another answer. Before that stands a NODE_FORK,
             * whose link is the question before. */
            uint32_t link;
        };
        /* The last asks nothing, and says how the course ended. */
        struct {
            uint32_t clocks;
            uint32_t moment, tally; /* places in the arena */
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
    uint64_t uses; /* not yet in Memo.totals */
    struct Tally *next_in_bucket;
    uint32_t counts[TALLY_COUNT];
} Tally;

enum { MOMENT_BUCKETS = 1 << 17, TALLY_BUCKETS = 1 << 14 };

typedef struct Memo {
    Moment *moment;         /* the present one */
    const uint32_t *latest; /* the tally of what was timed last */
    bool full;
    uint8_t *arena;
    size_t arena_used;
    uint64_t totals[TALLY_COUNT];
    uint32_t unrecorded[TALLY_COUNT];
    Moment spare; /* the present one, when it is not in the arena */
    Moment *moments[MOMENT_BUCKETS];
    Tally *tallies[TALLY_BUCKETS];
    Asked asked[MAX_QUESTIONS];
} Memo;

void memo_init(Memo *memo);
void memo_free(Memo *memo);

/* Forgets every course, and keeps the present state and the totals. */
void memo_clear(Memo *memo);

/* Brings Memo.totals up to date. */
void memo_total(Memo *memo);

/* The present state, to be changed. */
Pipeline *memo_edit(Memo *memo);

/* Both move Cpu.cycles on. */
void memo_time(Cpu *cpu, Stretch stretch);
void memo_time_handler_entry(Cpu *cpu);

/* The rest is for replay.h. */

static inline void *memo_at(const Memo *memo, uint32_t place)
{
    return memo->arena + place;
}

static inline uint32_t *courses_like(Moment *moment, Stretch stretch)
{
    return &moment->courses[stretch * UINT64_C(0x9E3779B97F4A7C15) >> (64 - COURSE_LIST_BITS)];
}

/* For a course that is not the first of its list. Returns NULL if it is new. */
Course *memo_find_course(Memo *memo, Stretch stretch);

/*
 * Runs the pipeline, and records what it does. `fork` is the last node whose answer was not
 * `answer`, or NULL for a stretch that is new. Returns as a NODE_END would.
 */
unsigned memo_explore(Cpu *cpu, Stretch stretch, Node *fork, uint32_t answer);
