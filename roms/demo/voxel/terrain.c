#include "voxel/terrain.h"

#include "gfx/fixed.h"
#include "gfx/noise.h"

/* The relief is in 64ths of a unit of height, and goes on below the water. */
enum { FINE = 64, COARSEST = 64, SUMMIT = 255 * FINE };

static int16_t relief[MAP_CELLS];

static inline int16_t *relief_at(int x, int z)
{
    return &relief[(z & (MAP_SIZE - 1)) << MAP_BITS | (x & (MAP_SIZE - 1))];
}

/* Sets a point from the curve through four others in a line, plus a bump. Peaks are rougher. */
static inline void subdivide(int x, int z, int dx, int dz)
{
    int inner = *relief_at(x - dx, z - dz) + *relief_at(x + dx, z + dz);
    int outer = *relief_at(x - 3 * dx, z - 3 * dz) + *relief_at(x + 3 * dx, z + 3 * dz);
    int height = (9 * inner - outer) / 16;
    int roughness = (dx + dz) * (18 + max(height, 0) / 200);
    *relief_at(x, z) = height + noise_between(-roughness, roughness);
}

/* Midpoint displacement: a coarse random grid, and then ever smaller bumps between its points. */
static void raise_land(void)
{
    for (int z = 0; z < MAP_SIZE; z += COARSEST) {
        for (int x = 0; x < MAP_SIZE; x += COARSEST) {
            int chance = noise_between(0, 255);
            *relief_at(x, z) = (chance * chance / 290 - 36) * FINE;
        }
    }
    for (int step = COARSEST / 2; step; step /= 2) {
        for (int z = 0; z < MAP_SIZE; z += 2 * step)
            for (int x = step; x < MAP_SIZE; x += 2 * step)
                subdivide(x, z, step, 0);
        for (int z = step; z < MAP_SIZE; z += 2 * step)
            for (int x = 0; x < MAP_SIZE; x += step)
                subdivide(x, z, 0, step);
    }
}

static const Colour cover_colours[COVERS] = {
    {24, 76, 140},   {32, 108, 160},  {60, 152, 172},                  /* water */
    {220, 200, 146}, {150, 172, 84},  {112, 160, 66},  {84, 138, 58},  /* beach and meadow */
    {58, 112, 54},   {70, 106, 56},   {106, 116, 68},  {132, 118, 86}, /* forest and heath */
    {136, 118, 102}, {144, 134, 128}, {166, 162, 164},                 /* rock */
    {220, 224, 232}, {252, 252, 255},                                  /* snow */
};

Colour terrain_colour(int cover, int light)
{
    Colour c = cover_colours[cover];
    if (cover < WATER_COVERS) {
        int glint = light * light / 7;
        return (Colour){c.r + glint, c.g + glint, c.b + glint};
    }
    /* Shade is lit by the sky alone, and so bluer. */
    return (Colour){c.r * (66 + 12 * light) / 246, c.g * (81 + 11 * light) / 246,
                    c.b * (118 + 8 * light) / 246};
}

static int water_colour(int depth, int x, int z)
{
    int cover = depth < 4 * FINE ? 2 : depth < 12 * FINE ? 1 : 0;
    return cover * LIGHTS + (depth / 40 + noise_at(x / 4, z) / 64) % LIGHTS;
}

/* The sun is in the west. `shadow` is the height that the land between hides from it. */
static int land_colour(int height, int shadow, int x, int z)
{
    int grain = noise_at(x, z) - 128, slope = *relief_at(x + 1, z) - *relief_at(x - 1, z);
    int cover =
        height < 3 * FINE ? 3 : clamp(4 + (height + 3 * grain) / (16 * FINE), 4, COVERS - 1);
    int light = 10 + slope / 48 + grain / 100 - clamp((shadow - height) / 64, 0, 4);
    return cover * LIGHTS + clamp(light, 0, LIGHTS - 1);
}

void terrain_build(Terrain *terrain)
{
    enum { SUN_SLOPE = FINE * 5 / 4, LONGEST_SHADOW = 128 };
    noise_init();
    raise_land();
    for (int z = 0; z < MAP_SIZE; z++) {
        for (int x = -LONGEST_SHADOW, shadow = 0; x < MAP_SIZE; x++) {
            int height = *relief_at(x, z), cell = z * MAP_SIZE + x;
            shadow = max(shadow - SUN_SLOPE, height);
            if (x < 0)
                continue;
            terrain->heights[cell] = clamp(height, 0, SUMMIT) / FINE;
            terrain->colours[cell] =
                height < 0 ? water_colour(-height, x, z) : land_colour(height, shadow, x, z);
        }
    }
}
