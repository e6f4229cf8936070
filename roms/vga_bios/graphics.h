/* Pixels and characters in the graphics modes. */
#pragma once

#include "vga_bios/screen.h"

typedef struct Glyph {
    uint8_t code;
    uint8_t colour;     /* with 16 colours or fewer, bit 7 asks for an exclusive or */
    uint8_t background; /* with 256 colours or more; otherwise it is 0 */
} Glyph;

void draw_glyphs(const Screen *screen, CursorPosition at, Glyph glyph, unsigned count);
/* The character that the font has for what is drawn there, or 0. */
uint8_t recognise_glyph(const Screen *screen, CursorPosition at);

void pixel_service(Registers *regs); /* 0Ch and 0Dh */
