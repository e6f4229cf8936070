/* Our video BIOS against VBE 2.0. */
#include "vga/video_bios.h"

#include <stdlib.h>

#include "base/alloc.h"

enum { SUCCESS = 0x004F, WINDOW = 0xA0000, LINEAR = 0x4000, KEEP_MEMORY = 0x8000 };

/* Offsets in a mode's information. */
enum {
    ATTRIBUTES = 0x00,
    WINDOW_FUNCTION = 0x0C,
    PITCH = 0x10,
    WIDTH = 0x12,
    HEIGHT = 0x14,
    DEPTH = 0x19,
    FURTHER_PAGES = 0x1D,
    RED_BITS = 0x1F,
    RED_POSITION = 0x20,
    LINEAR_ADDRESS = 0x28,
};
enum { IS_GRAPHICS = 0x10, HAS_LINEAR_BUFFER = 0x80 };

#define VBE(bios, ...) succeed(INT10(bios, __VA_ARGS__))

static Call succeed(Call result)
{
    assert_int_equal(result.ax, SUCCESS);
    return result;
}

static void poke(VideoBios *bios, uint32_t address, uint32_t value, unsigned bytes)
{
    for (unsigned i = 0; i < bytes; i++) {
        uint8_t byte = (uint8_t)(value >> 8 * i);
        memory_dma_write(&bios->machine->board->memory, address + i, &byte, 1);
    }
}

static uint8_t peek(VideoBios *bios, uint32_t address)
{
    uint8_t byte;
    memory_dma_read(&bios->machine->board->memory, address, &byte, 1);
    return byte;
}

static void the_controller_describes_itself_in_the_room_it_is_given(void **state)
{
    VideoBios *bios = *state;
    memset(bios->buffer, 0xEE, 1024);
    VBE(bios, 0x4F00);
    assert_memory_equal(bios->buffer, "VESA\x00\x02", 6);
    assert_int_equal(load_le16(bios->buffer + 0x12), 64);
    assert_int_equal(bios->buffer[256], 0xEE);

    memcpy(bios->buffer, "VBE2", 4);
    VBE(bios, 0x4F00);
    assert_ptr_equal(video_bios_follow(bios, bios->buffer + 6), bios->buffer + 256);
    assert_string_equal((char *)bios->buffer + 256, "z486xl video BIOS");
    assert_int_equal(bios->buffer[512], 0xEE);
}

/* Writes a red pixel through the linear buffer, and two characters through the BIOS. */
static void check_graphics_mode(VideoBios *bios, const uint8_t *mode)
{
    unsigned width = load_le16(mode + WIDTH), height = load_le16(mode + HEIGHT);
    unsigned depth = mode[DEPTH], bytes = (depth + 7) / 8, pitch = load_le16(mode + PITCH);
    assert_in_range((mode[FURTHER_PAGES] + 1U) * pitch * height, 1, VGA_PACKED_BYTES);
    if (mode[ATTRIBUTES] & HAS_LINEAR_BUFFER) {
        uint32_t red = depth == 8 ? 40 : ((1U << mode[RED_BITS]) - 1) << mode[RED_POSITION];
        poke(bios, load_le32(mode + LINEAR_ADDRESS) + pitch * height - bytes, red, bytes);
    }
    unsigned last_row = bios->ram[BDA_START + 0x84], lines = bios->ram[BDA_START + 0x85];
    INT10(bios, 0x0200, .dx = (uint16_t)(last_row << 8 | 1));
    INT10(bios, 0x0EDB, 15);
    INT10(bios, 0x0900 | 'R', 15, 1);
    assert_int_equal(INT10(bios, 0x0800).ax & 0xFF, 'R');
    INT10(bios, 0x0601, 0x0F00, 0x0100, (uint16_t)(last_row << 8 | 9));

    Frame frame = video_bios_picture(bios);
    assert_int_equal(frame.width, width);
    assert_int_equal(frame.height, height);
    if (mode[ATTRIBUTES] & HAS_LINEAR_BUFFER)
        assert_int_equal(frame.pixels[width * height - 1], 0xFF0000);
    const uint32_t *row = frame.pixels + (last_row - 1) * lines * width;
    for (unsigned x = 0; x < 16; x++)
        assert_int_equal(row[x], x < 8 ? 0 : 0xFFFFFF);
    assert_int_equal(row[lines * width + 79], 0xFFFFFF);
    assert_int_equal(row[lines * width + 80], 0);
}

