/* The ways in which a regression run could be green over a fault, each of which must fail. */
#include <stdlib.h>

#include "base/alloc.h"
#include "files.h"
#include "trace/writer.h"

#define MUST(...)                 assert_done(shell(__VA_ARGS__))
#define EXPECT(status, part, ...) assert_outcome(shell(__VA_ARGS__), status, part)

static int start_afresh(UNUSED void **state)
{
    return shell("rm -rf ./* && mkdir t sim").status;
}

/* The colour of the fill in each frame of a 64 x 8 trace. */
static void put_frames(const char *name, const uint32_t *colors, size_t count)
{
    enum { FBI_INIT1 = 0x214, FBI_INIT2 = 0x218, CLIP_X = 0x118, CLIP_Y = 0x11C, COLOR1 = 0x148 };
    enum { DITHER_BACK_BUFFER = 1 << 8 | 1 << 9 | 1 << 14 };
    const uint32_t start[][2] = {{FBI_INIT1, 1 << 4},
                                 {FBI_INIT2, 1 << 11},
                                 {HOST_VIDEO_DIMENSIONS, 8 << 16 | 63},
                                 {HOST_FBZ_MODE, DITHER_BACK_BUFFER},
                                 {CLIP_X, 64},
                                 {CLIP_Y, 8}};
    TraceWriter writer;
    Error error;
    Path path = put_text(name, "");
    remove(path.text);
    assert_ok(trace_writer_open(&writer, path.text, &error), error);
    for (size_t i = 0; i < COUNT_OF(start); i++)
        trace_writer_put(&writer, 0, RECORD_REGISTER_WRITE_32, start[i][0], start[i][1]);
    for (size_t i = 0; i < count; i++) {
        trace_writer_put(&writer, 0, RECORD_REGISTER_WRITE_32, COLOR1, colors[i]);
        trace_writer_put(&writer, 0, RECORD_REGISTER_WRITE_32, HOST_FASTFILL_CMD, 0);
        trace_writer_put(&writer, 0, RECORD_REGISTER_WRITE_32, HOST_SWAPBUFFER_CMD, 0);
    }
    assert_ok(trace_writer_close(&writer, writer.record_count, &error), error);
}

/* Dithering changes the first frame alone. */
static void put_movie(void)
{
    put_frames("t/movie.bin", (uint32_t[]){0x123456, 0xFFFFFF, 0xFF0000}, 3);
    MUST("for n in 1 2 3; do z486xl replay t/movie.bin --last-frame $n --screenshot "
         "sim/movie_000$n.png || exit; done");
}

static void put_trace(const char *name, const char *from)
{
    char *path = alloc_printf(TRACES "/%s.bin.gz", from);
    put_copy(name, path);
    free(path);
}

static void a_known_column_is_pinned_to_its_value(UNUSED void **state)
{
    put_trace("t/a.bin", "d32_texture_thrash");
    put_text("t/golden.tsv", "trace\tclocks\twidth\na\t25078\t128\n");
    EXPECT(0, "1 known", "z486xl regress t --set ddr.latency=27 --update --reason slower");
    EXPECT(0, "reason: slower", "z486xl regress t --set ddr.latency=27");
    EXPECT(1, "another difference in clocks", "z486xl regress t --set ddr.latency=28");
    EXPECT(0, "1 pass", "z486xl regress t");

    MUST("cp t/baseline.tsv before && z486xl regress t --update --timing fast && cmp before "
         "t/baseline.tsv");
    EXPECT(1, "a golden row is gone", "rm t/golden.tsv; z486xl regress t --set ddr.latency=27");
}

