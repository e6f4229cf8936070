/*
 * The TMU's arithmetic, a pure function for each stage: perspective and LOD
 * (tmu/sst1_tmu_front_staged.sv), addresses (sst1_texture_address.sv), filter (sst1_tmu.sv) and
 * combine (sst1_texture_combine.sv). There is one TMU, so the upstream colour is always 0.
 *
 * S/W and T/W have 18 fraction bits, 1/W has 30, S and T have 4 and a LOD has 8.
 */
#pragma once

#include "sst/frontend/registers.h"
#include "sst/pixel/texel.h"

enum { TEXTURE_BYTES = 4 << 20, MIP_LEVELS = 9, COORDINATE_BITS = 18 };

/* Both are indexed by the eight bits below a number's top one. */
typedef struct DivideTables {
    uint32_t reciprocal[257];
    uint8_t log2[256];
} DivideTables;

typedef struct Mip {
    uint32_t base;
    int last_column, last_row;
    unsigned level, row_shift;
} Mip;

typedef struct TextureMode {
    const DivideTables *divide;
    const TexelLookup *texels;
    const uint8_t *memory;
    uint32_t address_mask;

    bool perspective, zero_behind_eye, clamp_s, clamp_t;
    bool bilinear[2]; /* when minified, when magnified */
    bool ever_bilinear;
    int lod_base, lod_min, lod_max, lod_mask;
    int lod_dither[4]; /* by the parities of y and x */
    unsigned texel_shift;
    Mip mips[MIP_LEVELS]; /* what each level reads; a split map has only every other one */

    bool combine_is_identity, trilinear;
    CombineUnit combine;
    int detail_bias, detail_scale, detail_max;
} TextureMode;

typedef struct TexturePoint {
    int s, t, lod;
    bool magnified, behind_eye;
} TexturePoint;

/* Which texels a pixel needs, and how much of each. Point sampling has one address four times. */
typedef struct TexelFetch {
    uint32_t address[4];
    uint8_t s_fraction, t_fraction;
    uint16_t lod;
} TexelFetch;

/* A write to texture space: four bytes at any address, some of them enabled. */
typedef struct TextureUpload {
    uint32_t address, data;
    unsigned lanes; /* 0 if the write is dropped */
} TextureUpload;

void divide_tables_init(DivideTables *tables);
void texture_mode_decode(TextureMode *mode, const Registers *registers, const DivideTables *divide,
                         TexelTables *tables, const uint8_t *memory);
void texture_mode_set_gradients(TextureMode *mode, const Registers *registers); /* comes second */
TextureUpload texture_upload(const Registers *registers, uint32_t offset, uint32_t data,
                             unsigned lanes);
Color texture_combine(const TextureMode *mode, Color texel, int lod);

/* (value * reciprocal) >> shift, rounded. The product has 81 bits, of which 18 are kept. */
static inline int texture_divide(int64_t value, uint32_t reciprocal, unsigned shift)
{
    uint64_t half = UINT64_C(1) << shift >> 1;
    if (LIKELY(shift + COORDINATE_BITS <= 64))
        return (int)sign_extend(((uint64_t)value * reciprocal + half) >> shift, COORDINATE_BITS);
    int64_t upper =
        (value >> 32) * reciprocal + (int64_t)(bits(value, 31, 0) * (uint64_t)reciprocal >> 32);
    return (int)sign_extend((upper + (int64_t)(half >> 32)) >> (shift - 32), COORDINATE_BITS);
}

static ALWAYS_INLINE TexturePoint texture_project(const TextureMode *mode, int64_t s_over_w,
                                                  int64_t t_over_w, int64_t one_over_w, int x,
                                                  int y)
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

static inline uint32_t texture_wrap(int position, int last, bool clamp)
{
    return (uint32_t)(clamp ? clamp_to(position, last) : position & last);
}

/* The position of the texel before the point, in sixteenths. */
static inline int texture_corner(int coordinate, unsigned level)
{
    return (int)sign_extend(coordinate - (8 << level), COORDINATE_BITS) >> level;
}

static inline int texture_next(int position)
{
    return (int)sign_extend(position + 1, COORDINATE_BITS - 4);
}

static ALWAYS_INLINE TexelFetch texture_address(const TextureMode *mode, TexturePoint point)
{
    const Mip *mip = &mode->mips[MIN(point.lod >> 8, MIP_LEVELS - 1)];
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

/* As one integer, so that a plain multiplication weights all four channels. */
static ALWAYS_INLINE uint64_t texture_texel(const TextureMode *mode, uint32_t address)
{
    const uint8_t *raw = mode->memory + address;
    return (uint64_t)mode->texels->low[raw[0]] | (uint64_t)mode->texels->high[raw[1]];
}

static ALWAYS_INLINE Color texture_filter(const TextureMode *mode, const TexelFetch *fetch)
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

static ALWAYS_INLINE Color texture_sample(const TextureMode *mode, const TexelFetch *fetch)
{
    Color texel = texture_filter(mode, fetch);
    return LIKELY(mode->combine_is_identity) ? texel : texture_combine(mode, texel, fetch->lod);
}
