/*
 * Classifies one line's latest miss in any cache, from a replay of the accesses before it.
 *
 *   cold      The line has not been used since power-on or since it was invalidated.
 *   capacity  A fully associative LRU cache of the same size would miss too: at least as many other
 *             lines as the cache holds were used since this one's last use.
 *   conflict  That cache would hit.
 *   unknown   The replay begins too late to tell.
 */
#pragma once

#include "base/clock.h"
#include "base/prose.h"

#define MISS_NO_LINE UINT32_MAX

enum { MISS_MAX_WAYS = 4 };

typedef enum { MISS_UNKNOWN, MISS_COLD, MISS_CAPACITY, MISS_CONFLICT } MissKind;

/* What the line's set holds, or is being filled with. */
typedef struct MissSet {
    uint32_t lines[MISS_MAX_WAYS];
} MissSet;

typedef struct MissCache {
    uint32_t capacity, ways; /* in lines */
    bool invalidates_sets;   /* an invalidation empties the whole set, not only one line */
    bool fills_later;        /* a line that misses may have to wait for its way */
} MissCache;

typedef struct Miss {
    MissKind kind;
    uint32_t capacity, other_lines;
    bool departed;      /* the replay saw the line evicted or invalidated */
    uint32_t successor; /* that evicted it, or MISS_NO_LINE after an invalidation */
} Miss;

typedef struct MissClassifier {
    MissCache cache;
    uint32_t line;
    MissSet set;
    bool held, awaited;  /* the line is in the cache; it has missed, and has no way yet */
    bool cold;           /* no cache could hold it now */
    bool was_held, used; /* at some time in the replay */
    Miss miss;

    /* The other lines that were used since its last use, up to the capacity, and a tree of them. */
    uint32_t *others, other_count;
    void *tree;
} MissClassifier;

/* Takes a zeroed classifier or a used one. `cold` says that the line has yet to be used. */
void miss_begin(MissClassifier *classifier, MissCache cache, uint32_t line, MissSet set, bool cold);
void miss_free(MissClassifier *classifier);

/* An access to any line of the cache. */
void miss_use(MissClassifier *classifier, uint32_t line);
/* After the accesses of a clock or an instruction. Returns whether the line has just departed. */
bool miss_watch(MissClassifier *classifier, MissSet set);
/* The line's memory was written, so no cache could have kept it. */
void miss_invalidate(MissClassifier *classifier);

/* The latest miss, or the one that an access would have now if the line is absent. */
Miss miss_result(const MissClassifier *classifier);

/* One sentence. `searched_clk` is the length of the replay. */
Phrase miss_describe(Miss miss, Clock searched_clk);
