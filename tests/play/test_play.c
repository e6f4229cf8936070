/* From a source to a disk. Nothing boots here, so DOS and the games are stand-ins. */
#include <stdlib.h>

#include "games.h"
#include "media/discs.h"

static void make_game(void)
{
    MUST("mkdir -p doom/wads && printf game > doom/DOOM.EXE && printf setup > doom/setup.exe &&"
         "printf extender > doom/DOS4GW.EXE && printf one > doom/wads/e1.wad && printf old > "
         "doom/CTMOUSE.EXE");
}

static void write_as_guest(const char *game, const char *path, const char *contents)
{
    MUST("printf '%s' > written && mcopy -o -i " GAME_DISK("%s") "@@32256 written '::%s'", contents,
         game, path);
}

#define FINGERPRINT "find doom -printf '%%p %%s %%T@\\n' | sort"

static void the_only_game_starts_and_its_folder_is_not_written(UNUSED void **state)
{
    make_game();
    write_text("doom/WINDOOM.EXE", "MZ This program cannot be run in DOS mode.");
    MUST(FINGERPRINT "> before && " PREPARE "doom/ && " FINGERPRINT " | cmp - before");
    assert_starts("doom", "C:\r\nCD \\DOOM\r\nDOOM.EXE\r\n");
    assert_game_has("doom", "DOOM/wads/e1.wad", "one");

    Run later = shell("rm -r dos && cp " GAME_DISK("doom") " first && " PLAY "doom && "
                                                           "cmp first " GAME_DISK("doom"));
    assert_done(later);
    assert_string_equal(later.err, "");
}

static void a_choice_is_asked_for_once(UNUSED void **state)
{
    need_program("script");
    make_game();
    MUST("printf x > 'doom/wads/Other game.bat'");
    assert_refused(shell(PREPARE "doom"), "C:\\DOOM\\DOOM.EXE, C:\\DOOM\\WADS\\OTHERG~1.BAT",
                   "--run");
    assert_string_equal(shell("ls " GAMES).out, "");

    Run asked = shell("printf '9\\n2\\n' | script -qec '" PLAY "doom' /dev/null");
    assert_done(asked);
    assert_contains(asked.out, "3  C:\\DOOM\\SETUP.EXE");
    const char *chosen = "CD \\DOOM\\WADS\r\nCALL OTHERG~1.BAT\r\n";
    assert_starts("doom", chosen);

    MUST(PLAY "doom --run 'SETUP -x'");
    assert_starts("doom", "CD \\DOOM\r\nSETUP -x\r\n");
    MUST("echo 3 | script -qec '" PLAY "doom --choose' /dev/null && " PLAY "doom");
    assert_starts("doom", chosen);
    MUST(PLAY "doom --choose --run 'DOOM -fast' && " PLAY "doom");
    assert_starts("doom", "DOOM -fast\r\n");
}

static void new_files_arrive_and_nothing_of_the_guests_is_replaced(UNUSED void **state)
{
    need_program("mcopy");
    make_game();
    MUST("printf shipped > doom/doom.cfg && " PREPARE "doom");
    write_as_guest("doom", "DOOM/doom.cfg", "changed");
    write_as_guest("doom", "DOOM/SAVE.1", "level 9");

    Run run = shell("printf two > doom/wads/e1.wad && printf new > doom/wads/e2.wad &&"
                    "printf patched > doom/doom.cfg && printf other > doom/save.1 &&" PLAY "doom");
    assert_done(run);
    assert_contains(run.err, "save.1: stays as the game wrote it");
    assert_game_has("doom", "DOOM/wads/e1.wad", "two");
    assert_game_has("doom", "DOOM/wads/e2.wad", "new");
    for (int again = 0; again < 2; again++) {
        assert_game_has("doom", "DOOM/doom.cfg", "changed");
        assert_game_has("doom", "DOOM/SAVE.1", "level 9");
        MUST("printf %d >> doom/doom.cfg && printf %d >> doom/save.1 &&" PLAY "doom", again, again);
    }
    assert_string_equal(shell("cd " GAMES "doom/saves && grep -r . | sort").out,
                        "DOOM/SAVE.1:level 9\nDOOM/doom.cfg:changed\n");
}