static void every_frame_with_a_picture_counts(UNUSED void **state)
{
    put_movie();
    EXPECT(0, "1 pass", "z486xl regress t --actual sim --update");
    EXPECT(0, "1 pass", "z486xl regress t --references sim --timing fast");
    EXPECT(1, "frame's picture is gone",
           "mv sim/movie_0002.png two; z486xl regress t --actual sim");
    EXPECT(1, "frame 2: 512 pixels differ",
           "cp sim/movie_0001.png sim/movie_0002.png; z486xl regress t --actual sim");
    EXPECT(1, "frame 2: 512 pixels differ", "z486xl regress t --references sim");

    /* The same number of wrong pixels, in another colour. */
    MUST("z486xl regress t --actual sim --update && z486xl regress t --actual sim");
    EXPECT(1, "another difference in frames",
           "cp sim/movie_0003.png sim/movie_0002.png; z486xl regress t --actual sim");

    MUST("mv two sim/movie_0002.png && z486xl regress t --actual sim");
    EXPECT(1, "has no frame 4",
           "cp sim/movie_0003.png sim/MOVIE_4.PNG; z486xl regress t --actual sim");
    EXPECT(1, "count from 1",
           "mv sim/MOVIE_4.PNG sim/movie_0000.png; z486xl regress t --actual sim");
    EXPECT(1, "512 pixels differ",
           "mv sim/movie_0000.png sim/movie.png; mkdir sim/movie;"
           "cp sim/movie_0001.png sim/movie/movie.png; z486xl regress t --actual sim");
    EXPECT(2, "has no frame 4, only 3", "z486xl replay t/movie.bin --last-frame 4");
}

static void the_eager_hosts_frames_are_those_that_it_displays(UNUSED void **state)
{
    put_movie();
    MUST(
        "rm sim/* && z486xl replay t/movie.bin --events sim/movie.tsv --events-only brief && n=0 &&"
        "for clock in $(awk '$2 == \"show\" { print $1 + 1 }' sim/movie.tsv); do n=$((n + 1));"
        "z486xl replay t/movie.bin --stop-after ${clock}clk --screenshot sim/movie_$n.png; done; "
        "test $n = 3");
    EXPECT(0, "1 pass", "z486xl regress t --actual sim");
    EXPECT(1, "frame 1:",
           "z486xl replay t/movie.bin --last-frame 1 --buffer back --screenshot sim/movie_1.png;"
           "z486xl regress t --actual sim");
}

static void the_baseline_pins_every_frame(UNUSED void **state)
{
    uint32_t colors[100] = {[70] = 0x123456};
    put_movie();
    put_frames("t/long.bin", colors, COUNT_OF(colors));
    MUST("cp sim/movie_0003.png t/movie.png && z486xl regress t --update --timing fast");
    EXPECT(0, "1 pass, 1 unchanged", "z486xl regress t");
    EXPECT(1, "movie: frame 1 is not the baseline's", "z486xl regress t --set sst1.fill_dither=1");
    EXPECT(1, "frames 71 to 72", "z486xl regress t/long.bin --set sst1.fill_dither=1");
    EXPECT(1, "a picture is gone", "rm t/movie.png; z486xl regress t");
    put_trace("t/long.bin", "d01_nop");
    EXPECT(1, "the trace has changed", "z486xl regress t/long.bin");
}

static void a_known_log_is_pinned_past_its_first_difference(UNUSED void **state)
{
    put_trace("t/a.bin", "d04_flat_triangle");
    MUST("z486xl replay t/a.bin --events good && sed 3d good > sim/a.tsv && z486xl regress t "
         "--actual sim --update");
    EXPECT(0, "1 known", "z486xl regress t --actual sim");
    EXPECT(1, "another difference in events",
           "sed '3d; 99d' good > sim/a.tsv; z486xl regress t --actual sim");

    /* This log begins with a command, as a brief one does. */
    MUST("rm t/*.tsv sim/* && z486xl replay t/a.bin --events-only brief,issue --events sim/a.tsv &&"
         "z486xl regress t --actual sim && sed -i '0,/issue/{/issue/d}' sim/a.tsv");
    EXPECT(1, "the events part", "z486xl regress t --actual sim");
    EXPECT(1, "The logs part", "z486xl diff-events good sim/a.tsv");
    EXPECT(2, "neither log", "z486xl diff-events good good --only tmiss");
}

