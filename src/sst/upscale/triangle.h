/*
 * A triangle of the larger picture. It is drawn once for each sample position, with its vertices
 * moved the opposite way. Its gradients stay as they are, so no precision is lost.
 *
 * A panel is half of a rectangle that is upright and has one depth. Programs fit these to the
 * card's pixels and texels, so they get rules of their own. See docs/voodoo.md.
 */
#pragma once

#include "sst/fast/spans.h"
#include "sst/upscale/samples.h"

enum { NOT_A_PANEL = -1 };

typedef struct UpscaledTriangle {
    Vertex vertices[3];
    uint32_t command;
    SstSpan across, down;  /* in sixteenths: the box that it can cover, after clipping */
    SstSpan columns, rows; /* the card's pixels that have a sample in that box */
    uint32_t pixels;       /* about as many of the card's as it covers */
    int diagonal;          /* the number of a panel's slanting edge */
    /* Whether a pixel's samples all take its centre's coverage, and its centre's parameters. */
    bool covers_by_centre, shades_by_centre;
} UpscaledTriangle;

/* Adapts a decoded triangle's texture mode too. Returns false if there is nothing to draw. */
bool upscaled_triangle_set_up(UpscaledTriangle *triangle, Draw *draw, const Registers *registers,
                              uint32_t command, unsigned scale);

/*
 * Draws at most BAND_ROWS rows. The target's plan must hold for one more pixel on every side of
 * the triangle's `columns` and `rows`.
 */
void upscaled_triangle_draw(const UpscaledTriangle *triangle, const SpanJob *target,
                            const SampleBuffers *samples, SstSpan rows, uint32_t stipple);