static void a_game_keeps_its_disk_when_it_moves_and_never_takes_anothers(UNUSED void **state)
{
    make_game();
    MUST(PREPARE "doom && mkdir a b && mv doom a/moved && " PLAY "a/moved");
    assert_string_equal(shell("ls " GAMES).out, "doom\n");
    MUST("mkdir b/doom && printf x > b/doom/OTHER.EXE && " PLAY "b/doom");
    assert_starts("doom", "CD \\DOOM\r\nDOOM.EXE");
    assert_starts("doom-2", "OTHER.EXE");

    MUST("mv b/doom/OTHER.EXE b/doom/NEWER.EXE && " PLAY "b/doom");
    assert_starts("doom-2", "NEWER.EXE");
}

static void a_game_still_starts_if_its_new_files_do_not_fit(UNUSED void **state)
{
    make_game();
    MUST(PREPARE "doom && truncate -s 501M doom/FILM");
    Run run = shell(PLAY "doom");
    assert_done(run);
    assert_contains(run.err, "starts without its new files");
    MUST("printf short > doom/FILM && " PLAY "doom");
    assert_game_has("doom", "DOOM/FILM", "short");
}

static void what_dos_cannot_hold_is_left_out_and_named(UNUSED void **state)
{
    make_game();
    Run run = shell("cd doom && mkdir DOSBox && touch aux.txt 'a:b' DOSBox/x.exe .hidden.exe &&"
                    "ln -s gone link && cd .. && " PREPARE "doom");
    assert_done(run);
    assert_contains(run.err, "aux.txt: left out");
    assert_contains(run.err, "a:b: left out");
    assert_contains(run.err, "link: left out");
    assert_starts("doom", "DOOM.EXE");
}

static void a_zip_may_have_nested_folders_accents_and_long_names(UNUSED void **state)
{
    need_zips();
    MUST("mkdir -p 'Jeux vidéo/A long folder name' OLD && printf dos > OLD/CAFX.DAT && "
         "(cd Jeux*/A* && touch 'Démarrer le jeu.exe' é É) && "
         "LC_ALL=C.UTF-8 zip -qr game.zip Jeux* OLD && LC_ALL=C sed -i 's/CAFX/CAF\\x90/g' "
         "game.zip &&"
         "mv game.zip Été.zip && " PREPARE "Été.zip");
    assert_starts("Été", "CD \\JEUXVI~1\\ALONGF~1\r\nD\x90MARR~1.EXE\r\n");
    Run list = shell("z486xl mkdisk " GAME_DISK("Été") " --list | tr -s ' '");
    assert_contains(list.out, " CAFÉ.DAT OLD/CAFÉ.DAT\n");
    assert_contains(list.out, " É~1 Jeux vidéo/A long folder name/é\n");

    MUST("printf added > OLD/ADDED && zip -q Été.zip OLD/ADDED && " PLAY "Été.zip");
    assert_game_has("Été", "OLD/ADDED", "added");
}

static void no_name_in_a_zip_leads_outside(UNUSED void **state)
{
    static const char *const names[] = {"..\\/..\\/evil", "..\\\\..\\\\evil", "\\/tmp\\/.evil",
                                        "C:\\/aa\\/evil", "a\\/..\\/.evil"};
    need_zips();
    MUST("mkdir -p aa/bb && touch aa/bb/evil GO.EXE && zip -qD clean.zip GO.EXE aa/bb/evil");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        MUST("LC_ALL=C sed 's/aa\\/bb\\/evil/%s/g' clean.zip > bad.zip", names[i]);
        assert_refused(shell(PREPARE "bad.zip"), "bad.zip", "leads outside");
    }
    assert_string_equal(shell("find data-home -type f").out, "");

    MUST("mkdir outside && ln -s \"$PWD/outside\" xx && zip -qy clean.zip xx &&"
         "LC_ALL=C sed -i 's/aa\\/bb\\/evil/xx\\/bb\\/evil/g' clean.zip && " PREPARE "clean.zip");
    assert_string_equal(shell("find outside data-home -type l -o -path 'outside/*'").out, "");
}

