/* The modes that each video BIOS offers, and the option ROM that mends the free BIOS images. */
#include "dos/dos.h"

typedef struct Mode {
    unsigned number, width, height, pixel_bytes;
} Mode;

static const Mode standard_modes[] = {
    {0x04, 320, 200, 0}, {0x06, 640, 200, 0}, {0x0D, 320, 200, 0}, {0x0E, 640, 200, 0},
    {0x10, 640, 350, 0}, {0x11, 640, 480, 0}, {0x12, 640, 480, 0}, {0x13, 320, 200, 0},
};

static void check_modes(const char *roms, const Mode *modes, size_t count)
{
    need_command("nasm", "nasm");
    for (const Mode *mode = modes; mode < modes + count; mode++) {
        print_message("mode %X\n", mode->number);
        assert_done(shell(
            "nasm -DMODE=%u -DWIDTH=%u -DHEIGHT=%u -DPIXEL_BYTES=%u -o mode.img '" SOURCE_DIR
            "/tests/dos/last_pixel.asm' && truncate -s 504K mode.img && "
            "z486xl --headless --timing fast --stop-after 6s --screenshot mode.png %s mode.img",
            mode->number, mode->width, mode->height, mode->pixel_bytes, roms));
        Frame picture = load_picture("mode.png", mode->width, mode->height);
        unsigned last = mode->width * mode->height - 1, first_lit = 0;
        while (first_lit < last && picture.pixels[first_lit] == 0)
            first_lit++;
        assert_int_equal(first_lit, last);
        assert_int_equal(picture.pixels[last], 0xFFFFFF);
        free_picture(picture);
    }
}

static void the_free_bios_sets_standard_and_vesa_modes(UNUSED void **state)
{
    static const Mode vesa_modes[] = {
        {0x100, 640, 400, 1}, {0x101, 640, 480, 1},  {0x103, 800, 600, 1}, {0x105, 1024, 768, 1},
        {0x110, 640, 480, 2}, {0x117, 1024, 768, 2}, {0x112, 640, 480, 3}, {0x144, 1024, 768, 4},
    };
    need_bios();
    check_modes("", standard_modes, COUNT_OF(standard_modes));
    check_modes("", vesa_modes, COUNT_OF(vesa_modes));
}

static void the_boards_bios_sets_standard_et4000_and_vesa_modes(UNUSED void **state)
{
    static const Mode extended_modes[] = {
        {0x29, 800, 600, 0},  {0x2E, 640, 480, 0},  {0x30, 800, 600, 0},   {0x38, 1024, 768, 0},
        {0x101, 640, 480, 1}, {0x103, 800, 600, 1}, {0x105, 1024, 768, 1}, {0x111, 640, 480, 2},
    };
    Path roms = board_roms();
    check_modes(roms.text, standard_modes, COUNT_OF(standard_modes));
    check_modes(roms.text, extended_modes, COUNT_OF(extended_modes));
}

static void the_option_rom_mends_the_free_bios_images(UNUSED void **state)
{
    need_bios();
    need_command("nasm", "nasm");
    Run run = shell("nasm -o calls.img '" SOURCE_DIR
                    "/tests/dos/bios_calls.asm' && truncate -s 504K calls.img && "
                    "echo joystick 20000 -20000 2 | z486xl --headless --joystick --script - "
                    "--stop-on-halt --stop-after 6s --port-log log calls.img && "
                    "awk '$2 == \"e9\" { print $3 }' log | xargs");
    assert_done(run);
    assert_string_equal(run.out, "56 01 01 01 2e 09 0b 0b 00 5a 01 d0 01 01\n");
}

static void the_checked_in_option_rom_is_what_its_source_builds(UNUSED void **state)
{
    need_command("nasm", "nasm");
    assert_done(shell("nasm -o shim.bin '" SOURCE_DIR
                      "/roms/shim/shim.asm' && cmp shim.bin '" SOURCE_DIR "/roms/shim/shim.bin'"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_free_bios_sets_standard_and_vesa_modes),
        cmocka_unit_test(the_boards_bios_sets_standard_et4000_and_vesa_modes),
        cmocka_unit_test(the_option_rom_mends_the_free_bios_images),
        cmocka_unit_test(the_checked_in_option_rom_is_what_its_source_builds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
