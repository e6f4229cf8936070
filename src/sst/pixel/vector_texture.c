/* texture.h, in vectors. */
#include "sst/pixel/vector.h"

/* Added to a double, it leaves the nearest integer in the low word. */
#define ROUNDER 0x1.8p52

static ALWAYS_INLINE Lanes top_bit_of(Lanes w)
{
    return (w << 1 >> (HIGH_WORD_FRACTION_BITS + 1)) - DOUBLE_BIAS;
}

static ALWAYS_INLINE Lanes table_index_of(Lanes w)
{
    return w >> (HIGH_WORD_FRACTION_BITS - 8) & 255;
}

/* DivideTables.reciprocal. No quotient lies so near a half that a float would round it wrongly. */
static ALWAYS_INLINE Lanes reciprocal_entry(Floats divisor)
{
    return (Lanes) __builtin_convertvector(0x1p24f / divisor + 0.5f, SignedLanes);
}

/* Between two of the table's entries. */
static ALWAYS_INLINE Lanes reciprocal_of(Lanes w)
{
    Floats divisor = __builtin_convertvector((SignedLanes)(table_index_of(w) + 256), Floats);
    Lanes between = w >> (HIGH_WORD_FRACTION_BITS - 16) & 255;
    Lanes entry = reciprocal_entry(divisor), fall = entry - reciprocal_entry(divisor + 1);
    return entry - (lanes_small_product(fall, between) >> 8);
}

/* The reciprocal, divided by 2 to the power of W's top bit, as a double's high word. */
static ALWAYS_INLINE Lanes scale_of(Lanes w, Lanes reciprocal)
{
    enum { FLOAT_BIAS = 127, FLOAT_FRACTION_BITS = 23 };
    const uint32_t exponent = 0x7FF << HIGH_WORD_FRACTION_BITS;
    Lanes as_float = (Lanes) __builtin_convertvector((SignedLanes)reciprocal, Floats);
    Lanes high = (as_float >> (FLOAT_FRACTION_BITS - HIGH_WORD_FRACTION_BITS)) +
                 ((2 * DOUBLE_BIAS - FLOAT_BIAS) << HIGH_WORD_FRACTION_BITS) - (w & exponent);
    return high & ~lanes_equal(w, lanes_of(0));
}

static void divide(const BatchPlan *restrict plan, LaneGroups *restrict groups)
{
    Lanes scales[GROUPS];
    for (size_t i = 0; i < groups->count; i++)
        scales[i] = reciprocal_of(groups->w[i]);
    for (size_t i = 0; i < groups->count; i++)
        scales[i] = scale_of(groups->w[i], scales[i]);

    /* It adds an eighth to a quarter to the integer product, rounded or not. So ties round up. */
    const double nudge = 0x1p-18;
    const WideRamp s_over_w = wide_ramp_of(&plan->ramps[PARAMETER_S], nudge);
    const WideRamp t_over_w = wide_ramp_of(&plan->ramps[PARAMETER_T], nudge);
    for (size_t i = 0; i < groups->count; i++) {
        WideLanes scale = wide_from_words(lanes_of(0), scales[i]), s, t;
#pragma GCC unroll 2
        for (unsigned part = 0; part < 2; part++) {
            s.part[part] = doubles_multiply_add(wide_ramp_at(s_over_w, groups, i, part),
                                                scale.part[part], doubles_of(ROUNDER));
            t.part[part] = doubles_multiply_add(wide_ramp_at(t_over_w, groups, i, part),
                                                scale.part[part], doubles_of(ROUNDER));
        }
        groups->s[i] = wide_low_words(s);
        groups->t[i] = wide_low_words(t);
    }
}

static void iterate(const BatchPlan *restrict plan, LaneGroups *restrict groups)
{
    for (size_t i = 0; i < groups->count; i++) {
        groups->s[i] = ramp_at(&plan->ramps[PARAMETER_S], groups, i) >> (32 - COORDINATE_BITS);
        groups->t[i] = ramp_at(&plan->ramps[PARAMETER_T], groups, i) >> (32 - COORDINATE_BITS);
    }
}

static void limit(Lanes *coordinates, unsigned count, SstSpan limits)
{
    for (size_t i = 0; i < count; i++)
        coordinates[i] = lanes_min(
            lanes_max(lanes_sign_extend(coordinates[i], COORDINATE_BITS), lanes_of(limits.first)),
            lanes_of(limits.last));
}

