/*
 * The FBI's pixel pipeline, F0 to F4 (fbi/sst1_pixel_pipeline.sv), as a pure function for each
 * step. The registers are decoded once for a command, into a ShadeMode.
 */
#pragma once

#include "sst/frontend/registers.h"
#include "sst/pixel/triangle.h"

/* A comparison is the set of outcomes that pass it. */
enum { COMPARE_LESS = 1, COMPARE_EQUAL = 2, COMPARE_GREATER = 4, COMPARE_ALWAYS = 7 };

enum { OTHER_ITERATED, OTHER_TEXTURE, OTHER_COLOR1 };
enum { LOCAL_ITERATED, LOCAL_COLOR0, LOCAL_Z };
enum { SCALE_LOCAL = 1, SCALE_OTHER_ALPHA, SCALE_LOCAL_ALPHA, SCALE_TEXTURE_ALPHA };

typedef enum { FOG_OFF, FOG_CONSTANT, FOG_BY_Z, FOG_BY_ALPHA, FOG_BY_TABLE } FogSource;

typedef enum {
    BLEND_ZERO,
    BLEND_SOURCE_ALPHA,
    BLEND_COLOR, /* of the other side */
    BLEND_DESTINATION_ALPHA,
    BLEND_ONE,
    BLEND_ONE_MINUS_SOURCE_ALPHA,
    BLEND_ONE_MINUS_COLOR,
    BLEND_ONE_MINUS_DESTINATION_ALPHA,
    BLEND_SPECIAL = 15, /* alpha saturation for the source, colour before fog for the destination */
} BlendFactor;

enum { FOG_ENTRIES = 64 };

typedef struct ShadeMode {
    bool textured, reads_color, reads_aux, writes_color, writes_aux;
    bool needs_alpha, needs_w_depth;

    bool stippled, stipple_is_pattern;
    bool w_buffer, compare_constant_depth;
    int depth_bias, constant_depth;
    unsigned depth_compare;

    unsigned other_color, other_alpha, local_color, local_alpha;
    bool local_by_texture_alpha;
    Color color0, color1;
    bool chroma_keyed;
    uint32_t chroma_key;
    CombineUnit color_unit, alpha_unit;

    bool alpha_masked;
    unsigned alpha_compare;
    int alpha_reference;

    FogSource fog;
    int fog_keeps_pixel; /* a mask */
    Color fog_color;
    uint16_t fog_table[FOG_ENTRIES]; /* factor in the high byte, slope in the low one */

    bool blended, alpha_planes, dithered, dither_subtracted;
    BlendFactor source_color, destination_color, source_alpha, destination_alpha;
    const uint8_t *dither; /* 4 x 4 */
} ShadeMode;

void shade_mode_decode(ShadeMode *mode, const Registers *registers);

static inline bool shade_compare(unsigned passes, int value, int reference)
{
    return passes >> ((value >= reference) + (value > reference)) & 1;
}

/* Tests a pixel against the stipple register, which it rotates even while stippling is off. */
static inline bool shade_stipple(const ShadeMode *mode, uint32_t *stipple, int x, int y)
{
    if (mode->stipple_is_pattern)
        return !mode->stippled || bit(*stipple, (y & 3) * 8 + (~x & 7));
    *stipple = *stipple << 1 | *stipple >> 31;
    return !mode->stippled || bit(*stipple, 0);
}

/* F0: 1/W as a 4.12 float that grows with distance. */
static inline int shade_w_depth(int64_t one_over_w)
{
    uint64_t value = (uint64_t)one_over_w << 2;
    if (bits(value, 47, 32) != 0)
        return 0;
    if (bits(value, 31, 16) == 0)
        return 0xF001;
    int exponent = __builtin_clz((uint32_t)value);
    int depth = (exponent << 12 | (int)bits(~value >> (19 - exponent), 11, 0)) + 1;
    return MIN(depth, 0xFFFF);
}

/* F0 */
static inline int shade_z_depth(const ShadeMode *mode, int64_t z)
{
    return clamp_to(clamp_to(z >> 12, 0xFFFF) + mode->depth_bias, 0xFFFF);
}

