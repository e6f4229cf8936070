/* The character generator of the text modes, and the fonts that graphics modes draw with. */
#pragma once

#include "vga_bios/mode.h"

/* Points the vector of the CGA modes' upper 128 characters at ours. */
void install_upper_font(void);
/* For a mode set: our font of the mode's height, or the program's override. */
void load_mode_font(ROM Mode *mode);
/* Makes our font of that height the one that graphics modes use. */
void select_graphics_font(unsigned height, unsigned rows);

void font_service(Registers *regs); /* 11h */
