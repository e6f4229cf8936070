/*
 * The FBI's timing (fbi/sst1_fbi.sv). It does one command or LFB access at a time. Triangles that
 * write a buffer take the streamed path (stream.c), at up to a pixel a clock. All other work goes
 * through the controller (controller.c), a state machine that takes one step a clock.
 */
#pragma once

#include "sst/fbi/read_cache.h"
#include "sst/fbi/walker.h"
#include "sst/fbi/write_combiner.h"
#include "sst/fragment.h"
#include "sst/frontend/access.h"
#include "sst/tmu/tmu.h"

/* Saved states hold these numbers. */
typedef enum {
    FBI_IDLE,
    FBI_SETUP,
    FBI_STREAM,       /* the walker runs */
    FBI_STREAM_DRAIN, /* it has finished, but pixels are in flight */
    FBI_TEST,         /* from here to FBI_FINISH: one pixel of the serial path */
    FBI_FETCH,
    FBI_SHADE,
    FBI_WRITE_COLOR,
    FBI_WRITE_AUX,
    FBI_FINISH,
    FBI_LFB_PIXEL, /* starts an LFB write's pixel on the serial path */
    FBI_LFB_WRITE,
    FBI_LFB_READ,
    FBI_LFB_ANSWER,
    FBI_FILL,
    FBI_FLUSH, /* the write combiners empty */
    FBI_PHASES
} FbiPhase;

/* A pixel in flight. */
typedef struct FbiPixel {
    int16_t x, y;
    uint32_t address[BUFFER_KINDS];
    Shaded shaded; /* until the join, only the stipple test's verdict */
    Clock retires; /* at the earliest */
} FbiPixel;

/* The last beat that the serial path read from a buffer. */
typedef struct LineBuffer {
    bool valid;
    uint32_t address;
    uint8_t bytes[DDR_BEAT_BYTES];
} LineBuffer;

/* What the serial path can wait for. */
enum { NEED_COLOR = 1 << BUFFER_COLOR, NEED_AUX = 1 << BUFFER_AUX, NEED_LFB = 4, NEED_TEXEL = 8 };

/* The controller's one pixel. It bypasses the read caches. */
typedef struct SerialPath {
    FbiPixel pixel;
    uint32_t unasked, awaited; /* NEED_ bits: not requested yet, and not received yet */
    uint32_t step;             /* within an LFB write or a fastfill's pixel */
    LineBuffer lines[BUFFER_KINDS];
    uint8_t lfb_beat[DDR_BEAT_BYTES];
} SerialPath;

/* The units that a streamed triangle's pixels go through. */
typedef unsigned StreamRoute;
enum { VIA_CACHES = 1 << BUFFER_COLOR | 1 << BUFFER_AUX, VIA_TMU = 4 };

typedef struct FbiPorts {
    Tmu *tmu;
    DrawState *state;
    HostRead *read;            /* where an LFB read's answer goes */
    const unsigned *displayed; /* the buffer on the screen, which can change within a triangle */
    Log *log;
} FbiPorts;

typedef struct Fbi {
    FbiPorts ports;
    FbiPhase phase;
    Walker walker;

    /* A streamed pixel holds a credit, and its slot in `pixels`, from issue to retirement. */
    uint32_t credit_limit;
    SstQueue credits, joins;
    bool issuing;    /* the newest pixel is in the issue register */
    uint64_t shaded; /* the next pixel to join and enter F0, counted like credits.in */
    uint64_t candidates, verdicts[SST_VERDICTS];
    WriteCombiner combiners[BUFFER_KINDS];
    SerialPath serial;

    /* The job in hand, and what is decoded from it. */
    SstAccess access;
    Registers registers;
    unsigned lfb_displayed; /* when an LFB write began */
    Draw draw;
    StreamRoute route;
    Fill fill;
    LfbWrite lfb;

    FbiPixel pixels[QUEUE_SLOTS];
    ReadCache caches[BUFFER_KINDS];
} Fbi;

/* Sizes an idle FBI. */
void fbi_configure(Fbi *fbi, const SstParams *params);
void fbi_serialize(Fbi *fbi, State *state);

/* The job, which is anything but an upload, begins in the next clock. */
void fbi_start(Fbi *fbi, const RenderJob *job);

/* Makes a pixel of the walker's candidate. */
void fbi_make_pixel(const Fbi *fbi, FbiPixel *pixel);

/*
 * One clock of the controller, after the arbiter's turn. `flushed` is whether both combiners were
 * empty at the start of the clock, and `arrived` the NEED_ bit of a beat that arrives in it.
 */
void fbi_controller_clock(Fbi *fbi, SstTick *tick, bool flushed, unsigned arrived);

/* One clock of the streamed path: the part before the arbiter's turn, and the part after. */
void fbi_stream_join(Fbi *fbi, SstTick *tick);
void fbi_stream_advance(Fbi *fbi, SstTick *tick, bool rob_has_room);

/* Where a fastfill's next pixel goes, and the move to the one `pixels` further on in its row. */
uint32_t fbi_fill_address(const Fbi *fbi, BufferKind kind);
void fbi_fill_advance(Fbi *fbi, int pixels);

/* What every fragment of the job in hand begins with. */
static inline SstFragment fbi_fragment(const Fbi *fbi, const SstTick *tick)
{
    return (SstFragment){&fbi->access, &fbi->registers, .clock = tick->now};
}

/* Hands an observer a pixel that has been through the pipeline. `lfb` is NULL for a triangle's. */
void fbi_report_shaded(const Fbi *fbi, const SstTick *tick, const FbiPixel *pixel,
                       const LfbPixel *lfb, const uint16_t stored[BUFFER_KINDS]);

static inline bool fbi_streaming(const Fbi *fbi)
{
    return fbi->phase == FBI_STREAM || fbi->phase == FBI_STREAM_DRAIN;
}

static inline bool line_buffer_has(const LineBuffer *line, uint32_t address)
{
    return line->valid && line->address == beat_address(address);
}
