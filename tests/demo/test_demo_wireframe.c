/* The wireframe's 16-bit pipeline, against the same geometry in floating point; and its pool. */
#include "support/test.h"

#include <math.h>
#include <stdlib.h>

#include "wireframe/pool.h"

enum { TRIALS = 100000 };

/* Anywhere, at the ends of the range, or so near 0 that points land on each other's borders. */
static int16_t coordinate(Random *random)
{
    switch (random_below(random, 4)) {
    case 0: return INT16_MIN + (int)random_below(random, 3);
    case 1: return INT16_MAX - (int)random_below(random, 3);
    case 2: return (int)random_below(random, 17) - 8;
    default: return INT16_MIN + (int)random_below(random, 65536);
    }
}

static Point2 point2(Random *random)
{
    int16_t x = coordinate(random);
    return (Point2){x, coordinate(random)};
}

static Point3 point3(Random *random)
{
    Point2 p = point2(random);
    return (Point3){p.x, p.y, coordinate(random)};
}

static Window random_window(Random *random)
{
    for (;;) {
        Point2 low = point2(random), high = point2(random);
        if (low.x < high.x && low.y < high.y)
            return (Window){low.x, high.x, low.y, high.y};
    }
}

static void expect_rounded(int value, double exact)
{
    if (fabs(value - exact) > 0.5 + 1e-9)
        fail_msg("%d is not %f rounded", value, exact);
}

static void expect_point(Point2 point, int x, int y)
{
    assert_int_equal(point.x, x);
    assert_int_equal(point.y, y);
}

static void interpolation_rounds_to_the_nearest_over_the_whole_range(UNUSED void **state)
{
    assert_int_equal(interpolate(INT16_MIN, INT16_MAX, 65535, 65535), INT16_MAX);
    assert_int_equal(interpolate(INT16_MAX, INT16_MIN, 65534, 65535), INT16_MIN + 1);
    Random random = {1};
    for (int trial = 0; trial < TRIALS; trial++) {
        Point2 ends = point2(&random);
        uint16_t whole = (coordinate(&random) - INT16_MIN) % 65535 + 1;
        uint16_t part = trial % 2 ? whole - trial % 3 / 2 : (int)random_below(&random, whole + 1);
        expect_rounded(interpolate(ends.x, ends.y, part, whole),
                       ends.x + (double)(ends.y - ends.x) * part / whole);
    }
}

static void the_near_plane_cuts_where_the_line_meets_it(UNUSED void **state)
{
    Random random = {2};
    int seen[3] = {0};
    for (int trial = 0; trial < TRIALS; trial++) {
        const Point3 ends[] = {point3(&random), point3(&random)};
        Point3 kept[] = {ends[0], ends[1]};
        int16_t near = 1 + random_below(&random, trial % 2 ? 8 : INT16_MAX);
        int behind = (ends[0].z < near) + (ends[1].z < near);
        Clip clip = clip_to_near(&kept[0], &kept[1], near);
        assert_int_equal(clip, behind == 0 ? CLIP_WHOLE : behind == 1 ? CLIP_CUT : CLIP_GONE);
        seen[behind]++;

        for (int i = 0; i < 2 && clip != CLIP_GONE; i++) {
            Point3 end = ends[i], other = ends[!i];
            double t = end.z < near ? (double)(near - end.z) / (other.z - end.z) : 0;
            expect_rounded(kept[i].x, end.x + t * (other.x - end.x));
            expect_rounded(kept[i].y, end.y + t * (other.y - end.y));
            assert_int_equal(kept[i].z, MAX(end.z, near));
        }
    }
    assert_true(seen[0] > 1000 && seen[1] > 1000 && seen[2] > 1000);
}

static void an_edge_that_passes_the_eye_stays_on_its_own_side(UNUSED void **state)
{
    Point3 ahead = {100, -50, 1000}, behind = {100, -50, -1000};
    assert_int_equal(clip_to_near(&ahead, &behind, 100), CLIP_CUT);
    expect_point(project_perspective(ahead, 100), 10, -5);
    expect_point(project_perspective(behind, 100), 100, -50);
    expect_point(project_orthographic(ahead), 100, -50);
}

