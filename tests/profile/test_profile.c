/* The verdicts, and the sums behind them. */
#include <stdlib.h>

#include "base/prose.h"
#include "debug/profile/profiler.h"
#include "profile/planted.h"

static void assert_verdict(json_t *account, const char *verdict, const char *reason)
{
    const char *sentence = text_at(account, "sentence");
    const char *given = json_string_value(member(account, "reason"));
    if (strcmp(text_at(account, "verdict"), verdict) != 0 ||
        (reason && !(given && strcmp(given, reason) == 0)))
        fail_msg("expected %s and %s, not: %s", verdict, reason ? reason : "any", sentence);
}

static void assert_adds_up(json_t *report)
{
    json_t *total = member(report, "total"), *frames = member(report, "frames");
    json_int_t clock = number_at(total, "clock"), clocks = number_at(total, "clocks");
    bool has_cpu = json_object_get(total, "cpu");
    for (size_t i = 0; i <= json_array_size(frames); i++) {
        json_t *account = i ? json_array_get(frames, i - 1) : total;
        assert_int_equal(sum_of(member(account, "shares")), number_at(account, "clocks"));
        assert_int_equal(sum_of(member(account, "sst/clocks")), number_at(account, "clocks"));
        if (has_cpu)
            assert_int_equal(sum_of(member(account, "cpu/clocks")), number_at(account, "clocks"));
        assert_int_equal(number_at(account, "clock"), clock);
        clock += i ? number_at(account, "clocks") : 0;
    }
    assert_int_equal(clock - number_at(total, "clock"), clocks);
    assert_int_equal(sum_of(member(total, "verdicts")), number_at(total, "frames"));
}

/* The profile counts for itself, so the blocks' own counters are a second opinion. */
static void assert_agrees(json_t *profiled, json_t *counted)
{
    for (void *at = json_object_iter(counted); at; at = json_object_iter_next(counted, at)) {
        const char *name = json_object_iter_key(at);
        json_int_t found = json_integer_value(json_object_get(profiled, name));
        if (found != json_integer_value(json_object_iter_value(at)))
            fail_msg("%s: the profile has %lld, and the counter %lld", name, found,
                     json_integer_value(json_object_iter_value(at)));
    }
}

static void assert_stages_agree(json_t *report, json_t *counted)
{
    for (SstStage stage = 0; stage < SST_STAGES; stage++)
        assert_agrees(member(member(report, "total/sst/stages"), sst_stage_name(stage)),
                      member(counted, sst_stage_name(stage)));
}

