#include "dos/dos.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/alloc.h"

void need_command(const char *command, const char *package)
{
    if (shell(WITH_SBIN "command -v %s", command).status != 0)
        skip_because("needs the package %s", package);
}

void make_dos_disk(const char *config, const char *autoexec)
{
    Path dos = software_path("freedos");
    need_command("mcopy", "mtools");
    write_text("config", config);
    write_text("autoexec", autoexec);
    write_text("mtoolsrc", "drive c: file=\"disk.img\" partition=1\n");
    /* 130 cylinders are just enough for FAT32, which is what the boot sector reads. */
    assert_done(
        shell("set -e; dos='%s'; export MTOOLSRC=mtoolsrc\n"
              "rm -f disk.img; truncate -s $((130 * 16 * 63 * 512)) disk.img\n"
              "cat \"$dos/MBR.BIN\" >mbr; truncate -s 512 mbr\n"
              "mpartition -I -B mbr c:; mpartition -c -a -T 0x0c -t 130 -h 16 -s 63 -b 63 c:\n"
              "mformat -i " DOS_PARTITION " -F -c 1 -B \"$dos/BOOT.BSS\" -H 63 -h 16 -s 63"
              " -T $((130 * 16 * 63 - 63)) ::\n"
              "printf 'SWITCHES=/F\\nFILES=30\\n' | cat - config >CONFIG.SYS\n"
              "echo '@ECHO OFF' | cat - autoexec >AUTOEXEC.BAT\n"
              "mcopy -t -i " DOS_PARTITION " CONFIG.SYS AUTOEXEC.BAT ::\n"
              "mcopy -i " DOS_PARTITION " \"$dos\"/*.SYS \"$dos\"/*.COM \"$dos\"/*.EXE ::",
              dos.text));
}

void make_program_disk(const char *folder, const char *command)
{
    Path files = software_path(folder);
    char *autoexec = alloc_printf("CD %s\n%s\n", folder, command);
    make_dos_disk(WITH_XMS, autoexec);
    free(autoexec);
    assert_done(shell("mcopy -s -i " DOS_PARTITION " '%s' ::", files.text));
}

Path board_roms(void)
{
    Path options;
    int length =
        snprintf(options.text, sizeof options.text, "--bios '%s' --vga-bios '%s'",
                 software_path("board/boot0.rom").text, software_path("board/boot1.rom").text);
    assert_in_range(length, 1, sizeof options.text - 1);
    return options;
}

Run run_script(const char *options, const char *script)
{
    write_text("script", script);
    Run run = shell("z486xl --headless --timing fast --script script %s", options);
    assert_done(run);
    return run;
}

Frame load_picture(const char *name, unsigned width, unsigned height)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, scratch_path(name).text));
    assert_int_equal(image.width, width);
    assert_int_equal(image.height, height);
    image.format = PNG_FORMAT_BGRA;
    uint32_t *pixels = alloc_zeroed(PNG_IMAGE_SIZE(image));
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    for (unsigned i = 0; i < width * height; i++)
        pixels[i] = bits(pixels[i], 23, 0);
    return (Frame){.width = width, .height = height, .pixels = pixels};
}

void free_picture(Frame picture)
{
    free((void *)picture.pixels);
}

void assert_picture_is(const char *name, unsigned width, unsigned height, uint32_t crc)
{
    Frame picture = load_picture(name, width, height);
    assert_int_equal(crc32_z(0, (const Bytef *)picture.pixels, sizeof(uint32_t) * width * height),
                     crc);
    free_picture(picture);
}

static unsigned count_colours(Frame picture)
{
    bool *seen = alloc_zeroed(1 << 24);
    unsigned colours = 0;
    for (unsigned i = 0; i < picture.width * picture.height; i++) {
        colours += !seen[picture.pixels[i]];
        seen[picture.pixels[i]] = true;
    }
    free(seen);
    return colours;
}

void assert_scene_moves(const char *before, const char *after, unsigned width, unsigned height,
                        unsigned colours)
{
    Frame first = load_picture(before, width, height), second = load_picture(after, width, height);
    unsigned pixels = width * height, changed = 0;
    for (unsigned i = 0; i < pixels; i++)
        changed += first.pixels[i] != second.pixels[i];
    assert_in_range(count_colours(first), colours, pixels);
    assert_in_range(count_colours(second), colours, pixels);
    assert_in_range(changed, pixels / 10, pixels);
    free_picture(first);
    free_picture(second);
}
