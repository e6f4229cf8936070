/* The registers of the SST-1 that the demo uses, under the names of 3dfx's specification. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The values that change across a triangle. */
typedef struct Iterated {
    int32_t r, g, b; /* 12.12 */
    int32_t z, a;
    int32_t s, t; /* S/W and T/W, 14.18 */
    int32_t w;    /* 1/W, 2.30 */
} Iterated;

typedef struct Registers {
    uint32_t status, reserved_004;
    struct {
        int32_t x, y; /* 12.4 */
    } vertex[3];
    Iterated start, ddx, ddy;
    uint32_t triangleCMD, floating_point_forms[32];
    uint32_t fbzColorPath, fogMode, alphaMode, fbzMode, lfbMode, clipLeftRight, clipLowYHighY;
    uint32_t nopCMD, fastfillCMD, swapbufferCMD;
    uint32_t fogColor, zaColor, chromaKey, reserved_138[2], stipple, color0, color1;
    uint32_t fbiPixelsIn, fbiChromaFail, fbiZfuncFail, fbiAfuncFail, fbiPixelsOut;
    uint32_t fogTable[32], reserved_1e0[8];
    uint32_t fbiInit4, vRetrace, backPorch, videoDimensions;
    uint32_t fbiInit0, fbiInit1, fbiInit2, fbiInit3;
    uint32_t hSync, vSync, clutData, dacData, reserved_230[52];
    uint32_t textureMode, tLOD, tDetail, texBaseAddr, texBaseAddr_1_to_8[3], trexInit0, trexInit1;
    uint32_t nccTable0_y[4], nccTable0_iq[8];
} Registers;

_Static_assert(offsetof(Registers, triangleCMD) == 0x080, "triangleCMD");
_Static_assert(offsetof(Registers, fbzColorPath) == 0x104, "fbzColorPath");
_Static_assert(offsetof(Registers, fbiInit4) == 0x200, "fbiInit4");
_Static_assert(offsetof(Registers, nccTable0_iq) == 0x334, "nccTable0");

/* At the start of the card's 16 MiB window. Set by voodoo_find(). */
extern volatile Registers *sst;

/* The linear frame buffer: rows of RGB565 pixels. lfbMode says which buffer it reaches. */
enum { LFB_WINDOW = 0x400000, LFB_ROW_BYTES = 2048 };
enum { LFB_FRONT = 0, LFB_WRITE_BACK = 1 << 4, LFB_READ_BACK = 1 << 6 };

/* Texture memory is written through the upper half of the window, by level, row and column. */
enum { TEXTURE_WINDOW = 0x800000, TEXTURE_LOD_SHIFT = 17, TEXTURE_ROW_SHIFT = 9 };

/* In PCI configuration space. */
enum { PCI_INIT_ENABLE = 0x40, ENABLE_INIT_WRITES = 1 << 0, ENABLE_FIFO_WRITES = 1 << 1 };

enum { STATUS_BUSY = 1 << 9, STATUS_SHOWS_BUFFER_1 = 1 << 10, STATUS_SWAPS_PENDING = 7 << 28 };
enum { NOP_CLEAR_COUNTERS = 1 << 0, COUNTER_MASK = 0xFFFFFF };
enum { SWAP_AT_RETRACE = 1 << 0 };

/* fbzColorPath */
enum {
    PATH_RGB_FROM_TEXTURE = 1 << 0,
    PATH_ALPHA_FROM_TEXTURE = 1 << 2,
    PATH_TIMES_ITERATED_RGB = 1 << 10 | 1 << 13,
    PATH_SUBPIXEL_CORRECTION = 1 << 26,
    PATH_TEXTURE_ENABLE = 1 << 27,
};

enum { FOG_FROM_TABLE = 1 << 0 };

/* alphaMode; the reference value of the test is left at 0 */
enum {
    ALPHA_TEST_GREATER = 1 << 0 | 4 << 1,
    ALPHA_BLEND = 1 << 4,
    ALPHA_SOURCE_SHIFT = 8,
    ALPHA_DESTINATION_SHIFT = 12,
};
enum { FACTOR_ALPHA = 1, FACTOR_ONE = 4, FACTOR_ONE_MINUS_ALPHA = 5 };

/* fbzMode */
enum {
    FBZ_CLIP = 1 << 0,
    FBZ_W_BUFFER = 1 << 3,
    FBZ_DEPTH_TEST_LESS = 1 << 4 | 1 << 5,
    FBZ_DITHER = 1 << 8,
    FBZ_WRITE_RGB = 1 << 9,
    FBZ_WRITE_DEPTH = 1 << 10,
    FBZ_BACK_BUFFER = 1 << 14,
    FBZ_DITHER_SUBTRACT = 1 << 19,
};

/* textureMode */
enum {
    TEX_PERSPECTIVE = 1 << 0,
    TEX_BILINEAR = 1 << 1 | 1 << 2,
    TEX_CLAMP = 1 << 6 | 1 << 7,
    TEX_FORMAT_SHIFT = 8,
    TEX_OWN_TEXEL_ONLY = 1 << 12 | 1 << 18 | 1 << 21 | 1 << 27,
};
#define TEX_SEQUENTIAL_DOWNLOAD 0x80000000u

/* tLOD: three fields of six bits, in quarters of a level. */
enum { LOD_MIN_SHIFT = 0, LOD_MAX_SHIFT = 6, LOD_BIAS_SHIFT = 12, LOD_FIELD = 0x3F };

/* A write to nccTable0_iq with this bit sets a palette entry. */
#define PALETTE_WRITE 0x80000000u

enum { INIT0_SHOW_VOODOO = 1 << 0, INIT0_RESET_GRAPHICS = 1 << 1, INIT0_RESET_FIFO = 1 << 2 };
enum { INIT1_TILES_SHIFT = 4, INIT1_RESET_VIDEO = 1 << 8, INIT1_BLANK = 1 << 12 };
enum { INIT1_DRIVE_VIDEO_PINS = 0xF << 13 };
enum { INIT2_BUFFER_PAGES_SHIFT = 11 };

/* The other bits time the card's bus and DRAM. They are what Glide writes; zSST ignores them. */
enum {
    INIT0_TIMING = 0x00001C10,
    INIT1_TIMING = 0x00200008,
    INIT2_TIMING = 0x186000E0,
    INIT3_TIMING = 0x00110000,
    INIT4_TIMING = 0x00000001,
    TREX_INIT0_TIMING = 0x5441,
    TREX_INIT1_TIMING = 0xF420,
};