static void planted_bottlenecks_in_a_machine_get_their_verdicts(UNUSED void **state)
{
    static const struct {
        const char *loop, *options, *verdict, *reason;
    } cases[] = {
        {"missing", "--stop-after 2ms", "cpu_busy", "l2_miss"},
        {"starving", "--stop-after 3ms", "voodoo_starved", NULL},
        {"flooding", "--stop-after 2ms", "voodoo_busy", "fastfill"},
        {"polling", "--stop-after 2ms", "voodoo_busy", "fastfill"},
        {"polling", "--stop-after 2ms --set ddr.write_interval=40", "voodoo_busy",
         "write_backpressure"},
        {"syncing", "--stop-after 17ms", "retrace_wait", NULL},
        {"watching", "--stop-after 2ms", "retrace_wait", NULL},
        {"contending", "--stop-after 3ms --set ddr.burst=100", "ddr_contention", NULL},
        {"contending", "--stop-after 3ms", "voodoo_starved", "l2_miss"},
        {"halting", "--stop-after 250ms", "idle", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        plant(cases[i].loop);
        json_t *report = reported(phrase("profile" PLANTED "%s", cases[i].options).text);
        json_t *plain = reported(phrase("--headless" PLANTED "%s", cases[i].options).text);
        assert_verdict(member(report, "total"), cases[i].verdict, cases[i].reason);
        assert_verdict(member(report, "frames/0"), cases[i].verdict, cases[i].reason);
        assert_adds_up(report);
        assert_string_equal(text_at(report, "crc_state"), text_at(plain, "crc_state"));
        assert_int_equal(number_at(report, "total/clocks"), number_at(plain, "clocks"));
        assert_int_equal(number_at(report, "total/swaps"), number_at(plain, "swaps"));
        assert_int_equal(number_at(report, "total/cpu/instructions"),
                         number_at(plain, "instructions"));
        assert_int_equal(number_at(report, "total/ddr/pc/waits"),
                         number_at(plain, "ddr/pc/clocks/contention"));
        json_decref(report);
        json_decref(plain);
    }
}

static void planted_bottlenecks_in_a_trace_get_their_verdicts(UNUSED void **state)
{
    static const struct {
        const char *trace, *options, *verdict, *reason;
    } cases[] = {
        {TRACE("d32_texture_thrash"), "", "voodoo_busy", "texture_miss"},
        {TRACE("d23_texture_point"), "--set sst.rob=1", "voodoo_busy", "rob_full"},
        {TRACE("d23_texture_point"), "--set sst.credits=2", "voodoo_busy", "no_credit"},
        {TRACE("d35_write_backpressure"), "--set ddr.write_interval=60", "voodoo_busy",
         "write_backpressure"},
        {TRACE("d04_flat_triangle"), "", "voodoo_busy", "empty_walk"},
        {TRACE("d22_swap"), "", "retrace_wait", NULL},
        {TRACE("d02_registers"), "", "voodoo_starved", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *plain = reported(phrase("replay %s %s", cases[i].trace, cases[i].options).text);
        json_t *report = reported(phrase("profile %s %s", cases[i].trace, cases[i].options).text);
        assert_verdict(member(report, "total"), cases[i].verdict, cases[i].reason);
        assert_adds_up(report);
        assert_stages_agree(report, member(plain, "stages"));
        assert_int_equal(number_at(report, "total/clocks"), number_at(plain, "clocks"));
        assert_int_equal(number_at(report, "total/swaps"), number_at(plain, "swaps"));
        assert_int_equal(number_at(report, "total/sst/pixels"), number_at(plain, "p05_issued"));
        assert_int_equal(number_at(report, "total/sst/texture_misses"),
                         number_at(plain, "p25_tex_misses"));
        assert_string_equal(text_at(report, "absent/0"), "cpu");
        assert_contains(shell("cat lines.txt").out, "Absent, and so is scan-out");
        json_decref(report);
        json_decref(plain);
    }
}

static void clocks_by_reason_equal_the_counters(UNUSED void **state)
{
    plant("flooding");
    json_t *report = reported("profile" PLANTED "--stop-after 1234567clk");
    json_t *plain = reported("--headless" PLANTED "--stop-after 1234567clk");
    assert_true(number_at(report, "total/cpu/clocks/voodoo_fifo") > 1000000);
    assert_agrees(member(report, "total/cpu/clocks"), member(plain, "cpu/clocks"));
    assert_stages_agree(report, member(plain, "sst/stages"));
    /* The wait is the store's, wherever the slices of the run happen to end. */
    assert_contains(text_at(report, "total/addresses/0/instruction"), "mov dword ptr [0xE0000128]");
    assert_int_equal(number_at(report, "total/addresses/0/reasons/voodoo_fifo"),
                     number_at(report, "total/cpu/clocks/voodoo_fifo"));
    json_decref(report);
    json_decref(plain);
}

static void the_hottest_address_is_the_load_that_misses(UNUSED void **state)
{
    plant("missing");
    json_t *report = reported("profile" PLANTED "--stop-after 2ms");
    assert_string_equal(text_at(report, "total/routines/0/address"), "0008:000F0100");
    assert_string_equal(text_at(report, "total/addresses/0/address"), "0008:000F0105");
    assert_string_equal(text_at(report, "frames/0/addresses/0/address"), "0008:000F0105");
    json_int_t calls = number_at(report, "total/routines/0/executions");
    assert_in_range(number_at(report, "total/addresses/0/executions"), 512 * (calls - 1),
                    512 * calls);
    json_int_t clocks = 0;
    for (size_t i = 0; i < json_array_size(member(report, "total/routines")); i++)
        clocks += number_at(json_array_get(member(report, "total/routines"), i), "clocks");
    assert_int_equal(clocks, number_at(report, "total/clocks"));
    json_decref(report);
}

static void a_wait_for_the_x87_goes_to_the_instruction_that_it_works_on(UNUSED void **state)
{
    plant("sine");
    json_t *report = reported("profile" PLANTED "--stop-after 1ms");
    const char *hottest = text_at(report, "total/addresses/0/instruction");
    assert_true(strstr(hottest, "fsin") || strstr(hottest, "D9FE"));
    json_decref(report);
}

static void the_debugger_shows_the_stages_and_the_awaited_register(UNUSED void **state)
{
    plant("dependent");
    write_text("look.txt", "step 100us\nstep stall interlock\nwhy cpu\nstep\nshow pipeline\n");
    Run run = shell("z486xl debug --headless" PLANTED "--script look.txt | tr -s ' \\n' ' '");
    assert_contains(run.out, "It waits for ebx, from 0008:000F");
    assert_contains(run.out, " d2 issuing 0008:000F");
    assert_contains(run.out, "! execute interlock 0008:000F");
    assert_contains(run.out, " x87 idle");
}

static void a_routine_is_what_runs_on_from_a_call(UNUSED void **state)
{
    /* `flooding` spends its time in the code before it, which it jumps to. */
    plant("flooding");
    json_t *report = reported("profile" PLANTED "--stop-after 4ms");
    assert_contains(text_at(report, "total/routines/0/instruction"), "[0xE0000124]");
    json_decref(report);

    /* This begins inside `missing`, whose later calls must gather it up. */
    plant("missing");
    report = reported("profile" PLANTED "--from 10000clk --stop-after 2ms");
    assert_string_equal(text_at(report, "total/routines/0/address"), "0008:000F0100");
    assert_int_equal(json_array_size(member(report, "total/routines")), 2);
    assert_true(number_at(report, "total/routines/1/clocks") < 500);
    json_decref(report);
}

static void a_triangles_clocks_are_those_of_the_event_log(UNUSED void **state)
{
    json_t *report = reported("profile " TRACE("d32_texture_thrash"));
    assert_done(shell(
        "z486xl replay " TRACE("d32_texture_thrash") " --events log.tsv && "
                                                     "awk '$4 ~ /triangle/ { n++; began = $1 } "
                                                     "     $2 == \"end\" && began { print $1 - "
                                                     "began, n, began; began = 0 }' log.tsv |"
                                                     "sort -k1,1nr -k2,2n >costs.txt"));
    json_t *triangles = member(report, "total/triangles");
    assert_int_equal(json_array_size(triangles), printed("wc -l <costs.txt"));
    Phrase listed = {""};
    for (size_t i = 0; i < json_array_size(triangles); i++) {
        json_t *triangle = json_array_get(triangles, i);
        phrase_add(&listed, "%lld %lld %lld\n", number_at(triangle, "clocks"),
                   number_at(triangle, "triangle"), number_at(triangle, "clock"));
    }
    assert_string_equal(shell("cat costs.txt").out, listed.text);
    json_decref(report);
}

static void the_debugger_takes_a_profiles_clocks_triangles_and_names(UNUSED void **state)
{
    plant("starving");
    json_t *report = reported("profile" PLANTED "--stop-after 3ms");
    json_int_t number = number_at(report, "total/triangles/0/triangle");
    long clock = printed("sed -n 's/^Triangles.* at clock //p' lines.txt");
    write_text(
        "look.txt",
        phrase("goto %ld\nwhy\ngoto 0\nbreak triangle %lld\ncontinue\nstep 1ms\nreverse-continue\n"
               "step stall empty_walk\nshow pipeline\n",
               clock, number)
            .text);
    Run run = shell("z486xl debug --headless" PLANTED "--script look.txt | tr -s ' \\n' ' '");
    assert_contains(run.out, phrase("This is triangle %lld:", number).text);
    assert_contains(
        run.out, phrase("to find %lld pixels", number_at(report, "total/triangles/0/pixels")).text);
    Phrase stop = phrase("Clock %ld: breakpoint 1 (triangle %lld)", clock, number);
    assert_contains(run.out, stop.text);
    assert_contains(strstr(run.out, stop.text) + 1, stop.text);
    assert_contains(run.out, "walker stalls for empty_walk");
    assert_contains(run.out, "walker empty_walk");
    json_decref(report);
}

static void a_profile_may_begin_anywhere_and_changes_nothing(UNUSED void **state)
{
    plant("contending");
    assert_done(shell("z486xl --headless" PLANTED "--stop-after 123457clk --save-state mid.state"));
    json_t *plain = reported("--headless" PLANTED "--stop-after 423457clk");
    json_t *report = reported("profile mid.state --from 54321clk --stop-after 3ms");
    assert_string_equal(text_at(report, "crc_state"), text_at(plain, "crc_state"));
    assert_int_equal(number_at(report, "origin"), 123457);
    assert_in_range(number_at(report, "total/clock"), 123457 + 54321, 123457 + 54321 + 100);
    assert_int_equal(number_at(report, "total/clock") + number_at(report, "total/clocks"), 423457);
    assert_true(json_is_false(member(report, "frames/0/whole")));
    assert_true(json_is_true(member(report, "frames/1/whole")));
    assert_adds_up(report);
    json_decref(report);
    json_decref(plain);

    report = reported("profile mid.state --frames 3");
    assert_int_equal(json_array_size(member(report, "frames")), 3);
    assert_int_equal(number_at(report, "total/swaps"), 3);
    json_decref(report);
}

static void a_page_flip_ends_a_frame_on_the_vga(UNUSED void **state)
{
    plant("flipping");
    json_t *report = reported("profile" PLANTED "--frames 3");
    assert_int_equal(json_array_size(member(report, "frames")), 3);
    assert_int_equal(number_at(report, "total/flips"), 3);
    assert_true(json_is_true(member(report, "frames/2/whole")));
    assert_in_range(number_at(report, "frames/2/cpu/instructions"), 40 * 6000, 40 * 6010);
    assert_adds_up(report);
    double rate = 1e8 / (double)number_at(report, "frames/2/clocks");
    assert_float_equal(json_real_value(member(report, "frames_per_second")), rate, 0.01);

    write_text("frames.txt", "step 3 frames\nback frame\n");
    Run run =
        shell("z486xl debug --headless" PLANTED "--script frames.txt | sed -n 's/^Clock //p'");
    const char *stop = run.out;
    for (int frame = 3; frame >= 2; frame--, stop = strchr(stop, '\n') + 1) {
        json_t *ended = json_array_get(member(report, "frames"), (size_t)frame - 1);
        json_int_t end = number_at(ended, "clock") + number_at(ended, "clocks");
        assert_in_range(strtol(stop, NULL, 10), end - 20, end + 20);
    }
    json_decref(report);

    report = reported("sweep" PLANTED "--stop-after 100ms --set l2.kib=512");
    assert_float_equal(json_real_value(member(report, "rows/0/frames_per_second")), rate, 0.01);
    json_decref(report);
}

static void a_profile_goes_on_through_a_reset(UNUSED void **state)
{
    plant("polling");
    write_text("reset.txt", "wait 61234clk\nreset\nwait 1ms\n");
    json_t *plain = reported("--headless" PLANTED "--script reset.txt --record reset.rec");
    static const char *const ways[] = {"--script reset.txt", "reset.rec"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        json_t *report = reported(phrase("profile" PLANTED "%s", ways[i]).text);
        assert_string_equal(text_at(report, "crc_state"), text_at(plain, "crc_state"));
        assert_int_equal(number_at(report, "total/clocks"), 161234);
        assert_true(number_at(report, "total/swaps") > number_at(plain, "swaps"));
        assert_adds_up(report);
        json_decref(report);
    }
    json_decref(plain);
}

static void a_long_run_joins_frames_and_loses_no_clock(UNUSED void **state)
{
    plant("swapping");
    json_t *report = reported("profile" PLANTED "--stop-after 1ms");
    json_int_t frames = number_at(report, "total/frames");
    assert_true(frames > 2 * PROFILE_MOST_ROWS);
    assert_in_range(json_array_size(member(report, "frames")), PROFILE_MOST_ROWS / 2,
                    PROFILE_MOST_ROWS);
    assert_int_equal(number_at(report, "frames/1/frame"), 1 + number_at(report, "frames/0/frames"));
    assert_int_equal(printed("grep -cE '^ *[0-9]+[ *] ' lines.txt"), frames);
    assert_adds_up(report);
    json_decref(report);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_bottlenecks_in_a_machine_get_their_verdicts),
        cmocka_unit_test(planted_bottlenecks_in_a_trace_get_their_verdicts),
        cmocka_unit_test(clocks_by_reason_equal_the_counters),
        cmocka_unit_test(the_hottest_address_is_the_load_that_misses),
        cmocka_unit_test(a_wait_for_the_x87_goes_to_the_instruction_that_it_works_on),
        cmocka_unit_test(the_debugger_shows_the_stages_and_the_awaited_register),
        cmocka_unit_test(a_routine_is_what_runs_on_from_a_call),
        cmocka_unit_test(a_triangles_clocks_are_those_of_the_event_log),
        cmocka_unit_test(the_debugger_takes_a_profiles_clocks_triangles_and_names),
        cmocka_unit_test(a_profile_may_begin_anywhere_and_changes_nothing),
        cmocka_unit_test(a_page_flip_ends_a_frame_on_the_vga),
        cmocka_unit_test(a_profile_goes_on_through_a_reset),
        cmocka_unit_test(a_long_run_joins_frames_and_loses_no_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
