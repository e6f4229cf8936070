/* Boots the demo disk on the whole machine, and uses its menu and the cave as a person would. */
#include "demo/demo_machine.h"

#include <stdio.h>
#include <stdlib.h>

enum { SCREEN_PIXELS = 640 * 480 };

/* Stops when the first frame has been swapped in. */
static Z486xlMachine *boot_to_cave(Setup setup)
{
    Z486xlMachine *machine = boot_to_menu(setup);
    tap(machine, KEY_ENTER);
    while (run_to_swap(machine).triangles == 0)
        continue;
    return machine;
}

static void expect_a_games_load(Z486xlMachine *machine, uint64_t ms)
{
    uint64_t end = z486xl_machine_clock(machine) + ms * MS;
    for (Counts before = run_to_swap(machine); z486xl_machine_clock(machine) < end;) {
        Counts after = run_to_swap(machine);
        assert_in_range(after.triangles - before.triangles, 1000, 4000);
        assert_in_range(after.pixels, SCREEN_PIXELS * 3 / 2, SCREEN_PIXELS * 5);
        before = after;
    }
}

/* How far apart two pictures are: the mean difference of green, over blocks of 16 x 16 pixels. */
static int distance_between(Z486xlMachine *one, Z486xlMachine *other)
{
    Z486xlFrame a = z486xl_machine_frame(one), b = z486xl_machine_frame(other);
    assert_int_equal(a.width * a.height, SCREEN_PIXELS);
    assert_int_equal(b.width * b.height, SCREEN_PIXELS);
    int blocks[480 / 16][640 / 16] = {0}, sum = 0;
    for (int i = 0; i < SCREEN_PIXELS; i++)
        blocks[i / 640 / 16][i % 640 / 16] +=
            (uint8_t)(a.pixels[i] >> 8) - (uint8_t)(b.pixels[i] >> 8);
    for (size_t row = 0; row < COUNT_OF(blocks); row++)
        for (size_t column = 0; column < COUNT_OF(blocks[0]); column++)
            sum += abs(blocks[row][column]);
    return sum / SCREEN_PIXELS;
}

enum { SAME_VIEW = 5 };

static void the_menu_starts_the_cave_after_three_seconds(UNUSED void **state)
{
    Z486xlMachine *machine = boot_to_menu(fast);
    assert_true(text_has(machine, "z486xl demo disk"));
    assert_true(text_has(machine, "1  Cave"));
    assert_true(text_has(machine, "3dfx Voodoo Graphics found at"));
    run_ms(machine, 2900);
    assert_true(text_has(machine, "Cave starts in 1 s"));
    assert_false(shows_voodoo(machine));
    run_ms(machine, 400);
    assert_true(shows_voodoo(machine));
    assert_true(counts_of(machine).triangles > 0);
    z486xl_machine_destroy(machine);
}

static void it_boots_as_a_disk_of_any_geometry(UNUSED void **state)
{
    const char *geometries[] = {"1/1", "4/17", "2/9"};
    for (size_t i = 0; i < COUNT_OF(geometries); i++)
        z486xl_machine_destroy(boot_to_menu((Setup){"fast", "100", geometries[i], "zsst"}));
}

static void another_key_stops_the_countdown(UNUSED void **state)
{
    Z486xlMachine *machine = boot_to_menu(fast);
    tap(machine, KEY_SPACE);
    run_ms(machine, 4000);
    assert_true(text_has(machine, "Choose a scene"));
    assert_false(shows_voodoo(machine));
    z486xl_machine_destroy(machine);
}

static void every_frame_has_a_games_load_in_both_timings(UNUSED void **state)
{
    const Setup timings[] = {fast, exact};
    for (size_t i = 0; i < COUNT_OF(timings); i++) {
        Z486xlMachine *machine = boot_to_cave(timings[i]);
        expect_a_games_load(machine, 1000);
        z486xl_machine_destroy(machine);
    }
}

static void the_load_stays_with_the_helm_hard_over(UNUSED void **state)
{
    Z486xlMachine *machine = boot_to_cave(fast);
    z486xl_machine_key(machine, KEY_UP, true);
    z486xl_machine_key(machine, KEY_RIGHT, true);
    expect_a_games_load(machine, 2500);
    z486xl_machine_destroy(machine);
}

static void motion_follows_the_timer_and_not_the_frame_rate(UNUSED void **state)
{
    Z486xlMachine *slow = boot_to_cave(fast),
                  *quick = boot_to_cave((Setup){"fast", "300", "16/63", "zsst"});
    run_ms(slow, 1500);
    run_ms(quick, 1500);
    assert_true(counts_of(quick).swaps > counts_of(slow).swaps * 3 / 2);
    assert_in_range(distance_between(slow, quick), 0, SAME_VIEW);
    run_ms(slow, 1500);
    assert_in_range(distance_between(slow, quick), SAME_VIEW + 1, 255);
    z486xl_machine_destroy(slow);
    z486xl_machine_destroy(quick);
}

static void the_arrows_take_the_camera_over(UNUSED void **state)
{
    Z486xlMachine *stopped = boot_to_cave(fast), *turned = boot_to_cave(fast);
    tap(stopped, KEY_LEFT);
    tap(turned, KEY_LEFT);

    /* Left alone after one touch, the camera comes to rest instead of flying on. */
    run_ms(stopped, 1000);
    run_ms(turned, 2500);
    assert_in_range(distance_between(stopped, turned), 0, SAME_VIEW);

    z486xl_machine_key(turned, KEY_RIGHT, true);
    run_ms(turned, 500);
    assert_in_range(distance_between(stopped, turned), SAME_VIEW + 1, 255);
    z486xl_machine_destroy(stopped);
    z486xl_machine_destroy(turned);
}

static void escape_returns_to_the_menu_and_the_cave_starts_again(UNUSED void **state)
{
    Z486xlMachine *machine = boot_to_cave(fast);
    run_ms(machine, 500);
    tap(machine, KEY_ESCAPE);
    run_ms(machine, 300);
    assert_false(shows_voodoo(machine));
    assert_true(text_has(machine, "Choose a scene"));

    /* One swap showed the empty screen at the start. */
    char frames[32];
    snprintf(frames, sizeof frames, " %u frames at ", (unsigned)counts_of(machine).swaps - 1);
    assert_true(text_has(machine, frames));

    tap(machine, KEY_1);
    run_ms(machine, 300);
    assert_true(shows_voodoo(machine));
    expect_a_games_load(machine, 200);
    z486xl_machine_destroy(machine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_menu_starts_the_cave_after_three_seconds),
        cmocka_unit_test(it_boots_as_a_disk_of_any_geometry),
        cmocka_unit_test(another_key_stops_the_countdown),
        cmocka_unit_test(every_frame_has_a_games_load_in_both_timings),
        cmocka_unit_test(the_load_stays_with_the_helm_hard_over),
        cmocka_unit_test(motion_follows_the_timer_and_not_the_frame_rate),
        cmocka_unit_test(the_arrows_take_the_camera_over),
        cmocka_unit_test(escape_returns_to_the_menu_and_the_cave_starts_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
