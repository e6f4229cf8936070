/* roms/fonts/build makes these files. Programs expect each 9-dot list to follow its font. */
        .section .rom_data, "a"
        .globl  font_8x8, font_8x14, font_9x14, font_8x16, font_9x16
font_8x8:
#include "font_8x8.inc"
font_8x14:
#include "font_8x14.inc"
font_9x14:
#include "font_9x14.inc"
font_8x16:
#include "font_8x16.inc"
font_9x16:
#include "font_9x16.inc"
