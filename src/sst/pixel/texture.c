#include "sst/pixel/texture.h"

/* floor(256 log2(1 + index / 256)). Each squaring doubles the logarithm and shows one more bit. */
static uint8_t log2_fraction(unsigned index)
{
    enum { POINT = 30 };
    uint64_t value = (uint64_t)(256 + index) << (POINT - 8);
    unsigned result = 0;
    for (unsigned i = 0; i < 8; i++) {
        value = value * value >> POINT;
        bool reached_two = bit(value, POINT + 1);
        result = result << 1 | reached_two;
        value >>= reached_two;
    }
    return (uint8_t)result;
}

void divide_tables_init(DivideTables *tables)
{
    for (unsigned i = 0; i < COUNT_OF(tables->reciprocal); i++)
        tables->reciprocal[i] = ((1u << 24) + (256 + i) / 2) / (256 + i);
    for (unsigned i = 0; i < COUNT_OF(tables->log2); i++)
        tables->log2[i] = log2_fraction(i);
}

static TexelFormat format_of(const Registers *registers)
{
    return bits(registers->word[REG_TEXTURE_MODE], 11, 8);
}

static unsigned texel_shift_of(const Registers *registers)
{
    return format_of(registers) >= TEXEL_ARGB8332;
}

static uint32_t address_mask_of(const Registers *registers)
{
    return TEXTURE_BYTES - 1 - registers->straps.tmu_missing_bytes;
}

static bool level_is_stored(const Registers *registers, unsigned level)
{
    uint32_t t_lod = registers->word[REG_T_LOD];
    bool split = bit(t_lod, 19), odd = bit(t_lod, 18);
    return !split || level % 2 == odd;
}

/* Fills in the first `count` levels. Each lies after all the larger ones that are stored. */
static ALWAYS_INLINE void lay_out(Mip *mips, unsigned count, const Registers *registers)
{
    uint32_t t_lod = registers->word[REG_T_LOD];
    int aspect = (int)bits(t_lod, 22, 21);
    bool s_is_wider = bit(t_lod, 20);
    /* Some Glide libraries fill the reserved top bits, and bit 24 with them. */
    bool multibase =
        bit(t_lod, 24) && (bits(t_lod, 31, 28) == 0 || mended(registers, MEND_MULTIBASE));
    int least_side_log2 = mended(registers, MEND_SMALL_MIPS);

    uint32_t larger_bytes = 0;
    for (unsigned level = 0; level < count; level++) {
        int longer = 8 - (int)level, shorter = MAX(longer - aspect, 0);
        int width_log2 = s_is_wider ? longer : shorter, height_log2 = s_is_wider ? shorter : longer;
        uint32_t base = registers->word[REG_TEX_BASE + (multibase ? MIN(level, 3) : 0)];
        mips[level] = (Mip){
            .base = bits(base, 18, 0) * 8 + larger_bytes,
            .last_column = (1 << width_log2) - 1,
            .last_row = (1 << height_log2) - 1,
            .level = level,
            .row_shift = width_log2 + texel_shift_of(registers),
        };
        if (level_is_stored(registers, level))
            larger_bytes += 1u << MAX(height_log2, least_side_log2)
                               << MAX(width_log2, least_side_log2) << texel_shift_of(registers);
    }
}

static uint64_t step_squared(const Registers *registers, unsigned gradients)
{
    int64_t s = (int32_t)registers->word[gradients + PARAMETER_S];
    int64_t t = (int32_t)registers->word[gradients + PARAMETER_T];
    return (uint64_t)(s * s) + (uint64_t)(t * t);
}

/* zSST takes a quarter of the squared step's logarithm, where mipmapping usually takes half. */
static int gradient_lod(const Registers *registers, const DivideTables *divide)
{
    uint64_t step = MAX(step_squared(registers, REG_DX), step_squared(registers, REG_DY));
    enum { BELOW_ANY_LOD = -128 * 256 };
    if (step == 0)
        return mended(registers, MEND_LOD_FLAT) ? BELOW_ANY_LOD : 0;
    int top = 63 - __builtin_clzll(step);
    return (256 * (top - 36) + divide->log2[bits(step << (63 - top), 62, 55)]) >>
           (mended(registers, MEND_LOD_GRADIENT) ? 1 : 2);
}

void texture_mode_set_gradients(TextureMode *mode, const Registers *registers)
{
    int bias = (int)sign_extend(bits(registers->word[REG_T_LOD], 17, 12), 6) * 64;
    mode->lod_base = gradient_lod(registers, mode->divide) + bias;
    if (mode->perspective && mended(registers, MEND_LOD_PERSPECTIVE))
        mode->lod_base += 256; /* texture_project() adds log2(W) - 1 */
}

static void decode_lod(TextureMode *mode, const Registers *registers)
{
    static const int dither[4] = {0, 128, 192, 64};
    uint32_t t_lod = registers->word[REG_T_LOD];
    mode->lod_min = (int)bits(t_lod, 5, 0) * 64;
    mode->lod_max = MIN((int)bits(t_lod, 11, 6) * 64, (MIP_LEVELS - 1) * 256);
    mode->lod_mask = bit(t_lod, 23) ? ~0xFF : ~0;
    for (unsigned i = 0; i < COUNT_OF(dither); i++)
        mode->lod_dither[i] = bit(registers->word[REG_TEXTURE_MODE], 4) ? dither[i] : 0;
}

