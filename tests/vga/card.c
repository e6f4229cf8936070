#include "vga/card.h"

#include <stdlib.h>

#include "base/alloc.h"

typedef struct ModeTable {
    uint8_t misc, clocking, map_mask, memory_mode, gc_mode, gc_misc, attr_mode, panning;
    uint8_t crtc[CRTC_LINE_COMPARE + 1];
} ModeTable;

/* IBM's values for modes 3, 4, 12h and 13h. */
// clang-format off
static const ModeTable modes[] = {
    [MODE_TEXT] = {0x67, 0x00, 0x03, 0x02, 0x10, 0x0E, 0x0C, 8,
        {0x5F, 0x4F, 0x50, 0x82, 0x55, 0x81, 0xBF, 0x1F, 0x00, 0x4F, 0x2D, 0x0E, 0, 0, 0, 0,
         0x9C, 0x8E, 0x8F, 0x28, 0x1F, 0x96, 0xB9, 0xA3, 0xFF}},
    [MODE_CGA] = {0x63, 0x09, 0x03, 0x02, 0x30, 0x0F, 0x01, 0,
        {0x2D, 0x27, 0x28, 0x90, 0x2B, 0x80, 0xBF, 0x1F, 0x00, 0xC1, 0x00, 0x00, 0, 0, 0, 0,
         0x9C, 0x8E, 0x8F, 0x14, 0x00, 0x96, 0xB9, 0xA2, 0xFF}},
    [MODE_640_480] = {0xE3, 0x01, 0x0F, 0x06, 0x00, 0x05, 0x01, 0,
        {0x5F, 0x4F, 0x50, 0x82, 0x54, 0x80, 0x0B, 0x3E, 0x00, 0x40, 0x00, 0x00, 0, 0, 0, 0,
         0xEA, 0x8C, 0xDF, 0x28, 0x00, 0xE7, 0x04, 0xE3, 0xFF}},
    [MODE_13] = {0x63, 0x01, 0x0F, 0x0E, 0x40, 0x05, 0x41, 0,
        {0x5F, 0x4F, 0x50, 0x82, 0x54, 0x80, 0xBF, 0x1F, 0x00, 0x41, 0x00, 0x00, 0, 0, 0, 0,
         0x9C, 0x8E, 0x8F, 0x28, 0x40, 0x96, 0xB9, 0xA3, 0xFF}},
};
// clang-format on

static void set_irq(void *context, UNUSED unsigned pin, bool level)
{
    ((Card *)context)->irq = level;
}

static void move_window(void *context, uint32_t base, uint32_t bytes, bool packed)
{
    Card *card = context;
    card->window_base = base;
    card->window_bytes = bytes;
    card->window_packed = packed;
}

int card_setup(void **state)
{
    Card *card = *state = alloc_zeroed(sizeof *card);
    scheduler_init(&card->scheduler);
    vga_init(&card->vga, &card->scheduler, &card->log, (Line){.set = set_irq, .context = card},
             (VgaWindow){.moved = move_window, .context = card});
    return 0;
}

int card_teardown(void **state)
{
    Card *card = *state;
    vga_free(&card->vga);
    free(card);
    return 0;
}

void card_out(Card *card, uint16_t port, uint8_t value)
{
    vga_port_write(&card->vga, port, value);
}

static void out_indexed(Card *card, uint16_t port, uint8_t index, uint8_t value)
{
    card_out(card, port, index);
    card_out(card, port + 1, value);
}

void card_seq(Card *card, uint8_t index, uint8_t value)
{
    out_indexed(card, 0x3C4, index, value);
}

void card_crtc(Card *card, uint8_t index, uint8_t value)
{
    out_indexed(card, 0x3D4, index, value);
}

void card_gc(Card *card, uint8_t index, uint8_t value)
{
    out_indexed(card, 0x3CE, index, value);
}

void card_attr(Card *card, uint8_t index, uint8_t value)
{
    card_status(card);
    card_out(card, 0x3C0, index);
    card_out(card, 0x3C0, value);
    card_out(card, 0x3C0, ATTR_INDEX_DISPLAY);
}

