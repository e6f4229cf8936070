/* One surface of quads, written out as each of the three primitives. */
#pragma once

#include "meshes/assemble.h"

/*
 * Both counts are of quads, and even. A row closes into a ring. If `closed`, the last row also
 * meets the first. Triangles run clockwise where columns go to the right and rows go down.
 */
typedef struct Grid {
    int rows, columns;
    bool closed;
} Grid;

enum { MOST_INDICES = 6 * MOST_VERTICES };

int grid_vertex_count(Grid grid);

/* Rows and columns may be one outside the grid. They wrap where it does, and else stop at its rim.
 */
int grid_index(Grid grid, int row, int column);

/* Returns how many indices it wrote. */
int grid_write(Grid grid, Primitive primitive, uint16_t *indices);

/* How many triangles in a row belong together: one, a row's strip with its join, or a fan. */
int grid_group_size(Grid grid, Primitive primitive);
