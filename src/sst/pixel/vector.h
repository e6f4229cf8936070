/*
 * What the stages of the vector pipeline share. Each stage is one loop over a batch, a group of
 * LANES pixels at a time, and a mode chooses among loops, never inside one. A long chain of
 * operations is cut into several loops, since the host can overlap more turns of a short one.
 */
#pragma once

#include "sst/pixel/lanes.h"
#include "sst/pixel/vector_passes.h"

enum { GROUPS = BATCH_PIXELS / LANES };

/* A Color for each lane. */
typedef struct Colors {
    Halves blue_green, red_alpha;
} Colors;

/* What the stages hand on. */
typedef struct LaneGroups {
    size_t count;               /* of a type that no store of lanes can change */
    Lanes x[GROUPS], y[GROUPS]; /* from the plan's corner */
    WideLanes wide_x[GROUPS], wide_y[GROUPS];
    Lanes w[GROUPS]; /* from iterate_w(): the FBI's, and then the TMU's */
    uint16_t w_depth[BATCH_PIXELS], depth[BATCH_PIXELS];
    Lanes s[GROUPS], t[GROUPS], lod[GROUPS], bilinear[GROUPS];
    Colors texel[GROUPS], color[GROUPS], fogged[GROUPS];
} LaneGroups;

enum { DOUBLE_BIAS = 1023, DOUBLE_FRACTION_BITS = 52, HIGH_WORD_FRACTION_BITS = 20 };

/* Fills in `texel`. */
void THIS_PASS(vector_texture)(const BatchPlan *plan, LaneGroups *groups, PixelBatch *batch);

static ALWAYS_INLINE Lanes ramp_at(const Ramp *ramp, const LaneGroups *groups, size_t i)
{
    return (uint32_t)ramp->corner + groups->x[i] * (uint32_t)ramp->per_x +
           groups->y[i] * (uint32_t)ramp->per_y;
}

typedef struct WideRamp {
    Doubles corner, per_x, per_y;
} WideRamp;

static ALWAYS_INLINE WideRamp wide_ramp_of(const Ramp *ramp, double added)
{
    return (WideRamp){doubles_of((double)ramp->corner + added), doubles_of((double)ramp->per_x),
                      doubles_of((double)ramp->per_y)};
}

/* Every term is a number that a double holds, so nothing is rounded. */
static ALWAYS_INLINE Doubles wide_ramp_at(WideRamp ramp, const LaneGroups *groups, size_t i,
                                          unsigned part)
{
    Doubles in_row = doubles_multiply_add(groups->wide_x[i].part[part], ramp.per_x, ramp.corner);
    return doubles_multiply_add(groups->wide_y[i].part[part], ramp.per_y, in_row);
}

/* The places in the 4 x 4 dither matrix. */
static ALWAYS_INLINE Lanes tile_at(const PixelBatch *batch, size_t i)
{
    return (lanes_load16(&batch->y[i * LANES]) & 3) << 2 | (lanes_load16(&batch->x[i * LANES]) & 3);
}

/* 1/W as a double's high word: sign, exponent and 20 bits. */
static ALWAYS_INLINE void iterate_w(const Ramp *ramp, LaneGroups *groups)
{
    const WideRamp w = wide_ramp_of(ramp, 0);
    for (size_t i = 0; i < groups->count; i++)
        groups->w[i] = wide_high_words(
            (WideLanes){{wide_ramp_at(w, groups, i, 0), wide_ramp_at(w, groups, i, 1)}});
}

static ALWAYS_INLINE Colors colors_of(Color color)
{
    uint64_t channels = (uint64_t)color;
    return (Colors){(Halves)lanes_of((uint32_t)channels),
                    (Halves)lanes_of((uint32_t)(channels >> 32))};
}

static ALWAYS_INLINE Colors colors_gray(Lanes level)
{
    return (Colors){halves_of(level), halves_of(level)};
}

static ALWAYS_INLINE Lanes colors_alpha(Colors colors)
{
    return (Lanes)colors.red_alpha >> 16;
}

