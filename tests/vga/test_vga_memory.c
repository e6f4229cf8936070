#include "vga/card.h"

static uint8_t peek_plane(Card *card, unsigned plane, uint32_t offset)
{
    card_gc(card, GC_READ_MAP, plane);
    return card_peek(card, offset);
}

static void the_window_follows_the_graphics_controller(void **state)
{
    Card *card = *state;
    card_set_mode(card, MODE_TEXT);
    assert_int_equal(card->window_base, 0xB8000);
    assert_int_equal(card->window_bytes, 0x8000);
    card_set_mode(card, MODE_13);
    assert_int_equal(card->window_base, 0xA0000);
    assert_int_equal(card->window_bytes, 0x10000);
    assert_false(card->window_packed);
    card_set_vbe_mode(card, 640, 480, 8);
    assert_true(card->window_packed);
    vga_reset(&card->vga);
    assert_int_equal(card->window_bytes, 0);
}

typedef struct Write {
    unsigned mode, rotate, function, set_reset, enable_set_reset, bit_mask, map_mask, byte;
} Write;

/* One bit of one plane, as IBM's manual describes it. */
static bool expected_bit(const Write *w, unsigned plane, unsigned index, bool latch, bool old)
{
    if (!bit(w->map_mask, plane))
        return old;
    bool rotated = bit(w->byte, (index + w->rotate) % 8);
    if (w->mode == 1 || !bit(w->bit_mask, index) || (w->mode == 3 && !rotated))
        return latch;
    bool data = w->mode == 2                                      ? bit(w->byte, plane)
                : w->mode == 3 || bit(w->enable_set_reset, plane) ? bit(w->set_reset, plane)
                                                                  : rotated;
    const bool results[] = {data, data && latch, data || latch, data != latch};
    return results[w->function];
}

/* Half of the time a field keeps its usual value, so that the short paths get their share. */
static unsigned often(Random *random, unsigned usual, unsigned limit)
{
    return random_below(random, 2) ? usual : random_below(random, limit);
}

static void every_write_mode_agrees_with_a_model_of_single_bits(void **state)
{
    Card *card = *state;
    card_set_mode(card, MODE_640_480);
    Random random = {1};
    uint8_t planes[8][4] = {0};
    for (unsigned round = 0; round < 20000; round++) {
        Write w = {often(&random, 0, 4),      often(&random, 0, 8),      often(&random, 0, 4),
                   random_below(&random, 16), often(&random, 0, 16),     often(&random, 255, 256),
                   often(&random, 15, 16),    random_below(&random, 256)};
        card_gc(card, GC_MODE, w.mode);
        card_gc(card, GC_ROTATE, w.function << 3 | w.rotate);
        card_gc(card, GC_SET_RESET, w.set_reset);
        card_gc(card, GC_ENABLE_SET_RESET, w.enable_set_reset);
        card_gc(card, GC_BIT_MASK, w.bit_mask);
        card_seq(card, SEQ_MAP_MASK, w.map_mask);
        unsigned from = random_below(&random, 8), to = random_below(&random, 8);
        card_peek(card, from);
        card_poke(card, to, w.byte);
        for (unsigned plane = 0; plane < 4; plane++) {
            unsigned expected = 0;
            for (unsigned i = 0; i < 8; i++)
                expected |= expected_bit(&w, plane, i, bit(planes[from][plane], i),
                                         bit(planes[to][plane], i))
                            << i;
            planes[to][plane] = expected;
            assert_int_equal(peek_plane(card, plane, to), expected);
        }
    }
}

