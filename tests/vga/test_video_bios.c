/* Our video BIOS against IBM's VGA interface. test_vbe.c has the VESA functions. */
#include "vga/video_bios.h"

enum { WHITE = 0xFFFFFF };

static uint8_t *bda(const VideoBios *bios, unsigned offset)
{
    return bios->ram + BDA_START + offset;
}

static void assert_picture_size(VideoBios *bios, unsigned width, unsigned height)
{
    Frame frame = video_bios_picture(bios);
    assert_int_equal(frame.width, width);
    assert_int_equal(frame.height, height);
}

static const struct {
    uint8_t number, columns, rows;
    uint16_t width, height;
    uint8_t pages, white;
} graphics_modes[] = {
    {0x04, 40, 25, 320, 200, 1, 3},    {0x05, 40, 25, 320, 200, 1, 3},
    {0x06, 80, 25, 640, 200, 1, 1},    {0x0D, 40, 25, 320, 200, 8, 15},
    {0x0E, 80, 25, 640, 200, 4, 15},   {0x10, 80, 25, 640, 350, 2, 15},
    {0x11, 80, 30, 640, 480, 1, 1},    {0x12, 80, 30, 640, 480, 1, 15},
    {0x13, 40, 25, 320, 200, 1, 15},   {0x25, 80, 60, 640, 480, 1, 15},
    {0x29, 100, 37, 800, 600, 1, 15},  {0x2D, 80, 25, 640, 350, 1, 15},
    {0x2E, 80, 30, 640, 480, 1, 15},   {0x2F, 80, 25, 640, 400, 1, 15},
    {0x30, 100, 37, 800, 600, 1, 15},  {0x37, 128, 48, 1024, 768, 1, 15},
    {0x38, 128, 48, 1024, 768, 1, 15},
};

static void each_graphics_mode_shows_its_last_pixel_on_its_last_page(void **state)
{
    VideoBios *bios = *state;
    for (size_t i = 0; i < COUNT_OF(graphics_modes); i++) {
        uint16_t width = graphics_modes[i].width, height = graphics_modes[i].height;
        uint8_t page = graphics_modes[i].pages - 1, white = graphics_modes[i].white;
        INT10(bios, graphics_modes[i].number);
        assert_int_equal(INT10(bios, 0x0F00).ax,
                         graphics_modes[i].columns << 8 | graphics_modes[i].number);
        assert_int_equal(*bda(bios, 0x84) + 1, graphics_modes[i].rows);
        INT10(bios, 0x0500 | page);
        INT10(bios, 0x0C00 | white, page << 8, width - 1, height - 1);
        assert_int_equal(INT10(bios, 0x0D00, page << 8, width - 1, height - 1).ax & 0xFF, white);
        assert_picture_size(bios, width, height);
        const uint32_t *end = vga_frame(bios->vga).pixels + width * height;
        assert_int_equal(end[-1], WHITE);
        assert_int_equal(end[-2], 0);
    }
}

/* Every glyph but the three blank ones differs from the others, so it can be read back. */
static void characters_drawn_in_graphics_modes_can_be_read(void **state)
{
    static const uint8_t modes[] = {0x04, 0x06, 0x0D, 0x10, 0x12, 0x13, 0x2E};
    VideoBios *bios = *state;
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        INT10(bios, modes[i]);
        INT10(bios, 0x0200, .dx = 0x1807);
        for (uint16_t code = 1; code < 255; code++) {
            INT10(bios, 0x0900 | code, 2, 1);
            assert_int_equal(INT10(bios, 0x0800).ax & 0xFF, code == ' ' ? 0 : code);
        }
    }
}

static void type(VideoBios *bios, const char *text)
{
    for (; *text; text++)
        INT10(bios, 0x0E00 | (uint8_t)*text, 7);
}

static void assert_row(VideoBios *bios, unsigned row, const char *expected)
{
    char text[VGA_TEXT_ROW_BYTES];
    vga_text_row(bios->vga, row, text);
    assert_string_equal(text, expected);
}

