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

enum { COURSE_LISTS = 4 };

/* A state of the pipeline between instructions. Equal states are one Moment. */
typedef struct Moment {
    uint32_t courses[COURSE_LISTS]; /* that begin here, as places in the arena */
    struct Moment *next_in_bucket;
    Pipeline pipeline;
} Moment;

/* What is timed: instructions of a block, or with no block, idle clocks. */
typedef struct Stretch {
    const Block *block;
    uint64_t extent; /* packed by the functions below, so that it is one word to compare */
} Stretch;

static inline Stretch stretch_of(const Block *block, unsigned first, unsigned last, Exit exit)
{
    return (Stretch){block, first | last << 8 | exit.jumped << 16 | exit.repeating << 17 |
                                (uint64_t)exit.next_linear << 32};
}

static inline Stretch stretch_of_idling(uint32_t clocks, Reason reason)
{
    return stretch_of(NULL, 0, reason, (Exit){.next_linear = clocks});
}

static inline unsigned stretch_first(Stretch stretch)
{
    return bits(stretch.extent, 7, 0);
}

static inline unsigned stretch_last(Stretch stretch)
{
    return bits(stretch.extent, 15, 8);
}

static inline Exit stretch_exit(Stretch stretch)
{
    return (Exit){bit(stretch.extent, 16), bit(stretch.extent, 17), bits(stretch.extent, 63, 32)};
}

/* How a question is put again. Each of the first few has a quick way, in replay.h. */
typedef enum {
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
    uint16_t number; /* in its course. At the end, that of the instruction that is to be timed next */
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
    uint64_t extent;
    const Block *block;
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
    uint32_t target = (uint32_t)(stretch.extent >> 32);
    return &moment->courses[(stretch_last(stretch) + target + (target >> 4)) % COURSE_LISTS];
}

/* For a course that is not the first of its list. Returns NULL if it is new. */
Course *memo_find_course(Memo *memo, Stretch stretch);

/*
 * Runs the pipeline, and records what it does. `fork` is the last node whose answer was not
 * `answer`, or NULL for a stretch that is new. Returns the instruction that is to be timed next.
 */
unsigned memo_explore(Cpu *cpu, Stretch stretch, Node *fork, uint32_t answer);
