/* What an output may replace, in every command. */
#include "mkdisk/disks.h"

#define RUN     ECHO_MACHINE " --headless --stop-after 1ms "
#define PROFILE "z486xl profile trace.bin.gz "
#define SWEEP   "z486xl sweep trace.bin.gz --set sst.rob=32,64 "

/* Those of one kind may replace each other. */
static const struct {
    const char *kind, *command;
} outputs[] = {
    {"state", RUN "--save-state"},
    {"recording", RUN "--record"},
    {"png", RUN "--screenshot"},
    {"png", "z486xl replay trace.bin.gz --screenshot"},
    {"png", "z486xl debug trace.bin.gz --headless --script /dev/null --screenshot"},
    {"png", PROFILE "--screenshot"},
    {"ports", RUN "--port-log"},
    {"report", RUN "--report"},
    {"report", "z486xl replay trace.bin.gz --report"},
    {"report", "z486xl regress trace.bin.gz --report"},
    {"report", PROFILE "--report"},
    {"report", "z486xl profile --bios echo.rom --vga-bios none --stop-after 1ms --report"},
    {"report", SWEEP "--report"},
    {"events", "z486xl replay trace.bin.gz --events"},
    {"page", "z486xl regress trace.bin.gz --html"},
    {"page", PROFILE "--html"},
    {"junit", "z486xl regress trace.bin.gz --junit"},
    {"perfetto", PROFILE "--perfetto"},
    {"vcd", PROFILE "--vcd"},
    {"konata", PROFILE "--konata-pixels"},
    {"csv", SWEEP "--csv"},
    {"svg", SWEEP "--plot"},
};

static int start_with_inputs(void **state)
{
    start_afresh(state);
    write_echo_rom();
    return shell("cp '%s/traces/d05_gouraud.bin.gz' trace.bin.gz && echo disk > disk.img &&"
                 "truncate -s 1M disk.img",
                 SOURCE_DIR)
        .status;
}

static void an_output_replaces_only_its_own_kind(UNUSED void **state)
{
    MUST("mkdir kinds && cp disk.img kinds/disk && cp trace.bin.gz kinds/trace &&"
         "echo '{\"name\": 1}' > kinds/json");
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        MUST(
            "for name in out out.gz; do rm -f $name && touch $name && %s $name && %s $name || exit;"
            "done; test -s out && cp out kinds/%s",
            outputs[i].command, outputs[i].command, outputs[i].kind);
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        MUST(
            "for old in kinds/*; do cp $old out; %s out 2> said; status=$?;"
            "if [ $old = kinds/%s ]; then [ $status = 0 ]; else [ $status = 2 ] && cmp out $old &&"
            "grep -q 'not be overwritten' said; fi || { echo $old >&2; exit 1; }; done > /dev/null",
            outputs[i].command, outputs[i].kind);
}

static void a_scripts_outputs_are_checked_likewise(UNUSED void **state)
{
    static const char *const lines[] = {"screenshot", "save-state", "picture front"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        MUST("echo '%s disk.img' > script", lines[i]);
        assert_refused(shell(RUN "--script script"), "disk.img", "not be overwritten");
        assert_refused(shell(RUN "--script - < script"), "disk.img", "not be overwritten");
    }
}

static void nothing_that_the_run_reads_is_replaced_even_by_its_own_kind(UNUSED void **state)
{
    MUST(RUN "--record rec && touch empty");
    assert_refused(shell(RUN "--script rec --record ./rec"), "rec", "is an input");
    assert_refused(shell(RUN "--script - --record rec < rec"), "rec", "is an input");
    assert_refused(shell(RUN "--script empty --port-log empty"), "empty", "is an input");
    assert_refused(shell(RUN "--report new --screenshot ./new"), "new", "two outputs");
    assert_refused(shell("echo 'screenshot log' | " RUN "--script - --port-log log"), "log",
                   "input");
    MUST(RUN "--save-state s && " RUN
             "--load-state s --save-state s && echo 'load-state s' > load &&" RUN
             "--script load --save-state s");

    if (shell(RUN "--wav track.wav && " RUN "--wav track.wav").status)
        skip_because("needs libsndfile");
    write_text("disc.cue", "FILE track.wav WAVE\nTRACK 01 AUDIO\nINDEX 01 00:00:00\n");
    write_text("script", "cd disc.cue\n");
    assert_refused(shell(RUN "--cd disc.cue --wav track.wav"), "track.wav", "is an input");
    assert_refused(shell(RUN "--cd none --script script --wav track.wav"), "track.wav", "input");
    assert_refused(shell(RUN "--wav disk.img"), "disk.img", "not a WAV file");

    MUST("touch disk.ini");
    Run run = shell(RUN "disk.img --port-log disk.ini");
    assert_refused(run, "disk.ini", strstr(run.err, "inih") ? "inih" : "is an input");
}

static void standard_output_that_cannot_be_written_is_an_error(UNUSED void **state)
{
    assert_refused(shell("echo help | " RUN "--script - > /dev/full"), "standard output",
                   "written");
    assert_refused(shell("z486xl params > /dev/full"), "standard output", "written");
}

static void a_long_path_leaves_room_for_the_cause(UNUSED void **state)
{
    const char *folder = "$(printf 'a folder with a long name/%.0s' $(seq 100))";
    assert_refused(shell(RUN "\"%sgame.img\"", folder), "game.img", "No such file");
    assert_refused(shell("mkdir -p \"%s\" && echo 'wiat 1s' > \"%sscript\" && " RUN
                         "--script \"%sscript\"",
                         folder, folder, folder),
                   "script:1", "did you mean wait?");
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup(name, start_with_inputs)
    const struct CMUnitTest tests[] = {
        TEST(an_output_replaces_only_its_own_kind),
        TEST(a_scripts_outputs_are_checked_likewise),
        TEST(nothing_that_the_run_reads_is_replaced_even_by_its_own_kind),
        TEST(standard_output_that_cannot_be_written_is_an_error),
        TEST(a_long_path_leaves_room_for_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
