/* Turns a formula for a surface into a lit mesh. */
#pragma once

#include "cave/world.h"

enum { MOST_SURFACE_SIDE = 20 };

typedef struct Sample {
    Vector position;
    int32_t s, t;
    Colour colour; /* unlit; a crystal shines with it */
} Sample;

/* Is also asked for one row and column beyond each edge, to find the slope there. */
typedef Sample Surface(const void *shape, int row, int column);

/* The world's lamps must be in place. */
void surface_add(World *world, Material material, Surface *surface, const void *shape, int rows,
                 int columns);
