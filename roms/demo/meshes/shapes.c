#include "meshes/shapes.h"

/* Surfaces of revolution, from the top down. */
static Vector around(int32_t radius, int32_t y, int32_t angle)
{
    return (Vector){scale(radius, sine(angle)), y, -scale(radius, cosine(angle))};
}

static Vector vase_at(Grid grid, int row, int column)
{
    static const int16_t radii[] = {760, 520, 400, 440, 680, 920, 1000, 940, 760, 520, 560};
    return around(radii[row], 1200 - 240 * row, TURN * column / grid.columns);
}

static Vector globe_at(Grid grid, int row, int column)
{
    enum { RADIUS = 1150 };
    int32_t latitude = TURN / 2 * row / grid.rows;
    return around(scale(RADIUS, sine(latitude)), scale(RADIUS, cosine(latitude)),
                  TURN * column / grid.columns);
}

static Vector trefoil(int32_t t)
{
    enum { SIZE = 600 };
    return (Vector){scale(SIZE, sine(t) + 2 * sine(2 * t)),
                    scale(SIZE, cosine(t) - 2 * cosine(2 * t)), scale(SIZE, sine(3 * t))};
}

/* A tube around the trefoil. Its rows run lengthwise. */
static Vector knot_at(Grid grid, int row, int column)
{
    enum { RADIUS = 400 };
    int32_t t = TURN * column / grid.columns, angle = TURN * row / grid.rows;
    Vector middle = trefoil(t), along = subtract(trefoil(t + 500), trefoil(t - 500));
    Vector out = unit_normal(along, (Vector){0, 0, ONE}), up = unit_normal(along, out);
    int32_t a = scale(RADIUS, sine(angle)), b = scale(RADIUS, cosine(angle));
    return (Vector){middle.x + scale(a, out.x) + scale(b, up.x),
                    middle.y + scale(a, out.y) + scale(b, up.y),
                    middle.z + scale(a, out.z) + scale(b, up.z)};
}

static Vector normal_at(const Shape *shape, int row, int column)
{
    const Vector *at = shape->positions;
    Grid grid = shape->grid;
    Vector right =
        subtract(at[grid_index(grid, row, column + 1)], at[grid_index(grid, row, column - 1)]);
    Vector down =
        subtract(at[grid_index(grid, row + 1, column)], at[grid_index(grid, row - 1, column)]);
    if (dot(right, right) == 0) /* at a pole */
        return (Vector){0, row == 0 ? ONE : -ONE, 0};
    return unit_normal(right, down);
}

void shape_build(Shape *shape, ShapeName name)
{
    static const struct {
        Grid grid;
        Vector (*at)(Grid grid, int row, int column);
    } plans[SHAPES] = {
        [SHAPE_VASE] = {{10, 14, false}, vase_at},
        [SHAPE_KNOT] = {{8, 54, true}, knot_at},
        [SHAPE_GLOBE] = {{10, 18, false}, globe_at},
    };
    Grid grid = shape->grid = plans[name].grid;
    for (int i = 0; i < grid_vertex_count(grid); i++)
        shape->positions[i] = plans[name].at(grid, i / grid.columns, i % grid.columns);
    for (int i = 0; i < grid_vertex_count(grid); i++)
        shape->normals[i] = normal_at(shape, i / grid.columns, i % grid.columns);
    for (Primitive primitive = 0; primitive < PRIMITIVES; primitive++)
        shape->index_counts[primitive] = grid_write(grid, primitive, shape->indices[primitive]);
}

enum { SIZE = 64 };
static uint8_t ball[SIZE * SIZE], backdrop[SIZE * SIZE];
const Texture ball_texture = {0, SIZE, TEXELS_INTENSITY, false, ball};
const Texture backdrop_texture = {1, SIZE, TEXELS_INTENSITY, false, backdrop};

/* How squarely a normal faces a direction, squared so many times to narrow it. */
static int32_t facing(Vector normal, Vector direction, int squarings)
{
    int32_t share = clamp(dot(normal, direction) >> ONE_BITS, 0, ONE);
    while (squarings--)
        share = scale(share, share);
    return share;
}

void shapes_paint_textures(void)
{
    const Vector lamp = {-7400, 9800, -10850}, glint = {-4060, 5370, -14940};
    const Vector rim = {13500, -8200, 4350};
    for (int i = 0; i < SIZE * SIZE; i++) {
        int32_t x = (2 * (i % SIZE) + 1 - SIZE) * ONE / SIZE;
        int32_t y = (SIZE - 1 - 2 * (i / SIZE)) * ONE / SIZE;
        Vector normal = {x, y, -square_root(max(ONE * ONE - x * x - y * y, 0))};
        ball[i] = min(64 + scale(150, facing(normal, lamp, 0)) +
                          scale(70, facing(normal, glint, 5)) + scale(120, facing(normal, rim, 1)),
                      255);
        int32_t fall = ONE - (scale(x, x) + scale(y, y)) / 2;
        backdrop[i] = 40 + scale(215, scale(fall, fall));
    }
}