static void what_cannot_be_played_gets_one_clear_line(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"gone", "No such file"},        {"texts", "no DOS program"},
        {"texts.zip", "no DOS program"}, {"cut.zip", "truncated or damaged"},
        {"page.zip", "not a zip"},       {"texts/a.txt", "not a game's folder"},
        {"GAME.EXE", "play its folder"}, {"bad.cue", "gone.bin"},
        {"secret.zip", "password"},
    };
    need_zips();
    MUST("mkdir texts && seq 999 > texts/a.txt && zip -qr texts.zip texts && echo MZ > GAME.EXE &&"
         "head -c 300 texts.zip > cut.zip && echo '<html>' > page.zip &&"
         "echo 'FILE gone.bin BINARY' > bad.cue && zip -qP word secret.zip GAME.EXE");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(shell(PREPARE "%s", cases[i][0]), cases[i][0], cases[i][1]);
    assert_refused(shell(PREPARE "."), "z486xl's own folder", "one game's folder");
    assert_refused(shell(PREPARE), "play needs", "PATH");
    assert_string_equal(shell("ls " GAMES).out, "");
}

static void an_installer_is_unpacked_by_innoextract(UNUSED void **state)
{
    make_game();
    write_text("setup_doom.exe", "MZ Inno Setup");
    assert_refused(
        shell("z=$(command -v z486xl); PATH=/none; \"$z\" play --headless setup_doom.exe"),
        "setup_doom.exe", "Install the program innoextract");
    MUST("mkdir bin && printf '#!/bin/sh\\necho damaged >&2; exit 1' > bin/innoextract &&"
         "chmod +x bin/*");
    assert_refused(shell("PATH=$PWD/bin:$PATH " PREPARE "setup_doom.exe"), "setup_doom", "damaged");

    write_text("bin/innoextract", "#!/bin/sh\nwhile [ $1 != --output-dir ]; do shift; done\n"
                                  "cp -r doom \"$2/app\" && echo once >> calls\n");
    MUST("chmod +x bin/* && PATH=$PWD/bin:$PATH && " PREPARE "setup_doom.exe && " PLAY
         "setup_doom.exe");
    assert_starts("setup_doom", "CD \\APP\r\nDOOM.EXE");
    assert_string_equal(shell("cat calls").out, "once\n");
}

/* A recording's heading names each option that is not the board's. */
static Run options_of(const char *arguments)
{
    return shell(PREPARE "%s --record - | sed -n 's/^# with //p' | grep -vE '^(disk|cd|.*bios) '",
                 arguments);
}

static void players_settings_lie_under_every_other(UNUSED void **state)
{
    make_game();
    Run plain = options_of("doom");
    assert_contains(plain.out, "timing fast\n");
    assert_contains(plain.out, "rules sst1\n");
    assert_null(strstr(plain.out, "mhz"));

    MUST("printf 'loads GLIDE2X.OVL' > doom/DOOM.EXE");
    assert_contains(options_of("doom").out, "cpu-mhz 250\n");
    assert_contains(options_of("doom").out, "cpu pentium\n");
    assert_contains(options_of("doom --cpu-mhz 33").out, "cpu-mhz 33\n");
    assert_null(strstr(options_of("doom --timing exact").out, "mhz"));
    if (strstr(shell("z486xl --settings /dev/null --bios gone").err, "built without"))
        skip_because("needs a build with inih");
    write_text(GAMES "doom/game.ini", "timing = exact\ncd = /gone.cue\n");
    Run exact = options_of("doom");
    assert_contains(exact.out, "rules sst1\n");
    assert_null(strstr(exact.out, "timing"));
    assert_contains(exact.err, "/gone.cue: the disc has gone");
}

