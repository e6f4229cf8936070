/*
 * The queue between a guest, which makes sound at whatever speed it runs, and a device that takes
 * it at a fixed rate. While the two agree, samples pass unchanged. When the queue runs low or high,
 * reading moves back or on to where the wave looks most alike, with a cross-fade, so pitch is kept
 * and nothing clicks. When the guest stops, the sound fades out.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "sound/stereo.h"

enum { STRETCHER_RING_FRAMES = 1 << 16, STRETCHER_GRAIN_FRAMES = 256 };

/* Empty when all zero. */
typedef struct Stretcher {
    int16_t ring[STRETCHER_RING_FRAMES][STEREO_SIDES];
    int64_t written, read; /* frames */
    int64_t written_at_repeat;
    bool playing;
    int16_t grain[STRETCHER_GRAIN_FRAMES][STEREO_SIDES];
    size_t grain_left;
} Stretcher;

void stretcher_write(Stretcher *stretcher, const int16_t *samples, size_t frames);
void stretcher_read(Stretcher *stretcher, int16_t *samples, size_t frames);
