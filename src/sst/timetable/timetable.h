/*
 * Exact timing's shortcut through a streamed triangle. It leaves the same state as fbi/stream.h.
 *
 * If no pixel of a triangle lies on another's memory, what each reads and writes does not depend on
 * when it does so. Then the arithmetic can be done ahead, in batches (prepare.c), and all that is
 * left of a pixel is a row in a table: what it needs of memory, and the clock at which it passes
 * each stop of the pipeline. Most of those clocks follow from earlier rows (forecast.c). Only the
 * clocks in which memory is concerned are carried out (run.c), with the plain path's own tags,
 * arbiter and DDR. The counters and stall reasons follow from the table afterwards (account.c),
 * and the plain path's tokens are made only if somebody looks (publish.c).
 *
 * Whatever the table cannot express makes it publish, and leave the rest to the plain path.
 */
#pragma once

#include "sst/fbi/stream.h"
#include "sst/pixel/batch.h"

/* Clocks from the table's origin. */
typedef int32_t Time;
enum {
    NOT_YET = 1 << 30,
    LATEST_TIME = 1 << 23, /* so that MAX_TOKENS stays add up within 32 bits */
    CHART_CLK = 2048,      /* the most that can be accounted for at once */
};

typedef enum {
    STOP_COLOR = BUFFER_COLOR, /* its cache has the answer; only accounting needs to know */
    STOP_AUX = BUFFER_AUX,
    STOP_DISPATCH, /* it leaves the issue register, a clock after it entered */
    STOP_LOOK_UP,
    STOP_TEXEL, /* the only one that pixels pass out of order */
    STOP_JOIN,
    STOP_RETIRE,
    STOPS
} Stop;

/* The rows hold the pixels in flight, those prepared, and a vector's worth beyond each end. */
enum { TABLE_MARGIN = 16, TABLE_PIXELS = 1024, TABLE_ROWS = TABLE_PIXELS + 3 * TABLE_MARGIN };

/* The pixels that one of a combiner's lines will get. */
typedef struct Beat {
    uint32_t offset;
    int16_t row;     /* that its first place has, or would have */
    int16_t closer;  /* the row that moves it to the slot: its last, or the next beat's first */
    uint32_t passed; /* a bit for each place */
    uint16_t pixels[BUFFER_KINDS][BEAT_PIXELS];
} Beat;

/* The pixels in one of a read cache's lines. They end where the next stretch begins. */
typedef struct Stretch {
    uint32_t line; /* counted from the buffer's base */
    int16_t row;
    uint8_t fetched; /* a bit for each BufferKind whose cache has the line, or is filling it */

    /* If a line is evicted too soon: the first pixel without an answer, from `row`, and when. */
    uint8_t waiter[BUFFER_KINDS];
    Time evicted[BUFFER_KINDS];
} Stretch;

/* What the table adds to a read cache. Stretches are known by their places in the table. */
typedef struct Fetching {
    int unfetched;                /* the first stretch that has no fill */
    int filling[MAX_FILLS];       /* by slot */
    int occupant[MAX_READ_LINES]; /* by index, counting the stretches that were dropped */
    uint32_t hits, missing_clk;   /* of lines that were evicted since the last accounting */
} Fetching;

/* Clocks of a stage that the rows do not tell, and that are not accounted for yet. */
typedef struct Doings {
    uint32_t clocks[SST_REASONS];
    Time latest; /* that run.c carried out for the stage */
    SstReason latest_reason;
} Doings;

enum { SCOUT_ROWS = 32 };

/* Where the walk has come to in preparing. */
typedef struct Scout {
    int y;
    Span ahead; /* the rows in `spans` */
    Span spans[SCOUT_ROWS];
    uint32_t candidates; /* up to the last pixel */
    Span rest;           /* of the row */
    uint32_t offset;     /* of its first pixel */
    uint32_t skipped;    /* candidates since the last pixel */
    uint32_t stipple;
    bool done;
} Scout;

typedef struct Timetable {
    Vectors vectors;
    bool in_use;
    bool stuck; /* the next clock may need the plain path */
    StreamRoute route;
    uint32_t base[BUFFER_KINDS];
    uint32_t room; /* the offsets below it are in memory, and keep the buffers apart */

    Clock origin;
    Time now;         /* the first clock not carried out */
    Clock sure_until; /* the triangle streams in that clock, at least */

    /* The next rows to be prepared, and to get their times in forecast.c. */
    int prepared, walked, looked, joined;

    /* When run.c must next attend to each of these, and where it stops. */
    Time forecast_due, tmu_due, stretch_due, beat_due, memory_due, until;
    bool asking; /* somebody has a request for memory */

    int beat, beat_count;
    unsigned beat_taken; /* a bit for each combiner whose slot has it, while the other refuses */
    int stretch, stretch_count, stretches_dropped; /* `stretch` is the first that has not begun */
    Doings texture, memory;

    /* How far the counters and the tokens have been brought. */
    Time counted, published;
    int next[STOPS], issued, located, looks; /* rows that had not passed, at `counted` */
    uint32_t unwalked;                       /* candidates */

    Time at[STOPS][TABLE_ROWS];
    Time filled[BUFFER_KINDS][TABLE_ROWS]; /* when the line is there, if the row waits for it */
    Time candidates[TABLE_ROWS];           /* the walker's, up to the pixel */
    uint32_t offset[TABLE_ROWS];
    uint16_t texel_lines[2][TABLE_ROWS][2]; /* upper and lower; left and right */
    uint16_t verdict[TABLE_ROWS], value[BUFFER_KINDS][TABLE_ROWS];
    Beat beats[TABLE_ROWS];
    Stretch stretches[TABLE_ROWS];
    int16_t replay[MAX_TOKENS];
    Fetching fetching[BUFFER_KINDS];

    Scout scout;
    BatchPlan plan;
    PixelBatch batch;
} Timetable;

/* Takes over a triangle whose walk begins at `now`, if it can. */
bool timetable_begin(Sst *sst, Clock now);

/*
 * Runs on from the table's present, and returns the first clock not carried out. That is before
 * `until` only if the table has gone out of use.
 */
Clock timetable_run(Sst *sst, Clock until);

/* Both give the units the state that the plain path would have. After the second, it must go on. */
void timetable_publish(Sst *sst);
void timetable_end(Sst *sst);
