/*
 * The load that showing the Voodoo's picture puts on the DDR (z486 XL's z486_shared_scanout.sv).
 * Each row is fetched once a frame, in bursts of up to 16 beats, one at a time. That a row's
 * fetch begins with the first output line that shows it is assumed. The VGA's packed modes are
 * fetched the same way on the board, but not here.
 */
#pragma once

#include "sst/video.h"

typedef struct ScanoutPorts {
    Ddr *ddr;
    const SstVideo *video;
    const Registers *registers;
} ScanoutPorts;

typedef struct Scanout {
    ScanoutPorts ports;
    Clock next;          /* of its next request or decision; CLOCK_NEVER if it is off for good */
    uint64_t first_line; /* of the frame, counted from power-on */
    uint32_t rows, row_beats;
    uint32_t row, beats_left;
} Scanout;

/* It begins with the frame after `now`. */
void scanout_start(Scanout *scanout, Clock now);
void scanout_stop(Scanout *scanout);
void scanout_serialize(Scanout *scanout, State *state);

/* Carries out every clock before `until`. */
void scanout_run(Scanout *scanout, Clock until);
