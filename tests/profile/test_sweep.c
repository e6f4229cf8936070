#include "base/prose.h"
#include "profile/planted.h"

#define THRASH TRACE("d32_texture_thrash")
#define GRID   " --set sst.texture_cache_kib=4,8,32 --set ddr.latency=26,60"

static double real_at(json_t *json, const char *path)
{
    assert_true(json_is_number(member(json, path)));
    return json_number_value(member(json, path));
}

static void each_row_is_the_replay_with_its_values(UNUSED void **state)
{
    json_t *sweep = reported("sweep " THRASH GRID " --jobs 3"), *rows = member(sweep, "rows");
    assert_int_equal(json_array_size(rows), 6);
    assert_true(json_is_true(member(rows, "2/baseline")));
    assert_string_equal(text_at(rows, "1/set/ddr.latency"), "60");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        assert_done(shell("z486xl replay " THRASH " --set sst.texture_cache_kib=%s "
                          "--set ddr.latency=%s --report plain.json",
                          text_at(row, "set/sst.texture_cache_kib"),
                          text_at(row, "set/ddr.latency")));
        json_t *plain = json_in("plain.json");
        assert_true(json_equal(member(row, "counters"), plain));
        assert_float_equal(real_at(row, "speed_up"),
                           real_at(rows, "2/clocks") / real_at(plain, "clocks"), 0.001);
        json_decref(plain);
    }
    json_t *alone = reported("sweep " THRASH GRID " --jobs 1");
    assert_true(json_equal(sweep, alone));
    json_decref(alone);
    json_decref(sweep);
}

static void the_same_commands_get_a_speed_up(UNUSED void **state)
{
    plant("polling");
    assert_done(shell("z486xl --headless" PLANTED "--stop-after 5000clk --save-state s"));
    json_t *sweep = reported("sweep s --stop-after 10ms --set ddr.write_interval=16");
    assert_string_equal(text_at(sweep, "rows/0/set/ddr.write_interval"), "2");
    assert_string_equal(text_at(sweep, "rows/1/commands"), "same");
    /* A beat holds eight pixels, so a fill that took a clock for each now takes two. */
    assert_float_equal(real_at(sweep, "rows/1/speed_up"), 0.5, 0.02);
    assert_float_equal(real_at(sweep, "rows/1/frames_per_second"), 1e8 / (2 * 128 * 128), 50);
    json_decref(sweep);
}

static void other_commands_get_none(UNUSED void **state)
{
    plant("adapting");
    write_text("wait.txt", "wait 1ms\nkey a 1ms\nwait 2ms\n");
    json_t *plain = reported("--headless" PLANTED "--script wait.txt --record play.rec");
    json_t *sweep = reported("sweep play.rec" PLANTED "--set ddr.write_interval=2,16 "
                             "--set sst.rob=32 --csv rows.csv --plot plot.svg");
    assert_int_equal(number_at(sweep, "rows/0/clocks"), number_at(plain, "clocks"));
    assert_int_equal(number_at(sweep, "rows/0/instructions"), number_at(plain, "instructions"));
    assert_float_equal(real_at(sweep, "rows/1/speed_up"), 1, 0);
    assert_string_equal(text_at(sweep, "rows/2/commands"), "differ");
    assert_true(json_is_null(member(sweep, "rows/2/speed_up")));
    assert_contains(shell("tail -n 1 lines.txt").out, " -  Voodoo commands differ from frame 2\n");
    assert_contains(shell("tail -n 1 rows.csv").out, ",,Voodoo commands differ from frame 2\r\n");
    assert_int_equal(printed("grep -c '<circle.*fill=\"#fff\"><title>' plot.svg"), 1);
    json_decref(plain);
    json_decref(sweep);
}

static void a_run_without_frames_is_compared_by_its_end_or_its_instructions(UNUSED void **state)
{
    plant("ending");
    json_t *sweep = reported("sweep" PLANTED "--stop-after 10000clk --set ddr.latency=60");
    assert_string_equal(text_at(sweep, "rows/1/commands"), "unknown");
    assert_contains(text_at(sweep, "rows/1/note"), "by instructions");
    assert_float_equal(real_at(sweep, "rows/1/speed_up"),
                       (double)number_at(sweep, "rows/1/instructions") /
                           (double)number_at(sweep, "rows/0/instructions"),
                       0.001);
    json_decref(sweep);
    sweep = reported("sweep" PLANTED "--stop-on-halt --timing fast --set cpu-mhz=200");
    assert_float_equal(real_at(sweep, "rows/1/speed_up"), 2, 0.05);
    json_decref(sweep);
}

static void page_flips_give_a_speed_up_over_the_same_frames(UNUSED void **state)
{
    plant("flipping");
    json_t *sweep = reported("sweep" PLANTED "--frames 3 --timing fast --set cpu-mhz=200");
    assert_string_equal(text_at(sweep, "rows/1/note"), "by page flips");
    assert_float_equal(real_at(sweep, "rows/1/speed_up"), 2, 0.01);
    assert_in_range(number_at(sweep, "rows/1/instructions"), 3 * 40 * 6000, 3 * 40 * 6100);
    json_decref(sweep);
}

