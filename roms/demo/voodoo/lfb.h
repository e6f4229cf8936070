/* Whole pictures from RAM, through the Voodoo's linear frame buffer. */
#pragma once

#include <stdint.h>

/* After voodoo_open(). */
void lfb_open(void);

/* Copies 640 x 480 RGB565 pixels to the buffer that is not on show. No swap may be pending. */
void lfb_write(const uint16_t *pixels);
