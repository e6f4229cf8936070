/*
 * The VGA's graphics modes, set by its registers since the BIOS is out of reach. Both have four
 * planes, rows of 80 bytes, and two pages: one on show while the other is drawn.
 */
#pragma once

#include <stdint.h>

#include "gfx/colour.h"

#define VGA_MEMORY ((volatile uint8_t *)0xA0000)

enum { VGA_PLANES = 4, VGA_ROW_BYTES = 80 };

typedef enum {
    /* "Mode X": 320 x 240 in 256 colours. A pixel is a byte, in plane x % 4. */
    VGA_MODE_X,

    /*
     * 640 x 480 in 16 colours. A pixel is a bit in each plane, and the bits that are set in a
     * written byte take the pen's colour. Two whole pages would not fit, so the screen is split:
     * only the rows above VGA_SPLIT_ROW are paged, and the rest are always at VGA_MEMORY.
     */
    VGA_MODE_SPLIT,
} VgaMode;

enum { MODE_X_WIDTH = 320, MODE_X_HEIGHT = 240, VGA_SPLIT_ROW = 336 };

/* Starts a mode with its memory clear; puts the text screen back as it was. */
void vga_open(VgaMode mode, const Colour *palette, int colours);
void vga_close(void);

volatile uint8_t *vga_hidden_page(void);

/* Exchanges the pages, and waits for the retrace at which that happens. */
void vga_flip(void);

/* In Mode X, the plane that writes go to. */
void vga_select_plane(int plane);

/* In the split mode, the colour that writes have. */
void vga_set_pen(int colour);
