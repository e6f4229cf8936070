/* shade.h and draw_pixel(), in vectors. */
#include "sst/pixel/vector.h"

/* Repeats the last pixel to the end of its group. */
static void pad(uint16_t *values, unsigned count)
{
    NarrowLanes last = (NarrowLanes){0} + values[count - 1];
    memcpy(values + count, &last, sizeof last);
}

static ALWAYS_INLINE WideLanes widen(Lanes value)
{
    WideLanes wide = wide_from_words(
        value, lanes_of((DOUBLE_BIAS + DOUBLE_FRACTION_BITS) << HIGH_WORD_FRACTION_BITS));
    return (WideLanes){{wide.part[0] - 0x1p52, wide.part[1] - 0x1p52}};
}

/*
 * The W depth is a float already: the double's exponent and top twelve bits, counted backwards. The
 * result is still to be clamped.
 */
static ALWAYS_INLINE Lanes w_depth_of(Lanes w)
{
    enum { ONE = (DOUBLE_BIAS + 30) << 12, FARTHEST = (DOUBLE_BIAS + 14) << 12 };
    Lanes top = w >> (HIGH_WORD_FRACTION_BITS - 12); /* with a sign, it is larger than ONE */
    return lanes_select(lanes_less(top, lanes_of(FARTHEST)), lanes_of(0xF001), ONE - top);
}

static ALWAYS_INLINE Lanes distances(const int16_t *positions, int from)
{
    NarrowLanes narrow;
    memcpy(&narrow, positions, sizeof narrow);
    narrow -= (uint16_t)from;
    return lanes_load16(&narrow);
}

static void place(const BatchPlan *restrict plan, LaneGroups *restrict groups,
                  PixelBatch *restrict batch)
{
    const int left = plan->left, top = plan->top;
    pad((uint16_t *)batch->x, batch->count);
    pad((uint16_t *)batch->y, batch->count);
    groups->count = (batch->count + LANES - 1) / LANES;
    for (size_t i = 0; i < groups->count; i++) {
        groups->x[i] = distances(&batch->x[i * LANES], left);
        groups->y[i] = distances(&batch->y[i * LANES], top);
        groups->wide_x[i] = widen(groups->x[i]);
        groups->wide_y[i] = widen(groups->y[i]);
    }
    if (plan->draw->shade.needs_w_depth) {
        iterate_w(&plan->ramps[PARAMETER_W], groups);
        for (size_t i = 0; i < groups->count; i++)
            lanes_store16_clamped(&groups->w_depth[i * LANES], w_depth_of(groups->w[i]));
    }
}

/* Gives `failure` where the comparison fails, and otherwise 0. */
static ALWAYS_INLINE Halves compare(unsigned passes, Halves value, Halves reference,
                                    uint16_t failure)
{
    uint16_t if_less = passes & COMPARE_LESS ? 0 : failure;
    uint16_t if_equal = passes & COMPARE_EQUAL ? 0 : failure;
    uint16_t if_greater = passes & COMPARE_GREATER ? 0 : failure;
    SignedHalves a = (SignedHalves)(value ^ 0x8000), b = (SignedHalves)(reference ^ 0x8000);
    return ((Halves)(a < b) & (uint16_t)(if_less ^ if_equal)) ^
           ((Halves)(a > b) & (uint16_t)(if_greater ^ if_equal)) ^ if_equal;
}

/* An earlier test's verdict stands. */
static ALWAYS_INLINE void fail(PixelBatch *batch, size_t i, Lanes failed, SstVerdict reason)
{
    Lanes verdict = lanes_load16(&batch->verdict[i * LANES]);
    failed &= lanes_equal(verdict, lanes_of(SST_PIXEL_PASSED));
    lanes_store16(&batch->verdict[i * LANES], verdict | (failed & (uint32_t)reason));
}

static ALWAYS_INLINE Lanes iterated_at(const BatchPlan *plan, Parameter parameter,
                                       const LaneGroups *groups, size_t i, int shift, int highest)
{
    return lanes_clamp(lanes_shift_down(ramp_at(&plan->ramps[parameter], groups, i), shift),
                       lanes_of(highest));
}