/* Alpha in all four channels. */
static ALWAYS_INLINE Colors colors_all_alpha(Colors colors)
{
    Halves alpha = halves_of_high((Lanes)colors.red_alpha);
    return (Colors){alpha, alpha};
}

static ALWAYS_INLINE Colors colors_with_alpha(Colors colors, Lanes alpha)
{
    colors.red_alpha = (Halves)(((Lanes)colors.red_alpha & 0xFFFF) | alpha << 16);
    return colors;
}

static ALWAYS_INLINE Colors colors_and(Colors colors, Color mask)
{
    Colors masks = colors_of(mask);
    return (Colors){colors.blue_green & masks.blue_green, colors.red_alpha & masks.red_alpha};
}

static ALWAYS_INLINE Colors colors_or(Colors a, Colors b)
{
    return (Colors){a.blue_green | b.blue_green, a.red_alpha | b.red_alpha};
}

static ALWAYS_INLINE Colors colors_xor(Colors a, Colors b)
{
    return (Colors){a.blue_green ^ b.blue_green, a.red_alpha ^ b.red_alpha};
}

static ALWAYS_INLINE Colors colors_add(Colors a, Colors b)
{
    return (Colors){a.blue_green + b.blue_green, a.red_alpha + b.red_alpha};
}

static ALWAYS_INLINE Colors colors_subtract(Colors a, Colors b)
{
    return (Colors){a.blue_green - b.blue_green, a.red_alpha - b.red_alpha};
}

static ALWAYS_INLINE Colors colors_multiply(Colors a, Colors b)
{
    return (Colors){a.blue_green * b.blue_green, a.red_alpha * b.red_alpha};
}

static ALWAYS_INLINE Colors colors_shift_down(Colors colors, int count)
{
    return (Colors){colors.blue_green >> count, colors.red_alpha >> count};
}

static ALWAYS_INLINE Colors colors_clamp(Colors colors)
{
    return (Colors){halves_clamp8(colors.blue_green), halves_clamp8(colors.red_alpha)};
}

static ALWAYS_INLINE Colors colors_select(Lanes mask, Colors if_set, Colors if_clear)
{
    return (Colors){
        (Halves)lanes_select(mask, (Lanes)if_set.blue_green, (Lanes)if_clear.blue_green),
        (Halves)lanes_select(mask, (Lanes)if_set.red_alpha, (Lanes)if_clear.red_alpha)};
}

/* color_mix(). The sum fits 16 bits, so it does not matter that its terms wrap. */
static ALWAYS_INLINE Colors colors_mix(Colors from, Colors to, Colors share)
{
    Colors whole = {from.blue_green << 8, from.red_alpha << 8};
    return colors_shift_down(colors_add(whole, colors_multiply(colors_subtract(to, from), share)),
                             8);
}

/* combine() */
static ALWAYS_INLINE Colors colors_combine(const CombineUnit *unit, Colors other, Colors local,
                                           Colors own_factor)
{
    Colors local_alpha = colors_all_alpha(local);
    Colors factor =
        colors_or(colors_and(local, unit->factor[FACTOR_LOCAL]),
                  colors_or(colors_and(colors_all_alpha(other), unit->factor[FACTOR_OTHER_ALPHA]),
                            colors_and(local_alpha, unit->factor[FACTOR_LOCAL_ALPHA])));
    factor = colors_xor(colors_xor(factor, own_factor), colors_of(unit->complement_factor));
    Colors share = colors_add(factor, colors_of(color_gray(1)));
    Colors subtracted = colors_and(local, unit->subtract_local);
    Colors added = colors_or(colors_and(local, unit->add_local),
                             colors_and(local_alpha, unit->add_local_alpha));
    Colors mixed = colors_mix(subtracted, colors_and(other, unit->keep_other), share);
    return colors_xor(colors_clamp(colors_add(colors_subtract(mixed, subtracted), added)),
                      colors_of(unit->invert));
}
