/* The meshes' primitive assembly, on figures that can be counted by hand. */
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "meshes/grid.h"

enum { MOST_CORNERS = 24 };

typedef struct Spot {
    int x, y;
} Spot;

/* An assembler, with stages that note what they are given. */
typedef struct Bench {
    Assembler assembler;
    const Spot *spots;
    unsigned transforms;
    char drawn[256]; /* as "f012 b231 ": the face, and the corners' indices */
    int area;
    uint8_t walked[MOST_CORNERS][MOST_CORNERS]; /* from corner to corner */
} Bench;

static void transform(void *user, int index, ScreenVertex *vertex)
{
    Bench *bench = user;
    bench->transforms++;
    *vertex = (ScreenVertex){.x = bench->spots[index].x, .y = bench->spots[index].y, .s = index};
}

static void draw(void *user, const Triangle *triangle)
{
    Bench *bench = user;
    const ScreenVertex *a = triangle->a, *b = triangle->b, *c = triangle->c;
    size_t used = strlen(bench->drawn);
    snprintf(bench->drawn + used, sizeof bench->drawn - used, "%c%d%d%d ", "fbd"[triangle->face],
             a -> s, b -> s, c -> s);
    bench->area += (a->x * (b->y - c->y) + b->x * (c->y - a->y) + c->x * (a->y - b->y)) / 2;
    if (a->s != b->s && b->s != c->s && c->s != a->s) {
        bench->walked[a->s][b->s]++;
        bench->walked[b->s][c->s]++;
        bench->walked[c->s][a->s]++;
    }
}

static int make_bench(void **state)
{
    *state = calloc(1, sizeof(Bench));
    return *state == NULL;
}

static int free_bench(void **state)
{
    free(*state);
    return 0;
}

/* The cache is left as the last run left it. */
static Counts run(Bench *bench, Switches switches, Primitive primitive, const uint16_t *indices,
                  int count)
{
    Assembler *assembler = &bench->assembler;
    assembler->switches = switches;
    assembler->counts = (Counts){0};
    assembler->transform = transform;
    assembler->draw = draw;
    assembler->user = bench;
    bench->transforms = bench->area = 0;
    memset(bench->walked, 0, sizeof bench->walked);
    bench->drawn[0] = '\0';
    assemble(assembler, primitive, indices, count);

    Counts counts = assembler->counts;
    assert_int_equal(counts.indices, count);
    assert_int_equal(counts.transformed, bench->transforms);
    assert_int_equal(counts.dropped + counts.culled + counts.kept, counts.triangles);
    return counts;
}

/*
 * On the screen, where y grows downwards:   1 3 5 7
 *                                           0 2 4 6
 */
static const Spot ladder[] = {{0, 9}, {0, 0}, {9, 9}, {9, 0}, {18, 9}, {18, 0}, {27, 9}, {27, 0}};

/* `digits` are the indices, and a space is a restart. */
static Counts expect(Bench *bench, Switches switches, Primitive primitive, const char *digits,
                     const char *drawn)
{
    uint16_t indices[32];
    int count = 0;
    for (; digits[count]; count++)
        indices[count] = digits[count] == ' ' ? RESTART : digits[count] - '0';
    bench->spots = ladder;
    Counts counts = run(bench, switches, primitive, indices, count);
    assert_string_equal(bench->drawn, drawn);
    return counts;
}

static const Switches usual = {0};

static void each_primitive_makes_its_triangles_all_wound_alike(void **state)
{
    expect(*state, usual, PRIMITIVE_TRIANGLES, "012213456", "f012 f213 f456 ");
    expect(*state, usual, PRIMITIVE_STRIP, "012345", "f012 f213 f234 f435 ");
    expect(*state, usual, PRIMITIVE_FAN, "201354", "f201 f213 f235 f254 ");
}

static void a_restart_begins_anew_and_leftovers_make_nothing(void **state)
{
    expect(*state, usual, PRIMITIVE_STRIP, "012 4567", "f012 f456 f657 ");
    expect(*state, usual, PRIMITIVE_FAN, " 2013 45 657", "f201 f213 f657 ");
    expect(*state, usual, PRIMITIVE_TRIANGLES, "01245", "f012 ");
    expect(*state, usual, PRIMITIVE_STRIP, "01", "");
    expect(*state, usual, PRIMITIVE_FAN, "", "");
}

static void winding_and_culling_switch_apart_and_the_driver_always_gets_clockwise(void **state)
{
    const char *one_of_each = "012465";
    assert_int_equal(expect(*state, usual, PRIMITIVE_TRIANGLES, one_of_each, "f012 ").culled, 1);
    expect(*state, (Switches){.front_is_anticlockwise = true}, PRIMITIVE_TRIANGLES, one_of_each,
           "f456 ");
    expect(*state, (Switches){.keeps_back_faces = true}, PRIMITIVE_TRIANGLES, one_of_each,
           "f012 b456 ");
    expect(*state, (Switches){.front_is_anticlockwise = true, .keeps_back_faces = true},
           PRIMITIVE_TRIANGLES, one_of_each, "b012 f456 ");
}

static void the_area_holds_from_a_subpixel_to_the_whole_screen(void **state)
{
    enum { RIGHT = SCREEN_WIDTH * SUBPIXELS, BOTTOM = SCREEN_HEIGHT * SUBPIXELS };
    static const Spot spots[] = {{0, 0}, {RIGHT, 0}, {RIGHT, BOTTOM}, {1, 0}, {1, 1}, {4, 3}};
    Bench *bench = *state;
    bench->spots = spots;
    run(bench, (Switches){.keeps_back_faces = true, .keeps_degenerates = true}, PRIMITIVE_TRIANGLES,
        (uint16_t[]){0, 1, 2, 0, 2, 1, 0, 3, 4, 0, 4, 3, 0, 5, 2}, 15);
    assert_string_equal(bench->drawn, "f012 b012 f034 b034 d052 ");
}