static void every_listed_mode_is_as_it_is_described(void **state)
{
    VideoBios *bios = *state;
    VBE(bios, 0x4F00);
    unsigned count = 0;
    const uint8_t *list = video_bios_follow(bios, bios->buffer + 0x0E), *mode = bios->buffer;
    for (uint16_t number; (number = load_le16(list)) != 0xFFFF; list += 2, count++) {
        VBE(bios, 0x4F01, .cx = number);
        uint16_t request = mode[ATTRIBUTES] & HAS_LINEAR_BUFFER ? number | LINEAR : number;
        VBE(bios, 0x4F02, request);
        assert_int_equal(VBE(bios, 0x4F03).bx, request);
        assert_int_equal(VBE(bios, 0x4F06, 1).bx, load_le16(mode + PITCH));
        if (mode[ATTRIBUTES] & IS_GRAPHICS)
            check_graphics_mode(bios, mode);
        else
            assert_int_equal(vga_text_rows(bios->vga), load_le16(mode + HEIGHT));
    }
    assert_int_equal(count, 54);
    assert_int_equal(INT10(bios, 0x4F01, .cx = 0x107).ax, 0x014F);
    assert_int_equal(INT10(bios, 0x4F02, 0x107).ax, 0x014F);
    assert_int_equal(INT10(bios, 0x4F02, 0x102 | LINEAR).ax, 0x014F);
    VBE(bios, 0x4F02, 3);
    assert_int_equal(video_bios_picture(bios).width, 720);
    assert_int_equal(peek(bios, MEMORY_LFB_START), 0xFF);
}

static void the_window_moves_by_interrupt_and_by_far_call(void **state)
{
    VideoBios *bios = *state;
    VBE(bios, 0x4F01, .cx = 0x101);
    VBE(bios, 0x4F02, 0x101);
    uint8_t far_call[5] = {0x9A};
    memcpy(far_call + 1, bios->buffer + WINDOW_FUNCTION, 4);
    for (uint16_t bank = 0; bank < 64; bank++) {
        poke(bios, MEMORY_LFB_START + bank * 0x10000U + 5, bank + 1U, 1);
        succeed(video_bios_run(bios, far_call, sizeof far_call, (Call){.dx = bank}));
        assert_int_equal(peek(bios, WINDOW + 5), bank + 1);
        assert_int_equal(VBE(bios, 0x4F05, 0x0100).dx, bank);
        VBE(bios, 0x4F05, .dx = 63 - bank);
        assert_int_equal(video_bios_run(bios, far_call, sizeof far_call, (Call){.bx = 0x0100}).dx,
                         63 - bank);
    }
    assert_int_equal(INT10(bios, 0x4F05, .dx = 64).ax, 0x014F);

    VBE(bios, 0x4F02, 0x111 | KEEP_MEMORY);
    assert_int_equal(peek(bios, WINDOW + 5), 1);
    VBE(bios, 0x4F02, 0x101);
    assert_int_equal(peek(bios, WINDOW + 5), 0);
}

static void the_display_starts_at_any_pixel_of_a_longer_line(void **state)
{
    static const uint16_t modes[] = {0x101, 0x102, 0x105, 0x111, 0x112, 0x122};
    VideoBios *bios = *state;
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        uint16_t pixels = modes[i] == 0x102 ? 832 : 1104;
        VBE(bios, 0x4F02, modes[i]);
        assert_int_equal(VBE(bios, 0x4F06, 0, pixels - 3).cx, pixels);
        INT10(bios, 0x0C0F, 0, 13, 21);
        VBE(bios, 0x4F07, 0, 13, 21);
        Call start = VBE(bios, 0x4F07, 1);
        assert_int_equal(start.cx, 13);
        assert_int_equal(start.dx, 21);
        assert_int_equal(video_bios_picture(bios).pixels[0], 0xFFFFFF);

        Call longest = VBE(bios, 0x4F06, 3);
        assert_int_equal(VBE(bios, 0x4F06, 2, longest.bx).cx, longest.cx);
        assert_int_equal(INT10(bios, 0x4F06, 2, longest.bx + 1).ax, 0x024F);
        assert_int_equal(INT10(bios, 0x4F07, 0, 0, longest.dx).ax, 0x014F);
    }
}