/* F0: Z as the alpha and fog units take it. */
static inline int shade_z_byte(int64_t z)
{
    return clamp8(z >> 20);
}

/* F0 */
static ALWAYS_INLINE Color shade_other(const ShadeMode *mode, unsigned source, Color iterated,
                                       Color texel)
{
    return source == OTHER_TEXTURE    ? texel
           : source == OTHER_ITERATED ? iterated
           : source == OTHER_COLOR1   ? mode->color1
                                      : color_gray(0);
}

/* F0. The result's alpha is the alpha unit's local input. */
static ALWAYS_INLINE Color shade_local(const ShadeMode *mode, Color iterated, Color texel,
                                       int64_t z)
{
    unsigned source = mode->local_by_texture_alpha ? bit(texel.a, 7) : mode->local_color;
    Color local = source == LOCAL_COLOR0 ? mode->color0 : iterated;
    local.a = mode->local_alpha == LOCAL_ITERATED ? iterated.a
              : mode->local_alpha == LOCAL_COLOR0 ? mode->color0.a
              : mode->local_alpha == LOCAL_Z      ? shade_z_byte(z)
                                                  : 0;
    return local;
}

/* F0 */
static inline bool shade_chroma_passes(const ShadeMode *mode, Color other)
{
    return !mode->chroma_keyed || color_to_rgb(other) != mode->chroma_key;
}

static ALWAYS_INLINE Color combine_scale(unsigned source, Color other, Color local, Color texel)
{
    return source == SCALE_LOCAL           ? local
           : source == SCALE_OTHER_ALPHA   ? color_gray(other.a)
           : source == SCALE_LOCAL_ALPHA   ? color_gray(local.a)
           : source == SCALE_TEXTURE_ALPHA ? color_gray(texel.a)
                                           : color_gray(0);
}

/* F1 */
static ALWAYS_INLINE Color shade_combine(const ShadeMode *mode, Color other, Color local,
                                         Color texel)
{
    const CombineUnit *unit = &mode->color_unit;
    Color scale = combine_scale(unit->factor, other, local, texel);
    Color addend = unit->add_color ? local : color_gray(unit->add_alpha ? local.a : 0);
    Color result = {
        .r = combine_channel(unit, other.r, local.r, scale.r, addend.r),
        .g = combine_channel(unit, other.g, local.g, scale.g, addend.g),
        .b = combine_channel(unit, other.b, local.b, scale.b, addend.b),
    };
    unit = &mode->alpha_unit;
    if (mode->needs_alpha)
        result.a = combine_channel(unit, other.a, local.a,
                                   combine_scale(unit->factor, other, local, texel).a,
                                   unit->add_alpha ? local.a : 0);
    return result;
}

/* F2a */
static inline bool shade_alpha_passes(const ShadeMode *mode, int alpha)
{
    return !mode->needs_alpha || ((!mode->alpha_masked || bit(alpha, 0)) &&
                                  shade_compare(mode->alpha_compare, alpha, mode->alpha_reference));
}

/* F2a */
static inline bool shade_depth_passes(const ShadeMode *mode, int depth, uint16_t stored)
{
    return shade_compare(mode->depth_compare,
                         mode->compare_constant_depth ? mode->constant_depth : depth, stored);
}

/* F2a: the share of fog, out of 256. The table can give more than that. */
static ALWAYS_INLINE int shade_fog_factor(const ShadeMode *mode, int w_depth, int64_t z, int alpha)
{
    if (mode->fog != FOG_BY_TABLE)
        return (mode->fog == FOG_BY_Z ? shade_z_byte(z) : alpha) + 1;
    unsigned entry = mode->fog_table[bits(w_depth, 15, 10)];
    return (int)(bits(entry, 15, 8) + (bits(entry, 7, 0) * bits(w_depth, 9, 2) >> 10) + 1);
}

static inline int fog_channel(const ShadeMode *mode, int pixel, int fog, int factor)
{
    if (mode->fog == FOG_CONSTANT)
        return clamp8(pixel + fog);
    pixel &= mode->fog_keeps_pixel;
    return clamp8(pixel + ((fog - pixel) * factor >> 8));
}

