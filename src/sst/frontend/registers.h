/*
 * The SST-1's registers as zSST keeps them (frontend/sst1_regfile.sv, generated/sst1_regs_pkg.sv):
 * one set for both chips, with each floating-point port folded into its fixed-point register.
 */
#pragma once

#include "sst/card.h"

/* Registers go by their number, which is bits 9:2 of the address. */
enum {
    REG_STATUS = 0x000 / 4,
    REG_VERTEX_AX = 0x008 / 4, /* then Ay, Bx, By, Cx, Cy */
    REG_START = 0x020 / 4,     /* these three are indexed by Parameter */
    REG_DX = 0x040 / 4,
    REG_DY = 0x060 / 4,
    REG_TRIANGLE_CMD = 0x080 / 4,
    REG_FVERTEX_AX = 0x088 / 4,
    REG_FTRIANGLE_CMD = 0x100 / 4,
    REG_FBZ_COLOR_PATH = 0x104 / 4,
    REG_FOG_MODE = 0x108 / 4,
    REG_ALPHA_MODE = 0x10C / 4,
    REG_FBZ_MODE = 0x110 / 4,
    REG_LFB_MODE = 0x114 / 4,
    REG_CLIP_LEFT_RIGHT = 0x118 / 4,
    REG_CLIP_LOW_HIGH = 0x11C / 4,
    REG_NOP_CMD = 0x120 / 4,
    REG_FASTFILL_CMD = 0x124 / 4,
    REG_SWAPBUFFER_CMD = 0x128 / 4,
    REG_FOG_COLOR = 0x12C / 4,
    REG_ZA_COLOR = 0x130 / 4,
    REG_CHROMA_KEY = 0x134 / 4,
    REG_STIPPLE = 0x140 / 4,
    REG_COLOR0 = 0x144 / 4,
    REG_COLOR1 = 0x148 / 4,
    REG_PIXELS_IN = 0x14C / 4,
    REG_PIXELS_OUT = 0x15C / 4,
    REG_FOG_TABLE = 0x160 / 4,
    REG_FOG_TABLE_LAST = 0x1DC / 4,
    REG_FBI_INIT4 = 0x200 / 4,
    REG_V_RETRACE = 0x204 / 4,
    REG_BACK_PORCH = 0x208 / 4,
    REG_VIDEO_DIMENSIONS = 0x20C / 4,
    REG_FBI_INIT0 = 0x210 / 4,
    REG_FBI_INIT1 = 0x214 / 4,
    REG_FBI_INIT2 = 0x218 / 4,
    REG_FBI_INIT3 = 0x21C / 4,
    REG_H_SYNC = 0x220 / 4,
    REG_V_SYNC = 0x224 / 4,
    REG_CLUT_DATA = 0x228 / 4,
    REG_DAC_DATA = 0x22C / 4,
    REG_MAX_RGB_DELTA = 0x230 / 4,
    REG_TEXTURE_MODE = 0x300 / 4,
    REG_T_LOD = 0x304 / 4,
    REG_T_DETAIL = 0x308 / 4,
    REG_TEX_BASE = 0x30C / 4, /* then those of levels 1, 2 and 3-8 */
    REG_TREX_INIT1 = 0x320 / 4,
    REG_NCC_TABLE = 0x324 / 4,
    REG_NCC_TABLE_LAST = 0x380 / 4,
    REG_COUNT = 256,

    REG_FLOAT_ALIAS = REG_FVERTEX_AX - REG_VERTEX_AX, /* from a register to its float port */
    ALL_LANES = 0xF,
};

/* In the order of their registers. */
typedef enum {
    PARAMETER_R,
    PARAMETER_G,
    PARAMETER_B,
    PARAMETER_Z,
    PARAMETER_A,
    PARAMETER_S,
    PARAMETER_T,
    PARAMETER_W,
    PARAMETER_COUNT
} Parameter;

/* What the front end needs to know of a register. Writes are dropped unless queued or direct. */
enum {
    REG_IS_QUEUED = 1 << 0, /* writes go through the FIFO */
    REG_IS_DIRECT = 1 << 1, /* writes bypass it, if initEnable allows them */
    REG_IS_READABLE = 1 << 2,
    REG_IS_SYNC = 1 << 3, /* leaves the FIFO only when the pipeline is idle */
    REG_IS_COMMAND = 1 << 4,
    REG_IS_TABLE = 1 << 5, /* NCC tables and palette, which the TMU keeps */
    REG_IN_FBI = 1 << 6,
    REG_IN_TMU = 1 << 7,
};

extern const uint8_t register_traits[REG_COUNT];

typedef struct Registers {
    uint32_t word[REG_COUNT];
    /* word[REG_START] onwards again. S, T and W keep 64 bits when they are written as floats. */
    int64_t wide[3 * PARAMETER_COUNT];
    int64_t tmu_w[3]; /* the TMU's own start and gradients of 1/W, for SST_FIX_SEPARATE_W */
    SstStraps straps; /* no write changes them, but whatever decodes registers needs them too */
} Registers;

void registers_write(Registers *registers, unsigned number, uint32_t data, unsigned lanes);

/* The same, for a write to `offset`, whose chip field may choose between the two Ws. */
void registers_write_chips(Registers *registers, unsigned number, uint32_t offset, uint32_t data,
                           unsigned lanes);

/* SST_FIX_SUBPIXEL: a corrected triangle leaves its corrected start values in the registers. */
void registers_correct_starts(Registers *registers);
void registers_serialize(Registers *registers, State *state, const char *name);

/* Of a vertex, a start value or a gradient. */
unsigned register_fraction_bits(unsigned number);

/* Truncates towards zero. Only the low bits count, so a value out of range wraps. */
int64_t fixed_from_float(uint32_t ieee, unsigned fraction_bits);

/* The register that an offset in the window names. */
unsigned registers_decode(const Registers *registers, uint32_t offset);

/* Whether the chip field of an address lets a write reach this register. */
bool register_selected(unsigned number, uint32_t offset);

static inline bool has_fix(const Registers *registers, SstFix fix)
{
    return bit(registers->straps.fixes, fix);
}

/* S, T and either chip's W are iterated in 64 bits. */
static inline bool parameter_is_wide(Parameter parameter)
{
    return !bit(1 << PARAMETER_R | 1 << PARAMETER_G | 1 << PARAMETER_B | 1 << PARAMETER_Z |
                    1 << PARAMETER_A,
                parameter);
}

static inline uint32_t merge_lanes(uint32_t old, uint32_t data, unsigned lanes)
{
    uint32_t mask = ((lanes & ALL_LANES) * 0x204081u & 0x01010101) * 0xFF; /* a bit to a byte */
    return (old & ~mask) | (data & mask);
}
