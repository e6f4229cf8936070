/* Files that an earlier release stored, which every later one must still understand. */
#include <stdlib.h>
#include <zlib.h>

#include "base/alloc.h"
#include "media/discs.h"

#define LOAD "z486xl disk.img --bios echo.rom --headless --load-state "

enum { LENGTH_AT = 16, HEADER_BYTES = 20, MAX_FILE_BYTES = 1 << 26 };

static int set_up(UNUSED void **state)
{
    write_echo_rom();
    return shell("cp '%s'/tests/stored/1/* . && truncate -s 504K disk.img", SOURCE_DIR).status;
}

/* See state.asm. */
static void assert_marks_come_back(const char *state, const char *options)
{
    assert_done(shell("echo key a | " LOAD "%s %s --script - --stop-on-halt --stop-after 1s "
                      "--port-log log",
                      state, options));
    assert_string_equal(shell("cut -f 3 log | xargs").out,
                        "1e 44 33 22 11 88 77 66 55 35 c2 68 21 c5 d1 01 02 03 a8 5c d1 "
                        "00 f8 1f 00 fe\n");
}

static void the_state_runs_on_with_what_each_block_held(UNUSED void **state)
{
    assert_marks_come_back("sample.state", "");
    assert_marks_come_back("sample.state", "--timing fast");
}

static Bytes records_of(const char *name)
{
    Bytes file;
    assert_true(file_read(scratch_path(name).text, MAX_FILE_BYTES, &file, &(Error){0}));
    uLongf size = load_le32(file.data + LENGTH_AT);
    Bytes records = {alloc_zeroed(size), size};
    assert_int_equal(
        uncompress(records.data, &size, file.data + HEADER_BYTES, file.size - HEADER_BYTES), Z_OK);
    free(file.data);
    return records;
}

static size_t record_bytes(const uint8_t *record)
{
    const uint8_t *shape = record + 2 + load_le16(record);
    return shape + 5 - record + (size_t)shape[0] * load_le32(shape + 1);
}

static bool name_has(const uint8_t *record, const char *part)
{
    return memmem(record + 2, load_le16(record), part, strlen(part));
}

static bool has_record(Bytes records, const uint8_t *wanted)
{
    size_t size = record_bytes(wanted);
    for (const uint8_t *at = records.data; at < records.data + records.size; at += record_bytes(at))
        if (record_bytes(at) == size && memcmp(at, wanted, size) == 0)
            return true;
    return false;
}

/* An unknown field is ignored, so one that was renamed would be lost without a word. */
static void no_field_outside_the_timing_models_is_lost(UNUSED void **state)
{
    assert_done(shell(LOAD "sample.state --stop-after 0clk --save-state again.state"));
    Bytes old = records_of("sample.state"), again = records_of("again.state");
    for (const uint8_t *at = old.data; at < old.data + old.size; at += record_bytes(at))
        if (!name_has(at, ".timing.") && !name_has(at, "config.") && !has_record(again, at))
            fail_msg("%.*s was lost or changed", load_le16(at), at + 2);
    free(old.data);
    free(again.data);
}

static void write_state_without(const char *part, const char *name)
{
    Bytes records = records_of("sample.state"), file;
    assert_true(file_read(scratch_path("sample.state").text, MAX_FILE_BYTES, &file, &(Error){0}));
    size_t kept = 0;
    for (size_t at = 0, size; at < records.size; at += size) {
        size = record_bytes(records.data + at);
        if (!name_has(records.data + at, part)) {
            memmove(records.data + kept, records.data + at, size);
            kept += size;
        }
    }
    assert_in_range(kept, 1, records.size - 1);
    uLongf packed = compressBound(kept);
    file.data = alloc_resize(file.data, HEADER_BYTES + packed);
    store_le32(file.data + LENGTH_AT, kept);
    assert_int_equal(compress2(file.data + HEADER_BYTES, &packed, records.data, kept, 1), Z_OK);
    write_scratch(name, file.data, HEADER_BYTES + packed);
    free(records.data);
    free(file.data);
}

/* This is how the sample looks to a timing model whose every field is new. */
static void the_state_needs_none_of_its_timing_fields(UNUSED void **state)
{
    write_state_without(".timing.", "bare.state");
    assert_marks_come_back("bare.state", "");
}

