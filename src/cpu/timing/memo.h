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

typedef struct Course Course;

/* A state of the pipeline between instructions. Equal states are one Moment. */
typedef struct Moment {
    Course *courses; /* that begin here, the last used first */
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
