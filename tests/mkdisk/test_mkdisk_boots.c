/* Disks made with the real FreeDOS, on this machine and on QEMU. */
#include <stdlib.h>

#include "disks.h"
#include "dos/dos.h"
#include "media/discs.h"
#include "sound/tape.h"

#define PLAY(number) "eval \"$(grep '^  ' said | sed -n " #number "p) --headless --script script"

/* Only the six files that the guide lists, named and packed as FreeDOS's packages have them. */
static void pack_freedos(void)
{
    need_zips();
    MUST("rm dos/*; pack() { rm -rf BIN && mkdir BIN && cp \"%s/$2\" BIN/$3 && zip -qr dos/$1 BIN; "
         "};"
         "pack kernel KERNEL.SYS KERNL386.SYS && pack freecom COMMAND.COM && pack himemx HIMEMX.EXE"
         "&& pack udvd2 UDVD2.SYS && pack shsucdx SHSUCDX.COM && pack ctmouse CTMOUSE.EXE",
         software_path("freedos").text);
}

static const char *const shapes[] = {"", "--size 3", "--size 40 --fat 32", "--size 600 --fat 16",
                                     "--size 600"};

static void blaster_describes_a_pro_when_the_card_is_one(UNUSED void **state)
{
    pack_freedos();
    MUST(MKDISK "--force --run 'ECHO %%BLASTER%%> NEW.TXT'");
    run_script("disk.img --sound-card sbpro", "wait-text C:\\> 9s\n");
    assert_disk_has("NEW.TXT", "A220 I5 D1 P330 T4\r\n");
}

static void each_kind_of_disk_boots_with_its_drivers_and_keeps_writes(UNUSED void **state)
{
    pack_freedos();
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        MUST(MKDISK "--force %s --run 'ECHO %%BLASTER%%> NEW.TXT'", shapes[i]);
        Run run = run_script("disk.img --cd none", "wait-text \"XMS_Swap\" 9s\nprint-text\n"
                                                   "wait-text C:\\> 9s\nprint-text\n");
        assert_contains(run.out, "KBC A20 method");
        assert_contains(run.out, "D:   CD1");
        assert_contains(run.out, "Installed at PS/2 port");
        assert_null(strstr(run.out, "WARNING"));
        assert_disk_has("NEW.TXT", "A220 I5 D1 H5 P330 T6\r\n");
        assert_disk_is_sound();
    }
}

static void without_a_cd_drive_nothing_complains(UNUSED void **state)
{
    pack_freedos();
    MUST(MKDISK);
    Run run = run_script("disk.img",
                         "wait-text XMS_Swap 9s\nprint-text\nwait-text C:\\> 9s\nprint-text\n");
    assert_contains(run.out, "KBC A20 method");
    assert_null(strstr(run.out, "UDVD2"));
    assert_null(strstr(run.out, "SHSUCDX"));
}

static void ems_is_there_if_it_is_asked_for(UNUSED void **state)
{
    pack_freedos();
    assert_nothing_written(shell(MKDISK "--with ems"), "JEMM386.EXE", "jemm.zip");
    assert_nothing_written(shell(MKDISK "--with ems --without xms"), "--with ems", "xms");
    MUST("cp '%s' dos && " MKDISK "--with EMS '%s' --run MEM",
         software_path("freedos/JEMM386.EXE").text, software_path("freedos/MEM.EXE").text);
    Run run = run_script("disk.img --cd none",
                         "wait-text \"D:   CD1\" 9s\nwait-text C:\\> 9s\nprint-text\n");
    assert_contains(run.out, "Free Expanded (EMS)");
}

static void format_makes_a_floppy_of_a_blank_image(UNUSED void **state)
{
    pack_freedos();
    need_command("fsck.fat", "dosfstools");
    MUST("truncate -s 1440K blank.img && " MKDISK "'%s'", software_path("format/FORMAT.EXE").text);
    run_script("disk.img --floppy blank.img --boot c",
               "wait-text C:\\> 9s\ntype \"format a: /v:NEW\\n\"\nwait-text ENTER 2s\nkey enter\n"
               "wait-text \"another floppy\" 20s\n");
    assert_contains(shell(WITH_SBIN "fsck.fat -n blank.img").out, " 0/2847 clusters");
}

static void the_alias_of_a_long_folder_is_printed(UNUSED void **state)
{
    Run run = shell("mkdir -p 'Commander Keen 4' short && " MKDISK "Comm* short");
    assert_contains(run.out, ").\nDOS calls \"Commander Keen 4\" C:\\COMMAN~1\n\n");
    assert_string_equal(shell(ON_DISK "--add Comm* --to 'My Games'").out,
                        "DOS calls \"My Games\" C:\\MYGAME~1\n"
                        "DOS calls \"Commander Keen 4\" C:\\MYGAME~1\\COMMAN~1\n");
}

static void the_boards_roms_boot_it(UNUSED void **state)
{
    pack_freedos();
    write_text("script", "wait-text C:\\> 20s\n");
    MUST(MKDISK "&& z486xl disk.img --headless --timing fast --script script %s",
         board_roms().text);
}