static const uint16_t *find_depths(const BatchPlan *restrict plan, LaneGroups *restrict groups)
{
    const ShadeMode *mode = &plan->draw->shade;
    const uint16_t *depths = mode->w_buffer ? groups->w_depth : groups->depth;
    for (size_t i = 0; !mode->w_buffer && i < groups->count; i++)
        lanes_store16_clamped(&groups->depth[i * LANES],
                              lanes_shift_down(ramp_at(&plan->ramps[PARAMETER_Z], groups, i), 12));
    uint32_t bias = mode->w_buffer ? mode->w_bias : mode->depth_bias;
    for (size_t i = 0; bias && i < groups->count * LANES; i += LANES)
        lanes_store16_clamped(&groups->depth[i], lanes_load16(&depths[i]) + bias);
    return bias ? groups->depth : depths;
}

/* Gives every pixel its first verdict, and its depth. Returns whether any passed. */
static bool test_depth(const BatchPlan *restrict plan, LaneGroups *restrict groups,
                       PixelBatch *restrict batch)
{
    const ShadeMode *mode = &plan->draw->shade;
    if (!mode->reads[BUFFER_AUX] && !mode->writes[BUFFER_AUX]) {
        memset(batch->verdict, SST_PIXEL_PASSED, groups->count * sizeof(NarrowLanes));
        return true;
    }
    const uint16_t *depths = find_depths(plan, groups);
    const Halves constant = (Halves){0} + (uint16_t)mode->constant_depth;
    const bool compares_constant = mode->compare_constant_depth;
    const unsigned passes = mode->depth_compare, count = batch->count;
    Halves any = {0}, passed = {0};
    for (size_t i = 0; i < count; i += HALVES) {
        Halves depth = halves_load(&depths[i]);
        Halves verdict = compare(passes, compares_constant ? constant : depth,
                                 halves_load(&batch->stored[BUFFER_AUX][i]), SST_PIXEL_DEPTH);
        halves_store(&batch->value[BUFFER_AUX][i], depth);
        halves_store(&batch->verdict[i], verdict);
        any |= passed;
        passed = verdict ^ SST_PIXEL_DEPTH;
    }
    return lanes_any((Lanes)(any | (passed & halves_first((count - 1) % HALVES + 1))));
}

static ALWAYS_INLINE Lanes z_byte(const BatchPlan *plan, const LaneGroups *groups, size_t i)
{
    return iterated_at(plan, PARAMETER_Z, groups, i, 20, 255);
}

static ALWAYS_INLINE Colors iterated_color(const BatchPlan *plan, const LaneGroups *groups,
                                           size_t i, bool with_alpha)
{
    Lanes blue = iterated_at(plan, PARAMETER_B, groups, i, 12, 255);
    Lanes green = plan->is_gray ? blue : iterated_at(plan, PARAMETER_G, groups, i, 12, 255);
    Lanes red = plan->is_gray ? blue : iterated_at(plan, PARAMETER_R, groups, i, 12, 255);
    Lanes alpha = with_alpha ? iterated_at(plan, PARAMETER_A, groups, i, 12, 255) : lanes_of(0);
    return (Colors){(Halves)(blue | green << 16), (Halves)(red | alpha << 16)};
}

static ALWAYS_INLINE Colors local_of(const ShadeMode *mode, Colors iterated, unsigned choice)
{
    return colors_or(colors_and(iterated, mode->local_iterated[choice]),
                     colors_of(mode->local_constant[choice]));
}

/* The usual settings of the colour unit, which get loops of their own. */
typedef enum {
    COMBINES_ANYHOW,
    MODULATES,      /* it only scales `other` by `local` or by 1, and alpha goes nowhere */
    LIGHTS_TEXTURE, /* the same, of the texel by the iterated colour */
} Combination;

