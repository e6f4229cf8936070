#include "vga/card.h"

#define assert_pixel(card, x, y, entry) assert_int_equal(card_pixel(card, x, y), card_colour(entry))

static void assert_size(const Card *card, unsigned width, unsigned height)
{
    assert_int_equal(vga_frame(&card->vga).width, width);
    assert_int_equal(vga_frame(&card->vga).height, height);
}

/* Gives the glyph the same byte in each of its rows, and returns to text mode. */
static void load_glyph(Card *card, uint32_t font, uint8_t code, uint8_t byte)
{
    card_set_mode(card, MODE_640_480);
    card_seq(card, SEQ_MAP_MASK, 0x4);
    for (unsigned row = 0; row < 16; row++)
        card_poke(card, font + 32 * code + row, byte);
    card_set_mode(card, MODE_TEXT);
}

static void put_character(Card *card, unsigned column, unsigned row, uint8_t code,
                          uint8_t attribute)
{
    vga_memory_write(&card->vga, 2 * (80 * row + column), 2, attribute << 8 | code);
}

static void only_line_graphics_reach_into_the_ninth_dot(void **state)
{
    Card *card = *state;
    load_glyph(card, 0, 'A', 0x81);
    load_glyph(card, 0, 0xC4, 0x81);
    put_character(card, 0, 1, 'A', 0x1E);
    put_character(card, 1, 1, 0xC4, 0x1E);
    card_settle(card);
    assert_size(card, 720, 400);
    const uint8_t expected[] = {14, 1, 1, 1, 1, 1, 1, 14, 1, 14, 1, 1, 1, 1, 1, 1, 14, 14, 0};
    for (unsigned x = 0; x < COUNT_OF(expected); x++)
        assert_pixel(card, x, 16, expected[x]);
    assert_pixel(card, 0, 15, 0);
}

static void attribute_bit_3_picks_the_font(void **state)
{
    Card *card = *state;
    load_glyph(card, 0x4000, 'A', 0x80);
    load_glyph(card, 0x2000, 'A', 0x40);
    card_seq(card, SEQ_FONTS, 0x21);
    put_character(card, 0, 0, 'A', 0x02);
    put_character(card, 1, 0, 'A', 0x0A);
    card_settle(card);
    assert_pixel(card, 0, 0, 2);
    assert_pixel(card, 1, 0, 0);
    assert_pixel(card, 9, 0, 0);
    assert_pixel(card, 10, 0, 10);
}

static void the_cursor_blinks_twice_as_often_as_text(void **state)
{
    Card *card = *state;
    load_glyph(card, 0, 'A', 0xFF);
    put_character(card, 0, 0, 'A', 0x87);
    put_character(card, 1, 0, ' ', 0x07);
    card_crtc(card, CRTC_CURSOR_START, 13);
    card_crtc(card, CRTC_CURSOR_LOW, 1);
    card_settle(card);
    unsigned cursor_changes = 0, text_changes = 0;
    for (unsigned frame = 0; frame < 64; frame++) {
        uint32_t cursor = card_pixel(card, 9, 13), text = card_pixel(card, 0, 0);
        card_wait(card, CLOCK_HZ / 70);
        cursor_changes += card_pixel(card, 9, 13) != cursor;
        text_changes += card_pixel(card, 0, 0) != text;
        assert_pixel(card, 9, 12, 0);
        assert_pixel(card, 9, 15, 0);
    }
    assert_int_equal(cursor_changes, 4);
    assert_int_equal(text_changes, 2);
}

static void the_text_screen_reads_as_utf8(void **state)
{
    Card *card = *state;
    card_set_mode(card, MODE_TEXT);
    const char codes[] = "\xC9\x01 \x82\\\xDB";
    for (unsigned i = 0; codes[i]; i++)
        put_character(card, i + 1, 24, (uint8_t)codes[i], 7);
    char text[VGA_TEXT_ROW_BYTES];
    assert_int_equal(vga_text_rows(&card->vga), 25);
    vga_text_row(&card->vga, 24, text);
    assert_string_equal(text, " ╔☺ é\\█");
    card_set_mode(card, MODE_13);
    assert_int_equal(vga_text_rows(&card->vga), 0);
}

