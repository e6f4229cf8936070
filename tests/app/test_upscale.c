/* --upscale as a user meets it: in screenshots, beside reports that it must not change. */
#include <stdlib.h>

#include "app/program.h"
#include "base/picture.h"

static unsigned width_of(const char *name)
{
    Frame frame;
    Error error;
    assert_true(picture_read_png(scratch_path(name).text, &frame, &error));
    free((void *)frame.pixels);
    return frame.width;
}

static void a_replay_shows_more_and_reports_the_same(UNUSED void **state)
{
    const char *replay = "z486xl replay '" SOURCE_DIR "/traces/d05_gouraud.bin.gz' --timing fast";
    Run plain = shell("%s --screenshot 1.png --report -", replay);
    Run large = shell("%s --screenshot 3.png --report - --upscale 3", replay);
    assert_done(large);
    assert_string_equal(large.out, plain.out);
    assert_int_equal(width_of("3.png"), 3 * width_of("1.png"));
}

static void a_machine_shows_more_while_its_timing_is_fast(UNUSED void **state)
{
    if (strstr(shell("z486xl --settings /dev/null --bios gone").err, "built without"))
        skip_because("needs a build with inih");
    assert_done(shell("z486xl --headless --timing fast --stop-after 4s --save-state cave"));
    write_text("up.ini", "upscale = 2\n");
    write_text("script", "wait 100ms\nscreenshot fast.png\ntiming exact\nscreenshot exact.png\n"
                         "timing fast\nwait 100ms\nscreenshot again.png\n");
    const char *resume = "z486xl --headless --load-state cave";
    Run plain = shell("%s --script script --report -", resume);
    Run large = shell("%s --script script --report - --settings up.ini --threads 3", resume);
    assert_done(large);
    assert_contains(large.out, "crc_state");
    assert_string_equal(large.out, plain.out);
    assert_int_equal(width_of("fast.png"), 1280);
    assert_int_equal(width_of("exact.png"), 640);
    assert_int_equal(width_of("again.png"), 1280);

    assert_done(shell("%s --settings up.ini --timing exact --stop-after 1ms --screenshot exact.png",
                      resume));
    assert_int_equal(width_of("exact.png"), 640);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replay_shows_more_and_reports_the_same),
        cmocka_unit_test(a_machine_shows_more_while_its_timing_is_fast),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
