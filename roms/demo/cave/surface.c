#include "cave/surface.h"

#include "gfx/noise.h"

enum { LAMP_REACH = 13 * METRE };

/* Light has no upper limit. 256 shows a surface at about four fifths of its own colour. */
typedef struct Light {
    int32_t r, g, b, fire;
} Light;

/* 256 for a surface that faces the lamp from five metres. */
static int32_t strength_of(const Lamp *lamp, Vector position, Vector normal)
{
    Vector to_lamp = subtract(lamp->position, position);
    to_lamp.z = world_distance(position.z, lamp->position.z);
    if (abs(to_lamp.z) >= LAMP_REACH || abs(to_lamp.x) >= LAMP_REACH)
        return 0;
    int32_t distance = square_root(dot(to_lamp, to_lamp)) + 1;
    if (distance >= LAMP_REACH)
        return 0;

    /* Some light wraps round to the far side, for what the other walls would throw back. */
    int32_t facing = max(ONE / 16, (5 * (dot(normal, to_lamp) / distance) + ONE) / 6);
    int32_t falloff = 2700 * METRE / (distance + METRE);
    return scale(falloff * (LAMP_REACH - distance) / LAMP_REACH, facing);
}

static Light light_at(const World *world, Vector position, Vector normal)
{
    /* A cold light from above and one side keeps the shapes readable between the lamps. */
    int32_t sky = 256 + (normal.y + normal.x / 2 - normal.z / 2) / 128;
    Light light = {16 * sky >> 8, 32 * sky >> 8, 54 * sky >> 8, 0};
    for (const Lamp *lamp = world->lamps; lamp < &world->lamps[world->lamp_count]; lamp++) {
        int32_t strength = strength_of(lamp, position, normal);
        if (!strength)
            continue;
        light.r += lamp->colour.r * strength >> 8;
        light.g += lamp->colour.g * strength >> 8;
        light.b += lamp->colour.b * strength >> 8;
        if (lamp->kind == LAMP_FIRE)
            light.fire += lamp->colour.r * strength >> 8;
    }
    return light;
}

/* Bright light is squeezed rather than cut off. Squeezing by the brightest channel keeps the hue.
 */
static uint8_t expose(int32_t light, int32_t brightest, int32_t colour)
{
    return clamp(400 * light / ((light + brightest) / 2 + 230) * colour >> 8, 2, 253);
}

static Point lit_point(const World *world, Material material, const Sample *sample, Vector normal)
{
    Vector at = sample->position;
    Point point = {at, sample->s, sample->t, sample->colour, 0, 0};
    point.ripple = noise_at(at.x >> 8, at.y >> 8) % RIPPLE_PHASES;
    if (material == MATERIAL_CRYSTAL)
        return point;

    Light light = light_at(world, at, normal);
    if (material == MATERIAL_WATER) /* it has a glimmer of its own */
        light = (Light){light.r + 20, light.g + 60, light.b + 70, light.fire};
    int32_t brightest = max(light.r, max(light.g, light.b));
    point.colour = (Colour){expose(light.r, brightest, sample->colour.r),
                            expose(light.g, brightest, sample->colour.g),
                            expose(light.b, brightest, sample->colour.b)};
    point.fire = min(point.colour.r * light.fire / (light.r + 1), 2 * point.colour.g);
    return point;
}

static void find_bounds(Mesh *mesh)
{
    Vector low = mesh->points[0].position, high = low;
    for (int i = 1; i < mesh->rows * mesh->columns; i++) {
        Vector at = mesh->points[i].position;
        low = (Vector){min(low.x, at.x), min(low.y, at.y), min(low.z, at.z)};
        high = (Vector){max(high.x, at.x), max(high.y, at.y), max(high.z, at.z)};
    }
    mesh->centre = (Vector){(low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2};
    Vector corner = subtract(high, mesh->centre);
    mesh->radius = square_root(dot(corner, corner));
}

void surface_add(World *world, Material material, Surface *surface, const void *shape, int rows,
                 int columns)
{
    if (world->mesh_count == MOST_MESHES || world->point_count + rows * columns > MOST_POINTS)
        return;

    static Sample grid[MOST_SURFACE_SIDE + 2][MOST_SURFACE_SIDE + 2];
    for (int row = -1; row <= rows; row++)
        for (int column = -1; column <= columns; column++)
            grid[row + 1][column + 1] = surface(shape, row, column);

    Mesh *mesh = &world->meshes[world->mesh_count++];
    *mesh = (Mesh){material, rows, columns, &world->points[world->point_count], {0, 0, 0}, 0};
    for (int row = 1; row <= rows; row++) {
        for (int column = 1; column <= columns; column++) {
            Vector up = subtract(grid[row + 1][column].position, grid[row - 1][column].position);
            Vector right = subtract(grid[row][column + 1].position, grid[row][column - 1].position);
            world->points[world->point_count++] =
                lit_point(world, material, &grid[row][column], unit_normal(up, right));
        }
    }
    find_bounds(mesh);
}
