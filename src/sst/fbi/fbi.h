/*
 * The FBI's timing (fbi/sst1_fbi.sv). It does one command or LFB access at a time. Triangles that
 * write take the streamed path of stream.h, at up to a pixel a clock. Fastfills are in fill.h. The
 * rest goes through the controller in serial.c, a step a clock.
 */
#pragma once

#include "sst/fbi/combiner.h"
#include "sst/fbi/read_cache.h"
#include "sst/frontend/frontend.h"
#include "sst/pixel/draw.h"
#include "sst/tmu/tmu.h"

/* From entering F0 to the first clock in which a pixel can retire. */
enum { PIXEL_PIPELINE_CLK = 7 };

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
    FBI_FLUSH, /* the combiners empty */
    FBI_PHASES
} FbiPhase;

/* A pixel's token. */
typedef struct Pixel {
    int16_t x, y;
    uint32_t address[BUFFER_KINDS];
    Shaded shaded; /* until it enters F0, only the stipple test's verdict */
    Clock retires;
} Pixel;

/* The serial path's memory of the last beat that it read from a buffer. */
typedef struct KeptLine {
    bool valid;
    uint32_t address;
    uint8_t bytes[DDR_BEAT_BYTES];
} KeptLine;

/* What the serial path can wait for. The first two are BufferKinds. */
enum { NEED_COLOR = 1, NEED_AUX = 2, NEED_LFB_BEAT = 4, NEED_TEXEL = 8 };

typedef struct Serial {
    Pixel pixel;
    uint32_t unasked, awaited; /* NEED_ bits */
    uint32_t step;             /* within an LFB write or a fill's pixel */
    KeptLine kept[BUFFER_KINDS];
    uint8_t lfb_beat[DDR_BEAT_BYTES];
} Serial;

typedef struct Fbi {
    FbiPhase phase;
    int x, y; /* the walker's candidate. In a fill, y counts rows from 0 */
    Span span;

    /* A streamed pixel holds a credit from issue to retirement, and a place in `pixels`. */
    uint32_t credit_limit;
    Queue credits, joins;
    bool issuing;    /* the newest pixel is in the issue register */
    uint64_t shaded; /* the next pixel to enter F0, counted like credits.in */
    uint64_t candidates, verdicts[SST_PIXEL_MASKED + 1];
    Combiner combiners[BUFFER_KINDS];
    Serial serial;

    /* The work in hand, and what is decoded from it. */
    Access access;
    Registers registers;
    unsigned lfb_displayed; /* when an LFB write began */
    Draw draw;
    Fill fill;
    LfbWrite lfb;

    Pixel pixels[MAX_TOKENS];
    ReadCache caches[BUFFER_KINDS];
} Fbi;

/* What the FBI works with, beside itself. */
typedef struct FbiSurroundings {
    Tmu *tmu;
    DrawState *state;
    PendingRead *read;
    Log *log;
    unsigned displayed;
} FbiSurroundings;

/* What the controller must know of a clock in which memory has had its turn. */
typedef struct ClockStart {
    bool combiners_empty;
    unsigned arrived; /* the NEED_ bit of a beat that arrives */
} ClockStart;

/* Sizes an idle FBI. */
void fbi_configure(Fbi *fbi, const SstParams *params);
void fbi_serialize(Fbi *fbi, DrawState *draw_state, State *state);

/* The work begins in the next clock. */
void fbi_start_command(Fbi *fbi, DrawState *state, const Access *command,
                       const Registers *registers);
void fbi_start_lfb_write(Fbi *fbi, DrawState *state, const Access *access,
                         const Registers *registers, unsigned displayed);
void fbi_start_lfb_read(Fbi *fbi, const Access *access, const Registers *registers,
                        unsigned displayed);

/* One clock of any phase but FBI_FILL and the two streamed ones. */
void fbi_serial_clock(Fbi *fbi, const FbiSurroundings *around, Tick *tick, ClockStart start);

static inline bool fbi_streaming(const Fbi *fbi)
{
    return fbi->phase == FBI_STREAM || fbi->phase == FBI_STREAM_DRAIN;
}

/* Takes the walker to the left of the next row. Returns false after the last one. */
static inline bool fbi_next_row(Fbi *fbi)
{
    const Triangle *triangle = &fbi->draw.triangle;
    if (fbi->y >= triangle->rows.last)
        return false;
    fbi->x = triangle->columns.first;
    fbi->span = triangle_row(triangle, ++fbi->y);
    return true;
}

/* Makes the walker's candidate a token. Its buffer follows the one displayed in this clock. */
static ALWAYS_INLINE void fbi_cover(const Fbi *fbi, const FbiSurroundings *around, Pixel *pixel)
{
    int x = fbi->x, y = fbi->y;
    bool shown = shade_stipple(&fbi->draw.shade, &around->state->stipple, x, y);
    around->state->counts[COUNT_IN]++;
    pixel->x = (int16_t)x;
    pixel->y = (int16_t)y;
    pixel->shaded.verdict = shown ? SST_PIXEL_PASSED : SST_PIXEL_MASKED;
#pragma GCC unroll 2
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        pixel->address[kind] = surface_address(&fbi->draw.surface, kind, around->displayed, x, y);
        __builtin_prefetch(around->state->memory + pixel->address[kind]); /* the host's cache */
    }
}

static inline bool kept_has(const KeptLine *kept, uint32_t address)
{
    return kept->valid && kept->address == beat_address(address);
}

/* For all but streamed pixels. Returns false if the combiner refuses. */
static ALWAYS_INLINE bool fbi_write_pixel(Fbi *fbi, const Tick *tick, BufferKind kind,
                                          uint32_t address, uint16_t value)
{
    if (!combiner_put(&fbi->combiners[kind], address, value))
        return false;
    KeptLine *kept = &fbi->serial.kept[kind];
    if (kept_has(kept, address))
        store_le16(kept->bytes + address % DDR_BEAT_BYTES, value);
    if (tick->watch)
        watch_store(tick->watch, fbi->access.number, address, value);
    return true;
}
