#include "meshes/grid.h"

#include "gfx/fixed.h"

enum { JOIN_TRIANGLES = 4, FAN_TRIANGLES = 8 };

int grid_vertex_count(Grid grid)
{
    return (grid.rows + !grid.closed) * grid.columns;
}

int grid_index(Grid grid, int row, int column)
{
    row = grid.closed ? (row + grid.rows) % grid.rows : clamp(row, 0, grid.rows);
    return row * grid.columns + (column + grid.columns) % grid.columns;
}

/* Six indices for a quad. */
static uint16_t *write_triangles(Grid grid, uint16_t *out)
{
    static const uint8_t down[] = {1, 0, 1, 1, 0, 0}, right[] = {0, 0, 1, 1, 0, 1};
    for (int row = 0; row < grid.rows; row++)
        for (int column = 0; column < grid.columns; column++)
            for (int i = 0; i < COUNT(down); i++)
                *out++ = grid_index(grid, row + down[i], column + right[i]);
    return out;
}

/* Two for a quad. Repeating an index on each side joins two rows, by triangles with no area. */
static uint16_t *write_strip(Grid grid, uint16_t *out)
{
    for (int row = 0; row < grid.rows; row++) {
        if (row > 0) {
            *out++ = grid_index(grid, row - 1, grid.columns);
            *out++ = grid_index(grid, row + 1, 0);
        }
        for (int column = 0; column <= grid.columns; column++) {
            *out++ = grid_index(grid, row + 1, column);
            *out++ = grid_index(grid, row, column);
        }
    }
    return out;
}

/* Eleven for four quads: their middle, once around it, and a restart. */
static uint16_t *write_fans(Grid grid, uint16_t *out)
{
    static const uint8_t down[] = {1, 0, 0, 0, 1, 2, 2, 2, 1, 0};
    static const uint8_t right[] = {1, 0, 1, 2, 2, 2, 1, 0, 0, 0};
    for (int row = 0; row < grid.rows; row += 2) {
        for (int column = 0; column < grid.columns; column += 2) {
            for (int i = 0; i < COUNT(down); i++)
                *out++ = grid_index(grid, row + down[i], column + right[i]);
            *out++ = RESTART;
        }
    }
    return out;
}

int grid_write(Grid grid, Primitive primitive, uint16_t *indices)
{
    switch (primitive) {
    case PRIMITIVE_STRIP: return write_strip(grid, indices) - indices;
    case PRIMITIVE_FAN: return write_fans(grid, indices) - indices;
    default: return write_triangles(grid, indices) - indices;
    }
}

int grid_group_size(Grid grid, Primitive primitive)
{
    switch (primitive) {
    case PRIMITIVE_STRIP: return 2 * grid.columns + JOIN_TRIANGLES;
    case PRIMITIVE_FAN: return FAN_TRIANGLES;
    default: return 1;
    }
}
