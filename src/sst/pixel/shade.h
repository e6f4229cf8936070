/*
 * The FBI's pixel pipeline, F0 to F4 (fbi/sst1_pixel_pipeline.sv), as a pure function for each
 * step. The registers are decoded once for a command, into a ShadeMode.
 */
#pragma once

#include "sst/pixel/surface.h"

/* A comparison is the set of outcomes that pass it. */
enum { COMPARE_LESS = 1, COMPARE_EQUAL = 2, COMPARE_GREATER = 4, COMPARE_ALWAYS = 7 };

typedef enum { FOG_OFF, FOG_CONSTANT, FOG_BY_Z, FOG_BY_ALPHA, FOG_BY_TABLE } FogSource;

/* One side's blending factor, as masks that select its source. */
typedef struct BlendFactor {
    Color source_alpha, opposite, destination_alpha;
    Color special; /* alpha saturation for the source, colour before fog for the destination */
    Color complement;
} BlendFactor;

enum { FOG_ENTRIES = 64 };

typedef struct ShadeMode {
    bool textured, reads[BUFFER_KINDS], writes[BUFFER_KINDS];
    bool needs_w_depth;

    bool stippled, stipple_is_pattern;
    bool w_buffer, compare_constant_depth;
    int depth_bias, w_bias, constant_depth;
    unsigned depth_compare;

    /* Masks select the combine units' inputs. The constants are masked already. */
    Color other_iterated, other_texture, other_constant;
    Color local_iterated[2], local_constant[2]; /* by the top bit of the texture's alpha */
    bool local_alpha_is_z;
    bool local_is_unusual; /* it depends on Z or on the texture */
    bool chroma_keyed;
    Color chroma_key;
    CombineUnit combine;

    bool alpha_tested, alpha_masked; /* after the combine unit */
    bool other_alpha_masked;         /* before it, with SST_FIX_ALPHA_MASK */
    bool fogs_lfb_by_itself;
    unsigned alpha_compare;
    int alpha_reference;

    FogSource fog;
    Color fog_keeps_pixel, fog_color;
    uint16_t fog_table[FOG_ENTRIES]; /* factor in the high byte, slope in the low one */

    bool blended, alpha_planes, dithered, dither_subtracted;
    BlendFactor source_factor, destination_factor;
    Color dither[DITHER_SIDE * DITHER_SIDE];
} ShadeMode;

void shade_mode_decode(ShadeMode *mode, const Registers *registers);

/* Flips the dither matrix for a triangle, whose y, unlike an LFB write's, is not flipped yet. */
void shade_orient_dither(ShadeMode *mode, const Registers *registers);

/* Packs a colour that bypasses the pipeline. With the fix, fbzMode's dither applies even so. */
uint16_t shade_pack_raw(const Registers *registers, SstFix fix, Color color, int x, int y);

/* The y by which a triangle's or a fill's row is dithered. */
int shade_dither_row(const Registers *registers, int y);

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

/* F0 */
static inline int shade_biased_w(const ShadeMode *mode, int w_depth)
{
    return clamp_to(w_depth + mode->w_bias, 0xFFFF);
}

/* F0: Z as the alpha and fog units take it. */
static inline int shade_z_byte(int64_t z)
{
    return clamp8(z >> 20);
}

/* F0 */
static ALWAYS_INLINE Color shade_other(const ShadeMode *mode, Color iterated, Color texel)
{
    return (iterated & mode->other_iterated) | (texel & mode->other_texture) | mode->other_constant;
}

/* F0 */
static ALWAYS_INLINE Color shade_local(const ShadeMode *mode, Color iterated, Color texel,
                                       int64_t z)
{
    if (LIKELY(!mode->local_is_unusual))
        return (iterated & mode->local_iterated[0]) | mode->local_constant[0];
    unsigned choice = texel[ALPHA] >> 7;
    Color local = (iterated & mode->local_iterated[choice]) | mode->local_constant[choice];
    return mode->local_alpha_is_z ? color_with_alpha(local, shade_z_byte(z)) : local;
}

/* F0 */
static inline bool shade_chroma_passes(const ShadeMode *mode, Color other)
{
    return !mode->chroma_keyed || (uint64_t)((other ^ mode->chroma_key) & color_mask(true, false));
}

