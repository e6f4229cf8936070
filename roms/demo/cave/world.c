/* The cave's plan, and the formulas of its shapes. */
#include "cave/world.h"

#include "cave/surface.h"
#include "gfx/noise.h"

/* The tunnel and the river are cut into stretches, so that those out of sight can be skipped. */
enum { STRETCH_RINGS = 4, ARCH_SIDES = 16, RIVER_STRIPS = 3 };
enum { GATE_RADIUS = CM(330), GATE_SPRING = CM(220), BRAZIER_HEIGHT = CM(150) };

typedef enum { SITE_GATE, SITE_BRAZIER, SITE_CRYSTALS, SITE_SKYLIGHT } SiteKind;
typedef enum { LEFT = -1, MIDDLE = 0, RIGHT = 1 } Side;

/* A place with a light of its own. */
typedef struct Site {
    int ring;
    SiteKind kind;
    Side side;
    Colour colour;
} Site;

// clang-format off
#define FLAME  {240, 112, 24}
#define AZURE  {30, 190, 255}
#define VIOLET {185, 70, 255}
#define JADE   {40, 255, 150}
#define DAY    {170, 205, 255}

static const Site sites[] = {
    {8, SITE_GATE, MIDDLE, FLAME},      {12, SITE_CRYSTALS, LEFT, AZURE},
    {16, SITE_CRYSTALS, RIGHT, VIOLET}, {23, SITE_BRAZIER, LEFT, FLAME},
    {29, SITE_SKYLIGHT, RIGHT, DAY},    {34, SITE_CRYSTALS, LEFT, JADE},
    {41, SITE_GATE, MIDDLE, FLAME},     {47, SITE_CRYSTALS, RIGHT, VIOLET},
    {51, SITE_CRYSTALS, LEFT, AZURE},   {57, SITE_BRAZIER, RIGHT, FLAME},
    {63, SITE_SKYLIGHT, LEFT, DAY},     {69, SITE_CRYSTALS, RIGHT, AZURE},
    {76, SITE_GATE, MIDDLE, FLAME},     {82, SITE_CRYSTALS, LEFT, VIOLET},
    {88, SITE_BRAZIER, RIGHT, FLAME},   {93, SITE_CRYSTALS, LEFT, JADE},
    {99, SITE_SKYLIGHT, RIGHT, DAY},    {106, SITE_GATE, MIDDLE, FLAME},
    {112, SITE_CRYSTALS, RIGHT, AZURE}, {118, SITE_BRAZIER, LEFT, FLAME},
    {123, SITE_CRYSTALS, LEFT, VIOLET}, {1, SITE_CRYSTALS, RIGHT, AZURE},
};
// clang-format on

/* A wave that fits the world's length `count` times. */
static int32_t wave(int32_t z, int count, int32_t phase)
{
    return sine(z * count / (WORLD_LENGTH / TURN) + phase);
}

int32_t river_middle(int32_t z)
{
    z += WORLD_LENGTH; /* so that the division rounds the same way on both sides of 0 */
    return scale(CM(340), wave(z, 3, DEGREES(20))) + scale(CM(90), wave(z, 7, DEGREES(150)));
}

static int32_t half_width(int32_t z)
{
    return CM(700) + scale(CM(130), wave(z + WORLD_LENGTH, 4, DEGREES(-10)));
}

static int32_t roof_height(int32_t z)
{
    return CM(740) + scale(CM(100), wave(z + WORLD_LENGTH, 4, DEGREES(10)));
}

static Vector beside_river(int32_t z, int32_t offset, int32_t height)
{
    return (Vector){river_middle(z) + offset, height, z};
}

