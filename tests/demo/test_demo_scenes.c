/* The wireframe, the voxel terrain and the meshes, on the whole machine. */
#include "demo/demo_machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/picture.h"

/* A scene at its start, paused. The rows above `top` hold figures that depend on the timing. */
typedef struct Golden {
    const char *name;
    unsigned width, height, top, bottom;
    uint32_t crc;
    unsigned settle_ms; /* for a key to be read and a whole frame to be shown */
} Golden;

/* After a change that is meant, look at the picture that the failure writes, and take its CRC. */
static const Golden wireframe = {"wireframe", 640, 480, 24, 480, 0x02CCCC84, 120};
static const Golden voxel_vga = {"voxel-vga", 320, 240, 24, 240, 0xE877CFEF, 180};
static const Golden voxel_lfb = {"voxel-lfb", 640, 480, 40, 480, 0xE2CA006B, 500};
static const Golden meshes = {"meshes", 640, 480, 28, 480, 0x62615E0C, 220};

enum { WIREFRAME = KEY_1 + 1, VOXEL, MESHES };

static uint32_t crc_of_rows(Z486xlFrame frame, unsigned top, unsigned bottom)
{
    return crc32(0, (const Bytef *)&frame.pixels[top * frame.width],
                 (bottom - top) * frame.width * sizeof *frame.pixels);
}

static uint32_t picture_of(Z486xlMachine *machine, const Golden *golden)
{
    Z486xlFrame frame = z486xl_machine_frame(machine);
    assert_int_equal(frame.width, golden->width);
    assert_int_equal(frame.height, golden->height);
    return crc_of_rows(frame, golden->top, golden->bottom);
}

/* The frame rate is the only yellow in the top left corner. */
static bool shows_its_rate(Z486xlFrame frame)
{
    int yellow = 0;
    for (unsigned y = 0; y < 24; y++)
        for (unsigned x = 0; x < 80; x++)
            yellow += (frame.pixels[y * frame.width + x] & 0xE0C0C0) == 0xE0C080;
    return yellow > 80;
}

static void expect_golden(Z486xlMachine *machine, const Golden *golden)
{
    uint32_t crc = picture_of(machine, golden);
    Z486xlFrame frame = z486xl_machine_frame(machine);
    assert_true(shows_its_rate(frame));
    if (crc == golden->crc)
        return;
    char path[64];
    snprintf(path, sizeof path, "demo-%s.png", golden->name);
    Error error;
    fail_msg("the CRC is 0x%08X: %s", crc,
             picture_write_png(&frame, path, &error) ? path : error.message);
}

static void press(Z486xlMachine *machine, uint8_t key, const Golden *golden)
{
    tap(machine, key);
    run_ms(machine, golden->settle_ms);
}

static void start_paused(Z486xlMachine *machine, uint8_t scene, const Golden *golden)
{
    tap(machine, scene);
    tap(machine, KEY_SPACE);
    tap(machine, KEY_HOME);
    for (int ms = 0; ms < 5000 && text_has(machine, "demo disk"); ms += 10)
        run_ms(machine, 10);
    run_ms(machine, 2 * golden->settle_ms);
}

static void leave(Z486xlMachine *machine)
{
    tap(machine, KEY_ESCAPE);
    for (int ms = 0; ms < 3000 && !text_has(machine, "Choose a scene"); ms += 10)
        run_ms(machine, 10);
    assert_true(text_has(machine, "Choose a scene"));
}

/* The number after some words of the menu's summary. */
static double figure_after(Z486xlMachine *machine, const char *words)
{
    const char *at = strstr(z486xl_machine_text(machine), words);
    assert_non_null(at);
    return strtod(at + strlen(words), NULL);
}

/* Each press of a key gives a new picture, until it comes round to the golden one. */
static void expect_cycle(Z486xlMachine *machine, uint8_t key, int length, const Golden *golden)
{
    uint32_t last = golden->crc;
    for (int i = 1; i < length; i++) {
        press(machine, key, golden);
        uint32_t crc = picture_of(machine, golden);
        assert_true(crc != golden->crc && crc != last);
        last = crc;
    }
    press(machine, key, golden);
    expect_golden(machine, golden);
}