static void a_flip_during_retrace_returns_with_the_new_page_showing(void **state)
{
    VideoBios *bios = *state;
    VBE(bios, 0x4F02, 0x101);
    for (uint16_t page = 1; page < 6; page++) {
        VBE(bios, 0x4F07, 0x80, 0, 480 * page);
        assert_int_equal(bios->vga->beam.start_address, 640 * 480 * page);
        if (page > 1)
            assert_in_range(bios->clocks, 15 * CLOCKS_PER_MS, 18 * CLOCKS_PER_MS);
    }
}

static void the_dac_has_eight_bits_until_the_next_mode_set(void **state)
{
    VideoBios *bios = *state;
    VBE(bios, 0x4F02, 0x101);
    assert_int_equal(VBE(bios, 0x4F08, 0x0A00).bx, 0x0800);
    store_le32(bios->buffer, 0xC18243);
    VBE(bios, 0x4F09, 0x80, 1, 0);
    assert_int_equal(video_bios_picture(bios).pixels[0], 0xC18243);
    VBE(bios, 0x4F09, 1, 1, 0, .di = 8);
    assert_int_equal(load_le32(bios->buffer + 8), 0xC18243);
    assert_int_equal(INT10(bios, 0x4F09, 0, 2, 255).ax, 0x014F);

    VBE(bios, 0x4F02, 0x101);
    assert_int_equal(VBE(bios, 0x4F08, 1).bx, 0x0601);
    VBE(bios, 0x4F02, 0x111);
    assert_int_equal(INT10(bios, 0x4F08, 0x0800).ax, 0x034F);
}

static void a_saved_state_brings_a_mode_back(void **state)
{
    VideoBios *bios = *state;
    VBE(bios, 0x4F02, 0x114);
    VBE(bios, 0x4F06, 0, 1000);
    VBE(bios, 0x4F07, 0, 8, 9);
    VBE(bios, 0x4F05, .dx = 20);
    INT10(bios, 0x0C0F, 0, 8, 9);
    VBE(bios, 0x4F04, 0, 15, 1);
    INT10(bios, 0x0003);
    VBE(bios, 0x4F04, 0, 15, 2);
    assert_int_equal(VBE(bios, 0x4F03).bx, 0x114);
    assert_int_equal(VBE(bios, 0x4F05, 0x0100).dx, 20);
    assert_int_equal(video_bios_picture(bios).pixels[0], 0xFFFFFF);
}

static void tsengs_calls_set_direct_colour(void **state)
{
    VideoBios *bios = *state;
    assert_int_equal(INT10(bios, 0x10F0, 0x2E).ax, 0x0010);
    assert_int_equal(VBE(bios, 0x4F03).bx, 0x110);
    assert_int_equal(INT10(bios, 0x10F2, 2).bx, 2);
    assert_int_equal(VBE(bios, 0x4F03).bx, 0x111);
    assert_int_equal(INT10(bios, 0x10F0, 0x2EFF).ax, 0x0010);
    assert_int_equal(VBE(bios, 0x4F03).bx, 0x112);
    assert_int_equal(INT10(bios, 0x10F0, 0x12).ax, 0x10F0);
}

static Bytes assemble_protected_caller(void)
{
    Path output = scratch_path("protected_vbe.bin");
    char *command =
        alloc_printf("nasm -o '%s' '" SOURCE_DIR "/tests/vga/protected_vbe.asm'", output.text);
    int status = system(command); // NOLINT(cert-env33-c)
    free(command);
    if (status != 0)
        skip_because("needs nasm");
    Bytes code;
    Error error;
    if (!file_read(output.text, 1024, &code, &error))
        fail_msg("%s", error.message);
    return code;
}

