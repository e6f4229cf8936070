/*
 * The linear frame buffer's formats and addresses (fbi/sst1_fbi.sv). On zSST its "front" and
 * "back" are buffers 0 and 1, whichever is displayed.
 */
#pragma once

#include "sst/pixel/surface.h"

/* One of the two pixels that a dword can hold. */
typedef struct LfbPixel {
    uint32_t address[BUFFER_KINDS];

    /* What is stored if the write bypasses the pixel pipeline. */
    bool writes[BUFFER_KINDS];
    uint16_t value[BUFFER_KINDS];

    /* What enters the pipeline otherwise. */
    bool present, clipped;
    int x, y;
    Color color;
    int depth, w_depth;
} LfbPixel;

typedef struct LfbWrite {
    bool through_pipeline;
    LfbPixel pixels[2];
} LfbWrite;

LfbWrite lfb_decode_write(const Registers *registers, unsigned displayed, uint32_t offset,
                          uint32_t data, unsigned lanes);
uint32_t lfb_read_address(const Registers *registers, unsigned displayed, uint32_t offset);

/* What a write adds to fbiPixelsOut if it bypasses the pixel pipeline. */
unsigned lfb_raw_pixels_counted(const Registers *registers, unsigned lanes);

/* The answer to a read, from the 16-byte beat that holds its address. */
uint32_t lfb_read_data(const Registers *registers, uint32_t address, const uint8_t *beat);