static void expect_arrows_space_and_home(Z486xlMachine *machine, const Golden *golden)
{
    static const uint8_t keys[] = {KEY_LEFT, KEY_UP, KEY_SPACE};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        press(machine, keys[i], golden);
        assert_int_not_equal(picture_of(machine, golden), golden->crc);
        if (keys[i] == KEY_SPACE)
            tap(machine, KEY_SPACE);
        press(machine, KEY_HOME, golden);
        expect_golden(machine, golden);
    }
}

static void the_wireframe_obeys_its_keys(void **state)
{
    Z486xlMachine *machine = *state;
    start_paused(machine, WIREFRAME, &wireframe);
    expect_golden(machine, &wireframe);
    expect_cycle(machine, KEY_W, 3, &wireframe);
    expect_cycle(machine, KEY_V, 3, &wireframe);
    expect_cycle(machine, KEY_C, 2, &wireframe);
    expect_arrows_space_and_home(machine, &wireframe);
}

static void the_menu_comes_back_with_its_font_and_colours(void **state)
{
    enum { HEADING_ROWS = 11 * 16 };
    Z486xlMachine *machine = *state;
    run_ms(machine, 100);
    uint32_t before = crc_of_rows(z486xl_machine_frame(machine), 0, HEADING_ROWS);
    start_paused(machine, WIREFRAME, &wireframe);
    leave(machine);
    run_ms(machine, 100);
    Z486xlFrame after = z486xl_machine_frame(machine);
    assert_int_equal(after.height, 400);
    assert_int_equal(crc_of_rows(after, 0, HEADING_ROWS), before);
}

static void the_voxel_terrain_obeys_its_keys(void **state)
{
    Z486xlMachine *machine = *state;
    start_paused(machine, VOXEL, &voxel_vga);
    expect_golden(machine, &voxel_vga);
    expect_cycle(machine, KEY_F, 2, &voxel_vga);
    expect_arrows_space_and_home(machine, &voxel_vga);
    press(machine, KEY_V, &voxel_lfb);
    press(machine, KEY_V, &voxel_lfb);
    expect_golden(machine, &voxel_vga);
}

static void expect_new_pictures_only_at_swaps(Z486xlMachine *machine)
{
    start_paused(machine, VOXEL, &voxel_vga);
    press(machine, KEY_V, &voxel_lfb);
    expect_golden(machine, &voxel_lfb);
    press(machine, KEY_SPACE, &voxel_lfb);

    uint64_t swaps = counts_of(machine).swaps, first = swaps;
    uint32_t shown = picture_of(machine, &voxel_lfb);
    for (int ms = 0; ms < 400; ms += 4) {
        run_ms(machine, 4);
        uint32_t now = picture_of(machine, &voxel_lfb);
        assert_int_equal(now != shown, counts_of(machine).swaps != swaps);
        shown = now;
        swaps = counts_of(machine).swaps;
    }
    assert_true(swaps >= first + 2);
}

/* zSST's LFB ignores swaps and the SST-1's follows them. */
static void the_lfb_never_writes_the_picture_on_show_under_either_rules(void **state)
{
    expect_new_pictures_only_at_swaps(*state);
    Z486xlMachine *mended = boot_to_menu((Setup){"fast", "100", "16/63", "sst1"});
    expect_new_pictures_only_at_swaps(mended);
    z486xl_machine_destroy(mended);
}