void card_vbe(Card *card, uint16_t index, uint16_t value)
{
    vga_vbe_write(&card->vga, VGA_PORT_VBE_INDEX, index);
    vga_vbe_write(&card->vga, VGA_PORT_VBE_DATA, value);
}

void card_dac(Card *card, uint8_t entry, uint8_t red, uint8_t green, uint8_t blue)
{
    card_out(card, 0x3C8, entry);
    card_out(card, 0x3C9, red);
    card_out(card, 0x3C9, green);
    card_out(card, 0x3C9, blue);
}

uint8_t card_status(Card *card)
{
    return vga_port_read(&card->vga, 0x3DA);
}

uint32_t card_colour(unsigned entry)
{
    return 4 * bits(entry, 7, 4) << 8 | 4 * bits(entry, 3, 0);
}

void card_set_mode(Card *card, StandardMode mode)
{
    const ModeTable *table = &modes[mode];
    card_out(card, 0x3C2, table->misc);
    card_seq(card, SEQ_CLOCKING, table->clocking);
    card_seq(card, SEQ_MAP_MASK, table->map_mask);
    card_seq(card, SEQ_MEMORY_MODE, table->memory_mode);
    card_crtc(card, CRTC_V_SYNC_END, 0);
    for (unsigned i = 0; i < COUNT_OF(table->crtc); i++)
        card_crtc(card, i, table->crtc[i]);
    card_gc(card, GC_MODE, table->gc_mode);
    card_gc(card, GC_MISC, table->gc_misc);
    card_gc(card, GC_BIT_MASK, 0xFF);
    for (unsigned i = 0; i < VGA_PALETTE_ENTRIES; i++)
        card_attr(card, i, i);
    card_attr(card, ATTR_MODE, table->attr_mode);
    card_attr(card, ATTR_PLANE_ENABLE, 0x0F);
    card_attr(card, ATTR_PANNING, table->panning);
    for (unsigned i = 0; i < VGA_DAC_ENTRIES; i++)
        card_dac(card, i, 0, bits(i, 7, 4), bits(i, 3, 0));
}

void card_set_mode_x(Card *card)
{
    card_set_mode(card, MODE_13);
    card_seq(card, SEQ_MEMORY_MODE, 0x06);
    card_crtc(card, CRTC_UNDERLINE, 0x00);
    card_crtc(card, CRTC_MODE, 0xE3);
}

void card_set_vbe_mode(Card *card, unsigned width, unsigned height, unsigned depth)
{
    card_vbe(card, VBE_ENABLE, 0);
    card_set_mode(card, MODE_640_480);
    card_vbe(card, VBE_WIDTH, width);
    card_vbe(card, VBE_HEIGHT, height);
    card_vbe(card, VBE_DEPTH, depth);
    card_vbe(card, VBE_ENABLE, VBE_ON);
}

void card_poke(Card *card, uint32_t offset, uint8_t value)
{
    vga_memory_write(&card->vga, offset, 1, value);
}

uint8_t card_peek(Card *card, uint32_t offset)
{
    return (uint8_t)vga_memory_read(&card->vga, offset, 1);
}

void card_wait(Card *card, Clock clocks)
{
    scheduler_advance(&card->scheduler, card->scheduler.now + clocks);
}

void card_wait_edge(Card *card, uint8_t status_bit, bool level)
{
    Clock limit = card->scheduler.now + CLOCK_HZ / 10;
    for (bool before = level;; card_wait(card, 20)) {
        bool now = card_status(card) & status_bit;
        if (now == level && before != level)
            return;
        before = now;
        assert_true(card->scheduler.now < limit);
    }
}

void card_settle(Card *card)
{
    card_wait(card, 55 * CLOCKS_PER_MS);
}

uint32_t card_pixel(const Card *card, unsigned x, unsigned y)
{
    Frame frame = vga_frame(&card->vga);
    assert_true(x < frame.width && y < frame.height);
    return frame.pixels[y * frame.width + x];
}