static void perspective_never_overflows(UNUSED void **state)
{
    Random random = {3};
    for (int trial = 0; trial < TRIALS; trial++) {
        Point3 point = point3(&random);
        if (point.z < 1)
            continue;
        int16_t near = trial % 2 ? point.z : 1 + (int)random_below(&random, point.z);
        Point2 projected = project_perspective(point, near);
        expect_rounded(projected.x, (double)point.x * near / point.z);
        expect_rounded(projected.y, (double)point.y * near / point.z);
    }
}

static void the_windows_edges_and_corners_are_inside_it(UNUSED void **state)
{
    static const struct {
        Point2 a, b;
        Clip clip;
        Point2 new_a, new_b;
    } cases[] = {
        {{-10, -5}, {10, 5}, CLIP_WHOLE, {-10, -5}, {10, 5}},
        {{3, 3}, {3, 3}, CLIP_WHOLE, {3, 3}, {3, 3}},
        {{-99, 5}, {99, 5}, CLIP_CUT, {-10, 5}, {10, 5}},
        {{10, 99}, {10, -99}, CLIP_CUT, {10, 5}, {10, -5}},
        {{0, 15}, {20, -5}, CLIP_CUT, {10, 5}, {10, 5}},
        {{INT16_MIN, INT16_MIN}, {INT16_MAX, INT16_MAX}, CLIP_CUT, {-5, -5}, {5, 5}},
        {{0, 16}, {20, -4}, .clip = CLIP_GONE},
        {{-99, 6}, {99, 6}, .clip = CLIP_GONE},
        {{11, 0}, {11, 0}, .clip = CLIP_GONE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Point2 a = cases[i].a, b = cases[i].b;
        assert_int_equal(clip_to_window(&a, &b, &(Window){-10, 10, -5, 5}), cases[i].clip);
        if (cases[i].clip != CLIP_GONE) {
            expect_point(a, cases[i].new_a.x, cases[i].new_a.y);
            expect_point(b, cases[i].new_b.x, cases[i].new_b.y);
        }
    }
}

/* Liang and Barsky's method: the span of t for which a + t (b - a) is in a window with a margin. */
static bool span_inside(Point2 a, Point2 b, Window w, double margin, double span[2])
{
    double towards[] = {a.x - b.x, b.x - a.x, a.y - b.y, b.y - a.y};
    double room[] = {a.x - w.left, w.right - a.x, a.y - w.bottom, w.top - a.y};
    span[0] = 0;
    span[1] = 1;
    for (int side = 0; side < 4; side++) {
        if (towards[side] < 0)
            span[0] = fmax(span[0], (room[side] + margin) / towards[side]);
        else if (towards[side] > 0)
            span[1] = fmin(span[1], (room[side] + margin) / towards[side]);
        else if (room[side] + margin < 0)
            return false;
    }
    return span[0] <= span[1];
}

static void the_window_keeps_what_another_method_keeps(UNUSED void **state)
{
    const double slack = 2; /* four cuts, each rounded */
    Random random = {4};
    int seen[3] = {0};
    for (int trial = 0; trial < TRIALS; trial++) {
        Window w = random_window(&random);
        const Point2 a = point2(&random), b = point2(&random);
        Point2 kept[] = {a, b};
        Clip clip = clip_to_window(&kept[0], &kept[1], &w);
        seen[clip]++;

        double span[2], dx = b.x - a.x, dy = b.y - a.y, length = hypot(dx, dy);
        bool whole = span_inside(a, b, w, 0, span) && span[0] == 0 && span[1] == 1;
        assert_int_equal(clip == CLIP_WHOLE, whole);
        bool well_inside = span_inside(a, b, w, -slack, span);
        assert_false(clip == CLIP_GONE && well_inside);
        for (int i = 0; i < 2 && clip == CLIP_CUT; i++) {
            Point2 p = kept[i];
            assert_true(p.x >= w.left && p.x <= w.right && p.y >= w.bottom && p.y <= w.top);
            assert_true(fabs((p.x - a.x) * dy - (p.y - a.y) * dx) / length <= slack);
            double along = ((p.x - a.x) * dx + (p.y - a.y) * dy) / length;
            if (well_inside)
                assert_true((along - span[i] * length) * (i ? -1 : 1) <= slack);
        }
    }
    assert_true(seen[0] > 1000 && seen[1] > 1000 && seen[2] > 1000);
}

static void the_window_fills_the_viewport_with_y_turned_over(UNUSED void **state)
{
    const Viewport viewport = {.left = 8, .right = 312, .bottom = 330, .top = 26};
    const Window widest = {INT16_MIN, INT16_MAX, INT16_MIN, INT16_MAX};
    expect_point(map_to_viewport((Point2){INT16_MIN, INT16_MAX}, &widest, &viewport), 8, 26);
    expect_point(map_to_viewport((Point2){INT16_MAX, INT16_MIN}, &widest, &viewport), 312, 330);

    Random random = {5};
    for (int trial = 0; trial < TRIALS; trial++) {
        Window w = random_window(&random);
        int right = random_below(&random, w.right - w.left + 1);
        int up = random_below(&random, w.top - w.bottom + 1);
        Point2 pixel = map_to_viewport((Point2){w.left + right, w.bottom + up}, &w, &viewport);
        expect_rounded(pixel.x, 8 + 304.0 * right / (w.right - w.left));
        expect_rounded(pixel.y, 330 - 304.0 * up / (w.top - w.bottom));
    }
}

static void a_cubes_24_sides_are_12_edges(UNUSED void **state)
{
    static const int faces[6][4] = {{0, 1, 3, 2}, {4, 6, 7, 5}, {0, 4, 5, 1},
                                    {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 5, 7, 3}};
    Pool pool = {0};
    for (int face = 0; face < 6; face++) {
        Point3 corners[4];
        for (int i = 0; i < 4; i++)
            corners[i] = (Point3){faces[face][i] & 1, faces[face][i] >> 1 & 1, faces[face][i] >> 2};
        assert_true(pool_add_polygon(&pool, corners, 4, face));
    }
    assert_int_equal(pool.point_count, 8);
    assert_int_equal(pool.edge_count, 12);
    assert_int_equal(pool.side_count, 24);
    for (int i = 0; i < pool.edge_count; i++) {
        Point3 a = pool.points[pool.edges[i].from], b = pool.points[pool.edges[i].to];
        assert_int_equal(abs(a.x - b.x) + abs(a.y - b.y) + abs(a.z - b.z), 1);
        assert_int_equal(pool.edges[i].pen == 0, a.z == 0 && b.z == 0);
    }
}

static void a_repeated_corner_makes_no_edge(UNUSED void **state)
{
    Pool pool = {0};
    assert_true(
        pool_add_polygon(&pool, (Point3[]){{0, 0, 0}, {5, 0, 0}, {0, 5, 0}, {0, 5, 0}}, 4, 0));
    assert_int_equal(pool.point_count, 3);
    assert_int_equal(pool.edge_count, 3);
}

static void a_full_pool_refuses_a_polygon(UNUSED void **state)
{
    Pool pool = {0};
    int16_t z = 0;
    while (pool_add_polygon(&pool, (Point3[]){{0, 0, z}, {1, 0, z}, {0, 1, z}}, 3, 0))
        z++;
    assert_int_equal(pool.point_count, MOST_POINTS / 3 * 3);
    assert_int_equal(pool.edge_count, pool.point_count);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(interpolation_rounds_to_the_nearest_over_the_whole_range),
        cmocka_unit_test(the_near_plane_cuts_where_the_line_meets_it),
        cmocka_unit_test(an_edge_that_passes_the_eye_stays_on_its_own_side),
        cmocka_unit_test(perspective_never_overflows),
        cmocka_unit_test(the_windows_edges_and_corners_are_inside_it),
        cmocka_unit_test(the_window_keeps_what_another_method_keeps),
        cmocka_unit_test(the_window_fills_the_viewport_with_y_turned_over),
        cmocka_unit_test(a_cubes_24_sides_are_12_edges),
        cmocka_unit_test(a_repeated_corner_makes_no_edge),
        cmocka_unit_test(a_full_pool_refuses_a_polygon),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