static void text_scrolls_on_every_page_at_every_number_of_lines(void **state)
{
    static const uint16_t widths[] = {640, 640, 720}, heights[] = {200, 350, 400};
    static const uint8_t small_rows[] = {25, 43, 50};
    VideoBios *bios = *state;
    for (uint16_t lines = 0; lines < 3; lines++) {
        assert_int_equal(INT10(bios, 0x1200 | lines, 0x30).ax, 0x1212);
        INT10(bios, 0x0003);
        assert_picture_size(bios, widths[lines], heights[lines]);
        for (uint16_t page = 0; page < 8; page++) {
            INT10(bios, 0x0500 | page);
            INT10(bios, 0x0200, page << 8, .dx = 0x1800);
            type(bios, "onx\be\r\ntwo");
            assert_row(bios, 22, "");
            assert_row(bios, 23, "one");
            assert_row(bios, 24, "two");
            assert_int_equal(INT10(bios, 0x0300, page << 8).dx, 0x1803);
        }
        INT10(bios, 0x1112);
        assert_int_equal(*bda(bios, 0x84) + 1, small_rows[lines]);
        assert_int_equal(vga_text_rows(bios->vga), small_rows[lines]);
    }
}

static void the_cursor_is_scaled_from_eight_lines(void **state)
{
    static const uint16_t shapes[][2] = {
        {0x0607, 0x0D0E}, {0x0007, 0x000F}, {0x0407, 0x080F}, {0x0103, 0x0103}, {0x2000, 0x1E00}};
    VideoBios *bios = *state;
    const uint8_t *crtc = bios->vga->registers.crtc;
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        INT10(bios, 0x0100, .cx = shapes[i][0]);
        assert_int_equal(crtc[CRTC_CURSOR_START] << 8 | crtc[CRTC_CURSOR_END], shapes[i][1]);
        assert_int_equal(INT10(bios, 0x0300).cx, shapes[i][0]);
    }
}

static void the_palette_and_the_dac_change(void **state)
{
    VideoBios *bios = *state;
    INT10(bios, 0x000D);
    INT10(bios, 0x1000, 0x0600);
    assert_int_equal(video_bios_picture(bios).pixels[0], 0xAA5500);
    memset(bios->buffer, 0x11, 17);
    INT10(bios, 0x1002);
    assert_int_equal(INT10(bios, 0x1007, 9).bx, 0x1109);
    assert_int_equal(video_bios_picture(bios).pixels[0], 0x5555FF);
    INT10(bios, 0x1010, 0x11, 0x0000, 0x3F00);
    INT10(bios, 0x101B, 0x11, 1);
    assert_int_equal(INT10(bios, 0x1015, 0x11).cx, 0x1313);
}

/* Each arm of a box character leaves its cell where the plain lines of its kind do. */
static void box_characters_join(void **state)
{
    enum { SINGLE_UP = 0xB3, DOUBLE_UP = 0xBA, SINGLE_ACROSS = 0xC4, DOUBLE_ACROSS = 0xCD };
    static const uint8_t fonts[][2] = {{3, 8}, {2, 14}, {6, 16}};
    VideoBios *bios = *state;
    for (size_t i = 0; i < COUNT_OF(fonts); i++) {
        Call font = INT10(bios, 0x1130, fonts[i][0] << 8);
        unsigned height = fonts[i][1], edges[256][4] = {0};
        for (unsigned code = 0xB3; code <= 0xDA; code++) {
            const uint8_t *rows = video_bios_at(bios, font.es, font.bp) + code * height;
            edges[code][0] = rows[0];
            edges[code][1] = rows[height - 1];
            for (unsigned y = 0; y < height; y++) {
                edges[code][2] |= bit(rows[y], 7) << y;
                edges[code][3] |= bit(rows[y], 0) << y;
            }
        }
        for (unsigned code = 0xB3; code <= 0xDA; code++) {
            unsigned arms = 0;
            for (unsigned side = 0; side < 4; side++) {
                unsigned edge = edges[code][side];
                arms += edge != 0;
                assert_true(!edge ||
                            edge == edges[side < 2 ? SINGLE_UP : SINGLE_ACROSS][side & 2] ||
                            edge == edges[side < 2 ? DOUBLE_UP : DOUBLE_ACROSS][side & 2]);
            }
            assert_in_range(arms, 2, 4);
        }
    }
}

static void point(uint8_t *pointer, uint16_t offset_in_buffer)
{
    store_le32(pointer, BUFFER_SEGMENT << 16 | offset_in_buffer);
}