/* F0 */
static inline bool shade_other_alpha_passes(const ShadeMode *mode, Color other)
{
    return !mode->other_alpha_masked || bit(other[ALPHA], 0);
}

/* F1 */
static ALWAYS_INLINE Color shade_combine(const ShadeMode *mode, Color other, Color local,
                                         Color texel)
{
    const CombineUnit *unit = &mode->combine;
    return combine(unit, other, local,
                   color_alpha_everywhere(texel) & unit->factor[FACTOR_TEXTURE_ALPHA_OR_DETAIL]);
}

/* F2a */
static inline bool shade_alpha_passes(const ShadeMode *mode, int alpha)
{
    return !mode->alpha_tested ||
           ((!mode->alpha_masked || bit(alpha, 0)) &&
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

/* F2b. Alpha passes through. */
static ALWAYS_INLINE Color shade_fog(const ShadeMode *mode, Color color, int factor)
{
    Color pixel = color & mode->fog_keeps_pixel, fog = mode->fog_color, fogged;
    if (mode->fog == FOG_CONSTANT)
        fogged = color_clamp(color + fog);
    else if (LIKELY(factor <= 256))
        fogged = color_mix(pixel, fog, color_gray(factor));
    else
        fogged = color_clamp(color_mix(pixel, fog, color_gray(factor - 256)) + fog - pixel);
    return (fogged & color_mask(true, false)) | (color & color_mask(false, true));
}

static inline int dither_place(int x, int y)
{
    return (y & 3) * DITHER_SIDE + (x & 3);
}

/* 0 to 15, in every channel. */
static inline Color shade_dither_level(const ShadeMode *mode, int x, int y)
{
    return mode->dither[dither_place(x, y)];
}

/* F3: the stored pixel, less the dither that it was probably stored with. */
static ALWAYS_INLINE Color shade_destination(const ShadeMode *mode, uint16_t color, uint16_t aux,
                                             Color dither)
{
    Color stored = color_from_argb(rgb888_from_565(color));
    if (mode->dither_subtracted) {
        Color quarters = color_of(20, 12, 20, 0) - dither * color_of(2, 1, 2, 0);
        stored = color_clamp(stored + (Color)((SignedColor)quarters >> 2));
    }
    return color_with_alpha(stored, mode->alpha_planes ? (uint8_t)aux : 255);
}

/* value * factor / 255 */
static ALWAYS_INLINE Color blend_term(const BlendFactor *factor, Color value, Color source,
                                      Color stored, Color opposite, Color special)
{
    Color scale = (color_alpha_everywhere(source) & factor->source_alpha) |
                  (color_alpha_everywhere(stored) & factor->destination_alpha) |
                  (opposite & factor->opposite) | (special & factor->special);
    Color product = value * (scale ^ factor->complement);
    return (product + 1 + (product >> 8)) >> 8;
}

/* F3 */
static ALWAYS_INLINE Color shade_blend(const ShadeMode *mode, Color source, Color before_fog,
                                       Color stored)
{
    Color saturation = color_gray(MIN(source[ALPHA], 255 - stored[ALPHA]));
    return color_clamp(
        blend_term(&mode->source_factor, source, source, stored, stored, saturation) +
        blend_term(&mode->destination_factor, stored, source, stored, source, before_fog));
}

/* F4. Dithering first shrinks each channel's range a little, so that the sum cannot overflow. */
static ALWAYS_INLINE uint16_t shade_pack_565(bool dithered, Color color, Color dither)
{
    Color sixteenths = color * color_of(2, 4, 2, 0); /* of a step of 5, 6 and 5 bits */
    if (dithered)
        sixteenths += (sixteenths >> 8) - (color >> 4) + dither;
    uint64_t fields = (uint64_t)((sixteenths >> 4) * color_of(1 << 11, 1 << 5, 1, 0));
    return (uint16_t)(fields | fields >> 16 | fields >> 32);
}

static ALWAYS_INLINE uint16_t shade_pack(const ShadeMode *mode, Color color, Color dither)
{
    return shade_pack_565(mode->dithered, color, dither);
}