/* Rows are rings along the river; columns run from the right shore over the roof to the left. */
static Sample tunnel_surface(const void *first_ring, int row, int column)
{
    /* Half of the section, from the roof down to the shore, in hundredths of its size. */
    static const struct {
        int8_t x, y;
    } outline[] = {{0, 100}, {27, 97}, {52, 88}, {73, 74}, {89, 56},
                   {98, 37}, {99, 19}, {90, 6},  {72, 0},  {55, -4}};
    int ring = *(const int *)first_ring + row, lap_ring = ring & (RINGS - 1);
    int down = abs(column - ARCH_SIDES / 2), side = column < ARCH_SIDES / 2 ? RIGHT : LEFT;
    int32_t z = ring * RING_STEP, lap_z = lap_ring * RING_STEP;

    int rough = noise_at(lap_ring, column) - 128;
    int32_t swell = ONE + 22 * noise_smooth(lap_ring * 128, column * 100, RINGS / 2) + 13 * rough;
    Sample sample;
    sample.position = (Vector){
        river_middle(lap_z) + side * scale(half_width(lap_z) * outline[down].x / 100, swell),
        scale(roof_height(lap_z) * outline[down].y / 100, swell),
        z + 3 * (noise_at(column, lap_ring) - 128),
    };

    /* The left wall is sheared, or it would mirror the right. */
    sample.s = row * TEXTURE_SPAN / 2 + (side == LEFT ? down * TEXTURE_SPAN / 16 : 0);
    sample.t = down * TEXTURE_SPAN / 2;

    /* Hollows are dark, so is the wet shore, and moss grows above it. */
    int shade = down >= ARCH_SIDES / 2 ? 90 : 180 - rough * 75 / 128;
    bool mossy = down >= 6 && noise_at(lap_ring / 2, column) > 110;
    sample.colour =
        mossy ? (Colour){shade * 5 / 8, shade, shade / 2} : (Colour){shade, shade, shade};
    return sample;
}

static Sample river_surface(const void *first_ring, int row, int column)
{
    Vector left = tunnel_surface(first_ring, row, ARCH_SIDES).position;
    Vector right = tunnel_surface(first_ring, row, 0).position;
    Vector at = {left.x + (right.x - left.x) * column / RIVER_STRIPS, 0,
                 left.z + (right.z - left.z) * column / RIVER_STRIPS};
    int32_t along = at.z - *(const int *)first_ring * RING_STEP;
    return (Sample){
        at, at.x * (TEXTURE_SPAN / METRE) / 4, along * (TEXTURE_SPAN / METRE) / 4, {130, 225, 255}};
}

/* Something turned on a lathe. Heights and radii are in hundredths. */
typedef struct Profile {
    Material material;
    int sides, rows;
    int roughness; /* in hundredths of the radius */
    struct {
        uint8_t height, radius, shade;
    } row[8];
} Profile;

// clang-format off
static const Profile pillar = {MATERIAL_FLOWSTONE, 6, 7, 22, {
    {0, 130, 65}, {10, 84, 90}, {28, 56, 100}, {46, 42, 100}, {63, 60, 100}, {80, 110, 90},
    {108, 240, 70}}};
static const Profile stalagmite = {MATERIAL_FLOWSTONE, 5, 4, 20, {
    {0, 100, 55}, {25, 56, 85}, {70, 30, 100}, {100, 0, 100}}};
static const Profile stalactite = {MATERIAL_FLOWSTONE, 4, 3, 20, {
    {0, 0, 100}, {52, 36, 95}, {100, 115, 65}}};
static const Profile brazier = {MATERIAL_MASONRY, 6, 5, 0, {
    {0, 90, 70}, {18, 48, 90}, {70, 40, 100}, {92, 100, 100}, {100, 100, 100}}};
static const Profile shard = {MATERIAL_CRYSTAL, 4, 3, 0, {
    {0, 65, 40}, {76, 100, 100}, {100, 0, 160}}};
// clang-format on

typedef struct Lathe {
    const Profile *profile;
    Vector foot, rise; /* the axis may lean */
    int32_t radius;
    Colour colour;
    int variety;
} Lathe;

