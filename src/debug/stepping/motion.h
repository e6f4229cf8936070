/* The argument of `step` and `back`: a count and a unit. */
#pragma once

#include "session/target.h"
#include "session/words.h"

typedef enum {
    UNIT_CLOCK,
    UNIT_INSN,
    UNIT_CALL,   /* an instruction, with all that it calls and any interrupt */
    UNIT_RETURN, /* out of the present routine */
    UNIT_COMMAND,
    UNIT_TRIANGLE,
    UNIT_PIXEL,
    UNIT_SWAP,
    UNIT_FRAME, /* a swap, or a flip of the VGA's page */
    UNIT_STALL,
} StepUnit;

/* Where a stall can be: the Voodoo's stages, then these. */
enum { PLACE_CPU = SST_STAGES, PLACE_VOODOO, PLACE_ANY };

/* Sets, with a bit for each member. */
typedef struct StallFilter {
    uint32_t stages, sst_reasons, cpu_reasons;
    uint32_t least_clk;
} StallFilter;

typedef struct Motion {
    StepUnit unit;
    uint64_t count;
    StallFilter stalls;
} Motion;

/* Until a breakpoint. */
#define MOTION_ENDLESS ((Motion){.unit = UNIT_CLOCK, .count = CLOCK_NEVER})

const char *debug_motion_unit_name(size_t unit);
const char *debug_motion_place_name(size_t place);
/* The Voodoo's, then the CPU's. Reasons that are not stalls give "". */
const char *debug_motion_reason_name(size_t index);
/* For completion. */
const char *debug_motion_words(size_t index);

/* A time, or [N] [UNIT], where `stall` may be followed by reasons, places and a least length. */
bool debug_motion_parse(const char *text, Motion *motion, Error *error);

/* Fails if the target has no such unit. */
bool debug_motion_check(const Motion *motion, const Target *target, Error *error);

static inline bool unit_follows_calls(StepUnit unit)
{
    return unit == UNIT_CALL || unit == UNIT_RETURN;
}

static inline bool unit_is_counted(StepUnit unit)
{
    return unit >= UNIT_COMMAND && unit <= UNIT_SWAP;
}

/* 0 for those that the Voodoo does not count. */
static inline uint64_t units_in(const SstProgress *progress, StepUnit unit)
{
    return unit == UNIT_COMMAND                      ? progress->commands
           : unit == UNIT_TRIANGLE                   ? progress->triangles
           : unit == UNIT_PIXEL                      ? progress->pixels
           : unit == UNIT_SWAP || unit == UNIT_FRAME ? progress->swaps
                                                     : 0;
}

static inline bool unit_is_code(StepUnit unit)
{
    return unit >= UNIT_INSN && unit <= UNIT_RETURN;
}
