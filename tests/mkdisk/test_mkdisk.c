/* New disks: their files, their DOS, and what is refused. */
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "disks.h"

static void the_boot_code_is_what_its_sources_build(UNUSED void **state)
{
    need_program("nasm");
    MUST("mkdir built && '%s/roms/dos/build' built && for file in '%s'/roms/dos/*.bin; do "
         "cmp \"$file\" \"built/${file##*/}\" || exit; done",
         SOURCE_DIR, SOURCE_DIR);
}

static void every_size_is_sound_and_mtools_reads_it(UNUSED void **state)
{
    static const char *const shapes[][2] = {
        {"", "FAT16"},           {"--size 3", "FAT16"},   {"--size 32", "FAT16"},
        {"--size 504", "FAT16"}, {"--size 505", "FAT32"}, {"--size 33 --fat 32", "FAT32"},
    };
    need_program("mcopy");
    MUST("mkdir -p game/empty 'game/Saved games/één' && seq 99999 > game/numbers.txt &&"
         ": > game/NONE && for n in $(seq 40); do seq $n > \"game/Saved games/slot number $n\"; "
         "done");
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        MUST(MKDISK "game/ --force %s", shapes[i][0]);
        assert_disk_is_sound();
        assert_contains(shell("minfo -i " PARTITION).out, shapes[i][1]);
        MUST("rm -rf out; mkdir out && " MTOOLS "mcopy -s -i " PARTITION " ::game out &&"
             "diff -r game out/game");
    }
    MUST("rm disk.img");
    assert_nothing_written(shell(MKDISK "--size 2"), "disk.img", "FAT16 takes 3 to 2047");
    assert_nothing_written(shell(MKDISK "--size 2100 --fat 16"), "disk.img", "cannot be 2100 MB");
    assert_nothing_written(shell(MKDISK "--size 32 --fat 32"), "disk.img", "FAT32 33 or more");
}

static void aliases_are_those_that_windows_gives(UNUSED void **state)
{
    static const char *const names[][2] = {
        {"TOMBno3Dfx.EXE", "TOMBNO~1.EXE"}, {"tomb.exe", "TOMB.EXE"},
        {"a b.c.html", "ABC~1.HTM"},        {".profile", "PROFIL~1"},
        {"x+y[1].txt", "X_Y_1_~1.TXT"},     {"LONGNA~1.TXT", "LONGNA~1.TXT"},
        {"long name.txt", "LONGNA~2.TXT"},  {"picture 09.png", "PICTUR~9.PNG"},
        {"picture 10.png", "PICTU~10.PNG"}, {"picture 11.png", "PICTU~11.PNG"},
        {"日本.txt", "__~1.TXT"},
    };
    MUST("mkdir f && for n in 1 2 3 4 5 6 7 8; do : > \"f/picture 0$n.png\"; done");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        MUST("printf '%s' > 'f/%s'", names[i][0], names[i][0]);
    MUST(MKDISK "f/.");
    assert_disk_is_sound();
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_disk_has(names[i][1], names[i][0]);
}

static void the_same_files_make_the_same_disk(UNUSED void **state)
{
    MUST(MKDISK "--size 8 && mv disk.img first.img && " MKDISK
                "--size 8 && cmp disk.img first.img");
}

static void the_start_up_files_load_what_is_not_left_out(UNUSED void **state)
{
    MUST(MKDISK "--run 'CD GAME' --run GO");
    assert_contains(disk_file("CONFIG.SYS").out, "IFCD.SYS C:\\DOS\\UDVD2.SYS /D:CD1\r\n");
    assert_contains(disk_file("AUTOEXEC.BAT").out, "CTMOUSE\r\nCD GAME\r\nGO\r\n");
    MUST("rm dos/UDVD2.SYS dos/CTMOUSE.EXE && " MKDISK "--force --without cd --without mouse");
    assert_null(strstr(disk_file("CONFIG.SYS").out, "CD1"));
    assert_null(strstr(disk_file("AUTOEXEC.BAT").out, "CD1"));
    assert_null(strstr(disk_file("AUTOEXEC.BAT").out, "CTMOUSE"));

    Run own = shell("printf mine > config.sys && " MKDISK "--force --without cd --without mouse "
                    "config.sys");
    assert_contains(own.err, "config.sys: takes the place");
    assert_disk_has("CONFIG.SYS", "mine");
}