static void mode_sets_follow_a_programs_save_pointers(void **state)
{
    enum { SECONDARY = 0x20, COPY = 0x40, FONT = 0x60, GRAPHICS = 0x80, PROFILE = 0xA0 };
    enum { SECOND_FONT = 0xC0, GLYPHS = 0x100, PARAMETERS = 0x2000 };
    static const uint8_t font[] = {10, 0, 1, 0, 'A', 0, 0, 1, 0, 0x20, 0xFF, 3, 0xFF};
    static const uint8_t second_font[] = {10, 1, 0, 0, 1, 0, 0x20, 3, 0xFF};
    static const uint8_t graphics[] = {20, 10, 0, 0, 1, 0, 0x20, 0x13, 0xFF};
    static const uint8_t profile[] = {0, 0, 0, 0, 0, 0, 0, 0, 0,    0, 0,
                                      0, 1, 0, 5, 0, 0, 1, 0, 0x20, 3, 0xFF};
    VideoBios *bios = *state;
    uint8_t *buffer = bios->buffer;
    memcpy(buffer, video_bios_follow(bios, bda(bios, 0xA8)), 28);
    memcpy(buffer + SECONDARY, video_bios_follow(bios, buffer + 16), 26);
    memcpy(buffer + PARAMETERS, video_bios_follow(bios, buffer), 29 * 64);
    memcpy(buffer + FONT, font, sizeof font);
    memcpy(buffer + SECOND_FONT, second_font, sizeof second_font);
    memcpy(buffer + GRAPHICS, graphics, sizeof graphics);
    memcpy(buffer + PROFILE, profile, sizeof profile);
    memset(buffer + GLYPHS, 0x2B, 256 * 10);
    buffer[PARAMETERS + 0x18 * 64 + 0x23 + 1] = 0x2C; /* mode 3's palette register 1 */
    point(bda(bios, 0xA8), 0);
    point(buffer, PARAMETERS);
    point(buffer + 4, COPY);
    point(buffer + 8, FONT);
    point(buffer + 12, GRAPHICS);
    point(buffer + 16, SECONDARY);
    point(buffer + SECONDARY + 6, SECOND_FONT);
    point(buffer + SECONDARY + 10, PROFILE);

    INT10(bios, 0x0003);
    assert_int_equal(buffer[COPY + 1], 0x2C);
    assert_int_equal(vga_text_rows(bios->vga), 40);
    assert_int_equal(bios->vga->planes['A' * 32] >> 16 & 0xFF, 0x2B);
    assert_int_equal(bios->vga->planes[bios->vga->mode.fonts[1] + 'Z' * 32] >> 16 & 0xFF, 0x2B);
    assert_int_equal(INT10(bios, 0x1015, 5).cx, 0x2B2B);
    INT10(bios, 0x0013);
    Call information = INT10(bios, 0x1130, 0x0100);
    assert_int_equal(information.bp, GLYPHS);
    assert_int_equal(information.cx, 10);
    assert_int_equal(information.dx, 19);
    INT10(bios, 0x0002);
    assert_int_equal(vga_text_rows(bios->vga), 25);
}

static void a_restored_state_equals_the_saved_one(void **state)
{
    VideoBios *bios = *state;
    INT10(bios, 0x0010);
    INT10(bios, 0x0501);
    INT10(bios, 0x1010, 200, 0x0102, 0x0300);
    bios->vga->latches = 0x12345678;
    VgaRegisters saved = bios->vga->registers;
    uint8_t saved_data[256];
    memcpy(saved_data, bda(bios, 0), sizeof saved_data);
    unsigned bytes = 64 * INT10(bios, 0x1C00, .cx = 7).bx;
    memset(bios->buffer, 0xEE, 2048);
    assert_int_equal(INT10(bios, 0x1C01, 0, 7).ax, 0x1C1C);
    assert_int_equal(bios->buffer[bytes], 0xEE);

    INT10(bios, 0x002E);
    INT10(bios, 0x0007);
    assert_int_equal(INT10(bios, 0x1C02, 0, 7).ax, 0x1C1C);
    const VgaRegisters *now = &bios->vga->registers;
    assert_memory_equal(now, &saved, offsetof(VgaRegisters, vbe_index));
    assert_memory_equal(now->dac.levels, saved.dac.levels, sizeof saved.dac.levels);
    assert_memory_equal(bda(bios, 0), saved_data, sizeof saved_data);
    assert_int_equal(bios->vga->latches, 0x12345678);
}

