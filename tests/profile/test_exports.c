/* Each export is held against the event log or the counters, which are made without it. */
#include "base/prose.h"
#include "media/files.h"
#include "profile/planted.h"

#define THRASH TRACE("d32_texture_thrash")

/* Prints the number of lines that break the format: a row must begin once, then end once,
 * and those that are not flushed are numbered without a gap. */
#define KANATA_FAULTS(file)                                                                        \
    "awk -F'\\t' 'NR == 1 { bad += $0 != \"Kanata\\t0004\"; next }"                                \
    "  $1 == \"I\" { bad += $2 != rows++; open[$2] = 1; next }"                                    \
    "  $1 == \"R\" && !$4 { bad += $3 != retired++ }"                                              \
    "  $1 ~ /^[LSER]$/ { bad += !open[$2] || NF != 4; open[$2] = $1 != \"R\"; next }"              \
    "  { bad += $1 !~ /^C=?$/ }"                                                                   \
    "  END { for (row in open) bad += open[row]; print bad + !rows }' " file

/* Prints the clocks of the lines that match. */
#define KANATA_CLOCKS(pattern, file)                                                               \
    "awk -F'\\t' '$1 ~ /^C/ { clock += $2 } " pattern " { print clock }' " file

static void assert_same_clocks(const char *command, const char *event)
{
    assert_done(shell("%s >ours.txt; awk '$2 == \"%s\" { print $1 }' log.tsv >logged.txt; "
                      "test -s ours.txt && cmp ours.txt logged.txt >&2",
                      command, event));
}

static void konata_has_each_pixel_at_its_clocks(UNUSED void **state)
{
    json_t *plain = reported("replay " THRASH " --events log.tsv");
    assert_done(shell("z486xl profile " THRASH " --konata-pixels k.log.gz && gzip -df k.log.gz"));
    assert_int_equal(printed(KANATA_FAULTS("k.log")), 0);
    assert_same_clocks(KANATA_CLOCKS("$1 == \"I\"", "k.log"), "issue");
    assert_same_clocks(KANATA_CLOCKS("$4 == \"Miss\"", "k.log"), "tmiss");
    assert_same_clocks(KANATA_CLOCKS("$4 == \"F\"", "k.log"), "join");
    assert_same_clocks(KANATA_CLOCKS("$1 == \"R\"", "k.log"), "retire");
    assert_int_equal(
        printed("awk '$1 ~ /^C/ { clock += $2 } $4 == \"texture_miss\" "
                "{ since[$2] = clock } $1 == \"E\" && $2 in since "
                "{ sum += clock - since[$2]; delete since[$2] } END { print sum }' k.log"),
        number_at(plain, "stages/join/texture_miss"));
    json_decref(plain);

    /* From the middle of one triangle to the middle of another. */
    Run run =
        shell("z486xl profile " THRASH " --from 9001clk --detail 3000clk --konata-pixels k.log");
    assert_done(run);
    assert_int_equal(printed(KANATA_FAULTS("k.log")), 0);
    long first = printed("awk '$2 == \"issue\" && $1 >= 9001 { print $1; exit }' log.tsv");
    assert_int_equal(printed("grep ^C= k.log | cut -f 2"), first);
    assert_int_equal(printed(KANATA_CLOCKS("", "k.log") " | tail -n 1"), first + 3000);
}

static void konata_dims_the_pixels_that_fail(UNUSED void **state)
{
    plant("starving '-DMODE=DRAW_BACK|STIPPLED'");
    assert_done(
        shell("z486xl profile" PLANTED "--frames 1 --detail 1500clk --konata-pixels k.log"));
    assert_int_equal(printed(KANATA_FAULTS("k.log")), 0);
    assert_in_range(printed("grep -c 'fails the stipple' k.log"), 200, 300);
    assert_int_equal(printed("grep -c '^R.*1$' k.log"), printed("grep -c fails k.log"));
}

static void konata_has_a_row_for_each_instruction(UNUSED void **state)
{
    static const char *const loops[] = {"ending", "polling"};
    for (size_t i = 0; i < COUNT_OF(loops); i++) {
        plant(loops[i]);
        json_t *report = reported("profile" PLANTED "--stop-after 40000clk --konata-cpu k.log");
        assert_int_equal(printed(KANATA_FAULTS("k.log")), 0);
        json_int_t instructions = number_at(report, "total/cpu/instructions");
        assert_in_range(printed("grep -c '^R.*0$' k.log"), instructions - 1, instructions + 1);
        assert_true(
            printed("awk '$1 == \"I\" { open++ } $1 == \"R\" { open-- } "
                    "$1 == \"C\" && open > most { most = open } END { print most }' k.log") == 3);
        /* The first fetch misses before there is a row to mark. */
        assert_in_range(printed("awk '$1 == \"C\" && stalled { sum += $2 } "
                                "$4 == \"L2\" { stalled = $1 == \"S\" } END { print sum }' k.log"),
                        1, number_at(report, "total/cpu/clocks/l2_miss"));
        json_decref(report);
    }
}