static void comparing_nothing_is_an_error(UNUSED void **state)
{
    put_trace("t/a.bin", "d01_nop");
    put_trace("t/b.bin", "d03_fastfill");
    put_text("g.tsv", "trace\tclocks\na\t85\n");
    put_text("other.tsv", "trace\tmismatches\nc\t0\n");
    EXPECT(2, "sim: holds no frame", "z486xl regress t --references sim");
    EXPECT(2, "sim: holds no frame", "z486xl regress t --references sim --shard 1/2");
    EXPECT(2, "sim: holds no frame", "z486xl regress t --actual sim --shard 2/2");
    EXPECT(2, "no row for any", "z486xl regress t --golden other.tsv --shard 1/2");
    EXPECT(2, "no row for any", "z486xl regress t/a.bin --baseline other.tsv");
    EXPECT(2, "none of its columns", "z486xl regress t --golden g.tsv --timing fast");
    EXPECT(0, "1 new", "z486xl regress t --golden g.tsv --shard 2/2");
    put_text("g.tsv", "trace\tclocks\tClocks\na\t85\t1\n");
    EXPECT(2, "two columns", "z486xl regress t --golden g.tsv");
}

static void a_lost_trace_fails_until_a_whole_update_drops_it(UNUSED void **state)
{
    put_trace("t/a.bin", "d01_nop");
    put_trace("t/sub/b.bin", "d02_registers");
    put_trace("t/c.bin", "d03_fastfill");
    MUST("z486xl regress t --update && z486xl regress t --update --baseline b.tsv");
    MUST("z486xl regress t --shard 1/2 && z486xl regress t --shard 2/2 && cp -r t copy && rm "
         "copy/c.bin");
    EXPECT(1, "c: the trace is gone", "z486xl regress copy --baseline b.tsv");
    EXPECT(1, "c: the trace is gone", "rm t/c.bin; z486xl regress t");
    EXPECT(1, "c: the trace is gone", "z486xl regress . --baseline b.tsv");
    EXPECT(1, "c: the trace is gone", "z486xl regress t --shard 1/2 --update");
    MUST(
        "for part in t/a.bin t/sub 't --shard 2/2'; do z486xl regress $part --update || exit; done;"
        "grep -q ^c t/baseline.tsv && test ! -e t/sub/baseline.tsv");
    EXPECT(0, "dropped the row of c", "z486xl regress t --update");
    EXPECT(0, "2 traces: 0 pass, 2 unchanged", "z486xl regress t");
}

static void a_row_stays_with_its_trace(UNUSED void **state)
{
    put_trace("t/one/x.bin", "d03_fastfill");
    MUST("z486xl regress t --update && ln -s t link");
    put_trace("t/two/x.bin", "d05_gouraud");
    put_trace("u/y.bin", "d01_nop");
    EXPECT(0, "1 unchanged, 1 new", "z486xl regress t");
    EXPECT(0, "1 new", "z486xl regress t/two/x.bin --baseline t/baseline.tsv --update");
    MUST("z486xl regress u t --update");
    static const char *const ways[] = {"t",           "./t/",      "\"$PWD/t\"", "link",
                                       "t/two t/one", "t/*/x.bin", "u/../t"};
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        EXPECT(0, "2 traces: 0 pass, 2 unchanged", "z486xl regress %s", ways[i]);
    EXPECT(0, "1 unchanged", "cd t/two && z486xl regress x.bin");
    EXPECT(0, "3 unchanged", "z486xl regress t u");
    EXPECT(0, "3 unchanged",
           "mv t/one t/three && mv t/two/x.bin t/two/x.bin.gz && z486xl regress t u");
}

static void an_update_keeps_what_it_did_not_compare(UNUSED void **state)
{
    put_movie();
    MUST("mv sim/movie_0001.png sim/movie.png && z486xl regress t --references sim --update "
         "--reason why &&"
         "cp t/baseline.tsv before && z486xl regress t --update");
    EXPECT(0, "reason: why", "z486xl regress t --references sim");
    MUST("z486xl regress t --references sim --update --tolerance 63 && cmp before t/baseline.tsv");
}

