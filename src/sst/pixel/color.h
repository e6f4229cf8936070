/*
 * Colours inside the pipeline, and the arithmetic that several stages share. The hardware has a
 * copy of most units for each channel; here one expression does a pixel's four channels.
 */
#pragma once

#include "base/picture.h"

/* Each channel is 0 to 255, with room for the product of two. */
typedef uint16_t Color __attribute__((vector_size(8)));
typedef int16_t SignedColor __attribute__((vector_size(8)));

enum { BLUE, GREEN, RED, ALPHA };

static inline Color color_of(int red, int green, int blue, int alpha)
{
    return (Color){(uint16_t)blue, (uint16_t)green, (uint16_t)red, (uint16_t)alpha};
}

static inline Color color_gray(int level)
{
    return color_of(level, level, level, level);
}

static inline Color color_alpha_everywhere(Color color)
{
    return (Color){color[ALPHA], color[ALPHA], color[ALPHA], color[ALPHA]};
}

/* A multiplexer's input is selected by a mask, which can differ between colour and alpha. */
static inline Color color_mask(bool rgb, bool alpha)
{
    return color_of(255 * rgb, 255 * rgb, 255 * rgb, 255 * alpha);
}

static inline Color color_with_alpha(Color color, int alpha)
{
    color[ALPHA] = (uint16_t)alpha;
    return color;
}

static inline Color color_from_argb(uint32_t argb)
{
    return color_of(bits(argb, 23, 16), bits(argb, 15, 8), bits(argb, 7, 0), bits(argb, 31, 24));
}

static inline uint32_t color_to_argb(Color color)
{
    return (uint32_t)color[ALPHA] << 24 |
           (uint32_t)(color[RED] << 16 | color[GREEN] << 8 | color[BLUE]);
}

/* Takes the channels as signed. */
static inline Color color_clamp(Color color)
{
    SignedColor value = (SignedColor)color;
    return (Color)((value & (value > 0)) | (value > 255)) & 255;
}

/* from + (to - from) * share / 256, rounded down, for a share of up to 256. */
static inline Color color_mix(Color from, Color to, Color share)
{
    return (to * share + from * (256 - share)) >> 8;
}

static inline int clamp_to(int64_t value, int highest)
{
    value = value < 0 ? 0 : value;
    return (int)(value > highest ? highest : value);
}

static inline int clamp8(int64_t value)
{
    return clamp_to(value, 255);
}

/* What a combine unit can scale by. The fourth differs by chip; only the TMU has the fifth. */
typedef enum {
    FACTOR_LOCAL = 1,
    FACTOR_OTHER_ALPHA,
    FACTOR_LOCAL_ALPHA,
    FACTOR_TEXTURE_ALPHA_OR_DETAIL,
    FACTOR_LOD_FRACTION,
    FACTORS
} CombineFactor;

/* The colour and alpha combine units of the FBI or the TMU, as masks. */
typedef struct CombineUnit {
    Color keep_other, subtract_local, factor[FACTORS], complement_factor;
    Color add_local, add_local_alpha, invert;
} CombineUnit;

/* Both chips lay a unit's nine control bits out alike. */
enum { COMBINE_ADD_LOCAL = 6, COMBINE_ADD_LOCAL_ALPHA = 7 };

static inline CombineUnit combine_unit_decode(uint32_t rgb, uint32_t alpha)
{
    CombineUnit unit = {
        .keep_other = color_mask(!bit(rgb, 0), !bit(alpha, 0)),
        .subtract_local = color_mask(bit(rgb, 1), bit(alpha, 1)),
        .complement_factor = color_mask(!bit(rgb, 5), !bit(alpha, 5)),
        .add_local = color_mask(bit(rgb, COMBINE_ADD_LOCAL), bit(alpha, COMBINE_ADD_LOCAL)),
        .add_local_alpha =
            color_mask(bit(rgb, COMBINE_ADD_LOCAL_ALPHA) && !bit(rgb, COMBINE_ADD_LOCAL),
                       bit(alpha, COMBINE_ADD_LOCAL_ALPHA)),
        .invert = color_mask(bit(rgb, 8), bit(alpha, 8)),
    };
    for (CombineFactor factor = 0; factor < FACTORS; factor++)
        unit.factor[factor] = color_mask(bits(rgb, 4, 2) == factor, bits(alpha, 4, 2) == factor);
    return unit;
}

/* (other - local) * factor + local. `own_factor` is what the chip's own sources contribute. */
static ALWAYS_INLINE Color combine(const CombineUnit *unit, Color other, Color local,
                                   Color own_factor)
{
    Color local_alpha = color_alpha_everywhere(local);
    Color factor = (local & unit->factor[FACTOR_LOCAL]) |
                   (color_alpha_everywhere(other) & unit->factor[FACTOR_OTHER_ALPHA]) |
                   (local_alpha & unit->factor[FACTOR_LOCAL_ALPHA]);
    Color share = (factor ^ own_factor ^ unit->complement_factor) + 1;
    Color subtracted = local & unit->subtract_local;
    Color added = (local & unit->add_local) | (local_alpha & unit->add_local_alpha);
    return color_clamp(color_mix(subtracted, other & unit->keep_other, share) - subtracted +
                       added) ^
           unit->invert;
}