static void the_meshes_obey_their_keys(void **state)
{
    Z486xlMachine *machine = *state;
    start_paused(machine, MESHES, &meshes);
    expect_golden(machine, &meshes);
    expect_arrows_space_and_home(machine, &meshes);

    /* Each switch shows in the panel. Only some change the shapes. */
    static const struct {
        uint8_t key, settings;
        bool changes_shapes;
    } switches[] = {{KEY_P, 3, true}, {KEY_R, 3, false}, {KEY_W, 2, true}, {KEY_C, 2, true}};
    Golden stage = meshes;
    stage.bottom = 348;
    stage.crc = picture_of(machine, &stage);
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        for (int setting = 1; setting < switches[i].settings; setting++) {
            press(machine, switches[i].key, &meshes);
            assert_int_not_equal(picture_of(machine, &meshes), meshes.crc);
            assert_int_equal(picture_of(machine, &stage) != stage.crc, switches[i].changes_shapes);
        }
        press(machine, switches[i].key, &meshes);
        expect_golden(machine, &meshes);
    }
}

static uint64_t triangles_in_a_frame(Z486xlMachine *machine)
{
    uint64_t before = run_to_swap(machine).triangles;
    return run_to_swap(machine).triangles - before;
}

static void with_nothing_dropped_or_culled_the_card_gets_every_triangle(void **state)
{
    /* Quads and rows of the vase, the knot and the globe. Each join of two rows is 4 triangles. */
    enum { QUADS = 10 * 14 + 8 * 54 + 10 * 18, JOINS = 9 + 7 + 9, AT_POLES = 2 * 18 };
    Z486xlMachine *machine = *state;
    start_paused(machine, MESHES, &meshes);
    press(machine, KEY_C, &meshes);
    int64_t before = triangles_in_a_frame(machine);
    press(machine, KEY_D, &meshes);

    /* The panel's text is triangles too, and changes by a few letters. */
    assert_in_range(triangles_in_a_frame(machine) - before, 4 * JOINS + AT_POLES - 20,
                    4 * JOINS + AT_POLES);
    leave(machine);
    assert_int_equal(figure_after(machine, "lately "), 2 * QUADS + 4 * JOINS);
    assert_int_equal(figure_after(machine, "kept of "), 2 * QUADS + 4 * JOINS);
}

static void exact_timing_has_the_same_frames_and_the_voxels_times_add_up(UNUSED void **state)
{
    Z486xlMachine *machine = boot_to_menu(exact);
    start_paused(machine, MESHES, &meshes);
    expect_golden(machine, &meshes);
    leave(machine);
    start_paused(machine, WIREFRAME, &wireframe);
    expect_golden(machine, &wireframe);
    leave(machine);
    start_paused(machine, VOXEL, &voxel_vga);
    expect_golden(machine, &voxel_vga);
    press(machine, KEY_V, &voxel_lfb);
    expect_golden(machine, &voxel_lfb);
    leave(machine);

    double frame_ms = 1000 / figure_after(machine, "frames at ");
    double bus_ms = figure_after(machine, "bus ");
    assert_float_equal(figure_after(machine, "computing ") + bus_ms, frame_ms, frame_ms / 50);

    /* The card takes 8 clocks for a write of two pixels, and now and then waits for memory. */
    double least_ms = 640.0 * 480 / 2 * 8 / MS;
    assert_true(bus_ms >= least_ms && bus_ms < least_ms * 1.5);
    z486xl_machine_destroy(machine);
}

/* The tests share a machine, so no scene may depend on what another leaves in the hardware. */
static int boot(void **state)
{
    *state = boot_to_menu(fast);
    return 0;
}

static int back_to_the_menu(void **state)
{
    leave(*state);
    return 0;
}

static int switch_off(void **state)
{
    z486xl_machine_destroy(*state);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup(name, back_to_the_menu)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_menu_comes_back_with_its_font_and_colours),
        TEST(the_wireframe_obeys_its_keys),
        TEST(the_voxel_terrain_obeys_its_keys),
        TEST(the_lfb_never_writes_the_picture_on_show_under_either_rules),
        TEST(the_meshes_obey_their_keys),
        TEST(with_nothing_dropped_or_culled_the_card_gets_every_triangle),
        TEST(exact_timing_has_the_same_frames_and_the_voxels_times_add_up),
    };
    return cmocka_run_group_tests(tests, boot, switch_off);
}