/* Fills in `lod` and `bilinear`, and returns the level if it is the same for all, or else -1. */
static int choose_lods(const BatchPlan *restrict plan, LaneGroups *restrict groups,
                       const PixelBatch *restrict batch)
{
    const TextureMode *mode = &plan->draw->texture;
    uint8_t dither[16];
    for (unsigned tile = 0; tile < COUNT_OF(dither); tile++)
        dither[tile] = (uint8_t)mode->lod_dither[bit(tile, 2) * 2 + bit(tile, 0)];
    Lanes lowest = lanes_of(mode->lod_min), differences = {0};
    for (size_t i = 0; i < groups->count; i++) {
        Lanes lod = lanes_of(mode->lod_base);
        if (mode->perspective) {
            Lanes w = groups->w[i], index = table_index_of(w);
            lod += (((29 - top_bit_of(w)) << 8) - LANES_LOOK_UP(mode->divide->log2, index)) &
                   lanes_less(lanes_of(0), w);
        }
        groups->bilinear[i] = lanes_select(lanes_less(lod, lowest), lanes_if(mode->bilinear[true]),
                                           lanes_if(mode->bilinear[false]));
        lod += lanes_look_up16(dither, tile_at(batch, i));
        groups->lod[i] =
            lanes_select(lanes_less(lod, lowest), lowest, lanes_min(lod, lanes_of(mode->lod_max))) &
            (uint32_t)mode->lod_mask;
        differences |= groups->lod[i] ^ groups->lod[0][0];
    }
    return lanes_any(differences >> 8) ? -1 : MIN((int)groups->lod[0][0] >> 8, MIP_LEVELS - 1);
}

/* A Mip for each lane. `start` is in the decoded texels if there are any. */
typedef struct Mips {
    Lanes start, last_column, last_row, level;
} Mips;

static ALWAYS_INLINE Mips mips_of_level(const BatchPlan *plan, unsigned level)
{
    const Mip *mip = &plan->draw->texture.mips[level];
    return (Mips){lanes_of(plan->decoded.texels ? plan->decoded.start[level] : mip->base),
                  lanes_of(mip->last_column), lanes_of(mip->last_row), lanes_of(mip->level)};
}

static ALWAYS_INLINE Mips mips_of_lods(const BatchPlan *plan, Lanes lod)
{
    Lanes levels = lanes_min(lod >> 8, lanes_of(MIP_LEVELS - 1));
    Mips mips = mips_of_level(plan, levels[0]);
    if (!lanes_any(levels ^ levels[0]))
        return mips;
    for (int level = plan->levels.first; level <= plan->levels.last; level++) {
        Mips one = mips_of_level(plan, level);
        Lanes here = lanes_equal(levels, lanes_of(level));
        mips = (Mips){lanes_select(here, one.start, mips.start),
                      lanes_select(here, one.last_column, mips.last_column),
                      lanes_select(here, one.last_row, mips.last_row),
                      lanes_select(here, one.level, mips.level)};
    }
    return mips;
}

/* How a group samples. The last two are masks. */
typedef struct Sampling {
    Mips mips;
    Lanes bilinear, behind_eye;
} Sampling;

static ALWAYS_INLINE Sampling sampling_of(const BatchPlan *plan, const LaneGroups *groups, size_t i,
                                          bool alike, int level)
{
    if (alike)
        return (Sampling){mips_of_level(plan, level), lanes_if(plan->bilinear), lanes_of(0)};
    return (Sampling){level < 0 ? mips_of_lods(plan, groups->lod[i]) : mips_of_level(plan, level),
                      groups->bilinear[i],
                      plan->draw->texture.zero_behind_eye ? lanes_shift_down(groups->w[i], 31)
                                                          : lanes_of(0)};
}

/* The position of the first texel in sixteenths, with no fraction under point sampling. */
static ALWAYS_INLINE Lanes corner_of(Lanes coordinate, Sampling sampling)
{
    Lanes level = sampling.mips.level, bilinear = sampling.bilinear;
    Lanes moved =
        lanes_sign_extend(coordinate - (lanes_of(8) << level & bilinear), COORDINATE_BITS);
    return (Lanes)((SignedLanes)moved >> (SignedLanes)level) & (bilinear | ~15u) &
           ~sampling.behind_eye;
}

static ALWAYS_INLINE Lanes wrap(Lanes position, Lanes last, bool clamp)
{
    return clamp ? lanes_clamp(position, last) : position & last;
}

static ALWAYS_INLINE Lanes next_if(Lanes position, Lanes bilinear)
{
    return lanes_sign_extend(position - bilinear, COORDINATE_BITS - 4);
}