static void read_mode_1_compares_the_planes_that_it_cares_for(void **state)
{
    Card *card = *state;
    card_set_mode(card, MODE_640_480);
    const uint8_t planes[] = {0xF0, 0xCC, 0xAA, 0x00};
    for (unsigned plane = 0; plane < 4; plane++) {
        card_seq(card, SEQ_MAP_MASK, 1 << plane);
        card_poke(card, 0, planes[plane]);
    }
    card_gc(card, GC_MODE, 0x08);
    card_gc(card, GC_COLOUR_COMPARE, 0x3);
    card_gc(card, GC_COLOUR_CARE, 0xF);
    assert_int_equal(card_peek(card, 0), 0x40);
    card_gc(card, GC_COLOUR_CARE, 0x3);
    assert_int_equal(card_peek(card, 0), 0xC0);
}

static void chained_and_odd_even_bytes_land_in_their_planes(void **state)
{
    Card *card = *state;
    card_set_mode(card, MODE_13);
    vga_memory_write(&card->vga, 8, 4, 0x44332211);
    vga_memory_write(&card->vga, 9, 2, 0xFFFF6655);
    assert_int_equal(vga_memory_read(&card->vga, 8, 4), 0x44665511);
    card_seq(card, SEQ_MAP_MASK, 0x8);
    vga_memory_write(&card->vga, 8, 4, 0x77777777);
    card_set_mode(card, MODE_TEXT);
    vga_memory_write(&card->vga, 16, 4, 0xDDCCBBAA);
    assert_int_equal(vga_memory_read(&card->vga, 17, 3), 0xDDCCBB);

    card_set_mode(card, MODE_640_480);
    assert_int_equal(peek_plane(card, 0, 8), 0x11);
    assert_int_equal(peek_plane(card, 2, 8), 0x66);
    assert_int_equal(peek_plane(card, 3, 8), 0x77);
    assert_int_equal(peek_plane(card, 1, 16), 0xBB);
    assert_int_equal(peek_plane(card, 0, 18), 0xCC);
    assert_int_equal(peek_plane(card, 2, 18), 0);
}

static void reads_and_writes_have_banks_of_their_own(void **state)
{
    Card *card = *state;
    card_set_vbe_mode(card, 640, 480, 8);
    card_out(card, 0x3CD, 0x03);
    card_out(card, 0x3CB, 0x02);
    card_poke(card, 5, 0x5A);
    assert_int_equal(card_peek(card, 5), 0);
    card_vbe(card, VBE_BANK, 0x8000 | 0x23);
    assert_int_equal(card_peek(card, 5), 0x5A);
    assert_int_equal(vga_port_read(&card->vga, 0x3CD), 0x33);
    assert_int_equal(vga_port_read(&card->vga, 0x3CB), 0x22);
}

static void protected_registers_keep_their_values(void **state)
{
    Card *card = *state;
    card_set_mode(card, MODE_13);
    card_crtc(card, CRTC_H_TOTAL, 0x10);
    assert_int_equal(vga_port_read(&card->vga, 0x3D5), 0x5F);
    card_crtc(card, CRTC_OVERFLOW, 0x00);
    assert_int_equal(vga_port_read(&card->vga, 0x3D5), 0x0F);
    assert_int_equal(vga_port_read(&card->vga, 0x3B5), 0xFF);
}

static void the_dac_reads_back_six_bits_and_moves_on(void **state)
{
    Card *card = *state;
    card_dac(card, 255, 1, 2, 0xFF);
    card_dac(card, 0, 4, 5, 6);
    card_out(card, 0x3C7, 255);
    const uint8_t expected[] = {1, 2, 0x3F, 4, 5, 6};
    for (unsigned i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(vga_port_read(&card->vga, 0x3C9), expected[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CARD_TEST(the_window_follows_the_graphics_controller),
        CARD_TEST(every_write_mode_agrees_with_a_model_of_single_bits),
        CARD_TEST(read_mode_1_compares_the_planes_that_it_cares_for),
        CARD_TEST(chained_and_odd_even_bytes_land_in_their_planes),
        CARD_TEST(reads_and_writes_have_banks_of_their_own),
        CARD_TEST(protected_registers_keep_their_values),
        CARD_TEST(the_dac_reads_back_six_bits_and_moves_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