/* Above 100, a shade runs to white. */
static uint8_t shaded(int channel, int shade)
{
    return shade <= 100 ? channel * shade / 100 : channel + (255 - channel) * (shade - 100) / 100;
}

static Sample lathe_surface(const void *shape, int row, int column)
{
    const Lathe *lathe = shape;
    const Profile *profile = lathe->profile;
    row = clamp(row, 0, profile->rows - 1);
    int side = (column + profile->sides) % profile->sides;
    int height = profile->row[row].height, shade = profile->row[row].shade;

    int rough = (noise_at(lathe->variety + row, side) - 128) * profile->roughness;
    int32_t radius = scale(lathe->radius * profile->row[row].radius / 100, ONE + rough);
    int32_t angle = TURN * side / profile->sides + lathe->variety * (TURN / 256);
    Vector at = {lathe->foot.x + lathe->rise.x * height / 100 + scale(radius, cosine(angle)),
                 lathe->foot.y + lathe->rise.y * height / 100,
                 lathe->foot.z + lathe->rise.z * height / 100 + scale(radius, sine(angle))};
    Colour colour = {shaded(lathe->colour.r, shade), shaded(lathe->colour.g, shade),
                     shaded(lathe->colour.b, shade)};
    return (Sample){at, TEXTURE_SPAN * column / profile->sides, -at.y * (TEXTURE_SPAN / METRE) / 2,
                    colour};
}

static void add_lathe(World *world, const Profile *profile, Vector foot, Vector rise,
                      int32_t radius, Colour colour)
{
    Lathe lathe = {profile, foot, rise, radius, colour, noise_between(0, 255)};
    surface_add(world, profile->material, lathe_surface, &lathe, profile->rows, profile->sides + 1);
}

/* Rows run up the right leg, over the arch and down the left; columns go round a square section. */
enum { GATE_ARC = 10, GATE_LEG = 2, GATE_ROWS = GATE_ARC + 2 * GATE_LEG + 1 };

static Sample gate_surface(const void *middle, int row, int column)
{
    static const struct {
        int8_t out, back;
    } corners[] = {{1, -1}, {1, 1}, {0, 1}, {0, -1}};
    int corner = column & 3, step = clamp(row - GATE_LEG, 0, GATE_ARC);
    int32_t angle = TURN / 2 * step / GATE_ARC;
    int32_t radius = GATE_RADIUS + corners[corner].out * CM(95);
    int32_t drop = abs(row - GATE_LEG - step) * GATE_SPRING / GATE_LEG;

    Vector at = *(const Vector *)middle;
    at.x += scale(radius, cosine(angle));
    at.y += scale(radius, sine(angle)) + GATE_SPRING - drop;
    at.z += corners[corner].back * CM(55);
    return (Sample){at, column * TEXTURE_SPAN / 2, -row * TEXTURE_SPAN / 2, {215, 205, 190}};
}

static void add_lamp(World *world, LampKind kind, Vector position, Colour colour)
{
    if (world->lamp_count < MOST_LAMPS)
        world->lamps[world->lamp_count++] = (Lamp){kind, position, colour};
}

static void light_site(World *world, const Site *site)
{
    enum { FLAME_HEIGHT = BRAZIER_HEIGHT + CM(25) };
    int32_t z = site->ring * RING_STEP;
    switch (site->kind) {
    case SITE_GATE:
        for (int side = LEFT; side <= RIGHT; side += 2)
            add_lamp(world, LAMP_FIRE, beside_river(z - CM(260), side * CM(235), FLAME_HEIGHT),
                     site->colour);
        break;
    case SITE_BRAZIER:
        add_lamp(world, LAMP_FIRE, beside_river(z, site->side * CM(320), FLAME_HEIGHT),
                 site->colour);
        break;
    case SITE_CRYSTALS:
        add_lamp(world, LAMP_CRYSTAL, beside_river(z, site->side * CM(380), CM(120)), site->colour);
        break;
    case SITE_SKYLIGHT:
        add_lamp(world, LAMP_DAYLIGHT, beside_river(z, site->side * CM(150), CM(400)),
                 site->colour);
        break;
    }
}

