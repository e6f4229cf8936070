/*
 * The TMU's arithmetic, a pure function for each stage: perspective and LOD
 * (tmu/sst1_tmu_front_staged.sv), addresses (sst1_texture_address.sv), filter (sst1_tmu.sv) and
 * combine (sst1_texture_combine.sv). There is one TMU, so the upstream colour is always 0.
 *
 * S/W and T/W have 18 fraction bits, 1/W has 30, S and T have 4 and a LOD has 8.
 */
#pragma once

#include "sst/frontend/fields.h"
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
void texture_store(uint8_t *memory, TextureUpload upload);

/* The three steps from a pixel's iterated values to its texture colour. */
TexturePoint texture_project(const TextureMode *mode, int64_t s_over_w, int64_t t_over_w,
                             int64_t one_over_w, int x, int y);
TexelFetch texture_address(const TextureMode *mode, TexturePoint point);
Color texture_sample(const TextureMode *mode, const TexelFetch *fetch);

/* One decoded texel, as an integer, so that a plain multiplication weights all four channels. */
uint64_t texture_texel(const TextureMode *mode, uint32_t address);
Color texture_filter(const TextureMode *mode, const TexelFetch *fetch);
Color texture_combine(const TextureMode *mode, Color texel, int lod);

static inline const Mip *texture_mip(const TextureMode *mode, int lod)
{
    return &mode->mips[MIN(lod >> 8, MIP_LEVELS - 1)];
}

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