/* Leaves the fractions in `s` and `t`. */
static void address_memory(const BatchPlan *restrict plan, LaneGroups *restrict groups,
                           PixelBatch *restrict batch, int level)
{
    const TextureMode *mode = &plan->draw->texture;
    for (size_t i = 0; i < groups->count; i++) {
        Sampling sampling = sampling_of(plan, groups, i, plan->samples_alike, level);
        Mips mips = sampling.mips;
        Lanes bilinear = sampling.bilinear;
        Lanes s = corner_of(groups->s[i], sampling), t = corner_of(groups->t[i], sampling);
        groups->s[i] = s & 15;
        groups->t[i] = t & 15;
        s = lanes_shift_down(s, 4);
        t = lanes_shift_down(t, 4);

        Lanes width = mips.last_column + 1;
        Lanes columns[] = {wrap(s, mips.last_column, mode->clamp_s),
                           wrap(next_if(s, bilinear), mips.last_column, mode->clamp_s)};
        Lanes rows[] = {wrap(t, mips.last_row, mode->clamp_t),
                        wrap(next_if(t, bilinear), mips.last_row, mode->clamp_t)};
#pragma GCC unroll 4
        for (unsigned corner = 0; corner < 4; corner++) {
            Lanes texel = lanes_small_product(rows[corner / 2], width) + columns[corner % 2];
            Lanes address = (mips.start + (texel << mode->texel_shift)) & mode->address_mask;
            memcpy(&batch->texel_address[corner][i * LANES], &address, sizeof address);
        }
    }
}

static ALWAYS_INLINE Colors colors_from_decoded(Lanes texels)
{
    SplitBytes bytes = lanes_split_bytes(texels);
    return (Colors){bytes.even, bytes.odd};
}

/* Each row has the left texels in its low words, and the right ones in its high words. */
static ALWAYS_INLINE Colors filter(Lanes s, Lanes t, WideLanes upper_row, WideLanes lower_row)
{
    SplitBytes upper = wide_mix_bytes(upper_row, s), lower = wide_mix_bytes(lower_row, s);
    Halves share = halves_of(t), rest = 16 - share;
    return (Colors){(upper.even * rest + lower.even * share) >> 8,
                    (upper.odd * rest + lower.odd * share) >> 8};
}

static ALWAYS_INLINE void decode(const TextureMode *restrict mode, const uint32_t *addresses,
                                 uint32_t *restrict texels, unsigned groups, bool two_bytes)
{
    const uint8_t *memory = mode->memory;
    const uint32_t *low = mode->texels->packed[0], *high = mode->texels->packed[1];
    for (const uint32_t *end = addresses + groups * LANES; addresses < end;) {
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < LANES; lane++) {
            const uint8_t *raw = memory + *addresses++;
            *texels++ = low[raw[0]] | (two_bytes ? high[raw[1]] : 0);
        }
    }
}

static void filter_memory(const TextureMode *restrict mode, LaneGroups *restrict groups,
                          const PixelBatch *restrict batch)
{
    _Alignas(Lanes) uint32_t texels[4][BATCH_PIXELS];
    for (unsigned corner = 0; corner < (mode->ever_bilinear ? 4 : 1); corner++) {
        if (mode->texel_shift)
            decode(mode, batch->texel_address[corner], texels[corner], groups->count, true);
        else
            decode(mode, batch->texel_address[corner], texels[corner], groups->count, false);
    }
    for (size_t i = 0, at = 0; i < groups->count; i++, at += LANES)
        groups->texel[i] =
            mode->ever_bilinear
                ? filter(groups->s[i], groups->t[i],
                         wide_from_words(lanes_load(&texels[0][at]), lanes_load(&texels[1][at])),
                         wide_from_words(lanes_load(&texels[2][at]), lanes_load(&texels[3][at])))
                : colors_from_decoded(lanes_load(&texels[0][at]));
}

/*
 * Clamping gives both texels the same column, which is as good as one with no fraction. But after
 * the highest position comes the lowest, so there the last column is mixed with the first.
 */
static ALWAYS_INLINE Lanes wrap_decoded(Lanes corner, Lanes last, bool clamp)
{
    if (!clamp)
        return corner & (last << 4 | 15);
    Lanes highest = lanes_equal(corner | 15, lanes_of((1 << (COORDINATE_BITS - 1)) - 1));
    return lanes_clamp(corner, last << 4) | (corner & highest & 15);
}

/*
 * Leaves the fractions in `s` and `t`, and the indices of the left texels in `rows`. At one level,
 * the lower row is left out.
 */
