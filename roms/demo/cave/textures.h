/* The cave's textures, all computed. */
#pragma once

#include "voodoo/voodoo.h"

typedef enum {
    MATERIAL_ROCK,
    MATERIAL_FLOWSTONE,
    MATERIAL_MASONRY,
    MATERIAL_CRYSTAL,
    MATERIAL_WATER,
    MATERIAL_GLOW,
    MATERIALS
} Material;

void textures_paint(void);

/* After voodoo_open(). */
void textures_load(void);
const Texture *texture_of(Material material);
