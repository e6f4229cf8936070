/* `z486xl regress` as a nightly job meets it. Each test has a folder of its own. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "files.h"
#include "trace/writer.h"

#define FRAME(name) TRACES "/frames/" name ".png"

static void assert_file_contains(const char *name, const char *part)
{
    Bytes bytes = unzipped(scratch_path(name).text);
    assert_contains((const char *)bytes.data, part);
    free(bytes.data);
}

/* The RTL's frame of d05, with its first pixels one step off. */
static void put_marred_frame(const char *name, unsigned pixels)
{
    Bitmap image;
    Error error;
    assert_ok(bitmap_read(FRAME("d05_gouraud"), ENCODING_PLAIN, &image, &error), error);
    for (unsigned i = 0; i < pixels; i++)
        image.pixels[i] ^= 1;
    Path path = put_text(name, "");
    assert_ok(strstr(name, ".bmp") ? bitmap_write_bmp(&image, path.text, &error)
                                   : bitmap_write_png(&image, path.text, &error),
              error);
    free(image.pixels);
}

static void a_trace_with_no_reference_is_new_and_never_passes(UNUSED void **state)
{
    put_copy("loose/one.bin", TRACE("d05_gouraud"));
    assert_outcome(run_program("regress loose --junit loose.xml"), 0, "1 trace: 0 pass, 1 new");
    assert_file_contains("loose.xml", "<skipped message=\"no reference\"/>");
    assert_int_not_equal(access(scratch_path("loose/baseline.tsv").text, F_OK), 0);

    assert_outcome(run_program("regress loose --update"), 0, "wrote loose/baseline.tsv");
    assert_outcome(run_program("regress loose/one.bin"), 0, "0 pass, 1 unchanged");
    put_text("loose/baseline.tsv", "trace\tcrc_frame\tmismatches\none\t12345678\t-\n");
    assert_outcome(run_program("regress loose"), 1, "the frame is not the baseline's");
    put_text("loose/baseline.tsv", "Trace\tCrc Frame\tClocks\tMismatches\none\tabc\t85.0\t-\n");
    assert_outcome(run_program("regress loose"), 1, "the frame is not the baseline's");
}

static void only_the_accepted_mismatches_are_known(UNUSED void **state)
{
    put_copy("rise/game/trace.bin", TRACE("d05_gouraud"));
    put_marred_frame("rise/game/frame.bmp", 10);
    assert_outcome(run_program("regress rise"), 1, "game: 10 pixels differ, by up to 1");
    assert_outcome(run_program("regress rise --tolerance 1"), 0, "1 pass");
    assert_outcome(run_program("regress rise --update --reason 'edges <twice>'"), 0, "1 known");
    assert_outcome(run_program("regress rise/game"), 0, "reason: edges <twice>");

    put_marred_frame("rise/game/frame.bmp", 9);
    assert_outcome(run_program("regress rise --timing fast"), 1, "the baseline has 10");
    put_marred_frame("rise/game/frame.bmp", 11);
    assert_outcome(run_program("regress rise --junit rise.xml --html rise.html"), 1, "1 fail");
    assert_file_contains("rise.xml", "<failure message=\"11 pixels differ");
    assert_file_contains("rise.html", "10 &rarr; 11");
    assert_file_contains("rise.html", "alt=\"Expected\" src=\"data:image/png;base64,iVBORw0KGgo");
}

/* White and black come through the sRGB curve as they are. */
static void put_plain_ref(const char *name, uint32_t color)
{
    Error error;
    assert_ok(picture_write_png(&(Frame){1, 1, &color}, scratch_path(name).text, &error), error);
}

static void a_ref_png_shows_the_buffer_that_was_being_drawn_to(UNUSED void **state)
{
    enum { FBI_INIT2 = 0x218, COLOR1 = 0x148, WRITE_RGB = 1 << 9, TO_BACK = 1 << 14 };
    put_text("ref/readme", "");
    for (unsigned variant = 0; variant < 4; variant++) {
        TraceWriter writer;
        Error error;
        remove(scratch_path("ref/fill.bin").text);
        assert_ok(trace_writer_open(&writer, scratch_path("ref/fill.bin").text, &error), error);
        const uint32_t writes[][2] = {{FBI_INIT2, 1 << 11},
                                      {HOST_FBZ_MODE, WRITE_RGB | (variant & 1 ? TO_BACK : 0)},
                                      {COLOR1, 0xFFFFFF},
                                      {HOST_FASTFILL_CMD, 0},
                                      {variant & 2 ? HOST_SWAPBUFFER_CMD : HOST_NOP_CMD, 0}};
        for (size_t i = 0; i < COUNT_OF(writes); i++)
            trace_writer_put(&writer, 0, RECORD_REGISTER_WRITE_32, writes[i][0], writes[i][1]);
        assert_ok(trace_writer_close(&writer, writer.record_count, &error), error);
        put_plain_ref("ref/fill_ref.png", 0xFFFFFF);
        assert_outcome(run_program("regress ref"), 0, "1 pass");
    }
    put_plain_ref("ref/fill_ref.png", 0);
    assert_outcome(run_program("regress ref"), 1, "1 pixel differs");
}

