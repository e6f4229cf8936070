/* The voxel renderer, against pictures that follow from similar triangles. */
#include "support/test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "voxel/render.h"

enum { SKY = 200, UNTOUCHED = 0xEE, PLAIN = 0, TURN = 65536 };

/* Each colour is its own pixel, whatever the fog. */
typedef struct Bench {
    Terrain terrain;
    Shades shades;
    Canvas canvas;
} Bench;

static int make_bench(void **state)
{
    Bench *bench = *state = calloc(1, sizeof(Bench));
    if (!bench)
        return 1;
    for (int level = 0; level < FOG_LEVELS; level++)
        for (int colour = 0; colour < GROUND_COLOURS; colour++)
            bench->shades.ground[level][colour] = colour;
    for (int y = 0; y < SCREEN_HEIGHT; y++)
        bench->shades.sky[0][y] = bench->shades.sky[1][y] = SKY;
    return 0;
}

static int free_bench(void **state)
{
    free(*state);
    return 0;
}

static void add_block(Bench *bench, int x, int z, int side, uint8_t height, uint8_t colour)
{
    for (int i = 0; i < side * side; i++) {
        int cell = ((z + i / side) & (MAP_SIZE - 1)) * MAP_SIZE + ((x + i % side) & (MAP_SIZE - 1));
        bench->terrain.heights[cell] = height;
        bench->terrain.colours[cell] = colour;
    }
}

static void look(Bench *bench, Display display, int height, uint32_t yaw, int range)
{
    memset(&bench->canvas, UNTOUCHED, sizeof bench->canvas);
    render(&bench->canvas, display, &bench->terrain, &bench->shades,
           &(Eye){.height = height << 8, .yaw = yaw, .range = range << 8});
}

static int pixel_at(const Bench *bench, Display display, int x, int y)
{
    return display == DISPLAY_VGA ? bench->canvas.planes[x % 4][y][x / 4]
                                  : bench->canvas.rows[y][x];
}

typedef struct Box {
    int left, right, top, bottom, pixels;
} Box;

static Box box_of(const Bench *bench, Display display, int colour)
{
    Box box = {INT16_MAX, -1, INT16_MAX, -1, 0};
    for (int y = 0; y < canvas_height(display); y++)
        for (int x = 0; x < canvas_width(display); x++)
            if (pixel_at(bench, display, x, y) == colour)
                box =
                    (Box){MIN(box.left, x), MAX(box.right, x), MIN(box.top, y), y, box.pixels + 1};
    return box;
}

/* Where a point is that lies so many cells to the right, or units below the eye, at a distance. */
static double column_of(Display display, double right, double distance)
{
    return canvas_width(display) * (0.5 + right / distance / 1.5);
}

static double row_of(Display display, double below, double distance)
{
    return canvas_horizon(display) + canvas_width(display) * below / 2 / distance / 1.5;
}

/* The gap between slices moves these edges by up to two pixels, and rounding by one more. */
static void expect_near(int value, double exact)
{
    if (fabs(value - exact) > 3.5)
        fail_msg("%d is not near %f", value, exact);
}

static void a_plain_ends_where_the_range_does(void **state)
{
    for (Display display = 0; display < DISPLAYS; display++) {
        look(*state, display, 100, 0, 300);
        Box plain = box_of(*state, display, PLAIN), sky = box_of(*state, display, SKY);
        expect_near(plain.top, row_of(display, 100, 300));
        assert_int_equal(sky.pixels, plain.top * canvas_width(display));
        assert_int_equal(sky.pixels + plain.pixels, canvas_width(display) * canvas_height(display));
    }
}

static void a_block_is_in_perspective_whichever_way_the_eye_looks(void **state)
{
    /* Each is 80 to 100 cells ahead and 10 to 30 to the right. Three are across the map's seam. */
    static const int corners[4][2] = {{10, 80}, {80, -30}, {-30, -100}, {-100, 10}};
    for (int i = 0; i < 4; i++)
        add_block(*state, corners[i][0], corners[i][1], 20, 130, 1 + i);
    for (Display display = 0; display < DISPLAYS; display++) {
        for (int i = 0; i < 4; i++) {
            look(*state, display, 100, TURN / 4 * i, 300);
            Box block = box_of(*state, display, 1 + i);
            expect_near(block.left, column_of(display, 10, 100));
            expect_near(block.right, column_of(display, 30, 80));
            expect_near(block.top, row_of(display, -30, 80));

            /* Its foot is on the slice before it. */
            assert_in_range(block.bottom, row_of(display, 100, 80) - 2, row_of(display, 100, 78));
        }
    }
}

static void what_is_nearer_hides_what_is_farther(void **state)
{
    add_block(*state, -20, 60, 40, 100, 1);
    add_block(*state, -10, 120, 20, 90, 2);
    add_block(*state, -10, 180, 20, 200, 3);
    for (Display display = 0; display < DISPLAYS; display++) {
        look(*state, display, 100, 0, 300);
        assert_int_equal(box_of(*state, display, 2).pixels, 0);
        Box tower = box_of(*state, display, 3);
        expect_near(tower.top, row_of(display, -100, 180));
        assert_int_equal(tower.bottom, canvas_horizon(display) - 1);
    }
}

/* Under the sanitizers this also shows that nothing overflows. */
static void every_pixel_is_drawn_from_any_place_over_any_land(void **state)
{
    Bench *bench = *state;
    Random random = {1};
    for (int cell = 0; cell < MAP_CELLS; cell++)
        bench->terrain.heights[cell] = random_below(&random, 50) ? 0 : 255;
    for (int trial = 0; trial < 16; trial++) {
        Display display = trial % 2;
        look(bench, display, trial / 2 % 2 ? HIGHEST_EYE >> 8 : 0, random_next(&random),
             RANGE >> 8);
        assert_int_equal(box_of(bench, display, PLAIN).pixels + box_of(bench, display, SKY).pixels,
                         canvas_width(display) * canvas_height(display));
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, make_bench, free_bench)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_plain_ends_where_the_range_does),
        TEST(a_block_is_in_perspective_whichever_way_the_eye_looks),
        TEST(what_is_nearer_hides_what_is_farther),
        TEST(every_pixel_is_drawn_from_any_place_over_any_land),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
