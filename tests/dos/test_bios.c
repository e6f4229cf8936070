/* The modes that each video BIOS offers, and the ROMs in saved states. */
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

static void the_built_in_bios_sets_standard_and_vesa_modes(UNUSED void **state)
{
    static const Mode vesa_modes[] = {
        {0x100, 640, 400, 1}, {0x101, 640, 480, 1},  {0x103, 800, 600, 1}, {0x105, 1024, 768, 1},
        {0x110, 640, 480, 2}, {0x117, 1024, 768, 2}, {0x112, 640, 480, 3}, {0x124, 1024, 768, 4},
    };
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

static void a_state_runs_on_with_its_roms_when_their_files_are_gone(UNUSED void **state)
{
    write_echo_rom();
    assert_done(
        shell("cp '" SOURCE_DIR "/roms/vga_bios/vga_bios.bin' video.rom && z486xl --bios echo.rom "
              "--vga-bios video.rom --headless --stop-after 10ms --save-state saved && rm *.rom"));
    Run run = run_script("--load-state saved --port-log log", "key a\nwait 20ms\nquit\n");
    assert_contains(run.err, "saved with other ROMs");
    assert_string_equal(shell("cut -f3 log | xargs").out, "1e 9e\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_built_in_bios_sets_standard_and_vesa_modes),
        cmocka_unit_test(the_boards_bios_sets_standard_et4000_and_vesa_modes),
        cmocka_unit_test(a_state_runs_on_with_its_roms_when_their_files_are_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