/* Prints the clocks in which a signal has a value. */
static Phrase vcd_clocks(const char *name, const char *value)
{
    return phrase(
        "awk '$5 == \"%s\" && !code { code = $4 }"
        " /^#/ { for (t = substr($0, 2) + 0; clock < t; clock++) if (on) print clock + 0 }"
        " /^[01].$/ { $0 = substr($0, 1, 1) \" \" substr($0, 2) }"
        " NF == 2 && $2 == code { on = $1 == \"%s\" }' w.vcd",
        name, value);
}

static void the_waveform_has_each_event_and_stall(UNUSED void **state)
{
    json_t *plain = reported("replay " THRASH " --events log.tsv");
    assert_done(shell("z486xl profile " THRASH " --vcd w.vcd"));
    static const char *const events[] = {"cmd", "tmiss", "retire", "beat"};
    for (size_t i = 0; i < COUNT_OF(events); i++)
        assert_same_clocks(vcd_clocks(events[i], "1").text, events[i]);
    assert_done(shell("%s >stalls.txt", vcd_clocks("join", "stexture_miss").text));
    assert_int_equal(printed("wc -l <stalls.txt"), number_at(plain, "stages/join/texture_miss"));
    json_decref(plain);
}

static void gtkwave_reads_the_waveform(UNUSED void **state)
{
    need_program("vcd2fst");
    plant("starving");
    Run run = shell("z486xl profile" PLANTED "--stop-after 2ms --vcd w.vcd");
    assert_contains(run.err, "w.vcd: covers only one millisecond");
    assert_done(shell("vcd2fst w.vcd w.fst && fst2vcd w.fst >again.vcd"));
    assert_int_equal(printed("grep -c '^$var' again.vcd"), printed("grep -c '^$var' w.vcd"));
    assert_int_equal(printed("grep -c '^sworking' again.vcd"),
                     printed("grep -c '^sworking' w.vcd"));
    assert_string_equal(shell("grep '^#' again.vcd | tail -n 1").out, "#100000\n");
}

static void perfetto_has_each_frame_and_triangle(UNUSED void **state)
{
    plant("starving");
    json_t *report = reported("profile" PLANTED "--stop-after 3ms --perfetto p.json");
    json_t *trace = json_in("p.json"), *events = member(trace, "traceEvents");
    json_int_t frames = 0, triangles = 0, pixels = 0;
    double ends[8] = {0}, frame_us = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        json_t *event = json_array_get(events, i);
        /* Routines nest, and test_symbols.c checks them. */
        if (strcmp(text_at(event, "ph"), "X") != 0 ||
            json_object_get(member(event, "args"), "address"))
            continue;
        double begins = json_number_value(member(event, "ts"));
        double lasts = json_number_value(member(event, "dur"));
        double *end = &ends[number_at(event, "tid") % COUNT_OF(ends)];
        assert_true(begins > *end - 0.001);
        *end = begins + lasts;
        if (json_object_get(member(event, "args"), "verdict")) {
            json_t *frame = json_array_get(member(report, "frames"), (size_t)frames++);
            assert_string_equal(text_at(event, "args/verdict"), text_at(frame, "sentence"));
            frame_us += lasts;
        } else if (strcmp(text_at(event, "name"), "triangle") == 0) {
            assert_int_equal(number_at(event, "args/number"), ++triangles);
            pixels += number_at(event, "args/pixels");
        }
    }
    assert_int_equal(frames, number_at(report, "total/frames"));
    assert_int_equal(triangles, number_at(report, "total/sst/triangles"));
    assert_int_equal(pixels, number_at(report, "total/sst/pixels"));
    assert_float_equal(frame_us, 3000, 0.01);
    json_decref(trace);
    json_decref(report);
}

static void a_full_disk_is_told_of(UNUSED void **state)
{
    Run run = shell("z486xl profile " THRASH " --vcd /dev/full --report report.json");
    assert_int_equal(run.status, 2);
    assert_contains(run.err, "/dev/full: No space left");
    json_decref(json_in("report.json"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(konata_has_each_pixel_at_its_clocks),
        cmocka_unit_test(konata_dims_the_pixels_that_fail),
        cmocka_unit_test(konata_has_a_row_for_each_instruction),
        cmocka_unit_test(the_waveform_has_each_event_and_stall),
        cmocka_unit_test(gtkwave_reads_the_waveform),
        cmocka_unit_test(perfetto_has_each_frame_and_triangle),
        cmocka_unit_test(a_full_disk_is_told_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