static void cga_rows_alternate_between_two_halves_of_memory(void **state)
{
    Card *card = *state;
    card_set_mode(card, MODE_CGA);
    card_poke(card, 81, 0x1B);
    card_poke(card, 0x2000, 0xC0);
    card_settle(card);
    assert_size(card, 320, 200);
    for (unsigned i = 0; i < 4; i++)
        assert_pixel(card, 4 + i, 2, i);
    assert_pixel(card, 0, 1, 3);
}

static void planar_pixels_pass_through_both_palettes_and_their_masks(void **state)
{
    Card *card = *state;
    card_set_mode(card, MODE_640_480);
    card_seq(card, SEQ_MAP_MASK, 0xD);
    card_poke(card, 80 * 479 + 79, 0x01);
    card_settle(card);
    assert_size(card, 640, 480);
    assert_pixel(card, 639, 479, 0xD);
    assert_pixel(card, 638, 479, 0);

    card_attr(card, ATTR_PLANE_ENABLE, 0x7);
    card_attr(card, 0x5, 0x3B);
    card_out(card, 0x3C6, 0xFE);
    card_settle(card);
    assert_pixel(card, 639, 479, 0x3A);

    card_seq(card, SEQ_CLOCKING, 0x21);
    card_settle(card);
    assert_int_equal(card_pixel(card, 639, 479), 0);
}

static void mode_13_shows_a_byte_as_a_pixel(void **state)
{
    Card *card = *state;
    card_set_mode(card, MODE_13);
    for (unsigned i = 0; i < 64000; i++)
        card_poke(card, i, i % 251);
    card_settle(card);
    assert_size(card, 320, 200);
    for (unsigned i = 0; i < 64000; i++)
        assert_pixel(card, i % 320, i / 320, i % 251);
}

static void the_split_screen_starts_at_address_0_and_may_stop_panning(void **state)
{
    Card *card = *state;
    card_set_mode_x(card);
    card_seq(card, SEQ_MAP_MASK, 0x4);
    card_poke(card, 0, 7);
    card_poke(card, 0x4000, 9);
    card_crtc(card, CRTC_START_HIGH, 0x40);
    card_crtc(card, CRTC_OVERFLOW, 0x0F);
    card_crtc(card, CRTC_MAX_ROW, 0x01);
    card_crtc(card, CRTC_LINE_COMPARE, 199);
    card_attr(card, ATTR_PANNING, 2);
    card_settle(card);
    assert_pixel(card, 1, 0, 9);
    assert_pixel(card, 1, 100, 7);
    card_attr(card, ATTR_MODE, 0x61);
    card_settle(card);
    assert_pixel(card, 1, 0, 9);
    assert_pixel(card, 2, 100, 7);
}

static void the_start_address_counts_only_from_the_next_retrace(void **state)
{
    Card *card = *state;
    card_set_mode_x(card);
    card_poke(card, 0x4000, 9);
    card_wait_edge(card, STATUS_RETRACE, true);
    card_crtc(card, CRTC_START_HIGH, 0x40);
    card_wait_edge(card, STATUS_RETRACE, true);
    assert_pixel(card, 0, 0, 0);
    card_wait_edge(card, STATUS_RETRACE, true);
    assert_pixel(card, 0, 0, 9);
}

static void changes_between_lines_show_from_the_next_row(void **state)
{
    Card *card = *state;
    card_set_mode(card, MODE_640_480);
    card_poke(card, 80 * 300, 0x80);
    card_settle(card);
    card_settle(card);
    card_wait_edge(card, STATUS_RETRACE, true);
    for (unsigned line = 0; line <= 300; line++) {
        card_wait_edge(card, STATUS_NOT_DISPLAYING, true);
        if (line == 100)
            card_dac(card, 0, 0, 0, 5);
    }
    card_crtc(card, CRTC_OFFSET, 0);
    card_wait_edge(card, STATUS_RETRACE, true);
    assert_pixel(card, 0, 100, 0);
    assert_pixel(card, 0, 101, 5);
    assert_pixel(card, 0, 299, 5);
    assert_pixel(card, 0, 479, 15);
}

