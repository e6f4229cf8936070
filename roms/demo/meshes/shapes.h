/* The three things on show, and the light on them. */
#pragma once

#include "gfx/fixed.h"
#include "meshes/grid.h"

/* The vase is open, so culling shows. The globe has degenerate triangles at its poles. */
typedef enum { SHAPE_VASE, SHAPE_KNOT, SHAPE_GLOBE, SHAPES } ShapeName;

typedef struct Shape {
    Grid grid;
    Vector positions[MOST_VERTICES]; /* in 16ths of a pixel, at the distance of its middle */
    Vector normals[MOST_VERTICES];
    uint16_t indices[PRIMITIVES][MOST_INDICES];
    int index_counts[PRIMITIVES];
} Shape;

void shape_build(Shape *shape, ShapeName name);

/* A lit ball seen from the front. A normal's x and y look up how bright any surface is. */
extern const Texture ball_texture, backdrop_texture;
void shapes_paint_textures(void);
