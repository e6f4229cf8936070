/* Games and a demo, without sound. The CRCs are of pictures that were looked at. */
#include "dos/dos.h"

static void dooms_timedemo_ends_with_its_count(UNUSED void **state)
{
    make_program_disk("doom", "DOOM -nosound -timedemo demo3");
    Run run = run_script("disk.img", "wait 20s\nscreenshot a.png\nwait 2s\nscreenshot b.png\n"
                                     "wait-text gametics 120s\nprint-text\n");
    assert_contains(run.out, "timed 2134 gametics");
    assert_scene_moves("a.png", "b.png", 320, 200, 64);
}

static void quakes_timedemo_ends_with_its_count(UNUSED void **state)
{
    make_program_disk("quake", "QUAKE -nosound -nocdaudio -condebug +timedemo demo1");
    run_script("disk.img", "wait 20s\nscreenshot a.png\nwait 5s\nscreenshot b.png\nwait 155s\n");
    Run log = shell("mtype -i " DOS_PARTITION " ::QUAKE/ID1/QCONSOLE.LOG");
    assert_contains(log.out, "969 frames");
    assert_scene_moves("a.png", "b.png", 320, 200, 64);
}

static void quake_plays_at_640x480(UNUSED void **state)
{
    make_program_disk("quake", "QUAKE -nosound -nocdaudio -condebug");
    run_script("disk.img",
               "wait 10s\nkey grave\nwait 1s\ntype \"vid_mode 12; vid_describemodes\\n\"\n"
               "wait 3s\nkey grave\nwait 2s\nscreenshot a.png\nwait 2s\nscreenshot b.png\n");
    Run log = shell("mtype -i " DOS_PARTITION " ::QUAKE/ID1/QCONSOLE.LOG | tr -d '\\r'");
    assert_contains(log.out, "12: 640x480\n");
    assert_scene_moves("a.png", "b.png", 640, 480, 64);
}

static void keen_shows_its_title_and_scrolls_its_map(UNUSED void **state)
{
    make_program_disk("keen4", "KEEN4E");
    run_script("disk.img", "wait-text \"Press a Key\"\nkey space\nwait 3s\nkey space\nwait 3s\n"
                           "screenshot title.png\n"
                           "key space\nwait 2s\nkey enter\nwait 1s\nkey enter\nwait 4s\n"
                           "screenshot a.png\nkey up 2s\nscreenshot b.png\n");
    assert_picture_is("title.png", 320, 200, 0x97AB690C);
    assert_scene_moves("a.png", "b.png", 320, 200, 12);
}

static void wolfenstein_shows_its_title_and_first_floor(UNUSED void **state)
{
    make_program_disk("wolf3d", "WOLF3D");
    run_script("disk.img", "wait 6s\nkey space\nwait 3s\nkey space\nwait 3s\nscreenshot title.png\n"
                           "key space\nwait 2s\nkey n\nwait 1s\n"
                           "key enter\nwait 2s\nkey enter\nwait 2s\nkey enter\nwait 6s\n"
                           "screenshot a.png\nkey up 1s\nkey space\nwait 2s\nscreenshot b.png\n");
    assert_picture_is("title.png", 320, 200, 0x3D814B44);
    assert_scene_moves("a.png", "b.png", 320, 200, 48);
}

static void descent_flies_in_its_first_mine(UNUSED void **state)
{
    make_program_disk("descent", "DCNTSHR -nosound -nomusic");
    run_script("disk.img", "wait 25s\nkey enter\nwait 3s\nscreenshot menu.png\n"
                           "key enter\nwait 2s\nkey enter\nwait 3s\nkey esc\nwait 8s\n"
                           "screenshot a.png\nkey a 1s\nscreenshot b.png\n");
    assert_picture_is("menu.png", 320, 200, 0x78EDA072);
    assert_scene_moves("a.png", "b.png", 320, 200, 100);
}

static void second_reality_keeps_time_and_scrolls_its_moonscape(UNUSED void **state)
{
    make_program_disk("second", "SECOND");
    run_script("disk.img", "wait-text Soundcard\nkey right\nwait 200ms\nkey enter\nwait 1s\n"
                           "key space\nwait 20s\nscreenshot title.png\n"
                           "wait 20s\nscreenshot a.png\nwait 3s\nscreenshot b.png\n");
    assert_picture_is("title.png", 320, 400, 0xEE132C9D);
    assert_scene_moves("a.png", "b.png", 320, 400, 32);
}

static void dzzee_plays_on_the_voodoo_and_returns_to_the_prompt(UNUSED void **state)
{
    make_program_disk("dzzee", "DZZE3DFX");
    json_t *report = report_of(run_script(
        "--report - disk.img", "wait 25s\nkey space\nwait 2s\nscreenshot a.png\nkey up 500ms\n"
                               "screenshot b.png\nkey esc\nwait-text \"DZZEE>\" 5s\n"));
    assert_scene_moves("a.png", "b.png", 640, 480, 16);
    assert_string_equal(report_text(report, "display"), "vga");
    assert_true(report_number(report, "swaps") > 100);
    json_decref(report);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dooms_timedemo_ends_with_its_count),
        cmocka_unit_test(quakes_timedemo_ends_with_its_count),
        cmocka_unit_test(quake_plays_at_640x480),
        cmocka_unit_test(keen_shows_its_title_and_scrolls_its_map),
        cmocka_unit_test(wolfenstein_shows_its_title_and_first_floor),
        cmocka_unit_test(descent_flies_in_its_first_mine),
        cmocka_unit_test(second_reality_keeps_time_and_scrolls_its_moonscape),
        cmocka_unit_test(dzzee_plays_on_the_voodoo_and_returns_to_the_prompt),
    };
    /* These take a while, so a pattern may pick some: test_dos_games "quake*" */
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
