/* The vertical timing of a picture. Lines and retraces are computed from the clock, never ticked.
 */
#pragma once

#include "sst/frontend/fields.h"
#include "sst/sst.h"

enum { VIDEO_LINES = 1125, VIDEO_VISIBLE_LINES = 1080 }; /* of the board's 1080p output */

typedef struct Retrace {
    uint32_t lines, per_clocks; /* the line rate */
    uint32_t frame_lines;
    uint32_t first_line; /* of the retrace, which lasts to the end of the frame */
    bool programmed;     /* by hSync and vSync */
} Retrace;

/* zSST's (video/sst1_video_control.sv), which no register changes. */
Retrace retrace_of_output(SstSurroundings surroundings);

/* The SST-1's, if vSync holds any timing. `clock_hz` is the DAC's, or 0 if it has not been set. */
bool retrace_from_registers(Retrace *retrace, const Registers *registers, uint32_t clock_hz);

/* These lines and retraces are counted from power-on, the first being number 0. */
uint64_t retrace_lines_by(const Retrace *retrace, Clock now);
Clock retrace_line_start(const Retrace *retrace, uint64_t line);
uint64_t retraces_begun_by(const Retrace *retrace, Clock now);
Clock retrace_start(const Retrace *retrace, uint64_t number);

bool retrace_is_active(const Retrace *retrace, Clock now);

/* What vRetrace reads. */
unsigned retrace_counter(const Retrace *retrace, Clock now);
