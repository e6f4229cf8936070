/* `regress --actual` on a design with a planted fault. */
#include <stdlib.h>

#include "base/prose.h"
#include "stand_in.h"

enum { PICTURES = 1, EVENTS = 2, OVERLAPPING_EVENTS = 4, STAGES = 8 };

typedef struct Finding {
    int status;
    json_int_t command, first_suspect, last_suspect; /* 0 for none */
    bool is_certain;
    Run run;
} Finding;

static Finding regress(Fault fault, unsigned evidence, const char *options)
{
    assert_done(shell("rm -rf sim"));
    put_scene("traces/scene.bin", NO_FAULT);
    if (evidence & PICTURES)
        put_pictures("sim/scene", fault);
    if (evidence & (EVENTS | OVERLAPPING_EVENTS))
        put_event_log("sim/scene.tsv", fault, evidence & OVERLAPPING_EVENTS);
    if (evidence & STAGES)
        put_stage_log("sim/scene/ref_trace.jsonl", fault);
    Finding finding = {
        .run = run_program("regress traces --actual sim %s --report report.json", options)};
    finding.status = finding.run.status;

    json_t *report = json_load_file(scratch_path("report.json").text, 0, NULL);
    json_t *wrong =
        json_object_get(json_array_get(json_object_get(report, "traces"), 0), "first_wrong");
    json_t *suspects = json_object_get(wrong, "suspects");
    finding.command = json_integer_value(json_object_get(wrong, "command"));
    finding.is_certain = json_is_true(json_object_get(wrong, "certain"));
    finding.first_suspect =
        json_integer_value(json_object_get(json_array_get(suspects, 0), "command"));
    finding.last_suspect = json_integer_value(
        json_object_get(json_array_get(suspects, json_array_size(suspects) - 1), "command"));
    json_decref(report);
    return finding;
}

static void assert_names(Fault fault, const Finding *finding)
{
    if (finding->status != 1 || finding->command != fault_command(fault))
        fail_msg("fault %d, in command %u: %s%s", fault, fault_command(fault), finding->run.out,
                 finding->run.err);
}

static void with_a_log_and_pictures_every_fault_is_named(UNUSED void **state)
{
    assert_int_equal(regress(NO_FAULT, PICTURES | EVENTS, "--ignore-clocks").status, 0);
    for (Fault fault = NO_FAULT + 1; fault < FAULTS; fault++) {
        Finding finding = regress(fault, PICTURES | EVENTS, "");
        assert_names(fault, &finding);
        assert_true(finding.is_certain);
        assert_contains(finding.run.out, "The expected history of pixel");
    }
}

static void pictures_alone_name_every_fault_that_they_show(UNUSED void **state)
{
    for (Fault fault = NO_FAULT + 1; fault < FAULT_HIDDEN_COLOR; fault++) {
        Finding finding = regress(fault, PICTURES, fault % 2 ? "" : "--timing fast");
        assert_names(fault, &finding);
    }
    assert_int_equal(regress(FAULT_HIDDEN_COLOR, PICTURES, "").status, 0);
}

static void a_log_with_overlapping_commands_is_never_misread(UNUSED void **state)
{
    assert_int_equal(regress(NO_FAULT, OVERLAPPING_EVENTS, "--ignore-clocks").status, 0);
    unsigned named = 0;
    for (Fault fault = FAULT_CLEAR_COLOR + 1; fault < FAULTS; fault++) {
        Finding finding = regress(fault, OVERLAPPING_EVENTS, "--ignore-clocks");
        named += finding.command != 0;
        if (finding.command)
            assert_names(fault, &finding);
        else
            assert_in_range(fault_command(fault), finding.first_suspect, finding.last_suspect);
    }
    assert_true(named >= 7);
}

