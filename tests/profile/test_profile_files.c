/* The page, the overlay's text, and what a user can get wrong. */
#include "debug/profile/gauge.h"
#include "profile/planted.h"

static void assert_heat_lies_in(json_t *heat, size_t top, size_t bottom)
{
    json_t *cells = member(heat, "busiest/pixels");
    size_t columns = (size_t)number_at(heat, "columns"), side = (size_t)number_at(heat, "side");
    for (size_t i = 0; i < json_array_size(cells); i++) {
        if (!json_integer_value(json_array_get(cells, i)))
            continue;
        assert_in_range(i % columns * side, 16, 47);
        assert_in_range(i / columns * side, top, bottom);
    }
}

static void heat_lies_where_the_triangle_is_on_the_screen(UNUSED void **state)
{
    for (size_t flipped = 0; flipped < 2; flipped++) {
        plant(flipped ? "starving '-DMODE=DRAW_BACK|UPSIDE_DOWN'" : "starving");
        assert_done(shell("z486xl profile" PLANTED "--frames 3 --html page.html"));
        json_t *page = json_in_page("page.html");
        size_t top = flipped ? 128 - 40 : 8;
        assert_heat_lies_in(member(page, "heat"), top, top + 31);
        assert_int_equal(number_at(page, "total/triangles/0/box/1"), top);
        assert_int_equal(number_at(page, "total/triangles/0/box/3"), top + 31);
        assert_int_equal(sum_of(member(page, "heat/busiest/pixels")), 32 * 33 / 2);
        assert_int_equal(sum_of(member(page, "heat/all/pixels")), 3 * 32 * 33 / 2);
        json_decref(page);
    }
}

static void heat_holds_every_miss(UNUSED void **state)
{
    assert_done(shell("z486xl profile " TRACE("d32_texture_thrash") " --html page.html"));
    json_t *page = json_in_page("page.html");
    assert_int_equal(sum_of(member(page, "heat/busiest/texture_misses")),
                     number_at(page, "total/sst/texture_misses"));
    assert_int_equal(sum_of(member(page, "heat/busiest/stalls")),
                     number_at(page, "total/sst/clocks/texture_miss") +
                         number_at(page, "total/sst/clocks/no_credit") +
                         number_at(page, "total/sst/clocks/pixel_drain") -
                         number_at(page, "total/sst/triangles"));
    json_decref(page);
}

static void a_files_name_stays_text(UNUSED void **state)
{
    assert_done(shell("cp " TRACE("d04_flat_triangle") " '" AWKWARD_NAME "'"));
    json_t *report = reported("profile '" AWKWARD_NAME "' --html page.html");
    json_t *page = json_in_page("page.html");
    assert_string_equal(text_at(report, "source"), AWKWARD_NAME);
    assert_string_equal(text_at(page, "source"), AWKWARD_NAME);
    assert_int_equal(printed("grep -c -e '<!--' -e innerHTML -e 'https*:' page.html"), 0);
    json_decref(report);
    json_decref(page);

    assert_done(shell("cp " TRACE("d04_flat_triangle") " 'a\xff\nb'"));
    report = reported("profile 'a\xff\nb'");
    assert_string_equal(text_at(report, "source"), "a??b");
    json_decref(report);
}