static void a_cropped_picture_does_not_pass(UNUSED void **state)
{
    Error error;
    put_movie();
    assert_ok(picture_write_png(&(Frame){1, 1, &(uint32_t){0xFF0000}},
                                scratch_path("sim/movie_sim.png").text, &error),
              error);
    EXPECT(1, "the picture is 1x1, expected 64x8", "z486xl regress t --actual sim");
}

static void a_baseline_serves_one_kind_of_run(UNUSED void **state)
{
    put_movie();
    MUST("z486xl regress t --update && cp t/baseline.tsv before");
    EXPECT(2, "written without --actual",
           "z486xl regress t --actual sim --baseline t/baseline.tsv --update");
    MUST("cmp before t/baseline.tsv");
}

static void rows_of_version_1_stay_with_their_traces_too(UNUSED void **state)
{
    put_trace("t/a/x.bin", "d03_fastfill");
    put_trace("t/b/x.bin", "d05_gouraud");
    put_trace("t/race.bin", "d36_race_texture");
    put_text("old.tsv",
             "trace\tcrc_trace\tcrc_frame\tmismatches\nt/a/x.bin\t4be2c220\tbca495ad\t-\n"
             "t/b/x.bin\t6a65cdef\t091d57d2\t-\nrace\t484bac15\t10346ecb\t-\n");
    EXPECT(0, "3 unchanged", "z486xl regress \"$PWD/t\" --baseline old.tsv");
    EXPECT(0, "1 trace: 0 pass, 1 unchanged", "z486xl regress t/b --baseline old.tsv");
    EXPECT(1, "1 fail", "z486xl regress t/race.bin --baseline old.tsv --host eager");
    EXPECT(1, "t/a/x.bin: the trace is gone", "rm t/a/x.bin; z486xl regress t --baseline old.tsv");
}

static void a_capture_carries_its_card(UNUSED void **state)
{
    put_text("cave.txt", "wait 500ms\nkey enter\nwait 1100ms\n");
    MUST("z486xl --headless --timing fast --rules sst1 --set sst1.lod_flat=0 --set "
         "sst1.fill_dither=1 "
         "--script cave.txt --capture cap --capture-frames 3 && grep -q 'fill_dither=1' "
         "cap/z486xl.ini");
    EXPECT(0, "1 pass", "z486xl regress cap --timing fast");
    EXPECT(1, "1 fail", "z486xl regress cap --timing fast --rules zsst");
    MUST("z486xl replay cap --timing fast --screenshot a.png && echo c > script &&"
         "z486xl debug cap --timing fast --headless --script script --report debug.json &&"
         "rm cap/z486xl.ini && z486xl replay cap --timing fast --rules sst1 --set sst1.lod_flat=0 "
         "--set sst1.fill_dither=1 --screenshot b.png --report replay.json && cmp a.png b.png &&"
         "test \"$(grep crc_display debug.json)\" = \"$(grep crc_display replay.json)\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_known_column_is_pinned_to_its_value, start_afresh),
        cmocka_unit_test_setup(every_frame_with_a_picture_counts, start_afresh),
        cmocka_unit_test_setup(the_eager_hosts_frames_are_those_that_it_displays, start_afresh),
        cmocka_unit_test_setup(the_baseline_pins_every_frame, start_afresh),
        cmocka_unit_test_setup(a_known_log_is_pinned_past_its_first_difference, start_afresh),
        cmocka_unit_test_setup(comparing_nothing_is_an_error, start_afresh),
        cmocka_unit_test_setup(a_lost_trace_fails_until_a_whole_update_drops_it, start_afresh),
        cmocka_unit_test_setup(a_row_stays_with_its_trace, start_afresh),
        cmocka_unit_test_setup(an_update_keeps_what_it_did_not_compare, start_afresh),
        cmocka_unit_test_setup(a_cropped_picture_does_not_pass, start_afresh),
        cmocka_unit_test_setup(a_baseline_serves_one_kind_of_run, start_afresh),
        cmocka_unit_test_setup(rows_of_version_1_stay_with_their_traces_too, start_afresh),
        cmocka_unit_test_setup(a_capture_carries_its_card, start_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