static void dos_is_found_in_packages_images_and_folders(UNUSED void **state)
{
    need_zips();
    need_program("mformat");
    MUST("mkdir -p p/bin/old downloads more/Deep && printf 386 > p/bin/kernl386.sys &&"
         "printf 86 > p/bin/KERNL86.SYS && printf old > p/bin/old/kernl386.sys &&"
         "(cd p && zip -qr ../downloads/Kernel.ZIP bin) && zip -qj himemx dos/HIMEMX.EXE &&"
         "mformat -C -f 1440 -i floppy :: && mcopy -i floppy dos/COMMAND.COM himemx.zip :: &&"
         "printf xcdrom > more/Deep/xCdRom.sys && printf later > more/command.com &&"
         "zip -qj drivers.zip dos/SHSUCDX.COM && mv drivers.zip drivers.bin");
    MUST(ON_DISK "--dos downloads --dos floppy --dos more --dos drivers.bin --dos dos/CTMOUSE.EXE");
    assert_disk_has("KERNEL.SYS", "386");
    assert_disk_has("COMMAND.COM", "COMMAND.COM");
    assert_disk_has("DOS/HIMEMX.EXE", "HIMEMX.EXE");
    assert_disk_has("DOS/XCDROM.SYS", "xcdrom");
    assert_disk_has("DOS/SHSUCDX.COM", "SHSUCDX.COM");
    assert_contains(disk_file("CONFIG.SYS").out, "XCDROM.SYS");
}

static void a_missing_part_is_named_with_its_package(UNUSED void **state)
{
    assert_nothing_written(shell(ON_DISK), "KERNEL.SYS (kernel.zip)", "COMMAND.COM (freecom.zip)");
    assert_nothing_written(shell("rm dos/SHSUCDX.COM; " MKDISK), "SHSUCDX.COM (shsucdx.zip)",
                           "--without cd");
    assert_nothing_written(shell("touch shsucdx.zip; " MKDISK "shsucdx.zip"), "SHSUCDX.COM",
                           "shsucdx.zip has no --dos before it");
    assert_nothing_written(shell("echo '<html>' > dos/shsucdx.zip; " MKDISK), "dos/shsucdx.zip",
                           "not a zip file");
    assert_nothing_written(shell(MKDISK "--dos nowhere"), "nowhere", "No such file");
}

static void a_damaged_zip_is_not_believed(UNUSED void **state)
{
    need_zips();
    MUST("printf 0123456789 > dos/KERNEL.SYS && zip -qj0m k.zip dos/KERNEL.SYS");
    assert_nothing_written(shell("head -c 90 k.zip > cut.zip; " MKDISK "--dos cut.zip"), "cut.zip",
                           "truncated");
    assert_nothing_written(shell("sed -i s/3456/6543/ k.zip; " MKDISK "--dos k.zip"),
                           "k.zip/KERNEL.SYS", "CRC");
}