static void a_disc_offers_its_programs_and_then_what_was_installed(UNUSED void **state)
{
    need_zips();
    need_program("xorriso");
    MUST("mkdir -p disc/3DFX && printf x > disc/INSTALL.BAT && xorriso -as mkisofs -J -R -o a.iso "
         "disc && " PREPARE "a.iso");
    assert_starts("a", "D:\r\nCD \\\r\nCALL INSTALL.BAT");
    write_as_guest("a", "GAME.EXE", "installed");
    MUST(PLAY "a.iso");
    assert_starts("a", "C:\r\nCD \\\r\nGAME.EXE");

    MUST("mkdir rip && printf x > disc/3DFX/TOMB.EXE && xorriso -as mkisofs -o b.iso disc");
    Bytes iso;
    assert_true(file_read(scratch_path("b.iso").text, 1 << 24, &iso, &(Error){0}));
    append_data("rip/b.bin", iso.data, iso.size / CD_DATA_BYTES);
    free(iso.data);
    write_text("rip/b.cue", "FILE b.bin BINARY\nTRACK 01 MODE1/2352\nINDEX 01 00:00:00\n");
    assert_refused(shell(PLAY "rip/b.cue"), "D:\\3DFX\\TOMB.EXE, D:\\INSTALL.BAT", "--run");
    assert_contains(options_of("rip/b.cue --run INSTALL").out, "cpu-mhz 250\n");
    assert_contains(shell(PLAY "rip --run INSTALL --report -").out, "cd_tracks");
    assert_int_not_equal(game_file("rip", "RIP/b.bin").status, 0);
}

static void a_disk_image_is_played_where_it_is(UNUSED void **state)
{
    MUST(MKDISK "&& truncate -s 1440K floppy.img");
    assert_contains(shell(PLAY "disk.img --record -").out, "# with disk ");
    assert_contains(shell(PLAY "floppy.img --record -").out, "# with floppy ");
    assert_refused(shell(PLAY "disk.img --run GO"), "disk.img", "--run");
    assert_int_not_equal(shell("ls " GAMES).status, 0);
}

static void ems_stays_as_it_was_last_set(UNUSED void **state)
{
    make_game();
    assert_refused(shell(PREPARE "doom --with ems"), "JEMM386.EXE", "jemm.zip");
    MUST("printf x > dos/JEMM386.EXE && " PREPARE "doom --with ems && " PLAY "doom");
    assert_contains(game_file("doom", "CONFIG.SYS").out, "JEMM386");
    MUST(PLAY "doom --without ems");
    assert_null(strstr(game_file("doom", "CONFIG.SYS").out, "JEMM386"));
}

#define TEST(test) cmocka_unit_test_setup(test, start_afresh)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_only_game_starts_and_its_folder_is_not_written),
        TEST(a_choice_is_asked_for_once),
        TEST(new_files_arrive_and_nothing_of_the_guests_is_replaced),
        TEST(a_game_keeps_its_disk_when_it_moves_and_never_takes_anothers),
        TEST(a_game_still_starts_if_its_new_files_do_not_fit),
        TEST(what_dos_cannot_hold_is_left_out_and_named),
        TEST(a_zip_may_have_nested_folders_accents_and_long_names),
        TEST(no_name_in_a_zip_leads_outside),
        TEST(what_cannot_be_played_gets_one_clear_line),
        TEST(an_installer_is_unpacked_by_innoextract),
        TEST(players_settings_lie_under_every_other),
        TEST(a_disc_offers_its_programs_and_then_what_was_installed),
        TEST(a_disk_image_is_played_where_it_is),
        TEST(ems_stays_as_it_was_last_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
