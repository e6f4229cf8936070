/*
 * Fast timing's commands. Each returns the cycles that the FBI would take over it if no cache
 * missed after the first. That time depends only on the command's geometry and mode, never on a
 * pixel's value, so the painter may draw the pixels later.
 */
#pragma once

#include "sst/fast/painter.h"
#include "sst/frontend/frontend.h"

/* What a command is drawn with. */
typedef struct FastJob {
    DrawState *state;
    const Registers *registers;
    const Access *access;
    Painter *painter;
    unsigned displayed;
} FastJob;

uint64_t fast_command(const FastJob *job);
/* Leaves out the rows before `first_row`. */
uint64_t fast_triangle(const FastJob *job, int first_row);
uint64_t fast_lfb_write(const FastJob *job);
uint64_t fast_lfb_read(const FastJob *job, uint32_t *data);
uint64_t fast_upload(Painter *painter, TextureUpload upload);