static void what_the_evidence_cannot_tell_is_said(UNUSED void **state)
{
    /* A log has no fills, so the wrong one first shows in the triangle that is blended over it. */
    Finding finding = regress(FAULT_CLEAR_COLOR, EVENTS, "--ignore-clocks");
    assert_false(finding.is_certain);
    assert_outcome(finding.run, 1, "does not rule out command 1 (a fastfill)");
    assert_outcome(regress(NO_FAULT, EVENTS, "").run, 1, "its commands and pixels are right");

    /* One pixel of a foreign colour, in the middle of the fill. */
    Bitmap picture;
    Error error;
    regress(NO_FAULT, PICTURES, "");
    Path frame = scratch_path("sim/scene_0001.png");
    assert_ok(bitmap_read(frame.text, ENCODING_PLAIN, &picture, &error), error);
    picture.pixels[90 * picture.width + 90] = 0xF81F;
    assert_ok(bitmap_write_png(&picture, frame.text, &error), error);
    free(picture.pixels);
    assert_outcome(run_program("regress traces --actual sim"), 1,
                   "cannot tell which command is wrong: it may be command 1 (a fastfill), or one "
                   "that draws where it should not");
}

static void spinalvoodoos_stage_log_is_understood(UNUSED void **state)
{
    static const Fault faults[] = {FAULT_MIP, FAULT_DROPPED, FAULT_VERTEX, FAULT_HIDDEN_DROPPED};
    assert_outcome(regress(NO_FAULT, STAGES, "").run, 0, "1 pass");
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        Finding finding = regress(faults[i], STAGES, "");
        assert_names(faults[i], &finding);
    }
    assert_outcome(regress(FAULT_MIP, STAGES, "").run, 1, "with lod 5 for 4");
    put_text("sim/scene/ref_trace.jsonl", "{\"stage\":\"triangle\"}\n{\"stage\"\n");
    assert_outcome(run_program("regress traces --actual sim"), 2, "ref_trace.jsonl:2: not JSON");
}

static void a_baseline_pins_an_untimed_log_past_its_first_fault(UNUSED void **state)
{
    assert_int_equal(regress(FAULT_FOG, EVENTS, "--ignore-clocks --baseline b.tsv --update").status,
                     0);
    assert_outcome(regress(FAULT_FOG, OVERLAPPING_EVENTS, "--ignore-clocks --baseline b.tsv").run,
                   0, "1 known");
    assert_int_equal(regress(FAULT_HIDDEN_COLOR, EVENTS, "--ignore-clocks --baseline b.tsv").status,
                     1);
}

static void diff_events_compares_without_clocks(UNUSED void **state)
{
    put_scene("traces/scene.bin", NO_FAULT);
    assert_done(run_program("replay traces/scene.bin --host patient --events ours.tsv"));
    put_event_log("right.tsv", NO_FAULT, true);
    put_event_log("wrong.tsv", FAULT_BLEND, false);
    assert_outcome(run_program("diff-events ours.tsv right.tsv --ignore-clocks"), 0,
                   "agree in 17 commands");
    assert_outcome(run_program("diff-events ours.tsv wrong.tsv --ignore-clocks"), 1,
                   "command 5, which writes");
}

static void the_page_shows_the_pixels_history(UNUSED void **state)
{
    regress(FAULT_MIP, PICTURES, "--html page.html");
    assert_done(shell("grep -q 'first goes wrong in command 4 (triangle 3)' page.html && grep -q "
                      "'^texel0 ' page.html"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_a_log_and_pictures_every_fault_is_named),
        cmocka_unit_test(pictures_alone_name_every_fault_that_they_show),
        cmocka_unit_test(a_log_with_overlapping_commands_is_never_misread),
        cmocka_unit_test(what_the_evidence_cannot_tell_is_said),
        cmocka_unit_test(spinalvoodoos_stage_log_is_understood),
        cmocka_unit_test(a_baseline_pins_an_untimed_log_past_its_first_fault),
        cmocka_unit_test(diff_events_compares_without_clocks),
        cmocka_unit_test(the_page_shows_the_pixels_history),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