static void mistakes_are_refused_and_nothing_is_lost(UNUSED void **state)
{
    plant("missing");
    assert_done(shell("cp " TRACE("d22_swap") " t.gz && gzip -dc t.gz | head -c 1000 >cut.bin && "
                                              "echo '$version z486xl, old' >kept.vcd"));
    assert_refused(shell("z486xl profile t.gz --timing fast"), "--timing exact", "no stalls");
    assert_refused(shell("z486xl profile t.gz --html t.gz"), "t.gz", "is an input");
    assert_refused(shell("z486xl profile t.gz --html a --vcd a"), "a", "two outputs");
    assert_refused(shell("z486xl profile t.gz --report - --vcd -"), "-", "two outputs");
    assert_refused(shell("z486xl profile t.gz --vcd no/a"), "no/a", "No such file");
    assert_refused(shell("z486xl profile t.gz --konata-cpu a"), "--konata-cpu", "needs the PC");
    assert_refused(shell("z486xl profile t.gz --from 1s --vcd kept.vcd"), "t.gz", "ended before");
    assert_refused(shell("z486xl profile t.gz --from 1s --stop-after 1s"), "--from", "later");
    assert_refused(shell("z486xl profile cut.bin --vcd kept.vcd"), "cut.bin", "truncated");
    assert_refused(shell("z486xl profile" PLANTED "--vcd planted.rom"), "planted.rom", "bios");
    assert_refused(shell("z486xl profile" PLANTED "gone.img"), "gone.img", "No such file");
    assert_string_equal(shell("cat kept.vcd; ls | grep tmp; cmp t.gz " TRACE("d22_swap")).out,
                        "$version z486xl, old\n");
}

static void a_second_without_a_frame_gets_advice(UNUSED void **state)
{
    plant("halting");
    assert_contains(shell("z486xl profile" PLANTED).err, "no frame was shown");
    assert_string_equal(shell("z486xl profile" PLANTED "--stop-after 1ms").err, "");
}

static void a_script_that_changes_course_ends_the_profile(UNUSED void **state)
{
    plant("missing");
    assert_done(shell("z486xl --headless" PLANTED "--stop-after 2ms --timing fast --save-state s"));
    static const char *const changes[] = {"load-state s", "step 3 insn"};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        Run run = shell("printf 'wait 1ms\\n%s\\nwait 1ms\\n' |"
                        "z486xl profile s --script - --report report.json",
                        changes[i]);
        assert_contains(run.err, "the profile ends");
        json_t *report = json_in("report.json");
        assert_in_range(number_at(report, "total/clocks"), 94000, 100000);
        json_decref(report);
    }
}

static void the_overlay_tells_of_the_last_half_second(UNUSED void **state)
{
    plant("halting");
    Config config;
    Error error;
    config_init(&config);
    assert_true(z486xl_config_set(&config, "bios", scratch_path("planted.rom").text, &error) &&
                z486xl_config_set(&config, "vga-bios", "none", &error));
    Machine *machine = z486xl_machine_create(&config, &error);
    Gauge gauge = {0};
    assert_string_equal(gauge_text(&gauge, machine), "Measuring");
    z486xl_machine_run(machine, CLOCK_HZ / 2, false);
    assert_contains(gauge_text(&gauge, machine), "No swaps or page flips\nCPU      0% busy\n");
    assert_contains(gauge_text(&gauge, machine), "100% halted");
    z486xl_machine_destroy(machine);

    plant("flooding");
    config.timing = TIMING_FAST;
    machine = z486xl_machine_create(&config, &error);
    assert_string_equal(gauge_text(&gauge, machine), "Measuring");
    z486xl_machine_run(machine, CLOCK_HZ / 2, false);
    assert_contains(gauge_text(&gauge, machine), "frames a second, 0 triangles each");
    assert_contains(gauge_text(&gauge, machine), "100% waits for the Voodoo");
    z486xl_machine_destroy(machine);

    plant("flipping");
    machine = z486xl_machine_create(&config, &error);
    assert_string_equal(gauge_text(&gauge, machine), "Measuring");
    z486xl_machine_run(machine, CLOCK_HZ / 2, false);
    assert_contains(gauge_text(&gauge, machine), "frames a second on the VGA");
    z486xl_machine_destroy(machine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heat_lies_where_the_triangle_is_on_the_screen),
        cmocka_unit_test(heat_holds_every_miss),
        cmocka_unit_test(a_files_name_stays_text),
        cmocka_unit_test(mistakes_are_refused_and_nothing_is_lost),
        cmocka_unit_test(a_second_without_a_frame_gets_advice),
        cmocka_unit_test(a_script_that_changes_course_ends_the_profile),
        cmocka_unit_test(the_overlay_tells_of_the_last_half_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