static ALWAYS_INLINE void address_decoded(const BatchPlan *restrict plan,
                                          LaneGroups *restrict groups,
                                          uint32_t rows[restrict 2][BATCH_PIXELS], bool alike,
                                          int level)
{
    bool clamp_s = plan->draw->texture.clamp_s, clamp_t = plan->draw->texture.clamp_t;
    Sampling of_all = sampling_of(plan, groups, 0, true, alike ? level : plan->levels.first);
    for (size_t i = 0; i < groups->count; i++) {
        Sampling sampling = alike ? of_all : sampling_of(plan, groups, i, false, level);
        Mips mips = sampling.mips;
        Lanes s = wrap_decoded(corner_of(groups->s[i], sampling), mips.last_column, clamp_s);
        Lanes t = wrap_decoded(corner_of(groups->t[i], sampling), mips.last_row, clamp_t);
        Lanes pitch = mips.last_column + 2;
        Lanes upper = mips.start + lanes_small_product(t >> 4, pitch) + (s >> 4);
        lanes_store(&rows[0][i * LANES], upper);
        if (!alike && level < 0)
            lanes_store(&rows[1][i * LANES], upper + pitch);
        groups->s[i] = s & 15;
        groups->t[i] = t & 15;
    }
}

static ALWAYS_INLINE void filter_rows(LaneGroups *restrict groups, const uint32_t *upper_texels,
                                      const uint32_t *upper, const uint32_t *lower_texels,
                                      const uint32_t *lower)
{
    /* Neighbours mostly share their cache lines. */
    for (size_t i = 0; i < groups->count * LANES; i += LANES) {
        __builtin_prefetch(upper_texels + upper[i]);
        __builtin_prefetch(lower_texels + lower[i + 2]);
        __builtin_prefetch(upper_texels + upper[i + LANES - 3]);
        __builtin_prefetch(lower_texels + lower[i + LANES - 1]);
    }
    for (size_t i = 0; i < groups->count; i++)
        groups->texel[i] =
            filter(groups->s[i], groups->t[i], wide_look_up(upper_texels, &upper[i * LANES]),
                   wide_look_up(lower_texels, &lower[i * LANES]));
}

static void filter_decoded(const BatchPlan *restrict plan, LaneGroups *restrict groups, int level)
{
    _Alignas(Lanes) uint32_t rows[2][BATCH_PIXELS];
    if (plan->samples_alike)
        address_decoded(plan, groups, rows, true, level);
    else
        address_decoded(plan, groups, rows, false, level);

    const TextureMode *mode = &plan->draw->texture;
    const uint32_t *texels = plan->decoded.texels;
    if (!(plan->samples_alike ? plan->bilinear : mode->ever_bilinear))
        for (size_t i = 0; i < groups->count; i++)
            groups->texel[i] = colors_from_decoded(LANES_LOOK_UP(texels, &rows[0][i * LANES]));
    else if (level >= 0)
        filter_rows(groups, texels, rows[0], texels + mode->mips[level].last_column + 2, rows[0]);
    else
        filter_rows(groups, texels, rows[0], texels, rows[1]);
}

static void combine_texels(const TextureMode *restrict mode, LaneGroups *restrict groups)
{
    const CombineUnit *unit = &mode->combine;
    for (size_t i = 0; i < groups->count; i++) {
        Lanes lod = groups->lod[i];
        Lanes detail = ((uint32_t)mode->detail_bias - (lod >> 8)) * (uint32_t)mode->detail_scale;
        detail = lanes_clamp(lanes_sign_extend(detail, 13), lanes_of(mode->detail_max));
        Colors factor =
            colors_or(colors_and(colors_gray(detail), unit->factor[FACTOR_TEXTURE_ALPHA_OR_DETAIL]),
                      colors_and(colors_gray(lod), unit->factor[FACTOR_LOD_FRACTION]));
        Lanes odd_level = lanes_sign_extend(lod >> 8, 1) & lanes_if(mode->trilinear);
        groups->texel[i] = colors_combine(unit, colors_of(color_gray(0)), groups->texel[i],
                                          colors_xor(factor, colors_gray(odd_level & 255)));
    }
}

void THIS_PASS(vector_texture)(const BatchPlan *plan, LaneGroups *groups, PixelBatch *batch)
{
    const TextureMode *mode = &plan->draw->texture;
    if (plan->needs_tmu_w && !plan->shares_w)
        iterate_w(&plan->ramps[PARAMETER_TMU_W], groups);
    (mode->perspective ? divide : iterate)(plan, groups);
    if (plan->draw->limits_coordinates) {
        limit(groups->s, groups->count, plan->draw->coordinate_limits[0]);
        limit(groups->t, groups->count, plan->draw->coordinate_limits[1]);
    }
    int level = plan->samples_alike ? plan->level : choose_lods(plan, groups, batch);
    if (plan->decoded.texels) {
        filter_decoded(plan, groups, level);
    } else {
        address_memory(plan, groups, batch, level);
        filter_memory(mode, groups, batch);
    }
    if (!mode->combine_is_identity)
        combine_texels(mode, groups);
}
