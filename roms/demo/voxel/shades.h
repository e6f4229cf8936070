/* Every colour of the scene as a pixel, worked out ahead so that drawing only looks it up. */
#pragma once

#include "voxel/canvas.h"
#include "voxel/terrain.h"

enum { FOG_LEVELS = 32 };

typedef enum { TINT_SHADOW, TINT_TEXT, TINT_KEY, TINT_COMPUTING, TINT_BUS, TINTS } Tint;

typedef struct Shades {
    Pixel ground[FOG_LEVELS][GROUND_COLOURS];
    Pixel sky[2][SCREEN_HEIGHT]; /* by row, dithered between even and odd columns */
    Pixel tints[TINTS];
    Pixel waves[FOG_LEVELS][WATER_COVERS][LIGHTS];
} Shades;

void shades_choose_palette(Colour palette[256]);
void shades_build(Shades *shades, Display display, const Colour palette[256]);

/* Moves the waves without touching the map, by turning the water's colours round. */
void shades_ripple(Shades *shades, uint32_t ms);
