#include "wireframe/model.h"

#include "gfx/fixed.h"
#include "wireframe/draw.h"

enum { GROUND = -1400, SQUARE = 1000, SQUARES = 7, HUB_Y = 1250, HUB_Z = -900 };

/* Where a part stands, and which way it faces. */
typedef struct Place {
    int x, z, degrees;
} Place;

static Point3 at(Place place, int x, int y, int z)
{
    Axes axes = axes_from(DEGREES(place.degrees), 0);
    Vector v = along_axes(&axes, (Vector){x, 0, z});
    return (Point3){place.x + v.x, GROUND + y, place.z + v.z};
}

/* A triangle is a quad with one corner twice. */
static void add_quad(Pool *pool, Pen pen, Point3 a, Point3 b, Point3 c, Point3 d)
{
    pool_add_polygon(pool, (Point3[]){a, b, c, d}, 4, pen);
}

/* Level under the village, and rolling beyond it. */
static Point3 ground_at(int column, int row)
{
    int rise = clamp(column * column + row * row - 24, 0, 24);
    int wave = sine(column * DEGREES(47) + row * DEGREES(21)) + cosine(row * DEGREES(58)) + ONE;
    return (Point3){column * SQUARE, GROUND + scale(rise * 14, wave), row * SQUARE};
}

static void add_ground(Pool *pool)
{
    for (int row = -SQUARES; row < SQUARES; row++)
        for (int column = -SQUARES; column < SQUARES; column++)
            if (column * (column + 1) + row * (row + 1) < SQUARES * SQUARES)
                add_quad(pool, PEN_BLUE, ground_at(column, row), ground_at(column + 1, row),
                         ground_at(column + 1, row + 1), ground_at(column, row + 1));
}

/* Spins a profile of radii and heights about the upright. */
static void add_lathe(Pool *pool, Pen pen, Place place, int sides, const Point2 *profile, int count)
{
    for (int side = 0; side < sides; side++) {
        Place here = {place.x, place.z, (place.degrees + 360 * side / sides) % 360};
        Place next = {place.x, place.z, (place.degrees + 360 * (side + 1) / sides) % 360};
        for (const Point2 *low = profile, *high = low + 1; high < &profile[count]; low++, high++)
            add_quad(pool, pen, at(here, low->x, low->y, 0), at(next, low->x, low->y, 0),
                     at(next, high->x, high->y, 0), at(here, high->x, high->y, 0));
    }
}

static void add_house(Pool *pool, Place p)
{
    enum { X = 650, Z = 420, EAVES = 620, RIDGE = 1120, DOOR = 130 };
    for (int z = -Z; z <= Z; z += 2 * Z)
        add_quad(pool, PEN_RED, at(p, -X, EAVES, z), at(p, X, EAVES, z), at(p, X, RIDGE, 0),
                 at(p, -X, RIDGE, 0));
    for (int side = -1; side <= 1; side += 2) {
        int x = side * X, z = side * Z;
        add_quad(pool, PEN_WHITE, at(p, -X, 0, z), at(p, X, 0, z), at(p, X, EAVES, z),
                 at(p, -X, EAVES, z));
        add_quad(pool, PEN_WHITE, at(p, x, 0, -Z), at(p, x, 0, Z), at(p, x, EAVES, Z),
                 at(p, x, EAVES, -Z));
    }
    add_quad(pool, PEN_YELLOW, at(p, -DOOR, 0, -Z), at(p, DOOR, 0, -Z), at(p, DOOR, 3 * DOOR, -Z),
             at(p, -DOOR, 3 * DOOR, -Z));
}

static Point3 on_sail(int sail, int across, int along)
{
    static const Point2 out[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    return (Point3){along * out[sail].x - across * out[sail].y,
                    HUB_Y + along * out[sail].y + across * out[sail].x, HUB_Z};
}

static void add_sails(Pool *pool)
{
    enum { BAY = 420, WIDTH = 500 };
    for (int sail = 0; sail < 4; sail++) {
        pool_add_polygon(pool, (Point3[]){on_sail(sail, 0, 0), on_sail(sail, 0, BAY)}, 2,
                         PEN_YELLOW);
        for (int along = BAY; along < 5 * BAY; along += BAY)
            add_quad(pool, PEN_YELLOW, on_sail(sail, 0, along), on_sail(sail, WIDTH, along),
                     on_sail(sail, WIDTH, along + BAY), on_sail(sail, 0, along + BAY));
    }
}

void model_build(Model *model)
{
    static const Point2 tower[] = {{850, 0}, {720, 1200}, {600, 2400}};
    static const Point2 cap[] = {{600, 2400}, {560, 2850}, {0, 3300}};
    static const Point2 trunk[] = {{0, 0}, {0, 350}}, crown[] = {{430, 350}, {0, 1750}};
    static const Place houses[] = {
        {-3000, -1500, 90}, {3000, 1500, 270}, {-1500, 3000, 0}, {2000, -3000, 180}};
    static const Place pines[] = {{-4000, 1000, 0},  {-3300, 2700, 20}, {1200, 4200, 40},
                                  {4300, -900, 10},  {3700, -2500, 30}, {-1200, -4200, 50},
                                  {-2700, -3600, 0}, {2700, 3600, 20}};

    Pool *pool = &model->pool;
    add_ground(pool);
    for (int i = 0; i < COUNT(pines); i++) {
        add_lathe(pool, PEN_GREEN, pines[i], 1, trunk, COUNT(trunk));
        add_lathe(pool, PEN_GREEN, pines[i], 6, crown, COUNT(crown));
    }
    for (int i = 0; i < COUNT(houses); i++)
        add_house(pool, houses[i]);
    add_lathe(pool, PEN_RED, (Place){0}, 8, cap, COUNT(cap));
    add_lathe(pool, PEN_CYAN, (Place){0}, 8, tower, COUNT(tower));
    pool_add_polygon(pool, (Point3[]){{0, HUB_Y, 0}, {0, HUB_Y, HUB_Z}}, 2, PEN_YELLOW);

    model->first_sail_point = pool->point_count;
    add_sails(pool);
    for (int i = 0; i < pool->point_count; i++)
        model->rest[i] = pool->points[i];
}

void model_turn_sails(Model *model, uint32_t angle)
{
    int32_t sin = sine(angle), cos = cosine(angle);
    for (int i = model->first_sail_point; i < model->pool.point_count; i++) {
        int x = model->rest[i].x, y = model->rest[i].y - HUB_Y;
        model->pool.points[i].x = scale(x, cos) - scale(y, sin);
        model->pool.points[i].y = HUB_Y + scale(x, sin) + scale(y, cos);
    }
}
