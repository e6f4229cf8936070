/*
 * Two 8259A interrupt controllers, the slave on the master's input 2. Ports 20-21 and A0-A1.
 *
 * Follows Intel's data sheet: edge and level triggering, both nested modes, all rotations,
 * automatic end of interrupt, special masking and polling. The 8080 call sequence and buffered
 * mode have no meaning on a PC, and are ignored.
 */
#pragma once

#include "base/line.h"
#include "base/state.h"

typedef struct PicChip {
    uint8_t inputs; /* the levels on the pins */
    uint8_t irr, isr, imr;
    uint8_t icw1, vector_base, icw3, icw4;
    uint8_t next_icw; /* 2 to 4 during initialisation, else 0 */
    uint8_t highest;  /* the input that has the highest priority */
    bool rotate_on_auto_eoi, special_mask, read_isr, poll;
} PicChip;

typedef struct Pic {
    PicChip master, slave;
    bool requesting;
    Line intr;
} Pic;

void pic_init(Pic *pic, Line intr);
void pic_reset(Pic *pic);
void pic_serialize(Pic *pic, State *state);

uint8_t pic_read(Pic *pic, uint16_t port);
void pic_write(Pic *pic, uint16_t port, uint8_t value);

/* The wire for IRQ 0 to 15. It may be taken before pic_init(). */
Line pic_irq(Pic *pic, unsigned irq);

/* Both INTA cycles. Returns the vector. */
uint8_t pic_acknowledge(Pic *pic);
