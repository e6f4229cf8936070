/* The land: a height map and a colour map, which repeat in both directions. */
#pragma once

#include <stdint.h>

#include "gfx/colour.h"

enum { MAP_BITS = 9, MAP_SIZE = 1 << MAP_BITS, MAP_CELLS = MAP_SIZE * MAP_SIZE };

/* A cell's colour is cover * LIGHTS + light. For water, "light" is the phase of its wave. */
enum { COVERS = 16, WATER_COVERS = 3, LIGHTS = 16, GROUND_COLOURS = COVERS * LIGHTS };

typedef struct Terrain {
    uint8_t heights[MAP_CELLS]; /* 0 is the water; two units are a cell's width */
    uint8_t colours[MAP_CELLS];
} Terrain;

/* A map coordinate has its cell in the top bits, so that it wraps around by itself. */
enum { CELL_SHIFT = 32 - MAP_BITS };

static inline uint32_t cell_at(uint32_t x, uint32_t z)
{
    return z >> CELL_SHIFT << MAP_BITS | x >> CELL_SHIFT;
}

void terrain_build(Terrain *terrain);
Colour terrain_colour(int cover, int light);
