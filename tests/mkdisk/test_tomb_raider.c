/* Importing a shop's folder, with stand-ins for the game's files. */
#include "disks.h"
#include "media/descriptors.h"
#include "media/discs.h"

#define SHEET                                                                                      \
    "FILE \"GAME.GOG\" BINARY\r\n TRACK 01 MODE1/2352\r\n  INDEX 01 00:00:00\r\n"                  \
    "FILE 02.bin BINARY\r\n TRACK 02 AUDIO\r\n  INDEX 02 00:00:00  "

static int start_with_shop(void **state)
{
    start_afresh(state);
    make_shop_folder();
    append_data("shop/GAME.GOG", NULL, 20);
    append_tone("shop/02.bin", 440, 10);
    write_text("shop/GAME.DAT", SHEET);
    return 0;
}

/* Runs the printed command with this number, from 1, and counts the tracks of its disc. */
static size_t tracks_under_printed_command(unsigned number)
{
    json_t *report = report_of(shell("eval \"$(grep '^  ' said | sed -n %up) --headless "
                                     "--stop-after 1ms --report -\"",
                                     number));
    size_t tracks = json_array_size(json_object_get(report, "cd_tracks"));
    json_decref(report);
    return tracks;
}

static void the_programs_go_onto_the_disk_and_the_rest_stays(UNUSED void **state)
{
    Run run = shell(": > 'shop/TOMBRAID/TOMBno3Dfx (old).EXE'; " MKDISK "shop | tee said");
    assert_contains(run.err, "shop/glide2x.ovl: works only inside DOSBox");
    assert_contains(run.err, "shop/glide2x_emu.ovl: installed as GLIDE2X.OVL");
    assert_disk_is_sound();
    assert_disk_has("TOMBRAID/TOMB.EXE", "3dfx");
    assert_disk_has("TOMBRAID/TOMBNO~1.EXE", "software");
    assert_disk_has("TOMBRAID/GLIDE2X.OVL", REAL_OVERLAY);
    assert_disk_has("TOMBPATH.TXT", "C:\\TOMBRAID");
    assert_string_equal(shell(ON_DISK "--list | grep -i -e dosbox -e GAME").out, "");
    assert_contains(shell("cat disk.ini").out,
                    "timing = fast\ncpu = pentium\nrules = sst1\ncpu-mhz = 250\n"
                    "sst-mhz = 250\ncd = \"shop/GAME.DAT\"\n");
    assert_contains(run.out, "--timing exact --cpu 486 --rules zsst");
    assert_int_equal(tracks_under_printed_command(1), 2);
    assert_int_equal(tracks_under_printed_command(2), 2);
}

static void the_game_is_found_however_the_folder_is_given(UNUSED void **state)
{
    static const char *const layouts[][2] = {
        {"true", "shop/TOMBRAID/"},
        {"mkdir -p gog/app && cp -r shop gog/app/Tomb", "gog"},
        {"cp -r shop lower && cd lower && mv TOMBRAID tombraid && mv GAME.DAT game.inst", "lower"},
        {"cp -r shop flat && mv flat/TOMBRAID/* flat && rmdir flat/TOMBRAID", "flat"},
        {"cp -r shop \"Lara's ; (I)\"", "Lara*"},
        {"mkdir $(printf %0200d 0) && cp -r shop 000*", "000*"},
    };
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        MUST("(%s) && " MKDISK "--force %s > said", layouts[i][0], layouts[i][1]);
        assert_disk_has("TOMBRAID/GLIDE2X.OVL", REAL_OVERLAY);
        assert_int_not_equal(disk_file("TOMBRAID/GAME.GOG").status, 0);
        assert_int_equal(tracks_under_printed_command(1), 2);
    }
    MUST("mkdir 'far away' && z486xl mkdisk 'far away/my disk.img' --dos dos shop > said");
    assert_int_equal(tracks_under_printed_command(1), 2);
    MUST(MKDISK "--force --plain shop");
    assert_disk_has("shop/glide2x.ovl", STUB_OVERLAY);
}

static void without_a_real_overlay_it_says_what_to_get(UNUSED void **state)
{
    Run run =
        shell("mv shop/glide2x_emu.ovl real && cp shop/glide2x.ovl shop/TOMBRAID &&" MKDISK "shop");
    assert_done(run);
    assert_contains(run.err, "Voodoo Graphics driver disk");
    assert_int_not_equal(disk_file("TOMBRAID/GLIDE2X.OVL").status, 0);
    assert_contains(shell(ON_DISK "--add shop/glide2x.ovl").err, "works only inside DOSBox");
    assert_refused(shell(MKDISK "shop --force --glide shop/glide2x.ovl"), "glide2x.ovl", "DOSBox");
    MUST(MKDISK "shop --force --glide real");
    assert_disk_has("TOMBRAID/GLIDE2X.OVL", REAL_OVERLAY);
}

static void another_cards_overlay_is_named_and_left_out(UNUSED void **state)
{
    static const char *const overlays[][2] = {
        {"@#%2.56 sst1InitMapBoard SSTV2_INITDEBUG SSTH3_ALPHADITHERMODE", "2.56 for the Voodoo 2"},
        {"@#% fxPCI for DOS @#%2.46 sst1InitMapBoard Voodoo Rush", "2.46 for the Voodoo Rush"},
        {"@#% fxPCI for DOS SST96_FBIJRINIT0", "Glide for the Voodoo Rush"},
        {"@#%2.60.00.0415 SSTV2_GAMMA SSTH3_RGAMMA", "2.60.00.0415 for the Banshee"},
    };
    for (size_t i = 0; i < COUNT_OF(overlays); i++) {
        write_text("shop/TOMBRAID/GLIDE2X.OVL", overlays[i][0]);
        assert_contains(shell(MKDISK "shop --force").err, overlays[i][1]);
        assert_disk_has("TOMBRAID/GLIDE2X.OVL", REAL_OVERLAY);
        assert_refused(shell(MKDISK "shop --force --glide shop/TOMBRAID/GLIDE2X.OVL"), "GLIDE2X",
                       overlays[i][1]);
    }
}