static void what_fat_cannot_hold_is_refused(UNUSED void **state)
{
    static const char *const cases[][3] = {
        {": > 'f/what?'", "f/what?", "cannot hold"},
        {": > f/end.", "f/end.", "end in a dot"},
        {": > f/aux.c", "f/aux.c", "device"},
        {": > \"f/$(printf 'caf\\351')\"", "f/caf", "UTF-8"},
        {": > f/Read.me; : > f/READ.ME", "f/Read.me", "same name as f/READ.ME"},
        {"mkfifo f/pipe", "f/pipe", "not an ordinary file"},
        {"ln -s gone f/link", "f/link", "No such file"},
        {"ln -s . f/loop", "f/loop", "link to a folder that it is in"},
        {"truncate -s 4G f/huge", "f/huge", "4 GiB"},
        {"truncate -s 9M f/large", "f/large", "the disk is full"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_nothing_written(shell("rm -rf f; mkdir f; %s; " MKDISK "--size 8 f", cases[i][0]),
                               cases[i][1], cases[i][2]);
    assert_nothing_written(shell("for n in $(seq 520); do : > f/$n; done; " MKDISK "f/*"), "",
                           "root folder is full");
    assert_nothing_written(shell("ulimit -f 100; " MKDISK), "disk.img", "too large");
}

static void a_disk_is_replaced_only_by_force_and_never_in_use(UNUSED void **state)
{
    MUST(MKDISK "--size 4 && cp disk.img before");
    assert_refused(shell(MKDISK), "disk.img", "--force");
    assert_refused(shell(MKDISK "--force absent"), "absent", "No such file");
    int holder = open(scratch_path("disk.img").text, O_RDONLY | O_CLOEXEC);
    assert_int_equal(flock(holder, LOCK_SH), 0);
    assert_refused(shell(MKDISK "--force"), "disk.img", "in use");
    assert_refused(shell(ON_DISK "--add before"), "disk.img", "in use");
    close(holder);
    MUST("cmp disk.img before && rm before && " MKDISK "--force .");
    assert_int_not_equal(disk_file("disk.img").status, 0);
}

static void force_replaces_only_a_disk_and_its_settings(UNUSED void **state)
{
    static const char *const others[] = {"echo notes", "yes | head -c 4096", "yes MZ | head -c 512",
                                         "head -c 512 /dev/zero; yes | head -c 512"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        MUST("(%s) > disk.img; cp disk.img before", others[i]);
        assert_refused(shell(MKDISK "--force"), "disk.img", "replace");
        MUST("cmp disk.img before");
    }
    MUST(": > disk.img && " MKDISK "--force && rm disk.img && truncate -s 9G disk.img && " MKDISK
         "--force --size 4");

    MUST("head -c 752640 /dev/zero > t.bin && printf '[boot]\\nshell=progman.exe\\n' > disk.ini &&"
         "printf 'FILE t.bin BINARY\\nTRACK 1 AUDIO\\nINDEX 1 0:0:0\\n' > t.cue && cp disk.img "
         "before");
    assert_refused(shell(MKDISK "--force --cd t.cue"), "disk.ini", "not a z486xl settings file");
    assert_refused(shell("z486xl mkdisk t.bin --dos dos --force --cd t.cue"), "t.bin",
                   "overwritten");
    MUST("cmp disk.img before && grep -q progman disk.ini && rm disk.ini && " MKDISK
         "--force --cd t.cue && " MKDISK "--force --cd t.cue");
}

static void force_replaces_no_input(UNUSED void **state)
{
    MUST(MKDISK "--size 4 && cp disk.img before && mkdir only && ln disk.img only/same.img");
    assert_refused(shell(ON_DISK "--force --dos disk.img"), "disk.img", "is an input");
    assert_refused(shell(MKDISK "--force only/same.img"), "disk.img", "is an input");
    assert_refused(shell(ON_DISK "--force --dos only"), "--dos", "missing");
    MUST("cmp disk.img before");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_boot_code_is_what_its_sources_build, start_afresh),
        cmocka_unit_test_setup(every_size_is_sound_and_mtools_reads_it, start_afresh),
        cmocka_unit_test_setup(aliases_are_those_that_windows_gives, start_afresh),
        cmocka_unit_test_setup(the_same_files_make_the_same_disk, start_afresh),
        cmocka_unit_test_setup(the_start_up_files_load_what_is_not_left_out, start_afresh),
        cmocka_unit_test_setup(dos_is_found_in_packages_images_and_folders, start_afresh),
        cmocka_unit_test_setup(a_missing_part_is_named_with_its_package, start_afresh),
        cmocka_unit_test_setup(a_damaged_zip_is_not_believed, start_afresh),
        cmocka_unit_test_setup(what_fat_cannot_hold_is_refused, start_afresh),
        cmocka_unit_test_setup(a_disk_is_replaced_only_by_force_and_never_in_use, start_afresh),
        cmocka_unit_test_setup(force_replaces_only_a_disk_and_its_settings, start_afresh),
        cmocka_unit_test_setup(force_replaces_no_input, start_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
