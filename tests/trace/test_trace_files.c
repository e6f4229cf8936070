/* Every kind of file that comes with a trace: whole, as people save it, and damaged. */
#include <math.h>
#include <stdlib.h>
#include <zlib.h>

#include "files.h"
#include "trace/reader.h"

static void assert_unplayable(Path path, const char *cause)
{
    Error error = refusal(path.text);
    assert_contains(error.message, path.text);
    assert_contains(error.message, cause);
}

/* As `cat` joins gzipped pieces, and a tape pads them. There are more than the reader buffers. */
static Path put_in_members(const char *name, const char *trace)
{
    Bytes bytes = unzipped(trace);
    Path path = put_text(name, "");
    for (size_t at = 0, size = 0; at < bytes.size; at += size, size = (size + 1) % 5) {
        size = MIN(size, bytes.size - at);
        gzFile member = gzopen(path.text, "ab");
        gzfwrite(bytes.data + at, 1, size, member);
        assert_int_equal(gzclose(member), Z_OK);
    }
    FILE *file = fopen(path.text, "ab");
    fwrite((uint8_t[100]){0}, 1, 100, file);
    fclose(file);
    assert_true(file_size(path.text) > 32 << 10);
    free(bytes.data);
    return path;
}

static void every_form_of_a_trace_plays_alike(UNUSED void **state)
{
    ReplayConfig config = bench(TIMING_FAST, HOST_EAGER);
    put_copy("folder/trace.bin", TRACE("d05_gouraud"));
    put_copy("shouted/TRACE.BIN", TRACE("d05_gouraud"));
    Path forms[] = {put_copy("plain.trc", TRACE("d05_gouraud")), scratch_path("folder"),
                    scratch_path("shouted/"), put_in_members("joined.gz", TRACE("d05_gouraud"))};
    Replay *zipped = played(TRACE("d05_gouraud"), config);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        Replay *other = played(forms[i].text, config);
        assert_same_results(zipped, other);
        replay_close(other);
    }
    replay_close(zipped);
}

