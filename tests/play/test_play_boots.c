/* `z486xl play` with the real FreeDOS. */
#include <stdlib.h>

#include "games.h"
#include "sound/tape.h"

#define RUN "z486xl play --headless --script script "

static void a_shops_folder_needs_one_command_and_one_answer(UNUSED void **state)
{
    need_program("script");
    need_recording(false);
    use_real_dos();
    make_playable_shop();
    MUST("cp '%s'/*.EXE shop/TOMBRAID && cp '%s' shop/glide2x_emu.ovl", software_path("dzzee").text,
         software_path("glide/GLIDE2X.OVL").text);
    start_repository();
    write_text("script", "wait 12s\n");
    MUST("echo yes | script -qec '" RUN "shop --wav sound.wav --report report' /dev/null");
    json_t *report = report_of(shell("cat report"));
    assert_string_equal(report_text(report, "display"), "voodoo");
    assert_true(report_number(report, "triangles") > 1000);
    json_decref(report);

    Tape sound = tape_load("sound.wav");
    Span last_second = {(double)sound.count / Z486XL_SOUND_HZ - 1.01, 1};
    assert_true(tape_tone(sound, LEFT, last_second, SHOP_MUSIC_HZ) > 2000);
    free(sound.frames);
}

static void make_saving_game(void)
{
    use_real_dos();
    MUST("mkdir game && printf 'ECHO again>> SAVE.TXT\\r\\n' > game/GO.BAT");
    write_text("script", "wait-text \"C:\\\\GAME>\" 20s\n");
}

static void saves_last_from_one_start_to_the_next(UNUSED void **state)
{
    make_saving_game();
    MUST(RUN "game --dos dos --port-log ports && " RUN "game --with ems");
    assert_string_equal(shell("cut -f2 ports | grep -c 190").out, "1\n");
    assert_string_equal(shell("cat " GAMES "game/saves/GAME/SAVE.TXT").out, "again\r\nagain\r\n");
}

static void dos_opens_an_accented_name(UNUSED void **state)
{
    make_saving_game();
    MUST("echo trouvé > game/café.txt");
    write_text("script", "wait-text trouv 20s\n");
    MUST(RUN "game --dos dos --run 'TYPE CAFÉ.TXT'");
}

/* If it ran on a copy instead, the next start would not see what the player then saves. */
static void a_state_takes_the_disk_back_past_an_update(UNUSED void **state)
{
    make_saving_game();
    MUST(RUN "game --dos dos --save-state early && echo new > game/NEW.DAT && " RUN "game");
    write_text("script", "load-state early\ntype \"ECHO late> LATE.TXT\\n\"\nwait 1s\n");
    Run run = shell(RUN "game");
    assert_done(run);
    assert_contains(run.err, "goes back with the state");
    assert_game_has("game", "GAME/LATE.TXT", "late\r\n");
    assert_game_has("game", "GAME/SAVE.TXT", "again\r\n");
    assert_int_not_equal(game_file("game", "GAME/NEW.DAT").status, 0);
    MUST(PLAY "game");
    assert_game_has("game", "GAME/NEW.DAT", "new\n");
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, start_afresh, stop_repository)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_shops_folder_needs_one_command_and_one_answer),
        TEST(saves_last_from_one_start_to_the_next),
        TEST(dos_opens_an_accented_name),
        TEST(a_state_takes_the_disk_back_past_an_update),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
