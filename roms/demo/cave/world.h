/*
 * What the cave is made of: meshes and lamps along a river that runs towards +z. The water is the
 * plane y = 0, nothing lies below it, and the world repeats after WORLD_LENGTH.
 */
#pragma once

#include "cave/textures.h"
#include "gfx/fixed.h"

enum { RING_STEP = CM(200), RINGS = 128, WORLD_LENGTH = RINGS * RING_STEP };
enum { MOST_MESHES = 512, MOST_POINTS = 16384, MOST_LAMPS = 64 };

/* Nothing stands within this distance of the river's middle. */
enum { CHANNEL = CM(190) };

/* The wavelets that move a reflection have this many phases. */
enum { RIPPLE_PHASES = 16 };

typedef struct Point {
    Vector position;
    int32_t s, t;
    Colour colour;  /* lit */
    uint8_t fire;   /* how much of the red comes from flames, and flickers with them */
    uint8_t ripple; /* its phase */
} Point;

/* A grid of points. Seen from its front, rows go up and columns to the right. */
typedef struct Mesh {
    Material material;
    int rows, columns;
    const Point *points;
    Vector centre;
    int32_t radius;
} Mesh;

typedef enum { LAMP_FIRE, LAMP_CRYSTAL, LAMP_DAYLIGHT } LampKind;

typedef struct Lamp {
    LampKind kind;
    Vector position;
    Colour colour;
} Lamp;

typedef struct World {
    Mesh meshes[MOST_MESHES];
    Point points[MOST_POINTS];
    Lamp lamps[MOST_LAMPS];
    int mesh_count, point_count, lamp_count;
} World;

/* The x of the river's middle. */
int32_t river_middle(int32_t z);

/* How far `z` is ahead of `from`, by the shorter way round the world. */
static inline int32_t world_distance(int32_t from, int32_t z)
{
    int32_t distance = z - from;
    if (distance > WORLD_LENGTH / 2)
        return distance - WORLD_LENGTH;
    return distance < -WORLD_LENGTH / 2 ? distance + WORLD_LENGTH : distance;
}

void world_build(World *world);