static void degenerates_are_dropped_and_a_repeated_index_costs_no_transform(void **state)
{
    Counts counts = expect(*state, usual, PRIMITIVE_TRIANGLES, "001010100", "");
    assert_int_equal(counts.dropped, 3);
    assert_int_equal(counts.transformed, 0);

    counts = expect(*state, usual, PRIMITIVE_TRIANGLES, "024", "");
    assert_int_equal(counts.dropped, 1);
    assert_int_equal(counts.transformed, 3);
    expect(*state, (Switches){.keeps_degenerates = true}, PRIMITIVE_TRIANGLES, "024001",
           "d024 d001 ");
}

static void joined_strips_keep_their_winding(void **state)
{
    Counts counts = expect(*state, usual, PRIMITIVE_STRIP, "0123344567", "f012 f213 f456 f657 ");
    assert_int_equal(counts.dropped, 4);
    expect(*state, (Switches){.keeps_degenerates = true}, PRIMITIVE_STRIP, "0123344567",
           "f012 f213 d233 d334 d344 d445 f456 f657 ");
}

static void reuse_reaches_as_far_back_as_it_is_set_to(void **state)
{
    static const unsigned transforms[REUSES] = {
        [REUSE_MESH] = 7, [REUSE_LAST_TRIANGLE] = 3 + 1 + 3 + 2, [REUSE_NONE] = 12};
    for (Reuse reuse = 0; reuse < REUSES; reuse++) {
        Counts counts = expect(*state, (Switches){.reuse = reuse}, PRIMITIVE_TRIANGLES,
                               "012213456234", "f012 f213 f456 f234 ");
        assert_int_equal(counts.transformed, transforms[reuse]);
        assert_int_equal(counts.reused, 12 - transforms[reuse]);
    }
}

static void no_vertex_is_reused_from_another_mesh(void **state)
{
    for (Reuse reuse = 0; reuse < REUSES; reuse++) {
        for (int mesh = 0; mesh < 2; mesh++) {
            Counts counts =
                expect(*state, (Switches){.reuse = reuse}, PRIMITIVE_FAN, "012", "f012 ");
            assert_int_equal(counts.transformed, 3);
        }
    }
}

/* Three nested squares, each clockwise, from the outermost in: rows go "down" towards the middle.
 */
static const Spot frame[] = {{0, 0},   {60, 0},  {60, 60}, {0, 60},  {10, 10}, {50, 10},
                             {50, 50}, {10, 50}, {20, 20}, {40, 20}, {40, 40}, {20, 40}};

static void a_grid_covers_the_same_ground_as_any_primitive(void **state)
{
    static const struct {
        int indices, dropped;
    } expected[PRIMITIVES] = {
        [PRIMITIVE_TRIANGLES] = {8 * 6, 0},
        [PRIMITIVE_STRIP] = {2 * 10 + 2, 4},
        [PRIMITIVE_FAN] = {2 * 11, 0},
    };
    Bench *bench = *state;
    bench->spots = frame;
    for (Primitive primitive = 0; primitive < PRIMITIVES; primitive++) {
        uint16_t indices[MOST_INDICES];
        int count = grid_write((Grid){2, 4, false}, primitive, indices);
        assert_int_equal(count, expected[primitive].indices);
        Counts counts = run(bench, usual, primitive, indices, count);
        assert_int_equal(counts.kept, 16);
        assert_int_equal(counts.dropped, expected[primitive].dropped);
        assert_int_equal(counts.transformed, COUNT_OF(frame));
        assert_int_equal(bench->area, 60 * 60 - 20 * 20);
    }
}

/* A closed surface is wound alike if each edge is walked once in each direction. */
static void a_closed_grid_has_no_seam_as_any_primitive(void **state)
{
    static const Spot one_spot[MOST_CORNERS];
    const Grid torus = {4, 6, true};
    Bench *bench = *state;
    bench->spots = one_spot;
    assert_int_equal(grid_vertex_count(torus), 24);
    for (Primitive primitive = 0; primitive < PRIMITIVES; primitive++) {
        uint16_t indices[MOST_INDICES];
        run(bench, (Switches){.keeps_degenerates = true}, primitive, indices,
            grid_write(torus, primitive, indices));
        int walks = 0;
        for (int from = 0; from < MOST_CORNERS; from++) {
            for (int to = 0; to < MOST_CORNERS; to++) {
                assert_in_range(bench->walked[from][to], 0, 1);
                assert_int_equal(bench->walked[from][to], bench->walked[to][from]);
                walks += bench->walked[from][to];
            }
        }
        assert_int_equal(walks, 3 * 2 * 4 * 6);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, make_bench, free_bench)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_primitive_makes_its_triangles_all_wound_alike),
        TEST(a_restart_begins_anew_and_leftovers_make_nothing),
        TEST(winding_and_culling_switch_apart_and_the_driver_always_gets_clockwise),
        TEST(the_area_holds_from_a_subpixel_to_the_whole_screen),
        TEST(degenerates_are_dropped_and_a_repeated_index_costs_no_transform),
        TEST(joined_strips_keep_their_winding),
        TEST(reuse_reaches_as_far_back_as_it_is_set_to),
        TEST(no_vertex_is_reused_from_another_mesh),
        TEST(a_grid_covers_the_same_ground_as_any_primitive),
        TEST(a_closed_grid_has_no_seam_as_any_primitive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