static void decode_combine(TextureMode *mode, const Registers *registers)
{
    uint32_t texture_mode = registers->word[REG_TEXTURE_MODE];
    CombineUnit unit = combine_unit_decode(bits(texture_mode, 20, 12), bits(texture_mode, 29, 21));
    mode->combine = unit;
    mode->trilinear = bit(texture_mode, 30);
    Color adds_itself = unit.add_local | (unit.add_local_alpha & color_mask(false, true));
    mode->combine_is_identity =
        (uint64_t)((adds_itself ^ 255) | unit.subtract_local | unit.invert) == 0;

    uint32_t detail = registers->word[REG_T_DETAIL];
    mode->detail_max = (int)bits(detail, 7, 0);
    mode->detail_bias = (int)sign_extend(bits(detail, 13, 8), 6);
    mode->detail_scale = 1 << bits(detail, 16, 14);
}

void texture_mode_decode(TextureMode *mode, const Registers *registers, const DivideTables *divide,
                         TexelTables *tables, const uint8_t *memory)
{
    uint32_t texture_mode = registers->word[REG_TEXTURE_MODE];
    mode->divide = divide;
    mode->texels = texel_lookup(tables, format_of(registers), bit(texture_mode, 5));
    mode->memory = memory;
    mode->address_mask = address_mask_of(registers);
    mode->perspective = bit(texture_mode, 0);
    mode->bilinear[false] = bit(texture_mode, 1);
    mode->bilinear[true] = bit(texture_mode, 2);
    mode->ever_bilinear = mode->bilinear[false] || mode->bilinear[true];
    mode->zero_behind_eye = bit(texture_mode, 3);
    mode->clamp_s = bit(texture_mode, 6);
    mode->clamp_t = bit(texture_mode, 7);
    mode->texel_shift = texel_shift_of(registers);

    lay_out(mode->mips, MIP_LEVELS, registers);
    for (unsigned level = 0; level + 1 < MIP_LEVELS; level++)
        if (!level_is_stored(registers, level))
            mode->mips[level] = mode->mips[level + 1];
    decode_lod(mode, registers);
    decode_combine(mode, registers);
}

Color texture_combine(const TextureMode *mode, Color texel, int lod)
{
    const CombineUnit *unit = &mode->combine;
    int detail = clamp_to(sign_extend((mode->detail_bias - (lod >> 8)) * mode->detail_scale, 13),
                          mode->detail_max);
    Color factor = (color_gray(detail) & unit->factor[FACTOR_TEXTURE_ALPHA_OR_DETAIL]) |
                   (color_gray(lod) & unit->factor[FACTOR_LOD_FRACTION]);
    /* The two passes of a trilinear map weight odd and even levels in opposite senses. */
    if (mode->trilinear && bit(lod, 8))
        factor ^= 255;
    return combine(unit, color_gray(0), texel, factor);
}

static TextureUpload upload_at(const Registers *registers, uint32_t address, uint32_t data,
                               unsigned lanes, unsigned row_bytes)
{
    bool swap_bytes = bit(registers->word[REG_T_LOD], 25);
    bool swap_words = bit(registers->word[REG_T_LOD], 26);
    if (swap_bytes) {
        data = __builtin_bswap32(data);
        lanes = bit(lanes, 0) << 3 | bit(lanes, 1) << 2 | bit(lanes, 2) << 1 | bit(lanes, 3);
    }
    if (swap_words) {
        data = data << 16 | data >> 16;
        lanes = bits(lanes, 1, 0) << 2 | bits(lanes, 3, 2);
    }

    address &= address_mask_of(registers);
    /* Bytes past a narrow row, or past the one 16-byte beat that carries them, are lost. */
    unsigned room = MIN(MIN(row_bytes, 16 - address % 16), 4);
    return (TextureUpload){address, data, lanes & ((1u << room) - 1)};
}

/* tmu/sst1_texture_layout.sv */
TextureUpload texture_upload(const Registers *registers, uint32_t offset, uint32_t data,
                             unsigned lanes)
{
    const TextureUpload dropped = {0};
    unsigned tmu = bits(offset, 22, 21), level = bits(offset, 20, 17);
    if (tmu == 0 && mended(registers, MEND_DIRECT_WRITE) && bit(registers->word[REG_T_LOD], 27)) {
        uint32_t base = bits(registers->word[REG_TEX_BASE], 18, 0) * 8;
        return upload_at(registers, base + 4 * bits(offset, 20, 2), data, lanes, 4);
    }
    if (tmu != 0 || level >= MIP_LEVELS || !level_is_stored(registers, level))
        return dropped;

    Mip mips[MIP_LEVELS];
    lay_out(mips, level + 1, registers);
    const Mip *mip = &mips[level];
    bool wide = texel_shift_of(registers), sequential = bit(registers->word[REG_TEXTURE_MODE], 31);
    unsigned row = bits(offset, 16, 9), row_bytes = 1u << mip->row_shift;
    unsigned byte = 4 * (wide         ? bits(offset, 8, 2)
                         : sequential ? bits(offset, 7, 2)
                                      : bits(offset, 8, 3));
    if ((int)row > mip->last_row || byte >= row_bytes)
        return dropped;
    return upload_at(registers, mip->base + row * row_bytes + byte, data, lanes, row_bytes);
}