static Combination combination_of(const BatchPlan *plan)
{
    const ShadeMode *mode = &plan->draw->shade;
    const CombineUnit *unit = &mode->combine;
    Color more = ~unit->keep_other | unit->subtract_local | unit->add_local |
                 unit->add_local_alpha | unit->invert;
    for (CombineFactor factor = FACTOR_LOCAL + 1; factor < FACTORS; factor++)
        more |= unit->factor[factor];
    if (plan->needs_alpha || mode->local_is_unusual || more[RED] & 255)
        return COMBINES_ANYHOW;
    Color lights = mode->other_texture & mode->local_iterated[0] & unit->factor[FACTOR_LOCAL] &
                   ~unit->complement_factor;
    return lights[RED] ? LIGHTS_TEXTURE : MODULATES;
}

static ALWAYS_INLINE void combine_colors(const BatchPlan *restrict plan,
                                         LaneGroups *restrict groups, PixelBatch *restrict batch,
                                         Combination combination)
{
    const ShadeMode *mode = &plan->draw->shade;
    const CombineUnit *unit = &mode->combine;
    const bool modulates = combination != COMBINES_ANYHOW, lights = combination == LIGHTS_TEXTURE;
    for (size_t i = 0; i < groups->count; i++) {
        Colors texel = groups->texel[i], iterated = iterated_color(plan, groups, i, !modulates);
        Colors other = lights ? texel
                              : colors_or(colors_or(colors_and(iterated, mode->other_iterated),
                                                    colors_and(texel, mode->other_texture)),
                                          colors_of(mode->other_constant));
        if (mode->chroma_keyed) {
            Colors off =
                colors_and(colors_xor(other, colors_of(mode->chroma_key)), color_mask(true, false));
            fail(batch, i, lanes_equal((Lanes)(off.blue_green | off.red_alpha), lanes_of(0)),
                 SST_PIXEL_CHROMA);
        }

        Colors local = local_of(mode, iterated, 0);
        if (modulates) {
            Colors factor = lights ? iterated
                                   : colors_xor(colors_and(local, unit->factor[FACTOR_LOCAL]),
                                                colors_of(unit->complement_factor));
            groups->color[i] =
                colors_shift_down(colors_add(colors_multiply(other, factor), other), 8);
            continue;
        }
        if (mode->other_alpha_masked)
            fail(batch, i, ~lanes_sign_extend(colors_alpha(other), 1), SST_PIXEL_ALPHA);
        if (mode->local_is_unusual) {
            local = colors_select(lanes_less(colors_alpha(texel), lanes_of(128)), local,
                                  local_of(mode, iterated, 1));
            if (mode->local_alpha_is_z)
                local = colors_with_alpha(local, z_byte(plan, groups, i));
        }
        groups->color[i] = colors_combine(
            unit, other, local,
            colors_and(colors_all_alpha(texel), unit->factor[FACTOR_TEXTURE_ALPHA_OR_DETAIL]));
    }
}

static void test_alpha(const ShadeMode *restrict mode, const LaneGroups *restrict groups,
                       PixelBatch *restrict batch)
{
    for (size_t i = 0; i < groups->count; i++) {
        Lanes alpha = colors_alpha(groups->color[i]);
        Lanes masked = lanes_if(mode->alpha_masked) & ~lanes_sign_extend(alpha, 1);
        Halves failed = compare(mode->alpha_compare, (Halves)alpha,
                                (Halves)lanes_of(mode->alpha_reference), UINT16_MAX);
        fail(batch, i, masked | (Lanes)failed, SST_PIXEL_ALPHA);
    }
}

