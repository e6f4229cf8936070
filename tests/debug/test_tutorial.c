/* Runs the `console` blocks of docs/tutorial.md as one session at a shell. */
#include <stdlib.h>

#include "debug/rig.h"

static const char splitter[] =
    "function end_command() { if (begun) print \"END\" >\"commands\"; begun = 1 }\n"
    "/^```/ { inside = $0 == \"```console\"; next }\n"
    "!inside { next }\n"
    "sub(/^[$] /, \"\") { end_command(); print $0 \" <<'END'\" >\"commands\"; next }\n"
    "sub(/^[(]z486xl[)] /, \"\") { print >\"commands\"; next }\n"
    "{ print >\"promised\" }\n"
    "END { end_command() }\n";

static void follow_tutorial(void)
{
    if (shell("test -e printed").status == 0)
        return;
    write_text("split.awk", splitter);
    assert_done(shell("awk -f split.awk '" SOURCE_DIR "/docs/tutorial.md' && "
                      "SDL_VIDEODRIVER=none sh -e commands >output && mv output printed"));
}

static void it_finds_the_texture_cache_at_fault_and_a_larger_one_quicker(UNUSED void **state)
{
    follow_tutorial();
    Run printed = shell("cat printed");
    assert_contains(unwrap(printed.out), "walker stalls for no_credit");
    assert_contains(printed.out, "texture_miss: the ROB's head");
    assert_contains(printed.out, "8 KiB texture cache (sst.texture_cache_kib)");
    Run speed_up = shell("awk '$1 == 32 && NF == 5 { print $5 }' printed");
    assert_true(strtod(speed_up.out, NULL) > 1.01);
}

static void it_prints_what_the_page_shows(UNUSED void **state)
{
    follow_tutorial();
    if (strstr(shell("cat printed").out, "without Zydis"))
        skip_because("needs a build with Zydis");
    assert_done(shell("diff -u promised printed"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_the_texture_cache_at_fault_and_a_larger_one_quicker),
        cmocka_unit_test(it_prints_what_the_page_shows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
