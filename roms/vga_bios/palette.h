/* The attribute controller's palette and the DAC. */
#pragma once

#include "vga_bios/mode.h"

/* For a mode set: the DAC's default colours, and then the program's palette profile. */
void load_mode_palette(ROM Mode *mode);
void apply_palette_profile(void);

void cga_palette_service(Registers *regs); /* 0Bh */
void palette_service(Registers *regs);     /* 10h */
