/*
 * Exact timing's fast path through a streamed triangle. It leaves the same state as fbi/stream.c.
 * docs/voodoo.md has its equations and a worked pixel.
 *
 * If no two pixels of a triangle share an address, what each reads and writes does not depend on
 * when it does so. So the pixels can be shaded in advance, and only their timing remains. That is
 * kept in a table with one entry for each pixel: the cache lines that it needs, and the clock at
 * which it reaches each stage.
 *
 *   prepare.c     walks and shades a batch of pixels, and adds their entries
 *   recurrence.c  computes each entry's clocks from earlier entries, as far as a miss allows
 *   events.c      clocks the real texture cache, write combiners and arbiter where memory matters
 *   line_fills.c  does the same for the read caches
 *   account.c     derives the counters and stall reasons from differences between the clocks
 *   write_back.c  rebuilds the units' queues from the table, when something must look at them
 *
 * In a case that the equations do not cover, it writes back and leaves the rest to the plain path.
 */
#pragma once

#include "sst/arbiter.h"
#include "sst/pixel/batch.h"

/* A clock counted from Schedule.origin. It has 32 bits, to fit a vector's lane. */
typedef int32_t RelClock;

/* The clocks that the table has for each pixel. */
typedef enum {
    AT_COLOR_ANSWER = BUFFER_COLOR, /* its read cache answers; only account.c needs these two */
    AT_AUX_ANSWER = BUFFER_AUX,
    AT_DISPATCH, /* it leaves the issue register */
    AT_LOOKUP,   /* the texture cache accepts its look-up */
    AT_TEXEL,    /* the TMU has its result; the only step that pixels pass out of order */
    AT_JOIN,
    AT_RETIRE,
    PIXEL_STEPS
} PixelStep;

enum {
    NOT_YET = 1 << 30,      /* a clock that is not known yet */
    LAST_REL_CLK = 1 << 23, /* so that the waits of QUEUE_SLOTS pixels add up within 32 bits */
    TABLE_PIXELS = 1024,
    TABLE_MARGIN = 16, /* vectors read and write up to this far past the entries in use */
    TABLE_ENTRIES = TABLE_PIXELS + 3 * TABLE_MARGIN,
    WALK_AHEAD_ROWS = 32,
};

/* The pixels that will make up one line of the write combiners. */
typedef struct WriteRun {
    uint32_t offset; /* from the buffer's base */
    int16_t first;   /* the entry that the line's leftmost pixel has, or would have */
    int16_t closer;  /* the entry that closes the line: its own last, or the next run's first */
    uint32_t passed; /* a bit for each pixel */
    uint16_t pixels[BUFFER_KINDS][BEAT_PIXELS];
} WriteRun;

/* The pixels in one line of the read caches. They end where the next run begins. */
typedef struct LineRun {
    uint32_t line; /* from the buffer's base */
    int16_t first;
    uint8_t fetched; /* a bit for each cache that has the line, or is filling it */

    /* After an eviction: the first pixel still to be answered, from `first`, and the clock. */
    uint8_t waiter[BUFFER_KINDS];
    RelClock evicted[BUFFER_KINDS];
} LineRun;

/* Which LineRuns a read cache is working for. */
typedef struct CacheRuns {
    int unfetched;          /* the first that has no fill */
    int filling[MAX_FILLS]; /* by fill slot */
    /* The run that each cache line holds. Runs that have left the table keep their numbers. */
    int occupant[MAX_READ_LINES];
} CacheRuns;

/* The last clock in which events.c ran a unit, and what the unit did in it. */
typedef struct LastEvent {
    RelClock clock;
    SstReason reason;
} LastEvent;

/* prepare.c's position in the triangle, ahead of the FBI's walker. */
typedef struct WalkAhead {
    int y;
    SstSpan rows; /* that `spans` holds */
    SstSpan spans[WALK_AHEAD_ROWS];
    SstSpan rest;        /* the pixels of row y that have no entry yet */
    uint32_t offset;     /* of the first of those */
    uint32_t candidates; /* up to the last pixel that has an entry */
    uint32_t uncovered;  /* candidates since that pixel */
    uint32_t stipple;
    bool done;
} WalkAhead;

typedef struct Schedule {
    /* The ports. */
    Fbi *fbi;
    Tmu *tmu;
    Arbiter *arbiter;
    Ddr *ddr;
    StageCounters *stages;
    Vectors vectors;

    bool in_use;
    bool gives_up; /* the next clock needs the plain path */
    StreamRoute route;
    int credits;
    uint32_t base[BUFFER_KINDS];
    uint32_t room;     /* offsets below this are in memory, and keep the two buffers apart */
    uint32_t rob_bias; /* added to an entry's index, it gives its reorder buffer slot */

    Clock origin;
    RelClock now;        /* the first clock not carried out */
    Clock streams_until; /* the triangle is sure to be streaming still in this clock */

    /* The first entry that is not prepared, and the first whose clock at a step is unknown. */
    int prepared, dispatched, looked_up, joined;
    int hits_reported; /* the first entry whose look-up the texture cache has not been told of */

    /* events.c: when each kind of event is next due, and where the run stops. */
    RelClock solve_due, texture_due, read_due, write_due, memory_due, until;
    RelClock lookup_due; /* of the next entry, unless a replay takes the data port then */
    RelClock burst_ended;
    bool refetches;  /* a read cache has lost a line, so a write may meet its second fill */
    bool requesting; /* a unit has a request for the arbiter */
    LastEvent texture, memory;
    uint32_t texture_stalls, texture_replays; /* clocks that account.c has yet to collect */
    RelClock texture_counted;                 /* the first clock that is not in those */
    int write, write_count;                   /* `write` is the next WriteRun to close */
    unsigned write_taken; /* a bit for a combiner that has closed it, while the other refuses */
    int run, run_count, runs_dropped; /* `run` is the next LineRun to be dispatched */

    /* account.c and write_back.c: the clocks that they have reached, and the state at `counted`. */
    RelClock counted, written_back;
    int next[PIXEL_STEPS], issued; /* the first entries that have not passed each step */
    int located; /* the first whose texel addresses write_back.c has yet to store */
    int write_backs;
    uint32_t unwalked; /* candidates that the FBI's walker has not been moved over */

    /* The table, by column. */
    RelClock time[PIXEL_STEPS][TABLE_ENTRIES];
    RelClock filled[BUFFER_KINDS][TABLE_ENTRIES]; /* when its line is usable, if it waits for it */
    int32_t candidates[TABLE_ENTRIES];            /* the walker's, up to and with the pixel */
    uint32_t offset[TABLE_ENTRIES];
    TexelLines texel_lines[TABLE_ENTRIES];
    uint16_t verdict[TABLE_ENTRIES], value[BUFFER_KINDS][TABLE_ENTRIES];
    WriteRun writes[TABLE_ENTRIES];
    LineRun runs[TABLE_ENTRIES];
    CacheRuns cache_runs[BUFFER_KINDS];

    WalkAhead ahead;
    BatchPlan plan;
    PixelBatch batch;
} Schedule;

/* Takes over a triangle whose walk begins at `now`, if it can. No swap may be pending. */
bool schedule_begin(Schedule *s, Clock now);

/* Returns the first clock not carried out: `until`, unless the schedule has gone out of use. */
Clock schedule_run(Schedule *s, Clock until);

/* Both give the units the state that the plain path would have. The second also hands over to it.
 */
void schedule_sync(Schedule *s);
void schedule_end(Schedule *s);