/* One tall shard, and a ring of smaller ones that lean away from it. */
static void add_crystals(World *world, const Lamp *lamp)
{
    enum { SHARDS = 6 };
    Vector root = {lamp->position.x, 0, lamp->position.z};
    add_lathe(world, &shard, root, (Vector){CM(15), noise_between(CM(220), CM(290)), 0}, CM(36),
              lamp->colour);
    for (int i = 0; i < SHARDS; i++) {
        int32_t angle = TURN * i / SHARDS + noise_between(0, DEGREES(40));
        int32_t height = noise_between(CM(80), CM(190)), lean = noise_between(CM(45), CM(95));
        Vector out = {scale(lean, cosine(angle)), height, scale(lean, sine(angle))};
        add_lathe(world, &shard, (Vector){root.x + out.x / 2, 0, root.z + out.z / 2}, out,
                  CM(10) + height / 12, lamp->colour);
    }
}

static bool is_near_site(int ring, Side side)
{
    for (int i = 0; i < COUNT(sites); i++)
        if (sites[i].side != -side && ring >= sites[i].ring - 2 && ring <= sites[i].ring + 1)
            return true;
    return false;
}

static void add_dripstones(World *world, int ring)
{
    const Colour stone = {255, 240, 220};
    int32_t z = ring * RING_STEP;
    Side side = ring % 2 ? LEFT : RIGHT;

    if (!is_near_site(ring, side)) {
        int32_t radius = noise_between(CM(55), CM(95));
        int32_t offset = noise_between(CHANNEL + radius * 3 / 2, half_width(z) * 7 / 10);
        Vector foot = beside_river(z, side * offset, 0);
        if (ring % 3 == 0)
            add_lathe(world, &pillar, foot, (Vector){0, roof_height(z), 0}, radius, stone);
        else
            add_lathe(world, &stalagmite, foot, (Vector){0, noise_between(CM(90), CM(300)), 0},
                      radius * 3 / 4, stone);
    }

    /* A stalactite hangs from a point of the roof, with its root buried there. */
    Vector root = tunnel_surface(&ring, 0, ARCH_SIDES / 2 + side * noise_between(0, 3)).position;
    int32_t length = root.y * noise_between(28, 48) / 100;
    add_lathe(world, &stalactite, (Vector){root.x, root.y - length, root.z},
              (Vector){0, length + CM(70), 0}, CM(25) + length / 8, stone);
}

void world_build(World *world)
{
    for (int i = 0; i < COUNT(sites); i++)
        light_site(world, &sites[i]);

    for (int ring = 0; ring < RINGS; ring += STRETCH_RINGS) {
        surface_add(world, MATERIAL_ROCK, tunnel_surface, &ring, STRETCH_RINGS + 1, ARCH_SIDES + 1);
        surface_add(world, MATERIAL_WATER, river_surface, &ring, STRETCH_RINGS + 1,
                    RIVER_STRIPS + 1);
    }
    for (int ring = 0; ring < RINGS; ring++)
        add_dripstones(world, ring);

    for (int i = 0; i < COUNT(sites); i++) {
        Vector middle = beside_river(sites[i].ring * RING_STEP, 0, 0);
        if (sites[i].kind == SITE_GATE)
            surface_add(world, MATERIAL_MASONRY, gate_surface, &middle, GATE_ROWS, 5);
    }
    for (const Lamp *lamp = world->lamps; lamp < &world->lamps[world->lamp_count]; lamp++) {
        if (lamp->kind == LAMP_CRYSTAL)
            add_crystals(world, lamp);
        else if (lamp->kind == LAMP_FIRE)
            add_lathe(world, &brazier, (Vector){lamp->position.x, 0, lamp->position.z},
                      (Vector){0, BRAZIER_HEIGHT, 0}, CM(44), (Colour){170, 150, 135});
    }
}
