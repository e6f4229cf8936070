/*
 * How the larger picture samples a texture. The LOD follows the smaller pixel. Samples lie nearer
 * to an edge than pixel centres do, so S and T are limited, to keep them in their cell of an atlas
 * and from wrapping to a texture's far side.
 */
#pragma once

#include "sst/pixel/draw.h"

/* The pixels that the card gives a panel, and the part of them inside it, in sixteenths. */
typedef struct PanelArea {
    SstSpan columns, rows;
    SstSpan across, down;
} PanelArea;

void texturing_for_triangle(Draw *draw, const Vertex vertices[3], unsigned scale);

/* Of a panel: whether it shows the texture's largest level at its own size. */
bool texturing_has_texel_per_pixel(const Draw *draw);

/* Returns whether the samples of each pixel should all show what its centre does. */
bool texturing_for_panel(Draw *draw, const PanelArea *area, unsigned scale);