static void find_fog_factors(const BatchPlan *restrict plan, const LaneGroups *restrict groups,
                             Lanes *restrict factors)
{
    const ShadeMode *mode = &plan->draw->shade;
    for (size_t i = 0; mode->fog == FOG_BY_Z && i < groups->count; i++)
        factors[i] = z_byte(plan, groups, i) + 1;
    for (size_t i = 0; mode->fog == FOG_BY_ALPHA && i < groups->count; i++)
        factors[i] = iterated_at(plan, PARAMETER_A, groups, i, 12, 255) + 1;
    for (size_t i = 0; mode->fog == FOG_BY_TABLE && i < groups->count; i++) {
        Lanes w_depth = lanes_load16(&groups->w_depth[i * LANES]), index = w_depth >> 10;
        /* Neighbours mostly share their entry. */
        unsigned first = groups->w_depth[i * LANES] >> 10;
        Lanes entry = lanes_any(index ^ first) ? LANES_LOOK_UP(mode->fog_table, index)
                                               : lanes_of(mode->fog_table[first]);
        factors[i] =
            (entry >> 8) + (lanes_small_product(entry & 255, w_depth >> 2 & 255) >> 10) + 1;
    }
}

static ALWAYS_INLINE Colors mix_fog(Colors pixel, Colors fog_color, Lanes factor)
{
    Lanes over = lanes_less(lanes_of(256), factor);
    if (LIKELY(!lanes_any(over)))
        return colors_mix(pixel, fog_color, colors_gray(factor));
    Colors mixed = colors_mix(pixel, fog_color, colors_gray(factor - (over & 256)));
    return colors_clamp(
        colors_select(over, colors_add(mixed, colors_subtract(fog_color, pixel)), mixed));
}

static void fog(const BatchPlan *restrict plan, LaneGroups *restrict groups)
{
    const ShadeMode *mode = &plan->draw->shade;
    const Colors fog_color = colors_of(mode->fog_color);
    const Color keeps_pixel = mode->fog_keeps_pixel;
    const bool is_constant = mode->fog == FOG_CONSTANT;
    Lanes factors[GROUPS];
    find_fog_factors(plan, groups, factors);
    for (size_t i = 0; i < groups->count; i++) {
        Colors color = groups->color[i];
        Colors fogged = is_constant
                            ? colors_clamp(colors_add(color, fog_color))
                            : mix_fog(colors_and(color, keeps_pixel), fog_color, factors[i]);
        groups->fogged[i] = colors_with_alpha(fogged, colors_alpha(color));
    }
}

static ALWAYS_INLINE Colors destination(const ShadeMode *mode, Lanes color, Lanes aux, Lanes dither)
{
    Colors high = {(Halves)((color << 3 & 0xF8) | (color << 13 & 0xFC0000)),
                   (Halves)(color >> 8 & 0xF8)};
    /* The top bits repeat below: green's move down six places, and the others' five. */
    Colors stored = colors_or(
        high, colors_shift_down(colors_multiply(high, colors_of(color_of(2, 1, 2, 0))), 6));
    if (mode->dither_subtracted) {
        Colors quarters =
            colors_subtract(colors_of(color_of(20, 12, 20, 0)),
                            colors_multiply(colors_gray(dither), colors_of(color_of(2, 1, 2, 0))));
        stored = colors_clamp(
            colors_add(stored, (Colors){(Halves)((SignedHalves)quarters.blue_green >> 2),
                                        (Halves)((SignedHalves)quarters.red_alpha >> 2)}));
    }
    return colors_with_alpha(stored, mode->alpha_planes ? aux & 255 : lanes_of(255));
}

static ALWAYS_INLINE Colors blend_terms(const BlendFactor *factor, Colors value, Colors source,
                                        Colors stored, Colors opposite, Colors special)
{
    Colors scale = colors_or(
        colors_or(colors_and(colors_all_alpha(source), factor->source_alpha),
                  colors_and(colors_all_alpha(stored), factor->destination_alpha)),
        colors_or(colors_and(opposite, factor->opposite), colors_and(special, factor->special)));
    Colors product = colors_multiply(value, colors_xor(scale, colors_of(factor->complement)));
    Colors rounding = colors_add(colors_shift_down(product, 8), colors_of(color_gray(1)));
    return colors_shift_down(colors_add(product, rounding), 8);
}