/* F2b */
static ALWAYS_INLINE Color shade_fog(const ShadeMode *mode, Color color, int factor)
{
    return (Color){fog_channel(mode, color.r, mode->fog_color.r, factor),
                   fog_channel(mode, color.g, mode->fog_color.g, factor),
                   fog_channel(mode, color.b, mode->fog_color.b, factor), color.a};
}

static inline int shade_dither_level(const ShadeMode *mode, int x, int y)
{
    return mode->dither[(y & 3) * 4 + (x & 3)];
}

/* F3: the stored pixel, less the dither that it was probably stored with. */
static ALWAYS_INLINE Color shade_destination(const ShadeMode *mode, uint16_t color, uint16_t aux,
                                             int dither)
{
    Color stored = color_from_argb(rgb888_from_565(color));
    stored.a = mode->alpha_planes ? (uint8_t)aux : 255;
    if (mode->dither_subtracted) {
        stored.r = clamp8(stored.r + ((10 - dither) >> 1));
        stored.g = clamp8(stored.g + ((12 - dither) >> 2));
        stored.b = clamp8(stored.b + ((10 - dither) >> 1));
    }
    return stored;
}

static ALWAYS_INLINE Color blend_scale(BlendFactor factor, int source_alpha, int destination_alpha,
                                       Color opposite, Color special)
{
    switch (factor) {
    case BLEND_ZERO: return color_gray(0);
    case BLEND_SOURCE_ALPHA: return color_gray(source_alpha);
    case BLEND_COLOR: return opposite;
    case BLEND_DESTINATION_ALPHA: return color_gray(destination_alpha);
    case BLEND_ONE: return color_gray(255);
    case BLEND_ONE_MINUS_SOURCE_ALPHA: return color_gray(255 - source_alpha);
    case BLEND_ONE_MINUS_COLOR:
        return (Color){255 - opposite.r, 255 - opposite.g, 255 - opposite.b, 255 - opposite.a};
    case BLEND_ONE_MINUS_DESTINATION_ALPHA: return color_gray(255 - destination_alpha);
    default: return special;
    }
}

static inline int divide_by_255(int product)
{
    return (product + 1 + (product >> 8)) >> 8;
}

static inline int blend_channel(int source, int source_scale, int stored, int stored_scale)
{
    int sum = divide_by_255(source * source_scale) + divide_by_255(stored * stored_scale);
    return MIN(sum, 255);
}

/* F3 */
static ALWAYS_INLINE Color shade_blend(const ShadeMode *mode, Color source, Color before_fog,
                                       Color stored)
{
    Color saturation = color_gray(MIN(source.a, 255 - stored.a));
    Color own = blend_scale(mode->source_color, source.a, stored.a, stored, saturation);
    Color old = blend_scale(mode->destination_color, source.a, stored.a, source, before_fog);
    Color result = {
        .r = blend_channel(source.r, own.r, stored.r, old.r),
        .g = blend_channel(source.g, own.g, stored.g, old.g),
        .b = blend_channel(source.b, own.b, stored.b, old.b),
    };
    if (mode->alpha_planes) {
        own = blend_scale(mode->source_alpha, source.a, stored.a, stored, saturation);
        old = blend_scale(mode->destination_alpha, source.a, stored.a, source, before_fog);
        result.a = blend_channel(source.a, own.a, stored.a, old.a);
    }
    return result;
}

/* F4 */
static ALWAYS_INLINE uint16_t shade_pack(const ShadeMode *mode, Color color, int dither)
{
    if (!mode->dithered)
        return rgb565_from_888(color_to_rgb(color));
    int r = (2 * color.r - (color.r >> 4) + (color.r >> 7) + dither) >> 4;
    int g = (4 * color.g - (color.g >> 4) + (color.g >> 6) + dither) >> 4;
    int b = (2 * color.b - (color.b >> 4) + (color.b >> 7) + dither) >> 4;
    return (uint16_t)(r << 11 | g << 5 | b);
}
