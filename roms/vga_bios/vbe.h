/* VESA BIOS Extension 2.0, and Tseng's calls for direct colour, which use its modes. */
#pragma once

#include "vga_bios/mode.h"

typedef struct VbeMode {
    uint16_t number, width, height; /* a text mode's size is in characters */
    uint8_t depth;
    uint8_t vga_mode;
} VbeMode;

/* vbe_modes.c. The finders return NULL if there is no such mode. */
ROM VbeMode *find_vbe_mode(uint16_t number);
ROM VbeMode *current_vbe_mode(void);
void set_vbe_mode(ROM VbeMode *mode, bool keep_memory);
/* Function 00h: bit 7 of the number keeps the memory. Returns false if there is no such mode. */
bool set_numbered_mode(uint8_t number);
void hicolor_service(Registers *regs); /* 10F0h to 10F2h */

/* Ended by FFFFh. */
extern ROM uint16_t vbe_mode_numbers[];

/* vbe_information.c */
void describe_controller(FarPointer buffer);
void describe_mode(ROM VbeMode *mode, FarPointer buffer);

/* vbe.c */
unsigned scan_line_bytes(void);
/* The memory that the display can reach in a mode, in the units of scan_line_bytes(). */
unsigned display_memory_bytes(ROM Mode *mode);
void vbe_service(Registers *regs); /* 4Fh */

/* Of one line, in one plane. A text mode's width is in characters. */
INLINE unsigned bits_per_pixel(MemoryModel model, unsigned depth)
{
    return model == MODEL_TEXT ? 16 : model == MODEL_PLANAR ? 1 : (depth + 7) & ~7U;
}

INLINE unsigned vbe_character_height(ROM VbeMode *mode)
{
    return mode->height < 350 ? 8 : mode->height == 350 ? 14 : 16;
}