static void a_golden_that_differs_names_its_columns(UNUSED void **state)
{
    put_copy("gold/traces/nop.bin", TRACE("d01_nop"));
    put_text("gold/golden.tsv", "trace\tclocks\tcrc_aux\tremark\nnop\t80\t6EBED2EE\tours\n");
    assert_outcome(run_program("regress gold/traces"), 1,
                   "nop: clocks is 85, expected 80; clocks +5 (+6.25%)");
    assert_outcome(run_program("regress gold/traces --pixels-only"), 0, "pass      nop: clocks +5");
    assert_outcome(run_program("regress gold/traces --update"), 0, "reason: none given");
    assert_outcome(run_program("regress gold/traces --update --timing fast"), 0, "1 pass");
    assert_outcome(run_program("regress gold/traces"), 0, "1 known");

    put_text("gold/golden.tsv", "trace\tclocks\tcrc_aux\tp99\nnop\t80\t6ebed2ee\t1\n");
    assert_outcome(run_program("regress gold/traces"), 1, "p99 is missing");
    put_text("gold/golden.tsv", "trace\tclocks\nnop\t8.5E+01\n");
    assert_outcome(run_program("regress gold/traces"), 2, "not a number");
    assert_outcome(run_program("regress gold/traces --update --baseline gold/golden.tsv"), 2,
                   "not a baseline");
    assert_outcome(run_program("regress gold/traces --html gold/golden.tsv"), 2, "is an input");
    assert_outcome(run_program("regress gold/traces --html a --junit a"), 2, "two outputs");
    assert_outcome(run_program("regress gold/traces --golden '" TRACES "/golden.tsv'"), 2,
                   "no row for any");
}

static void a_simulators_frames_and_logs_are_checked_against_ours(UNUSED void **state)
{
    put_copy("sim/traces/fill.bin", TRACE("d03_fastfill"));
    put_copy("sim/traces/shade.bin", TRACE("d05_gouraud"));
    put_text("sim/out/notes.txt", "nothing yet");
    assert_outcome(run_program("regress sim/traces --actual sim/out"), 2, "no frame or log");

    put_copy("sim/out/fill.tsv", TRACES "/events/d03_fastfill.tsv.gz");
    put_marred_frame("sim/out/shade.png", 0);
    assert_outcome(run_program("regress sim/traces --actual sim/out --update"), 0, "2 pass");
    put_text("sim/out/fill.tsv", "clock\tevent\n63\thost\t0\n");
    assert_outcome(run_program("regress sim/traces --actual sim/out"), 1, "part at clock 63");
    remove(scratch_path("sim/out/shade.png").text);
    assert_outcome(run_program("regress sim/traces/shade.bin --actual sim/out"), 1,
                   "though the baseline has a row");
}

static void shards_share_out_the_traces_and_one_baseline(UNUSED void **state)
{
    put_copy("shards/a.bin", TRACE("d01_nop"));
    put_copy("shards/b.bin", TRACE("d02_registers"));
    put_copy("shards/deeper/c.bin", TRACE("d03_fastfill"));
    assert_outcome(run_program("regress shards --shard 1/2 --update"), 0, "2 traces");
    assert_outcome(run_program("regress shards --shard 2/2 --update"), 0, "new       b");
    assert_outcome(run_program("regress shards shards/a.bin --jobs 3"), 0,
                   "3 traces: 0 pass, 3 unchanged");
    assert_outcome(run_program("regress shards --shard 0/2"), 2, "I from 1 to N");
}

static void no_cell_of_a_baseline_is_a_formula(UNUSED void **state)
{
    put_copy("sums/=1+1.bin", TRACE("d05_gouraud"));
    put_marred_frame("sums/=1+1.png", 3);
    assert_outcome(run_program("regress sums --update --reason @SUM"), 0, "1 known");
    assert_outcome(run_program("regress sums --update"), 0, "1 known");
    assert_file_contains("sums/baseline.tsv", "reason\n./=1+1\t");
    assert_file_contains("sums/baseline.tsv", "\t\" @SUM\"\n");
    assert_outcome(run_program("regress sums"), 0, "1 known");
}

static void an_unusable_file_is_named_and_the_rest_still_run(UNUSED void **state)
{
    put_text("lfs/tomb/trace.bin", "version https://git-lfs.github.com/spec/v1\noid sha256:0\n");
    put_copy("lfs/a<b>&\xFF.bin", TRACE("d05_gouraud"));
    put_marred_frame("lfs/a<b>&\xFF.png", 0);
    Run outcome = run_program("regress lfs --junit lfs.xml --html lfs.html --report lfs.json");
    assert_outcome(outcome, 2, "z486xl: lfs/tomb/trace.bin: a Git LFS pointer");
    assert_contains(outcome.out, "1 pass, 1 error");
    assert_file_contains("lfs.xml", "name=\"a&#60;b&#62;&#38;?\"");
    assert_file_contains("lfs.html", "<b>a&#60;b&#62;&#38;?</b>");
    assert_file_contains("lfs.json", "\"trace\": \"a<b>&?\"");
    assert_outcome(run_program("regress absent"), 2, "absent: No such file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trace_with_no_reference_is_new_and_never_passes),
        cmocka_unit_test(only_the_accepted_mismatches_are_known),
        cmocka_unit_test(a_ref_png_shows_the_buffer_that_was_being_drawn_to),
        cmocka_unit_test(a_golden_that_differs_names_its_columns),
        cmocka_unit_test(a_simulators_frames_and_logs_are_checked_against_ours),
        cmocka_unit_test(shards_share_out_the_traces_and_one_baseline),
        cmocka_unit_test(no_cell_of_a_baseline_is_a_formula),
        cmocka_unit_test(an_unusable_file_is_named_and_the_rest_still_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