/* The guest ends QEMU through its debug port, which gives the status 2 * 16 + 1. */
static void each_kind_of_disk_boots_in_qemu(UNUSED void **state)
{
    pack_freedos();
    need_program("qemu-system-i386");
    write_scratch("LEAVE.COM", "\xB0\x10\xE6\xF4", 4); /* mov al, 16; out 0F4h, al */
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        MUST(MKDISK "--force %s LEAVE.COM --run LEAVE", shapes[i]);
        Run run = shell("timeout 60 qemu-system-i386 -cpu 486 -m 16 -display none -nic none "
                        "-drive file=disk.img,format=raw -device isa-debug-exit,iobase=0xf4");
        assert_int_equal(run.status, 33);
    }
}

static void the_kernel_may_be_moved_and_fragmented_but_not_lost(UNUSED void **state)
{
    pack_freedos();
    need_program("mcopy");
    static const char *const kinds[] = {"--size 3", "--size 33 --fat 32"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        MUST("rm -rf f && mkdir f && for n in $(seq 100 300); do seq 200 > f/$n; done && " MKDISK
             "--force %s f/. && mdel -i " PARTITION " ::KERNEL.SYS '::*[02468]'",
             kinds[i]);
        run_script("disk.img", "wait-text \"No KERNEL.SYS\" 5s\n");
        MUST("cp '%s' KERNEL.SYS && for n in $(seq 101); do : > f/N$n; done &&" ON_DISK
             "--add f/N* KERNEL.SYS && mshowfat -i " PARTITION " ::KERNEL.SYS | grep '> <.*> <'",
             software_path("freedos/KERNEL.SYS").text);
        run_script("disk.img", "wait-text C:\\> 9s\n");
    }
}

static void a_shops_folder_ends_in_glide_drawing_to_cd_music(UNUSED void **state)
{
    need_recording(false);
    pack_freedos();
    make_playable_shop();
    MUST("cp '%s'/*.EXE shop/TOMBRAID && cp '%s' shop/glide2x_emu.ovl", software_path("dzzee").text,
         software_path("glide/GLIDE2X.OVL").text);
    MUST(MKDISK "shop > said && mcopy -i " PARTITION " ::TOMBRAID/GLIDE2X.OVL . &&"
                "cmp GLIDE2X.OVL shop/glide2x_emu.ovl");
    write_text("script", "wait 20s\nkey space\nwait 2s\nscreenshot a.png\nkey up 900ms\n"
                         "screenshot b.png\n");
    json_t *report = report_of(shell(PLAY(1) " --wav sound.wav --report -\""));
    assert_string_equal(report_text(report, "display"), "voodoo");
    json_decref(report);
    assert_scene_moves("a.png", "b.png", 640, 480, 16);

    Tape sound = tape_load("sound.wav");
    Span last_second = {(double)sound.count / Z486XL_SOUND_HZ - 1.01, 1};
    double level = attenuated(16384, 8) / 2;
    assert_near(tape_tone(sound, LEFT, last_second, SHOP_MUSIC_HZ), level, level / 10);
    free(sound.frames);
}

static void a_failed_games_message_stays_on_the_screen(UNUSED void **state)
{
    pack_freedos();
    make_playable_shop();
    write_scratch("shop/TOMBRAID/TOMBno3Dfx.EXE", "\xB0\x01\xCD\x29\xC3", 5); /* prints a face */
    MUST("rm shop/glide2x_emu.ovl && " MKDISK "shop > said");
    write_text("script", "wait-text C:\\TOMBRAID> 9s\nwait 1s\nprint-text\n"
                         "type \"software\\n\"\nwait-text ☺ 2s\n");
    Run run = shell(PLAY(2) "\"");
    assert_done(run);
    assert_contains(run.out, "Fatal error: unable to load DLL.\nType PLAY");
    assert_contains(run.out, "needs 3dfx's own GLIDE2X.OVL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(each_kind_of_disk_boots_with_its_drivers_and_keeps_writes,
                               start_afresh),
        cmocka_unit_test_setup(blaster_describes_a_pro_when_the_card_is_one, start_afresh),
        cmocka_unit_test_setup(without_a_cd_drive_nothing_complains, start_afresh),
        cmocka_unit_test_setup(ems_is_there_if_it_is_asked_for, start_afresh),
        cmocka_unit_test_setup(format_makes_a_floppy_of_a_blank_image, start_afresh),
        cmocka_unit_test_setup(the_alias_of_a_long_folder_is_printed, start_afresh),
        cmocka_unit_test_setup(the_boards_roms_boot_it, start_afresh),
        cmocka_unit_test_setup(each_kind_of_disk_boots_in_qemu, start_afresh),
        cmocka_unit_test_setup(the_kernel_may_be_moved_and_fragmented_but_not_lost, start_afresh),
        cmocka_unit_test_setup(a_shops_folder_ends_in_glide_drawing_to_cd_music, start_afresh),
        cmocka_unit_test_setup(a_failed_games_message_stays_on_the_screen, start_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
