#include "disks.h"

#include <stdlib.h>

#include "media/discs.h"

int start_afresh(UNUSED void **state)
{
    MUST("rm -rf ./* && mkdir dos && for name in KERNEL.SYS COMMAND.COM HIMEMX.EXE UDVD2.SYS "
         "SHSUCDX.COM CTMOUSE.EXE; do printf $name > dos/$name; done");
    return 0;
}

void assert_disk_is_sound(void)
{
    need_program("fsck.fat");
    Run run =
        shell("PATH=\"$PATH:/usr/sbin:/sbin\"; rm -f volume && dd if=disk.img of=volume "
              "bs=64K iflag=skip_bytes skip=32256 conv=sparse status=none &&"
              "fsck.fat -n volume > verdict; status=$?; tail -n +2 verdict | grep -v ' clusters$';"
              "rm volume verdict; exit $status");
    assert_done(run);
    assert_string_equal(run.out, "");
}

Run disk_file(const char *path)
{
    need_program("mtype");
    return shell(MTOOLS "mtype -i " PARTITION " '::%s'", path);
}

void assert_disk_has(const char *path, const char *contents)
{
    Run run = disk_file(path);
    assert_done(run);
    assert_string_equal(run.out, contents);
}

void assert_nothing_written(Run run, const char *file, const char *cause)
{
    assert_refused(run, file, cause);
    assert_string_equal(shell("ls -A | grep '^disk\\.'").out, "");
}

void need_zips(void)
{
    need_program("zip");
    if (strstr(shell("printf 'PK\\3\\4' > probe; z486xl mkdisk probe.img --dos probe").err,
               "without libarchive"))
        skip_because("needs a build with libarchive");
}

void make_shop_folder(void)
{
    MUST("mkdir -p shop/TOMBRAID shop/TOMBENG shop/SHADERS && cd shop && : > dosbox.exe &&"
         "printf 3dfx > TOMBRAID/tomb.exe && printf software > TOMBRAID/TOMBno3Dfx.EXE &&"
         "printf 'C:\\\\ELSEWHERE' > TOMBPATH.TXT");
    write_text("shop/glide2x.ovl", STUB_OVERLAY);
    write_text("shop/glide2x_emu.ovl", REAL_OVERLAY);
    write_text("shop/TOMBRAID/HMISET.CFG", HMISET("7", "1", "0x220"));
}

void make_playable_shop(void)
{
    enum { MUSIC_SECONDS = 41 };
    need_program("xorriso");
    need_program("nasm");
    make_shop_folder();
    MUST("mkdir -p disc/DATA && : > disc/DATA/LEVEL1.PHD && xorriso -as mkisofs -o game.iso disc &&"
         "nasm -o shop/TOMBRAID/tomb.exe '%s/tests/mkdisk/stand_in.asm'",
         SOURCE_DIR);
    Bytes iso;
    assert_true(file_read(scratch_path("game.iso").text, 1 << 24, &iso, &(Error){0}));
    make_shop_disc(iso.data, iso.size / CD_DATA_BYTES);
    free(iso.data);
    write_sound_file("10.mp3", SOUND_MP3, CD_FRAME_HZ, SHOP_MUSIC_HZ, MUSIC_SECONDS * CD_FRAME_HZ);
    MUST("mv GAME.* *.mp3 shop");
}