static void a_trace_is_named_after_its_file_or_its_folder(UNUSED void **state)
{
    static const char *const cases[][2] = {{"some/where/test02.bin", "test02"},
                                           {"Cave.BIN.GZ", "Cave"},
                                           {TRACES "/stream_state/", "stream_state"},
                                           {TRACES "/stream_state/trace.bin.gz", "stream_state"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *name = trace_name(cases[i][0]);
        assert_string_equal(name, cases[i][1]);
        free(name);
    }
}

static void an_unusable_trace_is_refused_with_its_name_and_the_cause(UNUSED void **state)
{
    assert_unplayable(scratch_path("absent.bin"), "No such file");
    assert_unplayable(put_text("empty.bin", ""), "empty");
    assert_unplayable(put_text("lfs.bin", "version https://git-lfs.github.com/spec/v1\n"),
                      "Git LFS");
    assert_unplayable(put_text("text.bin", "a shopping list"), "not a SpinalVoodoo trace");
    put_text("hollow/readme", "nothing here");
    assert_unplayable(scratch_path("hollow"), "no trace.bin");

    Bytes trace = unzipped(TRACE("d05_gouraud"));
    assert_unplayable(put_file("cut.bin", trace.data, 30), "inside the header");
    assert_unplayable(put_file("cut.bin", trace.data, sizeof(TraceHeader)), "truncated");
    assert_unplayable(put_file("cut.bin", trace.data, trace.size - sizeof(TraceRecord)),
                      "truncated");
    assert_unplayable(put_file("cut.bin", trace.data, trace.size - 1), "truncated");
    store_le32(trace.data + offsetof(TraceHeader, version), 2);
    assert_unplayable(put_file("later.bin", trace.data, trace.size), "version 2");
    free(trace.data);

    Error error;
    assert_ok(file_read(TRACE("d05_gouraud"), 1 << 20, &trace, &error), error);
    assert_unplayable(put_file("cut.bin.gz", trace.data, trace.size - 4), "truncated gzip");
    trace.data[trace.size - 6] ^= 1;
    assert_unplayable(put_file("bent.bin.gz", trace.data, trace.size), "damaged gzip");
    free(trace.data);
}

static void a_killed_recorders_trace_plays_up_to_its_last_whole_record(UNUSED void **state)
{
    Bytes trace = unzipped(TRACE("d01_nop"));
    store_le32(trace.data + offsetof(TraceHeader, record_count), 0);
    Path path =
        put_file("killed.bin", trace.data, sizeof(TraceHeader) + 3 * sizeof(TraceRecord) + 5);
    Replay *replay = played(path.text, bench(TIMING_FAST, HOST_EAGER));
    assert_int_equal(column_of(replay, "accesses"), 3);
    replay_close(replay);
    free(trace.data);
}

static void assert_state_refused(const Bytes *bytes, size_t size, const char *cause)
{
    Path path = put_file("stated/state.bin", bytes->data, size);
    Error error = refusal(scratch_path("stated").text);
    assert_contains(error.message, path.text);
    assert_contains(error.message, cause);
}

static void a_state_of_the_wrong_size_or_version_is_refused(UNUSED void **state)
{
    enum { VERSION_AT = 4, FRAME_BUFFER_BYTES_AT = 16 };
    put_copy("stated/trace.bin", TRACE("d01_nop"));
    Bytes bytes = unzipped(TRACES "/stream_state/state.bin.gz");
    assert_state_refused(&bytes, bytes.size - 1, "truncated");
    assert_state_refused(&bytes, bytes.size + 1, "longer");
    assert_state_refused(&bytes, 100, "inside the registers");
    store_le32(bytes.data + FRAME_BUFFER_BYTES_AT, UINT32_MAX);
    assert_state_refused(&bytes, 100, "limits");
    store_le32(bytes.data + VERSION_AT, 1);
    assert_state_refused(&bytes, 100, "version 1");
    free(bytes.data);
}

/* Every RGB565 value once. */
static Bitmap all_colors(void)
{
    Bitmap image = {256, 256, malloc(sizeof(uint16_t) << 16)};
    for (uint32_t i = 0; i < 1 << 16; i++)
        image.pixels[i] = (uint16_t)i;
    return image;
}

static void assert_reads_as(const char *path, BitmapEncoding encoding, const Bitmap *expected)
{
    Bitmap image;
    Error error;
    assert_ok(bitmap_read(path, encoding, &image, &error), error);
    assert_int_equal(image.width, expected->width);
    assert_int_equal(bitmap_crc(&image), bitmap_crc(expected));
    free(image.pixels);
}

static void every_color_survives_a_png_and_a_bmp(UNUSED void **state)
{
    Error error;
    Bitmap image = all_colors();
    image.width = 255; /* so that a BMP's rows need padding */
    assert_ok(bitmap_write_png(&image, scratch_path("a.png").text, &error), error);
    assert_reads_as(scratch_path("a.png").text, ENCODING_PLAIN, &image);
    assert_ok(bitmap_write_bmp(&image, scratch_path("a.bmp").text, &error), error);
    assert_reads_as(scratch_path("a.bmp").text, ENCODING_PLAIN, &image);
    free(image.pixels);
}

static void every_color_comes_back_through_the_srgb_curve(UNUSED void **state)
{
    Bitmap image = all_colors();
    uint32_t *curved = calloc(1 << 16, sizeof *curved);
    for (uint32_t i = 0; i < 1 << 16; i++)
        for (unsigned shift = 0; shift < 24; shift += 8) {
            double linear = bits(rgb888_from_565((uint16_t)i), shift + 7, shift) / 255.0;
            curved[i] |= (uint32_t)(linear ? 269.025 * pow(linear, 1 / 2.4) - 13.525 : 0) << shift;
        }
    Error error;
    Path path = scratch_path("a_ref.png");
    assert_ok(picture_write_png(&(Frame){256, 256, curved}, path.text, &error), error);
    assert_reads_as(path.text, ENCODING_SRGB, &image);
    free(curved);
    free(image.pixels);
}

static void a_bmp_is_written_as_spinalvoodoo_has_it(UNUSED void **state)
{
    Bitmap image;
    Error error;
    assert_ok(bitmap_read(TRACES "/stream_state/frame.bmp.gz", ENCODING_PLAIN, &image, &error),
              error);
    assert_ok(bitmap_write_bmp(&image, scratch_path("again.bmp").text, &error), error);
    Bytes theirs = unzipped(TRACES "/stream_state/frame.bmp.gz");
    Bytes ours = unzipped(scratch_path("again.bmp").text);
    assert_int_equal(ours.size, theirs.size);
    assert_memory_equal(ours.data, theirs.data, ours.size);

    Path cut = put_file("cut.bmp", ours.data, ours.size - 1);
    assert_false(bitmap_read(cut.text, ENCODING_PLAIN, &image, &error));
    assert_contains(error.message, "truncated");
    free(ours.data);
    free(theirs.data);
    free(image.pixels);
}

static void pixels_mismatch_beyond_the_tolerance_or_outside_one_picture(UNUSED void **state)
{
    Bitmap a = {3, 1, (uint16_t[]){0x0000, 0x0020, 0x1800}};
    Bitmap b = {3, 2, (uint16_t[6]){0}};
    BitmapComparison found = bitmap_compare(&a, &b, 1);
    assert_int_equal(found.mismatches, 1 + 3);
    assert_int_equal(found.first_x, 2);
    assert_int_equal(found.largest_step, 3);
    free(found.difference.pixels);
}

static void a_table_reads_the_same_however_it_was_saved(UNUSED void **state)
{
    static const char *const forms[] = {
        "trace\tclocks\tnote\nd01\t85\t-\n",
        "\xEF\xBB\xBFTrace\tCLOCKS\tnote\r\n\r\nd01\t85\t\r\n\t\t\r\n",
        "Our goldens\r\rclocks\ttrace\tnote\r 85 \t\"D01\"",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        Error error;
        Table *table = table_read(put_text("table.tsv", forms[i]).text, &error);
        assert_ok(table, error);
        assert_int_equal(table_row_count(table), 1);
        assert_string_equal(table_cell(table, table_find(table, "d01"), "clocks"), "85");
        assert_string_equal(table_cell(table, table_find(table, "d01"), "note"), "");
        table_destroy(table);
    }
}

static void an_ambiguous_table_is_refused(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"trace,clocks\nd01,85\n", "separated by tabs"},
        {"trace\tclocks\nd01\t85\nd01\t86\n", ":3: a second row for d01"},
        {"trace\ta\tb\tc\nd01\t1\n", ":2: 2 cells under a heading of 4"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        assert_null(table_read(put_text("table.tsv", cases[i][0]).text, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_a_trace_plays_alike),
        cmocka_unit_test(a_trace_is_named_after_its_file_or_its_folder),
        cmocka_unit_test(an_unusable_trace_is_refused_with_its_name_and_the_cause),
        cmocka_unit_test(a_killed_recorders_trace_plays_up_to_its_last_whole_record),
        cmocka_unit_test(a_state_of_the_wrong_size_or_version_is_refused),
        cmocka_unit_test(every_color_survives_a_png_and_a_bmp),
        cmocka_unit_test(every_color_comes_back_through_the_srgb_curve),
        cmocka_unit_test(a_bmp_is_written_as_spinalvoodoo_has_it),
        cmocka_unit_test(pixels_mismatch_beyond_the_tolerance_or_outside_one_picture),
        cmocka_unit_test(a_table_reads_the_same_however_it_was_saved),
        cmocka_unit_test(an_ambiguous_table_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