/* From `sources` to `color`. */
static void blend(const ShadeMode *restrict mode, LaneGroups *groups, const Colors *sources,
                  const PixelBatch *restrict batch, const uint8_t *restrict dither)
{
    for (size_t i = 0; i < groups->count; i++) {
        Colors source = sources[i], before_fog = groups->color[i];
        Colors stored = destination(mode, lanes_load16(&batch->stored[BUFFER_COLOR][i * LANES]),
                                    lanes_load16(&batch->stored[BUFFER_AUX][i * LANES]),
                                    lanes_look_up16(dither, tile_at(batch, i)));
        Colors saturation =
            colors_gray(lanes_min(colors_alpha(source), 255 - colors_alpha(stored)));
        groups->color[i] = colors_clamp(colors_add(
            blend_terms(&mode->source_factor, source, source, stored, stored, saturation),
            blend_terms(&mode->destination_factor, stored, source, stored, source, before_fog)));
    }
}

/* From eight bits to `width`. */
static ALWAYS_INLINE Halves cut(Halves channel, int width, bool dithered, Halves dither)
{
    if (!dithered)
        return channel >> (8 - width);
    return ((channel << (width - 4)) - (channel >> 4) + (channel >> (12 - width)) + dither) >> 4;
}

/* Two groups at a time, with a vector for each channel. */
static void pack(const ShadeMode *restrict mode, const LaneGroups *groups, const Colors *colors,
                 PixelBatch *restrict batch, const uint8_t *restrict levels)
{
    const bool dithered = mode->dithered;
    for (size_t i = 0, at = 0; i < groups->count; i += 2, at += HALVES) {
        Halves blue_green = halves_narrow(colors[i].blue_green, colors[i + 1].blue_green);
        Halves red_alpha = halves_narrow(colors[i].red_alpha, colors[i + 1].red_alpha);
        Halves tile = (halves_load(&batch->y[at]) & 3) << 2 | (halves_load(&batch->x[at]) & 3);
        Halves dither = halves_look_up16(levels, tile);
        halves_store(&batch->value[BUFFER_COLOR][at],
                     cut(red_alpha & 255, 5, dithered, dither) << 11 |
                         cut(blue_green >> 8, 6, dithered, dither) << 5 |
                         cut(blue_green & 255, 5, dithered, dither));
        if (mode->alpha_planes)
            halves_store(&batch->value[BUFFER_AUX][at], red_alpha >> 8);
    }
}

static void color_pixels(const BatchPlan *plan, LaneGroups *groups, PixelBatch *batch)
{
    const ShadeMode *mode = &plan->draw->shade;
    if (mode->textured)
        THIS_PASS(vector_texture)(plan, groups, batch);
    else
        for (size_t i = 0; i < groups->count; i++)
            groups->texel[i] = colors_of(plan->draw->stale_texel);
    switch (combination_of(plan)) {
    case LIGHTS_TEXTURE: combine_colors(plan, groups, batch, LIGHTS_TEXTURE); break;
    case MODULATES: combine_colors(plan, groups, batch, MODULATES); break;
    default: combine_colors(plan, groups, batch, COMBINES_ANYHOW);
    }
    if (mode->alpha_tested)
        test_alpha(mode, groups, batch);

    uint8_t dither[16];
    for (unsigned tile = 0; tile < COUNT_OF(dither); tile++)
        dither[tile] = (uint8_t)mode->dither[tile][RED];
    const Colors *colors = groups->color;
    if (mode->fog != FOG_OFF) {
        fog(plan, groups);
        colors = groups->fogged;
    }
    if (mode->blended) {
        blend(mode, groups, colors, batch, dither);
        colors = groups->color;
    }
    pack(mode, groups, colors, batch, dither);
}

void THIS_PASS(vector_shade)(const BatchPlan *plan, PixelBatch *batch)
{
    const ShadeMode *mode = &plan->draw->shade;
    LaneGroups groups;
    place(plan, &groups, batch);
    bool owes_addresses = mode->textured && !plan->decoded.texels;
    if (test_depth(plan, &groups, batch) || owes_addresses)
        color_pixels(plan, &groups, batch);
}