static void rank_puts_the_planted_cost_first(UNUSED void **state)
{
    json_t *sweep = reported("sweep " TRACE("d04_flat_triangle") " --rank");
    assert_string_equal(text_at(sweep, "rows/0/note"), "baseline");
    assert_string_equal(text_at(sweep, "rows/1/set/ideal"), "walker_skips");
    json_t *rows = member(sweep, "rows");
    for (size_t i = 2; i < json_array_size(rows); i++)
        assert_true(real_at(json_array_get(rows, i), "speed_up") <=
                    real_at(json_array_get(rows, i - 1), "speed_up"));
    json_decref(sweep);

    plant("flooding");
    sweep = reported("sweep" PLANTED "--rank --frames 4 --set ddr.write_interval=40");
    assert_string_equal(text_at(sweep, "rows/1/set/ideal"), "ddr_writes");
    assert_int_equal(number_at(sweep, "rows/1/swaps"), 4);
    json_decref(sweep);
    assert_refused(shell("z486xl sweep" PLANTED "--rank --set sst.rob=1,2"), "sst.rob",
                   "one value");
}

static void other_walkers_draw_the_same_pixels_sooner_on_every_path(UNUSED void **state)
{
    static const char *const traces[] = {TRACE("d04_flat_triangle"), TRACE("d32_texture_thrash"),
                                         TRACE("d23_texture_point")};
    static const char *const walkers[] = {"--set sst.clip_walk=1", "--set sst.skip_empty=1"};
    for (size_t i = 0; i < COUNT_OF(traces) * COUNT_OF(walkers); i++) {
        const char *trace = traces[i / 2], *walker = walkers[i % 2];
        json_t *board = reported(phrase("replay %s", trace).text);
        json_t *fast = reported(phrase("replay %s %s", trace, walker).text);
        json_t *plain = reported(phrase("replay %s %s --no-fast-paths", trace, walker).text);
        assert_true(json_equal(fast, plain));
        assert_string_equal(text_at(fast, "crc_fbi_mem"), text_at(board, "crc_fbi_mem"));
        assert_true(number_at(fast, "clocks") + (json_int_t)(i % 2) <= number_at(board, "clocks"));
        json_decref(board);
        json_decref(fast);
        json_decref(plain);
    }
}

static void parameters_are_tried_under_exact_timing(UNUSED void **state)
{
    plant("ending");
    assert_done(shell("z486xl --headless" PLANTED
                      "--timing fast --cpu-mhz 200 --stop-after 10clk --save-state s"));
    json_t *sweep = reported("sweep s --stop-on-halt --set ddr.latency=60");
    assert_true(real_at(sweep, "rows/1/speed_up") < 0.8);
    json_decref(sweep);
    sweep = reported("sweep s --stop-on-halt --set ddr.latency=60 --timing fast");
    assert_float_equal(real_at(sweep, "rows/1/speed_up"), 1, 0);
    json_decref(sweep);
    sweep = reported("sweep s --stop-on-halt --set ddr.latency=60 --set cpu-mhz=100");
    assert_float_equal(real_at(sweep, "rows/1/speed_up"), 0.5, 0.05);
    json_decref(sweep);
}

static void other_pixels_are_pointed_out(UNUSED void **state)
{
    Run run = shell("z486xl sweep " TRACE("d36_race_texture") " --set sst1.texture_race=1");
    assert_done(run);
    assert_contains(run.out, "other pixels from the same commands");
}

static void a_files_name_stays_text(UNUSED void **state)
{
    assert_done(shell("cp " THRASH " '" AWKWARD_NAME "'"));
    json_t *sweep =
        reported("sweep '" AWKWARD_NAME "' --set sst.rob=8 --csv rows.csv --plot plot.svg");
    assert_string_equal(text_at(sweep, "source"), AWKWARD_NAME);
    assert_contains(shell("cat rows.csv").out, "\r\n\"./=1+1,\"\"a\"\"<!--<script>&amp;.gz\",8,");
    assert_contains(shell("cat plot.svg").out,
                    ">=1+1,&#34;a&#34;&#60;!--&#60;script&#62;&#38;amp;.gz<");
    json_decref(sweep);
}

static void mistakes_are_refused(UNUSED void **state)
{
    static const char *const cases[][3] = {
        {"", "sweep", "--set"},
        {"--set sst.rob", "sst.rob", "NAME=VALUE"},
        {"--set sst.rb=1,2", "sst.rb", "no parameter"},
        {"--set sst.rob=8,999", "sst.rob", "999"},
        {"--set sst.rob=8,", "sst.rob", "whole number"},
        {"--set sst.rob=8,08", "sst.rob", "twice"},
        {"--set sst.rob=8 --set SST.ROB=9", "sst.rob", "one list"},
        {"--set sst-mhz=200", "--sst-mhz", "--timing fast"},
        {"--set sst.rob=$(seq -s, 65)", "sst.rob", "more than 64"},
        {"--set sst.rob=$(seq -s, 64) --set sst.fifo=$(seq -s, 17)", "1088 rows", "limit"},
        {"--set sst.rob=8 --csv t.gz", "t.gz", "is an input"},
        {"--set sst.rob=8 --csv a --plot a", "a", "two outputs"},
        {"--set sst.rob=8 --play a", "t.gz", "needs the PC"},
    };
    assert_done(shell("cp " THRASH " t.gz"));
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(shell("z486xl sweep t.gz %s", cases[i][0]), cases[i][1], cases[i][2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_row_is_the_replay_with_its_values),
        cmocka_unit_test(the_same_commands_get_a_speed_up),
        cmocka_unit_test(other_commands_get_none),
        cmocka_unit_test(a_run_without_frames_is_compared_by_its_end_or_its_instructions),
        cmocka_unit_test(page_flips_give_a_speed_up_over_the_same_frames),
        cmocka_unit_test(rank_puts_the_planted_cost_first),
        cmocka_unit_test(other_walkers_draw_the_same_pixels_sooner_on_every_path),
        cmocka_unit_test(parameters_are_tried_under_exact_timing),
        cmocka_unit_test(other_pixels_are_pointed_out),
        cmocka_unit_test(a_files_name_stays_text),
        cmocka_unit_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
