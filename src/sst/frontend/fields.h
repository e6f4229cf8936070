/* The registers' bit fields, by the SST-1 specification. Read them with reg_field() or field_of().
 */
#pragma once

#include "sst/frontend/registers.h"

/* A field is its register's number, its highest bit and its lowest bit. */
#define BITS_OF(reg, high, low) (REG_##reg << 16 | (high) << 8 | (low))

/* clang-format off */
typedef enum {
    STATUS_FIFO_FREE         = BITS_OF(STATUS, 5, 0),
    STATUS_RETRACE           = BITS_OF(STATUS, 6, 6),
    STATUS_BUSY              = BITS_OF(STATUS, 9, 7), /* the FBI, the TMU, and either */
    STATUS_DISPLAYED         = BITS_OF(STATUS, 11, 10),
    STATUS_MEMORY_FIFO_FREE  = BITS_OF(STATUS, 27, 12),
    STATUS_SWAPS_PENDING     = BITS_OF(STATUS, 30, 28),

    TRIANGLE_AREA_NEGATIVE   = BITS_OF(TRIANGLE_CMD, 31, 31),
    NOP_CLEARS_COUNTERS      = BITS_OF(NOP_CMD, 0, 0),
    SWAP_ON_RETRACE          = BITS_OF(SWAPBUFFER_CMD, 0, 0),
    SWAP_INTERVAL            = BITS_OF(SWAPBUFFER_CMD, 8, 1),

    PATH_OTHER_RGB           = BITS_OF(FBZ_COLOR_PATH, 1, 0),
    PATH_OTHER_ALPHA         = BITS_OF(FBZ_COLOR_PATH, 3, 2),
    PATH_LOCAL_RGB           = BITS_OF(FBZ_COLOR_PATH, 4, 4),
    PATH_LOCAL_ALPHA         = BITS_OF(FBZ_COLOR_PATH, 6, 5),
    PATH_LOCAL_BY_TEXTURE    = BITS_OF(FBZ_COLOR_PATH, 7, 7),
    PATH_COMBINE_RGB         = BITS_OF(FBZ_COLOR_PATH, 16, 8), /* see combine_unit_decode() */
    PATH_COMBINE_ALPHA       = BITS_OF(FBZ_COLOR_PATH, 25, 17),
    PATH_SUBPIXEL            = BITS_OF(FBZ_COLOR_PATH, 26, 26),
    PATH_TEXTURED            = BITS_OF(FBZ_COLOR_PATH, 27, 27),

    FOG_ENABLE               = BITS_OF(FOG_MODE, 0, 0),
    FOG_ZERO_COLOR           = BITS_OF(FOG_MODE, 1, 1),
    FOG_ZERO_PIXEL           = BITS_OF(FOG_MODE, 2, 2),
    FOG_USES_ALPHA           = BITS_OF(FOG_MODE, 3, 3),
    FOG_USES_Z               = BITS_OF(FOG_MODE, 4, 4),
    FOG_IS_CONSTANT          = BITS_OF(FOG_MODE, 5, 5),

    ALPHA_TEST               = BITS_OF(ALPHA_MODE, 0, 0),
    ALPHA_FUNCTION           = BITS_OF(ALPHA_MODE, 3, 1),
    ALPHA_BLEND              = BITS_OF(ALPHA_MODE, 4, 4),
    ALPHA_SOURCE_RGB         = BITS_OF(ALPHA_MODE, 11, 8),
    ALPHA_DESTINATION_RGB    = BITS_OF(ALPHA_MODE, 15, 12),
    ALPHA_SOURCE_ALPHA       = BITS_OF(ALPHA_MODE, 19, 16),
    ALPHA_DESTINATION_ALPHA  = BITS_OF(ALPHA_MODE, 23, 20),
    ALPHA_REFERENCE          = BITS_OF(ALPHA_MODE, 31, 24),

    FBZ_CLIP                 = BITS_OF(FBZ_MODE, 0, 0),
    FBZ_CHROMA_KEY           = BITS_OF(FBZ_MODE, 1, 1),
    FBZ_STIPPLE              = BITS_OF(FBZ_MODE, 2, 2),
    FBZ_W_BUFFER             = BITS_OF(FBZ_MODE, 3, 3),
    FBZ_DEPTH_TEST           = BITS_OF(FBZ_MODE, 4, 4),
    FBZ_DEPTH_FUNCTION       = BITS_OF(FBZ_MODE, 7, 5),
    FBZ_DITHER               = BITS_OF(FBZ_MODE, 8, 8),
    FBZ_WRITE_COLOR          = BITS_OF(FBZ_MODE, 9, 9),
    FBZ_WRITE_AUX            = BITS_OF(FBZ_MODE, 10, 10),
    FBZ_DITHER_2X2           = BITS_OF(FBZ_MODE, 11, 11),
    FBZ_STIPPLE_PATTERN      = BITS_OF(FBZ_MODE, 12, 12),
    FBZ_ALPHA_MASK           = BITS_OF(FBZ_MODE, 13, 13),
    FBZ_DRAW_BUFFER          = BITS_OF(FBZ_MODE, 15, 14),
    FBZ_DEPTH_BIAS           = BITS_OF(FBZ_MODE, 16, 16),
    FBZ_Y_ORIGIN             = BITS_OF(FBZ_MODE, 17, 17),
    FBZ_ALPHA_PLANES         = BITS_OF(FBZ_MODE, 18, 18),
    FBZ_DITHER_SUBTRACT      = BITS_OF(FBZ_MODE, 19, 19),
    FBZ_CONSTANT_DEPTH       = BITS_OF(FBZ_MODE, 20, 20),

    LFB_FORMAT               = BITS_OF(LFB_MODE, 3, 0),
    LFB_WRITE_BUFFER         = BITS_OF(LFB_MODE, 5, 4),
    LFB_READ_BUFFER          = BITS_OF(LFB_MODE, 7, 6),
    LFB_PIPELINE             = BITS_OF(LFB_MODE, 8, 8),
    LFB_BLUE_FIRST           = BITS_OF(LFB_MODE, 9, 9),
    LFB_ALPHA_LAST           = BITS_OF(LFB_MODE, 10, 10),
    LFB_WRITE_SWAP_WORDS     = BITS_OF(LFB_MODE, 11, 11),
    LFB_WRITE_SWAP_BYTES     = BITS_OF(LFB_MODE, 12, 12),
    LFB_Y_ORIGIN             = BITS_OF(LFB_MODE, 13, 13),
    LFB_W_FROM_ZA            = BITS_OF(LFB_MODE, 14, 14),
    LFB_READ_SWAP_WORDS      = BITS_OF(LFB_MODE, 15, 15),
    LFB_READ_SWAP_BYTES      = BITS_OF(LFB_MODE, 16, 16),

    CLIP_END                 = BITS_OF(CLIP_LEFT_RIGHT, 9, 0), /* and the same in clipLowYHighY */
    CLIP_START               = BITS_OF(CLIP_LEFT_RIGHT, 25, 16),
    ZA_DEPTH                 = BITS_OF(ZA_COLOR, 15, 0),
    ZA_ALPHA                 = BITS_OF(ZA_COLOR, 31, 24),
    COUNTER_VALUE            = BITS_OF(PIXELS_IN, 23, 0), /* and in the other four counters */

    VIDEO_LAST_COLUMN        = BITS_OF(VIDEO_DIMENSIONS, 9, 0),
    VIDEO_HEIGHT             = BITS_OF(VIDEO_DIMENSIONS, 25, 16),
    INIT0_SHOWS_VOODOO       = BITS_OF(FBI_INIT0, 0, 0),
    INIT0_LFB_TO_MEMORY      = BITS_OF(FBI_INIT0, 11, 11), /* that is, to the memory FIFO */
    INIT0_TEXTURE_TO_MEMORY  = BITS_OF(FBI_INIT0, 12, 12),
    INIT0_MEMORY_FIFO        = BITS_OF(FBI_INIT0, 13, 13),
    INIT0_HIGH_WATER_MARK    = BITS_OF(FBI_INIT0, 24, 14), /* in units of 32 free entries */
    INIT1_ROW_TILES          = BITS_OF(FBI_INIT1, 7, 4),
    INIT1_VIDEO_RESET        = BITS_OF(FBI_INIT1, 8, 8),
    INIT1_BLANK              = BITS_OF(FBI_INIT1, 12, 12),
    INIT1_CLOCK_SOURCE       = BITS_OF(FBI_INIT1, 21, 20),
    INIT2_TRIPLE_BUFFER      = BITS_OF(FBI_INIT2, 4, 4),
    INIT2_BUFFER_PAGES       = BITS_OF(FBI_INIT2, 19, 11),
    INIT3_REMAP_REGISTERS    = BITS_OF(FBI_INIT3, 0, 0),
    INIT3_Y_ORIGIN           = BITS_OF(FBI_INIT3, 31, 22),
    H_SYNC_ON                = BITS_OF(H_SYNC, 7, 0), /* both in dots, less one */
    H_SYNC_OFF               = BITS_OF(H_SYNC, 25, 16),
    V_SYNC_ON                = BITS_OF(V_SYNC, 11, 0), /* both in lines */
    V_SYNC_OFF               = BITS_OF(V_SYNC, 27, 16),
    CLUT_COLOR               = BITS_OF(CLUT_DATA, 23, 0),
    CLUT_INDEX               = BITS_OF(CLUT_DATA, 29, 24),
    DAC_PORT                 = BITS_OF(DAC_DATA, 10, 8),
    DAC_READ                 = BITS_OF(DAC_DATA, 11, 11),

    TEX_PERSPECTIVE          = BITS_OF(TEXTURE_MODE, 0, 0),
    TEX_MIN_BILINEAR         = BITS_OF(TEXTURE_MODE, 1, 1),
    TEX_MAG_BILINEAR         = BITS_OF(TEXTURE_MODE, 2, 2),
    TEX_CLAMP_W              = BITS_OF(TEXTURE_MODE, 3, 3),
    TEX_LOD_DITHER           = BITS_OF(TEXTURE_MODE, 4, 4),
    TEX_NCC_TABLE            = BITS_OF(TEXTURE_MODE, 5, 5),
    TEX_CLAMP_S              = BITS_OF(TEXTURE_MODE, 6, 6),
    TEX_CLAMP_T              = BITS_OF(TEXTURE_MODE, 7, 7),
    TEX_FORMAT               = BITS_OF(TEXTURE_MODE, 11, 8),
    TEX_COMBINE_RGB          = BITS_OF(TEXTURE_MODE, 20, 12),
    TEX_COMBINE_ALPHA        = BITS_OF(TEXTURE_MODE, 29, 21),
    TEX_TRILINEAR            = BITS_OF(TEXTURE_MODE, 30, 30),
    TEX_SEQUENTIAL_UPLOAD    = BITS_OF(TEXTURE_MODE, 31, 31),
    TEX_BASE_ADDRESS         = BITS_OF(TEX_BASE, 18, 0), /* in units of 8 bytes */

    LOD_MIN                  = BITS_OF(T_LOD, 5, 0),
    LOD_MAX                  = BITS_OF(T_LOD, 11, 6),
    LOD_BIAS                 = BITS_OF(T_LOD, 17, 12),
    LOD_ODD                  = BITS_OF(T_LOD, 18, 18),
    LOD_SPLIT                = BITS_OF(T_LOD, 19, 19),
    LOD_S_IS_WIDER           = BITS_OF(T_LOD, 20, 20),
    LOD_ASPECT               = BITS_OF(T_LOD, 22, 21),
    LOD_ZERO_FRACTION        = BITS_OF(T_LOD, 23, 23),
    LOD_MULTIBASE            = BITS_OF(T_LOD, 24, 24),
    LOD_SWAP_BYTES           = BITS_OF(T_LOD, 25, 25),
    LOD_SWAP_WORDS           = BITS_OF(T_LOD, 26, 26),
    LOD_DIRECT_WRITE         = BITS_OF(T_LOD, 27, 27),
    LOD_RESERVED             = BITS_OF(T_LOD, 31, 28),

    DETAIL_MAX               = BITS_OF(T_DETAIL, 7, 0),
    DETAIL_BIAS              = BITS_OF(T_DETAIL, 13, 8),
    DETAIL_SCALE             = BITS_OF(T_DETAIL, 16, 14),
    TREX_SENDS_CONFIG        = BITS_OF(TREX_INIT1, 18, 18), /* from Glide; not in the specification */
    PALETTE_COLOR            = BITS_OF(NCC_TABLE, 23, 0),
    PALETTE_PAIR             = BITS_OF(NCC_TABLE, 30, 24),
    PALETTE_WRITE            = BITS_OF(NCC_TABLE, 31, 31),
} RegisterField;
/* clang-format on */

/* The values of FBZ_DRAW_BUFFER, LFB_WRITE_BUFFER and LFB_READ_BUFFER. */
enum { SELECT_FRONT, SELECT_BACK, SELECT_AUX };

static inline uint32_t field_of(uint32_t word, RegisterField field)
{
    return bits(word, bits(field, 15, 8), bits(field, 7, 0));
}

static inline uint32_t reg_field(const Registers *registers, RegisterField field)
{
    return field_of(registers->word[field >> 16], field);
}

/* A word with this field set to `value`, or to its maximum if that is less. */
static inline uint32_t field_with(RegisterField field, uint32_t value)
{
    return MIN(value, field_of(UINT32_MAX, field)) << bits(field, 7, 0);
}
