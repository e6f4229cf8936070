#include "sst/pixel/texture.h"

/* As Glide reads it: revision 1, the first with a palette; straps for 48 MHz; no second TMU. */
enum { TMU_CONFIG = 1 | 2 << 3 };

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

static unsigned texel_shift_of(const Registers *registers)
{
    return (reg_field(registers, TEX_FORMAT) & TEXEL_16_BIT) != 0;
}

static uint32_t address_mask_of(const Registers *registers)
{
    return TEXTURE_BYTES - 1 - registers->straps.tmu_missing_bytes;
}

static bool level_is_stored(const Registers *registers, unsigned level)
{
    return !reg_field(registers, LOD_SPLIT) || level % 2 == reg_field(registers, LOD_ODD);
}

/* Fills in the first `count` levels. Each lies after all the larger ones that are stored. */
static ALWAYS_INLINE void lay_out(Mip *mips, unsigned count, const Registers *registers)
{
    int aspect = (int)reg_field(registers, LOD_ASPECT);
    bool s_is_wider = reg_field(registers, LOD_S_IS_WIDER);
    /* Some Glide libraries fill the reserved top bits, and the multibase bit with them. */
    bool multibase =
        reg_field(registers, LOD_MULTIBASE) &&
        (reg_field(registers, LOD_RESERVED) == 0 || has_fix(registers, SST_FIX_MULTIBASE));
    int least_side_log2 = has_fix(registers, SST_FIX_SMALL_MIPS);

    uint32_t larger_bytes = 0;
    for (unsigned level = 0; level < count; level++) {
        int longer = 8 - (int)level, shorter = MAX(longer - aspect, 0);
        int width_log2 = s_is_wider ? longer : shorter, height_log2 = s_is_wider ? shorter : longer;
        uint32_t base = registers->word[REG_TEX_BASE + (multibase ? MIN(level, 3) : 0)];
        mips[level] = (Mip){
            .base = field_of(base, TEX_BASE_ADDRESS) * 8 + larger_bytes,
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
        return has_fix(registers, SST_FIX_LOD_FLAT) ? BELOW_ANY_LOD : 0;
    int top = 63 - __builtin_clzll(step);
    return (256 * (top - 36) + divide->log2[bits(step << (63 - top), 62, 55)]) >>
           (has_fix(registers, SST_FIX_LOD_GRADIENT) ? 1 : 2);
}

void texture_mode_set_gradients(TextureMode *mode, const Registers *registers)
{
    int bias = (int)sign_extend(reg_field(registers, LOD_BIAS), 6) * 64;
    mode->lod_base = gradient_lod(registers, mode->divide) + bias;
    if (mode->perspective && has_fix(registers, SST_FIX_LOD_PERSPECTIVE))
        mode->lod_base += 256; /* texture_project() adds log2(W) - 1 */
}

static void decode_lod(TextureMode *mode, const Registers *registers)
{
    static const int dither[4] = {0, 128, 192, 64};
    mode->lod_min = (int)reg_field(registers, LOD_MIN) * 64;
    mode->lod_max = MIN((int)reg_field(registers, LOD_MAX) * 64, (MIP_LEVELS - 1) * 256);
    mode->lod_mask = reg_field(registers, LOD_ZERO_FRACTION) ? ~0xFF : ~0;
    for (unsigned i = 0; i < COUNT_OF(dither); i++)
        mode->lod_dither[i] = reg_field(registers, TEX_LOD_DITHER) ? dither[i] : 0;
}

static void decode_combine(TextureMode *mode, const Registers *registers)
{
    CombineUnit unit = combine_unit_decode(reg_field(registers, TEX_COMBINE_RGB),
                                           reg_field(registers, TEX_COMBINE_ALPHA));
    /* A unit with no inputs gives 0, so its output is the mask that inverts it. */
    if (has_fix(registers, SST_FIX_TMU_CONFIG) && reg_field(registers, TREX_SENDS_CONFIG))
        unit = (CombineUnit){.invert = color_from_argb(TMU_CONFIG)};
    mode->combine = unit;
    mode->trilinear = reg_field(registers, TEX_TRILINEAR);
    Color adds_itself = unit.add_local | (unit.add_local_alpha & color_mask(false, true));
    mode->combine_is_identity =
        (uint64_t)((adds_itself ^ 255) | unit.subtract_local | unit.invert) == 0;

    mode->detail_max = (int)reg_field(registers, DETAIL_MAX);
    mode->detail_bias = (int)sign_extend(reg_field(registers, DETAIL_BIAS), 6);
    mode->detail_scale = 1 << reg_field(registers, DETAIL_SCALE);
}

void texture_mode_decode(TextureMode *mode, const Registers *registers, const DivideTables *divide,
                         TexelTables *tables, const uint8_t *memory)
{
    mode->divide = divide;
    mode->texels =
        texel_lookup(tables, reg_field(registers, TEX_FORMAT), reg_field(registers, TEX_NCC_TABLE));
    mode->memory = memory;
    mode->address_mask = address_mask_of(registers);
    mode->perspective = reg_field(registers, TEX_PERSPECTIVE);
    mode->bilinear[false] = reg_field(registers, TEX_MIN_BILINEAR);
    mode->bilinear[true] = reg_field(registers, TEX_MAG_BILINEAR);
    mode->ever_bilinear = mode->bilinear[false] || mode->bilinear[true];
    mode->zero_behind_eye = reg_field(registers, TEX_CLAMP_W);
    mode->clamp_s = reg_field(registers, TEX_CLAMP_S);
    mode->clamp_t = reg_field(registers, TEX_CLAMP_T);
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

TexturePoint texture_project(const TextureMode *mode, int64_t s_over_w, int64_t t_over_w,
                             int64_t one_over_w, int x, int y)
{
    TexturePoint point = {.behind_eye = mode->zero_behind_eye && one_over_w < 0};
    int lod = mode->lod_base;
    if (!mode->perspective) {
        point.s = (int)sign_extend(s_over_w >> 14, COORDINATE_BITS);
        point.t = (int)sign_extend(t_over_w >> 14, COORDINATE_BITS);
    } else if (one_over_w != 0) {
        uint64_t magnitude = one_over_w < 0 ? -(uint64_t)one_over_w : (uint64_t)one_over_w;
        unsigned top = 63 - (unsigned)__builtin_clzll(magnitude);
        uint64_t normal = magnitude << (63 - top);
        unsigned index = bits(normal, 62, 55);
        const uint32_t *entry = &mode->divide->reciprocal[index];
        uint32_t reciprocal = entry[0] - ((entry[0] - entry[1]) * bits(normal, 54, 47) >> 8);
        point.s = texture_divide(s_over_w, reciprocal, top);
        point.t = texture_divide(t_over_w, reciprocal, top);
        if (one_over_w > 0)
            lod += 256 * (29 - (int)top) - mode->divide->log2[index];
    }
    point.magnified = lod < mode->lod_min;
    lod += mode->lod_dither[(y & 1) * 2 + (x & 1)];
    point.lod = (lod < mode->lod_min ? mode->lod_min : MIN(lod, mode->lod_max)) & mode->lod_mask;
    return point;
}

static uint32_t texture_wrap(int position, int last, bool clamp)
{
    return (uint32_t)(clamp ? clamp_to(position, last) : position & last);
}

/* The position of the texel before the point, in sixteenths. */
static int texture_corner(int coordinate, unsigned level)
{
    return (int)sign_extend(coordinate - (8 << level), COORDINATE_BITS) >> level;
}

static int texture_next(int position)
{
    return (int)sign_extend(position + 1, COORDINATE_BITS - 4);
}

TexelFetch texture_address(const TextureMode *mode, TexturePoint point)
{
    const Mip *mip = texture_mip(mode, point.lod);
    bool bilinear = mode->bilinear[point.magnified];
    int s = bilinear ? texture_corner(point.s, mip->level) : point.s >> mip->level;
    int t = bilinear ? texture_corner(point.t, mip->level) : point.t >> mip->level;
    if (UNLIKELY(point.behind_eye))
        s = t = 0;

    uint32_t left = texture_wrap(s >> 4, mip->last_column, mode->clamp_s) << mode->texel_shift;
    uint32_t upper =
        mip->base + (texture_wrap(t >> 4, mip->last_row, mode->clamp_t) << mip->row_shift);
    uint32_t right = left, lower = upper;
    if (bilinear) {
        right = texture_wrap(texture_next(s >> 4), mip->last_column, mode->clamp_s)
                << mode->texel_shift;
        lower = mip->base + (texture_wrap(texture_next(t >> 4), mip->last_row, mode->clamp_t)
                             << mip->row_shift);
    }
    return (TexelFetch){
        .address = {(upper + left) & mode->address_mask, (upper + right) & mode->address_mask,
                    (lower + left) & mode->address_mask, (lower + right) & mode->address_mask},
        .s_fraction = bilinear ? s & 15 : 0,
        .t_fraction = bilinear ? t & 15 : 0,
        .lod = (uint16_t)point.lod,
    };
}

uint64_t texture_texel(const TextureMode *mode, uint32_t address)
{
    const uint8_t *raw = mode->memory + address;
    return (uint64_t)mode->texels->low[raw[0]] | (uint64_t)mode->texels->high[raw[1]];
}

Color texture_filter(const TextureMode *mode, const TexelFetch *fetch)
{
    uint64_t first = texture_texel(mode, fetch->address[0]);
    if (!mode->ever_bilinear)
        return (Color)first;
    uint64_t s = fetch->s_fraction, t = fetch->t_fraction;
    uint64_t upper = first * (16 - s) + texture_texel(mode, fetch->address[1]) * s;
    uint64_t lower = texture_texel(mode, fetch->address[2]) * (16 - s) +
                     texture_texel(mode, fetch->address[3]) * s;
    return (Color)(upper * (16 - t) + lower * t) >> 8;
}

Color texture_sample(const TextureMode *mode, const TexelFetch *fetch)
{
    Color texel = texture_filter(mode, fetch);
    return LIKELY(mode->combine_is_identity) ? texel : texture_combine(mode, texel, fetch->lod);
}

static TextureUpload upload_at(const Registers *registers, uint32_t address, uint32_t data,
                               unsigned lanes, unsigned row_bytes)
{
    if (reg_field(registers, LOD_SWAP_BYTES)) {
        data = __builtin_bswap32(data);
        lanes = bit(lanes, 0) << 3 | bit(lanes, 1) << 2 | bit(lanes, 2) << 1 | bit(lanes, 3);
    }
    if (reg_field(registers, LOD_SWAP_WORDS)) {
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
    if (tmu == 0 && has_fix(registers, SST_FIX_DIRECT_WRITE) &&
        reg_field(registers, LOD_DIRECT_WRITE)) {
        uint32_t base = reg_field(registers, TEX_BASE_ADDRESS) * 8;
        return upload_at(registers, base + 4 * bits(offset, 20, 2), data, lanes, 4);
    }
    if (tmu != 0 || level >= MIP_LEVELS || !level_is_stored(registers, level))
        return dropped;

    Mip mips[MIP_LEVELS];
    lay_out(mips, level + 1, registers);
    const Mip *mip = &mips[level];
    bool wide = texel_shift_of(registers), sequential = reg_field(registers, TEX_SEQUENTIAL_UPLOAD);
    unsigned row = bits(offset, 16, 9), row_bytes = 1u << mip->row_shift;
    unsigned byte = 4 * (wide         ? bits(offset, 8, 2)
                         : sequential ? bits(offset, 7, 2)
                                      : bits(offset, 8, 3));
    if ((int)row > mip->last_row || byte >= row_bytes)
        return dropped;
    return upload_at(registers, mip->base + row * row_bytes + byte, data, lanes, row_bytes);
}

void texture_store(uint8_t *memory, TextureUpload upload)
{
    uint8_t *word = memory + upload.address;
    store_le32(word, merge_lanes(load_le32(word), upload.data, upload.lanes));
}