static Call any_call(Random *random)
{
    static const uint16_t small_limits[] = {2, 4, 0x40, 0x145, 0x2000};
    uint16_t words[4];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = (uint16_t)random_below(random, small_limits[random_below(random, 5)]);
    uint8_t function = (uint8_t)random_below(random, 0x24);
    if (function >= 0x1E)
        function = 0x4F;
    Call call = {function << 8 | (words[0] % (function == 0x4F ? 12 : 0x40)), words[1],
                 words[2] % 300, words[3]};
    /* Restoring a state from rubbish would load rubbish into the vectors. */
    if (call.ax == 0x1C02 || (call.ax == 0x4F04 && (call.dx & 0xFF) == 2))
        call.cx = 0;
    return call;
}

static void make_any_calls(VideoBios *bios, unsigned most_stack_bytes)
{
    Random random = {486};
    for (unsigned i = 0; i < 3000; i++) {
        Call call = any_call(&random), result = video_bios_call(bios, call);
        assert_true(bios->kept_the_rest);
        assert_in_range(bios->stack_bytes, 0, most_stack_bytes);
        assert_int_equal(result.si, 0);
        if (call.ax != 0x1130)
            assert_int_equal(result.bp, 0);
    }
}

static void any_call_keeps_the_registers_and_fits_the_cards_stack(void **state)
{
    enum { MARGIN = 64 };
    VideoBios *bios = *state;
    uint8_t *bottom = bios->ram + MEMORY_VGA_BIOS_RAM_START, untouched[MARGIN];
    memset(untouched, 0x5A, MARGIN);
    memcpy(bottom, untouched, MARGIN);
    make_any_calls(bios, 8);
    assert_memory_equal(bottom, untouched, MARGIN);
}

/* A header that claims all 32 KiB takes the RAM away, as a memory manager's copy of the ROM does.
 */
static void calls_use_the_callers_stack_without_the_cards_ram(void **state)
{
    VideoBios *bios = *state;
    bios->ram[MEMORY_ROM_START + 2] = 64;
    type(bios, "fine");
    assert_row(bios, 0, "fine");
    make_any_calls(bios, MEMORY_VGA_BIOS_RAM_BYTES);
}

static void an_interrupt_handler_may_call_while_a_service_waits(void **state)
{
    static const uint8_t handler[] = {
        0x50, 0xB8, '!',  0x0E, 0xCD, 0x10, /* push ax; mov ax, 0E21h; int 10h */
        0x66, 0x31, 0xDB, 0x8E, 0xC3,       /* xor ebx, ebx; mov es, bx */
        0xB0, 0xFF, 0xE6, 0x21, 0x58, 0xCF, /* mask the timer again; pop ax; iret */
    };
    static const uint8_t start_timer_and_beep[] = {
        0xB0, 0x13, 0xE6, 0x20, 0xB0, 0x08, 0xE6, 0x21, 0xB0, 0x01, 0xE6, 0x21, /* the PIC */
        0xB0, 0x30, 0xE6, 0x43, 0xB0, 0x40, 0xE6, 0x40, 0xE6, 0x40,             /* in 14 ms */
        0xB0, 0xFE, 0xE6, 0x21, 0xB8, '\a', 0x0E, 0xCD, 0x10,
    };
    VideoBios *bios = *state;
    memcpy(bios->buffer, handler, sizeof handler);
    point(bios->ram + 4 * 8, 0);
    video_bios_run(bios, start_timer_and_beep, sizeof start_timer_and_beep, (Call){0});
    assert_true(bios->kept_the_rest);
    type(bios, "?");
    assert_row(bios, 0, "!?");
    assert_int_equal(bios->stack_bytes, 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        VIDEO_BIOS_TEST(each_graphics_mode_shows_its_last_pixel_on_its_last_page),
        VIDEO_BIOS_TEST(characters_drawn_in_graphics_modes_can_be_read),
        VIDEO_BIOS_TEST(text_scrolls_on_every_page_at_every_number_of_lines),
        VIDEO_BIOS_TEST(the_cursor_is_scaled_from_eight_lines),
        VIDEO_BIOS_TEST(the_palette_and_the_dac_change),
        VIDEO_BIOS_TEST(box_characters_join),
        VIDEO_BIOS_TEST(mode_sets_follow_a_programs_save_pointers),
        VIDEO_BIOS_TEST(a_restored_state_equals_the_saved_one),
        VIDEO_BIOS_TEST(any_call_keeps_the_registers_and_fits_the_cards_stack),
        VIDEO_BIOS_TEST(calls_use_the_callers_stack_without_the_cards_ram),
        VIDEO_BIOS_TEST(an_interrupt_handler_may_call_while_a_service_waits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