static void a_write_to_a_still_picture_shows_in_every_later_frame(void **state)
{
    Card *card = *state;
    card_set_mode(card, MODE_13);
    Random random = {2};
    for (unsigned colour = 1; colour < 20; colour++) {
        card_wait(card, random_below(&random, 100 * CLOCKS_PER_MS));
        card_poke(card, 320 * 100, colour);
        card_wait(card, 2 * CLOCK_HZ / 70);
        for (unsigned frame = 0; frame < 5; frame++, card_wait(card, CLOCK_HZ / 70))
            assert_pixel(card, 0, 100, colour);
    }
}

static void the_et4000_shows_its_packed_memory(void **state)
{
    Card *card = *state;
    card_set_mode(card, MODE_640_480);
    card_seq(card, SEQ_MEMORY_MODE, 0x0E);
    card_attr(card, ATTR_MISC, 0x80);
    card_crtc(card, CRTC_OFFSET, 80);
    card_crtc(card, CRTC_EXTENDED_START, 1);
    uint32_t last = 0x40000 + 640 * 480 - 1;
    card_out(card, 0x3CD, last >> 16);
    card_poke(card, last & 0xFFFF, 0x99);
    card_settle(card);
    assert_true(card->window_packed);
    assert_size(card, 640, 480);
    assert_pixel(card, 639, 479, 0x99);
}

static void every_vbe_depth_shows_its_last_pixel(void **state)
{
    Card *card = *state;
    const struct {
        unsigned depth, bytes;
        uint32_t pixel, colour;
    } depths[] = {
        {4, 1, 0x01, card_colour(15)}, {8, 1, 0x42, card_colour(0x42)},
        {15, 2, 0x03E1, 0x00FF08},     {16, 2, 0xF801, 0xFF0008},
        {24, 3, 0x123456, 0x123456},   {32, 4, 0xFF123456, 0x123456},
    };
    for (unsigned i = 0; i < COUNT_OF(depths); i++) {
        card_set_vbe_mode(card, 1024, 768, depths[i].depth);
        card_vbe(card, VBE_Y_OFFSET, 10);
        uint32_t end = 1024 * 778 * vga_address_bits_per_pixel(depths[i].depth) / 8;
        for (unsigned byte = 0; byte < depths[i].bytes; byte++) {
            uint32_t address = end - depths[i].bytes + byte;
            card_vbe(card, VBE_BANK, address >> 16);
            card_poke(card, address & 0xFFFF, depths[i].pixel >> 8 * byte);
        }
        card_settle(card);
        assert_size(card, 1024, 768);
        assert_int_equal(card_pixel(card, 1023, 767), depths[i].colour);
        assert_int_equal(card_pixel(card, 1022, 767), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CARD_TEST(only_line_graphics_reach_into_the_ninth_dot),
        CARD_TEST(attribute_bit_3_picks_the_font),
        CARD_TEST(the_cursor_blinks_twice_as_often_as_text),
        CARD_TEST(the_text_screen_reads_as_utf8),
        CARD_TEST(cga_rows_alternate_between_two_halves_of_memory),
        CARD_TEST(planar_pixels_pass_through_both_palettes_and_their_masks),
        CARD_TEST(mode_13_shows_a_byte_as_a_pixel),
        CARD_TEST(the_split_screen_starts_at_address_0_and_may_stop_panning),
        CARD_TEST(the_start_address_counts_only_from_the_next_retrace),
        CARD_TEST(changes_between_lines_show_from_the_next_row),
        CARD_TEST(a_write_to_a_still_picture_shows_in_every_later_frame),
        CARD_TEST(the_et4000_shows_its_packed_memory),
        CARD_TEST(every_vbe_depth_shows_its_last_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