static void a_real_overlay_is_named_by_its_card_and_version(UNUSED void **state)
{
    assert_contains(shell(MKDISK "'%s'", software_path("glide/GLIDE2X.OVL").text).err,
                    "is Glide 2.3 for the Voodoo Graphics");
}

static void the_card_and_hmiset_agree(UNUSED void **state)
{
    static const char *const cases[][3] = {
        {HMISET("7", "1", "0x220"), HMISET("7", "1", "0x220"),
         "I7 D1 H5 P330 T6\r\nC:\\DOS\\SBIRQ 7"},
        {HMISET("5", "5", "0x220"), HMISET("5", "5", "0x220"), "I5 D1"},
        {HMISET("11", "3", "0x240"), HMISET("5", "1", "0x220"), "I5 D1"},
        {HMISET("10", "7", "0x220"), HMISET("10", "5", "0x220"), "SBIRQ 10"},
        {"[digital]\n\n devicename=sound blaster\ndeviceirq=7\ndevicedma=1\ndeviceport=0x220",
         "deviceirq=7", "SBIRQ 7"},
        {"[DIGITAL]\r\nDeviceName = No Digital Device\r\nDeviceIRQ = -1\r\n",
         "DeviceName  = Sound Blaster\r\nDeviceIRQ   = 5", "I5 D1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text("shop/TOMBRAID/HMISET.CFG", cases[i][0]);
        MUST(MKDISK "--force shop");
        assert_contains(disk_file("TOMBRAID/HMISET.CFG").out, cases[i][1]);
        assert_contains(disk_file("AUTOEXEC.BAT").out, cases[i][2]);
        assert_string_equal(shell("cat shop/TOMBRAID/HMISET.CFG").out, cases[i][0]);
    }
}

static void a_broken_disc_is_named_before_anything_is_written(UNUSED void **state)
{
    assert_nothing_written(shell("mv shop/02.bin track; " MKDISK "shop"), "shop/GAME.DAT:4",
                           "02.bin: no such file");
    assert_nothing_written(shell("sed -i s/00:00:00/00:99:00/ shop/GAME.DAT; " MKDISK "shop"),
                           "shop/GAME.DAT:3", "not a time");
    assert_nothing_written(shell("mv shop/GAME.GOG disc; rm shop/GAME.DAT; " MKDISK "shop"),
                           "shop/TOMBRAID", "--cd FILE");
    assert_contains(shell(MKDISK "shop --cd disc").err, "no music");
}

static void clonecd_and_alcohol_discs_are_found_and_not_copied(UNUSED void **state)
{
    MdsSample mds = sample_mds(true, CD_RAW_BYTES);
    assert_done(shell("rm shop/GAME.DAT"));
    write_scratch("shop/TOMBRAID/tr.mds", &mds, sizeof mds);
    write_sample_sectors("shop/TOMBRAID/tr.mdf", true);
    assert_contains(shell(MKDISK "shop").err, "tr.mds: the disc");

    write_text("shop/TOMBRAID/TR.CCD", sample_ccd_entries);
    assert_done(shell("cd shop/TOMBRAID && rm tr.mds && mv tr.mdf TR.IMG"));
    assert_contains(shell(MKDISK "--force shop").err, "TR.CCD: the disc");
    MUST("z486xl mkdisk disk.img --list >list && grep TOMB.EXE list && ! grep TR.IMG list");
}

static void settings_that_exist_are_replaced_only_by_force(UNUSED void **state)
{
    assert_refused(shell("echo mine > disk.ini; " MKDISK "shop"), "disk.ini", "--force");
    assert_string_equal(shell("cat disk.*").out, "mine\n");
}

static void an_installer_gets_the_command_that_unpacks_it(UNUSED void **state)
{
    MUST("mkdir downloads && printf 'MZ\\0Inno Setup Setup Data' > 'downloads/setup_tr (1).exe'");
    const char *command = "`innoextract -d unpacked 'downloads/setup_tr (1).exe'`";
    assert_nothing_written(shell(MKDISK "downloads/*"), "setup_tr", command);
    assert_nothing_written(shell(ON_DISK "downloads"), "setup_tr", command);
    MUST("printf MZ > SETUP.EXE && " MKDISK "SETUP.EXE");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_programs_go_onto_the_disk_and_the_rest_stays, start_with_shop),
        cmocka_unit_test_setup(the_game_is_found_however_the_folder_is_given, start_with_shop),
        cmocka_unit_test_setup(without_a_real_overlay_it_says_what_to_get, start_with_shop),
        cmocka_unit_test_setup(another_cards_overlay_is_named_and_left_out, start_with_shop),
        cmocka_unit_test_setup(a_real_overlay_is_named_by_its_card_and_version, start_with_shop),
        cmocka_unit_test_setup(the_card_and_hmiset_agree, start_with_shop),
        cmocka_unit_test_setup(a_broken_disc_is_named_before_anything_is_written, start_with_shop),
        cmocka_unit_test_setup(clonecd_and_alcohol_discs_are_found_and_not_copied, start_with_shop),
        cmocka_unit_test_setup(settings_that_exist_are_replaced_only_by_force, start_with_shop),
        cmocka_unit_test_setup(an_installer_gets_the_command_that_unpacks_it, start_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
