/*
 * Fast timing's renderer. It carries out a command at once, straight on the memory, and returns
 * the cycles that the FBI would take over it if no cache missed after the first. That time
 * depends only on the command's geometry and mode, never on a pixel's value.
 */
#pragma once

#include "sst/frontend/frontend.h"
#include "sst/observer.h"
#include "sst/pixel/draw.h"

/* What a command is drawn with. */
typedef struct FastJob {
    DrawState *state;
    const Registers *registers;
    const Access *access;
    const Watch *watch;
    unsigned displayed;
} FastJob;

uint64_t fast_command(const FastJob *job);
uint64_t fast_lfb_write(const FastJob *job);
uint64_t fast_lfb_read(const FastJob *job, uint32_t *data);
uint64_t fast_upload(DrawState *state, TextureUpload upload);
