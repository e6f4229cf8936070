/* A page of the present mode as memory: where its lines are, and how to copy and fill them. */
#pragma once

#include "vga_bios/mode.h"

/* The CGA keeps its odd lines in a second half of its memory. */
enum { CGA_PITCH = 80, CGA_ODD_LINES = 0x2000 };

typedef struct Screen {
    MemoryModel model;
    unsigned depth;        /* in bits; 0 in a monochrome mode */
    unsigned cell_bytes;   /* of one character, in one line */
    unsigned cell_lines;   /* 1 in a text mode */
    unsigned start, pitch; /* in bytes */
    uint16_t segment;
    uint16_t callers_banks;
    bool banked;
} Screen;

/* A mode with one page ignores `page`. Closing gives the caller its banks back. */
void open_screen(Screen *screen, unsigned page);
void close_screen(const Screen *screen);

unsigned line_address(const Screen *screen, unsigned line);

INLINE unsigned line_below(const Screen *screen, unsigned address)
{
    if (screen->model != MODEL_CGA)
        return address + screen->pitch;
    return (address ^ CGA_ODD_LINES) + (address & CGA_ODD_LINES ? CGA_PITCH : 0);
}

INLINE void select_bank(const Screen *screen, unsigned address)
{
    if (screen->banked)
        banks_write(address / BANK_BYTES % BANKS * 0x0101);
}

/* These two move the banks as they need to. */
void write_memory(const Screen *screen, unsigned address, const void *from, unsigned bytes);
/* The pattern is a pixel of a 24-bit mode, and otherwise four bytes. */
void fill_memory(const Screen *screen, unsigned address, unsigned bytes, uint32_t pattern);

/* The bytes of a pixel in a packed mode, and what they hold for a colour of the palette. */
INLINE unsigned pixel_bytes(unsigned depth)
{
    return (depth + 7) / 8;
}
uint32_t packed_pixel(const Screen *screen, uint8_t colour);

typedef struct Scroll {
    CursorPosition top_left, bottom_right;
    uint8_t rows; /* 0 clears the window */
    uint8_t fill; /* an attribute, or a colour */
    bool down;
} Scroll;

void scroll_window(unsigned page, const Scroll *scroll);
