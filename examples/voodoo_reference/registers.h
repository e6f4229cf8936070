/* The few of the SST-1's registers that this example uses, by their offsets. */
#pragma once

enum {
    STATUS = 0x000,
    FBZ_MODE = 0x110,
    CLIP_LEFT_RIGHT = 0x118,
    CLIP_LOW_Y_HIGH_Y = 0x11C,
    FASTFILL_CMD = 0x124,
    COLOR1 = 0x148,
    FIRST_INIT_REGISTER = 0x200, /* from here on, writes skip the FIFO */
    VIDEO_DIMENSIONS = 0x20C,
    FBI_INIT1 = 0x214,
    FBI_INIT2 = 0x218,
};

enum { FBZ_WRITE_RGB = 1 << 9 };

enum { WIDTH = 128, HEIGHT = 96 };
