/* Measures sound. Times are in seconds, and levels in steps of a 16-bit sample. */
#pragma once

#include "app/program.h"
#include "sound/stereo.h"

enum { LEFT = STEREO_LEFT, RIGHT = STEREO_RIGHT, SIDES = STEREO_SIDES };

typedef struct Tape {
    int16_t (*frames)[SIDES]; /* free() it */
    size_t count;
} Tape;

typedef struct Span {
    double start, length;
} Span;

/* Skips the test if this build cannot record, or with `fm` if it cannot play the OPL3. */
void need_recording(bool fm);

/* A plain WAV file in the scratch folder, which must be 16-bit stereo at 48 kHz. */
Tape tape_load(const char *name);

/* The amplitude at one frequency. */
double tape_tone(Tape tape, unsigned side, Span span, double hz);
double tape_rms(Tape tape, unsigned side, Span span);

/* When the left side first exceeds a level, from `start` on. */
double tape_onset(Tape tape, double start, int level);

/*
 * How alike the left side is to 8-bit samples at `hz`, where they fit best if they start within the
 * span: a correlation, of at most 1.
 */
double tape_likeness(Tape tape, Span starts, const uint8_t *samples, size_t count, double hz);

/* The largest difference between neighbouring samples on the left. */
int tape_steepest(Tape tape);

#define assert_near(value, expected, tolerance)                                                    \
    assert_float_equal((float)(value), (float)(expected), (float)(tolerance))

/* A level after so many decibels of attenuation. */
double attenuated(double level, double decibels);
