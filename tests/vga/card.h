/* A VGA on its own, driven through its ports as a guest would. */
#pragma once

#include "support/test.h"
#include "vga/vga.h"

enum { STATUS_NOT_DISPLAYING = 0x01, STATUS_RETRACE = 0x08 };

typedef enum { MODE_TEXT, MODE_CGA, MODE_640_480, MODE_13 } StandardMode;

typedef struct Card {
    Scheduler scheduler;
    Log log;
    Vga vga;
    bool irq;
    uint32_t window_base, window_bytes;
    bool window_packed;
} Card;

/* cmocka's fixture: the test's state is a Card. */
int card_setup(void **state);
int card_teardown(void **state);
#define CARD_TEST(name) cmocka_unit_test_setup_teardown(name, card_setup, card_teardown)

/* The attribute palette changes nothing, and DAC entry n shows as card_colour(n). */
void card_set_mode(Card *card, StandardMode mode);
void card_set_vbe_mode(Card *card, unsigned width, unsigned height, unsigned depth);
/* Mode 13h with the planes unchained. */
void card_set_mode_x(Card *card);
uint32_t card_colour(unsigned entry);

void card_out(Card *card, uint16_t port, uint8_t value);
void card_seq(Card *card, uint8_t index, uint8_t value);
void card_crtc(Card *card, uint8_t index, uint8_t value);
void card_gc(Card *card, uint8_t index, uint8_t value);
void card_attr(Card *card, uint8_t index, uint8_t value);
void card_vbe(Card *card, uint16_t index, uint16_t value);
void card_dac(Card *card, uint8_t entry, uint8_t red, uint8_t green, uint8_t blue);
uint8_t card_status(Card *card);

void card_poke(Card *card, uint32_t offset, uint8_t value);
uint8_t card_peek(Card *card, uint32_t offset);

void card_wait(Card *card, Clock clocks);
/* Polls until the status bit next comes to this level. */
void card_wait_edge(Card *card, uint8_t status_bit, bool level);
/* Lets enough frames pass to show what the card now holds. */
void card_settle(Card *card);
uint32_t card_pixel(const Card *card, unsigned x, unsigned y);