static void the_32_bit_interface_works(void **state)
{
    static const struct {
        uint16_t mode;
        uint32_t address; /* of pixel 8 in line 500 */
    } starts[] = {{0x101, 80002}, {0x104, 64001}, {0x111, 160004}, {0x112, 240006}};
    VideoBios *bios = *state;
    Bytes code = assemble_protected_caller();
    Call table = VBE(bios, 0x4F0A);
    uint16_t routines[3];
    for (size_t i = 0; i < COUNT_OF(routines); i++)
        routines[i] = table.di + load_le16(video_bios_at(bios, table.es, table.di) + 2 * i);

    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        VBE(bios, 0x4F02, starts[i].mode);
        video_bios_run(bios, code.data, code.size,
                       (Call){.dx = 37, .si = routines[0], .bp = table.es});
        assert_int_equal(VBE(bios, 0x4F05, 0x0100).dx, 37);

        uint32_t address = starts[i].address;
        video_bios_run(bios, code.data, code.size,
                       (Call){0, 0x80, (uint16_t)address, (uint16_t)(address >> 16), routines[1],
                              .bp = table.es});
        Call start = VBE(bios, 0x4F07, 1);
        assert_int_equal(start.cx, 8);
        assert_int_equal(start.dx, 500);
    }
    store_le32(bios->buffer + 4, 0x010203);
    video_bios_run(bios, code.data, code.size, (Call){0, 0x80, 2, 6, routines[2], 0, table.es});
    assert_memory_equal(bios->vga->registers.dac.levels + 3 * 7, "\1\2\3", 3);
    free(code.data);
}

static void the_cpu_reaches_the_linear_buffer_up_to_its_end(UNUSED void **state)
{
    static const char *const timings[] = {"fast", "exact"};
    static const uint8_t routine[] = {
        0xBF, 0xF2, 0xFF, 0x3F, 0xD0,             /* mov edi, 0D03FFFF2h */
        0xB8, 0x11, 0x22, 0x33, 0x44,             /* mov eax, 44332211h */
        0x6A, 0x08, 0x59, 0xFC, 0xF3, 0xAB,       /* push 8; pop ecx; cld; rep stosd */
        0x26, 0x8B, 0x1D, 0xFF, 0xFF, 0x3F, 0xD0, /* mov ebx, [es:0D03FFFFFh] */
        0xC3,
    };
    Bytes code = assemble_protected_caller();
    for (size_t i = 0; i < COUNT_OF(timings); i++) {
        VideoBios bios = video_bios_start(OUR_VIDEO_BIOS, timings[i]);
        memcpy(bios.buffer, routine, sizeof routine);
        Call call = {.bp = BUFFER_SEGMENT};
        assert_int_equal(video_bios_run(&bios, code.data, code.size, call).bx, 0xFFFF);
        VBE(&bios, 0x4F02, 0x101 | LINEAR);
        assert_int_equal(video_bios_run(&bios, code.data, code.size, call).bx, 0xFF22);
        assert_int_equal(bios.vga->packed[VGA_PACKED_CELLS - 2], 0x22114433);
        assert_int_equal(bios.vga->packed[0], 0);
        video_bios_stop(&bios);
    }
    free(code.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        VIDEO_BIOS_TEST(the_controller_describes_itself_in_the_room_it_is_given),
        VIDEO_BIOS_TEST(every_listed_mode_is_as_it_is_described),
        VIDEO_BIOS_TEST(the_window_moves_by_interrupt_and_by_far_call),
        VIDEO_BIOS_TEST(the_display_starts_at_any_pixel_of_a_longer_line),
        VIDEO_BIOS_TEST(a_flip_during_retrace_returns_with_the_new_page_showing),
        VIDEO_BIOS_TEST(the_dac_has_eight_bits_until_the_next_mode_set),
        VIDEO_BIOS_TEST(a_saved_state_brings_a_mode_back),
        VIDEO_BIOS_TEST(tsengs_calls_set_direct_colour),
        VIDEO_BIOS_TEST(the_32_bit_interface_works),
        cmocka_unit_test(the_cpu_reaches_the_linear_buffer_up_to_its_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
