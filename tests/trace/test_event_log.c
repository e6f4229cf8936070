/* Narrowing a difference: event logs, where two part, and who wrote a pixel. */
#include <stdlib.h>

#include "files.h"
#include "trace/provenance.h"

#define EVENTS(name) TRACES "/events/" name ".tsv.gz"

static const char LOG[] = "clock\tevent\ta\tb\tc\n"
                          "64\thost\t0\n"
                          "70\tpop\t0\n"
                          "70\tcmd\t0\ttriangle\n"
                          "75\twrite\t01\t0064a0\t000f\n"
                          "80\tend\n"
                          "81\tdone\n";

static Run diff_with(const char *other, const char *options)
{
    put_text("a.tsv", LOG);
    put_text("b.tsv", other);
    return run_program("diff-events a.tsv b.tsv %s", options);
}

static void logs_agree_whatever_their_spelling_and_order_within_a_clock(UNUSED void **state)
{
    assert_outcome(
        diff_with("Our simulator\r\n64\tHOST\t0\t\t\r\n\r\n70\tcmd\t0\ttriangle\r\n70\tpop\t0\r\n"
                  "75\twrite\t1\t0x64A0\tF\r\n80\tend\r\n81\tdone",
                  ""),
        0, "agree in all 6 events");
}

static void the_first_clock_at_which_logs_part_is_found(UNUSED void **state)
{
    static const char late[] = "64\thost\t0\n70\tpop\t0\n70\tcmd\t0\ttriangle\n"
                               "76\twrite\t01\t0064a0\t000f\n80\tend\n81\tdone\n";
    Run outcome = diff_with(late, "");
    assert_outcome(outcome, 1, "part at clock 75, after 3 equal events");
    assert_contains(outcome.out, "b.tsv has nothing until:");
    assert_outcome(diff_with(late, "--only brief,host"), 0, "agree in all 4 events");
    assert_outcome(diff_with("64\thost\t0\n", ""), 1, "b.tsv has ended");
}

static void a_brief_log_is_compared_in_its_own_events(UNUSED void **state)
{
    assert_outcome(diff_with("70\tcmd\t0\ttriangle\n80\tend\n81\tdone\n", ""), 0,
                   "b.tsv is a brief");
    assert_outcome(diff_with("70\tcmd\t0\ttriangle\n81\tdone\n", ""), 1, "part at clock 80");
}

static void a_brief_log_has_no_end_for_an_lfb_access(UNUSED void **state)
{
    put_text("full.tsv", "1\thost\t0\n2\tlfb\t0\n9\tend\n9\tcmd\t1\tnop\n10\tend\n");
    put_text("brief.tsv", "9\tcmd\t1\tnop\n10\tend\n");
    assert_outcome(run_program("diff-events full.tsv brief.tsv"), 0, "agree in all 2 events");
}

static void a_damaged_log_is_refused_with_its_line(UNUSED void **state)
{
    assert_outcome(diff_with("64\thost\t0\n70,pop,0\n", ""), 2, "b.tsv:2: not a clock");
    assert_outcome(diff_with("64\thost\t0\n60\tpop\t0\n", ""), 2, "b.tsv:2: clock 60 comes after");
    assert_outcome(diff_with("64\tghost\n", ""), 2, "no event \"ghost\"");
    assert_outcome(diff_with("clock\tevent\n", ""), 2, "holds no events");
}

static void assert_log_is(const char *arguments, const char *golden)
{
    assert_outcome(run_program("replay %s --events ours.tsv.gz", arguments), 0, "");
    Bytes ours = unzipped(scratch_path("ours.tsv.gz").text), theirs = unzipped(golden);
    assert_int_equal(ours.size, theirs.size);
    assert_memory_equal(ours.data, theirs.data, ours.size);
    free(ours.data);
    free(theirs.data);
}

static void a_replays_log_is_the_rtls_byte_for_byte(UNUSED void **state)
{
    assert_log_is("'" TRACE("d20_lfb_read") "'", EVENTS("d20_lfb_read"));
    assert_log_is("'" TRACE("d25_texture_tables") "'", EVENTS("d25_texture_tables"));
    assert_log_is("'" TRACE("formats") "' --events-only brief", EVENTS("formats"));
}

static void a_damaged_trace_leaves_the_old_log_whole(UNUSED void **state)
{
    Bytes trace = unzipped(TRACE("formats"));
    put_file("cut.bin", trace.data, trace.size - 1);
    put_text("old.tsv", LOG);
    assert_outcome(run_program("replay cut.bin --events old.tsv --events-only cmd"), 2,
                   "truncated");
    Bytes old = unzipped(scratch_path("old.tsv").text);
    assert_string_equal((char *)old.data, LOG);
    free(old.data);
    free(trace.data);
}

static void a_reader_that_leaves_ends_the_replay(UNUSED void **state)
{
    Run run = run_program("replay '" TRACE("formats") "' --events - | head -n 1");
    assert_string_equal(run.out, "clock\tevent\ta\tb\tc\n");
    assert_contains(run.err, "Broken pipe");
}

static uint16_t pixel_after(ReplayConfig config, uint64_t command, unsigned x, unsigned y)
{
    config.last_command = command;
    Replay *replay = played(TRACE("d05_gouraud"), config);
    Sst *sst = replay_sst(replay);
    uint16_t pixel =
        load_le16(sst_fbi_memory(sst) + bitmap_pixel_address(sst, BUFFER_DISPLAYED, x, y));
    replay_close(replay);
    return command ? pixel : 0;
}

static void a_pixels_last_writer_is_the_command_that_gave_it_its_value(UNUSED void **state)
{
    for (Timing timing = TIMING_EXACT; timing <= TIMING_FAST; timing++) {
        Error error;
        Random random = {3};
        ReplayConfig config = bench(timing, HOST_PATIENT);
        Replay *replay = opened(TRACE("d05_gouraud"), config);
        Provenance *provenance = provenance_create(replay_sst(replay));
        assert_ok(replay_run(replay, CLOCK_NEVER, &error), error);
        for (unsigned found = 0, tries = 0; found < 8; tries++) {
            assert_in_range(tries, 0, 1000);
            unsigned x = random_below(&random, 128), y = random_below(&random, 96);
            PixelOrigin origin = provenance_of(provenance, BUFFER_DISPLAYED, x, y);
            if (origin.source != SOURCE_TRIANGLE)
                continue;
            found++;
            assert_int_equal(pixel_after(config, origin.command, x, y), origin.value);
            assert_int_not_equal(pixel_after(config, origin.command - 1, x, y), origin.value);
        }
        provenance_destroy(provenance);
        replay_close(replay);
    }
    assert_outcome(run_program("replay '" TRACE("d01_nop") "' --pixel 5,5"), 0,
                   "nothing in the trace");
    assert_outcome(run_program("replay '" TRACE("d01_nop") "' --pixel 128,5"), 2,
                   "outside the 128x96");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(logs_agree_whatever_their_spelling_and_order_within_a_clock),
        cmocka_unit_test(the_first_clock_at_which_logs_part_is_found),
        cmocka_unit_test(a_brief_log_is_compared_in_its_own_events),
        cmocka_unit_test(a_brief_log_has_no_end_for_an_lfb_access),
        cmocka_unit_test(a_pixels_last_writer_is_the_command_that_gave_it_its_value),
        cmocka_unit_test(a_damaged_log_is_refused_with_its_line),
        cmocka_unit_test(a_replays_log_is_the_rtls_byte_for_byte),
        cmocka_unit_test(a_damaged_trace_leaves_the_old_log_whole),
        cmocka_unit_test(a_reader_that_leaves_ends_the_replay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
