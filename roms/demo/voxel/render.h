/* Draws the terrain front to back, a column of pixels at a time. */
#pragma once

#include "voxel/shades.h"

/* Distances are in 256ths of a cell. */
enum { NEAREST = 16 << 8, RANGE = 600 << 8, HIGHEST_EYE = 500 << 8 };

typedef struct Eye {
    uint32_t x, z;  /* map coordinates */
    int32_t height; /* in 256ths of the height map's unit, up to HIGHEST_EYE */
    uint32_t yaw;
    int32_t range; /* up to RANGE */
} Eye;

/* Writes every pixel of the canvas, once. */
void render(Canvas *canvas, Display display, const Terrain *terrain, const Shades *shades,
            const Eye *eye);