static void the_recording_gives_its_input_at_its_clocks(UNUSED void **state)
{
    json_t *report = report_of(shell(
        ECHO_MACHINE " --joystick --headless --play recording.txt --port-log log --report -"));
    assert_int_equal(report_number(report, "clocks"), 4123457);
    json_decref(report);
    /* Each byte, after the 5 ms in which it came. */
    assert_string_equal(
        shell("awk '$3 != \"fa\" { print int($1 / 500000) \":\" $3 }' log | xargs").out,
        "0:5a 1:1e 2:9e 2:e0 2:1d 3:e0 3:9d 4:0a 4:05 4:03 8:5a\n");
}

static void the_settings_are_the_options_that_they_name(UNUSED void **state)
{
    if (strstr(shell("z486xl --settings /dev/null --bios gone").err, "built without"))
        skip_because("needs a build with inih");
    assert_done(shell("mkdir 'Jeu (été)'"));
    append_data("Jeu (été)/GAME.DAT", NULL, 20);
    const char *machine = ECHO_MACHINE " disk.img --headless --stop-after 1ms --report -";
    Run run = shell("%s --settings settings.ini", machine);
    assert_done(run);
    assert_string_equal(run.out, shell("%s --timing fast --rules sst1 --cpu-mhz 250 --sst-mhz 200 "
                                       "--cd Jeu*/GAME.DAT --ram-mb 32 --cpu-profile 2026-08 "
                                       "--set ddr.latency=60 --joystick --no-write",
                                       machine)
                                     .out);
}

static void the_baseline_accepts_what_it_did_and_keeps_its_notes(UNUSED void **state)
{
    Run run =
        shell("T='%s/traces'; mkdir r && cp baseline.tsv r && cd r &&"
              "cp \"$T/d05_gouraud.bin.gz\" alone.bin.gz && cp alone.* 'with picture.bin.gz' &&"
              "cp \"$T/frames/d04_flat_triangle.png\" 'with picture.png' && z486xl regress .",
              SOURCE_DIR);
    assert_done(run);
    assert_contains(run.out, "1 unchanged, 1 known");
    assert_contains(run.out, "another trace's picture");
    assert_contains(run.out, "run once with --update");
    assert_contains(
        shell("sed s/091d57d2/1/ baseline.tsv > b && z486xl regress r --baseline b").out, "2 fail");
    assert_contains(shell("mv r/alone.* . && z486xl regress r; mv alone.* r").out,
                    "alone: the trace is gone");
    assert_done(shell("z486xl regress r --update && grep 'Équipe A' r/baseline.tsv"));
    run = shell("z486xl regress r");
    assert_contains(run.out, "another trace's picture");
    assert_null(strstr(run.out, "--update"));
}

static void the_second_baseline_accepts_what_it_did(UNUSED void **state)
{
    Run run =
        shell("S='%s'; mkdir -p r2/sub && cd r2 && cp \"$S/tests/stored/2/baseline.tsv\" . &&"
              "cp \"$S/traces/d22_swap.bin.gz\" sub/alone.bin.gz &&"
              "cp \"$S/traces/d05_gouraud.bin.gz\" 'with picture.bin.gz' &&"
              "cp \"$S/traces/frames/d04_flat_triangle.png\" 'with picture.png' &&"
              "printf 'trace\\tclocks\\nwith picture\\t1\\n' > golden.tsv && z486xl regress .",
              SOURCE_DIR);
    assert_done(run);
    assert_contains(run.out, "1 unchanged, 1 known");
}

static void a_captures_settings_are_the_options_that_they_name(UNUSED void **state)
{
    assert_done(shell(
        "S='%s'; mkdir c && cp \"$S/traces/d08_dither.bin.gz\" c/trace.bin.gz &&"
        "z486xl replay c --report plain && z486xl replay c --report typed --rules sst1 "
        "--set sst.rob=32 --set sst1.fill_dither=1 && cp \"$S/tests/stored/2/z486xl.ini\" c &&"
        "z486xl replay c --report stored && cmp typed stored && ! cmp -s plain stored",
        SOURCE_DIR));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_state_runs_on_with_what_each_block_held),
        cmocka_unit_test(no_field_outside_the_timing_models_is_lost),
        cmocka_unit_test(the_state_needs_none_of_its_timing_fields),
        cmocka_unit_test(the_recording_gives_its_input_at_its_clocks),
        cmocka_unit_test(the_settings_are_the_options_that_they_name),
        cmocka_unit_test(the_baseline_accepts_what_it_did_and_keeps_its_notes),
        cmocka_unit_test(the_second_baseline_accepts_what_it_did),
        cmocka_unit_test(a_captures_settings_are_the_options_that_they_name),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
