/*
 * Exact timing's shortcut through a streamed triangle. It leaves the same state as fbi/stream.h.
 *
 * If no pixel of a triangle lies on another's memory, what each reads and writes does not depend on
 * when it does so. Then the arithmetic can be done ahead, in batches (prepare.c), and all that is
 * left of a pixel is a row in a table: what it needs of memory, and the clock at which it passes
 * each stop of the pipeline. run.c fills those clocks in, with the plain path's own caches,
 * combiners, arbiter and DDR. The counters and stall reasons follow from the table afterwards
 * (account.c), and the plain path's tokens are made only if somebody looks (publish.c).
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
    NO_MORE_STEPS = 1 << 29,
};

typedef enum {
    STOP_COLOR = BUFFER_COLOR, /* its cache has the answer */
    STOP_AUX = BUFFER_AUX,
    STOP_DISPATCH, /* it leaves the issue register, a clock after it entered */
    STOP_LOOK_UP,
    STOP_TEXEL, /* the only one that pixels pass out of order */
    STOP_JOIN,
    STOP_RETIRE, /* foreseen at the join, and put off if a combiner refuses */
    STOPS
} Stop;

/* The rows hold the pixels in flight, those prepared, and a vector's worth beyond each end. */
enum { TABLE_MARGIN = 16, TABLE_PIXELS = 1024, TABLE_ROWS = TABLE_PIXELS + 3 * TABLE_MARGIN };

/* The pixels that one of a combiner's lines will get. */
typedef struct Beat {
    uint32_t offset;
    int16_t row;     /* that its first place has, or would have */
    uint16_t passed; /* a bit for each place */
} Beat;

/* What a read cache's oldest look-up is up to. */
typedef enum { HEAD_NONE, HEAD_READY, HEAD_MISSING, HEAD_FETCHES } Head;

/* A clock of the stages whose reasons the table does not tell, as an index for counting. */
enum {
    HEAD_BITS = 2, /* a Head for each BufferKind comes first */
    DOING_REPLAYS_WAIT = 1 << 4,
    DID_CACHE = 1 << 5, /* shifted by the BufferKind */
    DID_TEXTURE = 1 << 7,
    DID_SEND = 1 << 8,
    DID_READ_REFUSED = 2 << 8,
    DID_WRITE_REFUSED = 3 << 8,
    DOINGS = 1 << 10,
};

/* Where the walk has come to in preparing. */
typedef struct Scout {
    int y;
    Span rest;        /* of the row */
    uint32_t offset;  /* of its first pixel */
    uint32_t skipped; /* candidates since the last pixel */
    uint32_t stipple;
    bool done;
} Scout;

typedef struct Timetable {
    bool in_use;
    bool stuck; /* the next clock may need the plain path */
    StreamRoute route;
    uint32_t base[BUFFER_KINDS];
    uint32_t room; /* the offsets below it are in memory, and keep the buffers apart */

    Clock origin;
    Time now;         /* the first clock not carried out */
    Clock sure_until; /* the triangle streams in that clock, at least */

    /* Rows: the next to be prepared, and the next for each stop that run.c keeps in order. */
    int prepared, next[STOPS];
    unsigned resting, last_doing;
    int beat, beat_count;
    bool closing;  /* the beat is open, and its last pixel will complete it */
    Beat gathered; /* pixels that the open lines get without needing a slot, and may lack so far */

    /* How far the counters and the tokens have been brought. */
    Time counted, published;
    int counted_rows[STOPS], issued, located, looks;
    uint32_t unwalked; /* candidates */
    uint32_t hits[BUFFER_KINDS];
    bool has_doings;

    Time at[STOPS][TABLE_ROWS];
    Time steps[TABLE_ROWS]; /* the walker's candidates from the pixel before */
    uint32_t offset[TABLE_ROWS];
    uint16_t texel_lines[2][TABLE_ROWS][2]; /* upper and lower; left and right */
    uint16_t verdict[TABLE_ROWS], value[BUFFER_KINDS][TABLE_ROWS];
    Beat beats[TABLE_ROWS];
    int16_t replay[MAX_TOKENS];
    uint64_t doings[DOINGS];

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
