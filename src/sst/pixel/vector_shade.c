/* shade.h and draw_pixel(), in vectors. */
#include "sst/pixel/vector.h"

/* Repeats the last pixel to the end of its group. */
static void pad(uint16_t *values, unsigned count)
{
    NarrowLanes last = (NarrowLanes){0} + values[count - 1];
    memcpy(values + count, &last, sizeof last);
}

static void place(const BatchPlan *restrict plan, LaneGroups *restrict groups,
                  PixelBatch *restrict batch)
{
    pad((uint16_t *)batch->x, batch->count);
    pad((uint16_t *)batch->y, batch->count);
    groups->count = (batch->count + LANES - 1) / LANES;
    for (unsigned i = 0; i < groups->count; i++) {
        Lanes x = lanes_load16(&batch->x[i * LANES]), y = lanes_load16(&batch->y[i * LANES]);
        groups->x[i] = (x - (uint32_t)plan->left) & 0xFFFF;
        groups->y[i] = (y - (uint32_t)plan->top) & 0xFFFF;
        groups->tile[i] = (y & 3) << 2 | (x & 3);
    }
}

static ALWAYS_INLINE WideLanes widen(Lanes value)
{
    WideLanes wide = wide_from_words(
        value, lanes_of((DOUBLE_BIAS + DOUBLE_FRACTION_BITS) << HIGH_WORD_FRACTION_BITS));
    return (WideLanes){{wide.part[0] - 0x1p52, wide.part[1] - 0x1p52}};
}

static void widen_places(LaneGroups *groups)
{
    for (unsigned i = 0; i < groups->count; i++) {
        groups->wide_x[i] = widen(groups->x[i]);
        groups->wide_y[i] = widen(groups->y[i]);
    }
}

/* The W depth is a float already: the double's exponent and top twelve bits, counted backwards. */
static void float_w(const BatchPlan *restrict plan, LaneGroups *restrict groups)
{
    enum { ONE = (DOUBLE_BIAS + 30) << 12, FARTHEST = (DOUBLE_BIAS + 14) << 12 };
    for (unsigned i = 0; i < groups->count; i++) {
        groups->w[i] = w_at(&plan->ramps[PARAMETER_W], groups, i);
        Lanes w = lanes_shift_down(groups->w[i], HIGH_WORD_FRACTION_BITS - 12);
        Lanes depth = lanes_select(lanes_less(w, lanes_of(FARTHEST)), lanes_of(0xF001),
                                   lanes_clamp(ONE - w, lanes_of(0xFFFF)));
        groups->w_depth[i] = depth & ~lanes_less(w, lanes_of(0));
    }
}

static ALWAYS_INLINE Lanes compare(unsigned passes, Lanes value, Lanes reference)
{
    return (lanes_less(value, reference) & lanes_if(passes & COMPARE_LESS)) |
           (lanes_equal(value, reference) & lanes_if(passes & COMPARE_EQUAL)) |
           (lanes_less(reference, value) & lanes_if(passes & COMPARE_GREATER));
}

/* An earlier test's verdict stands. */
static ALWAYS_INLINE void fail(Lanes *verdict, Lanes failed, SstVerdict reason)
{
    *verdict |= failed & lanes_equal(*verdict, lanes_of(SST_PIXEL_PASSED)) & (uint32_t)reason;
}

static ALWAYS_INLINE Lanes iterated_at(const BatchPlan *plan, Parameter parameter,
                                       const LaneGroups *groups, unsigned i, int shift, int highest)
{
    return lanes_clamp(lanes_shift_down(ramp_at(&plan->ramps[parameter], groups, i), shift),
                       lanes_of(highest));
}

/* Returns whether any pixel passed. */
static bool test_depth(const BatchPlan *restrict plan, LaneGroups *restrict groups,
                       const PixelBatch *restrict batch)
{
    const ShadeMode *mode = &plan->draw->shade;
    if (!mode->reads[BUFFER_AUX] && !mode->writes[BUFFER_AUX]) {
        memset(groups->verdict, SST_PIXEL_PASSED, groups->count * sizeof(Lanes));
        return true;
    }
    Lanes any = {0}, bias = lanes_of(mode->w_buffer ? mode->w_bias : mode->depth_bias);
    for (unsigned i = 0; i < groups->count; i++) {
        Lanes depth = mode->w_buffer ? groups->w_depth[i]
                                     : iterated_at(plan, PARAMETER_Z, groups, i, 12, 0xFFFF);
        depth = lanes_clamp(depth + bias, lanes_of(0xFFFF));
        Lanes passed =
            compare(mode->depth_compare,
                    mode->compare_constant_depth ? lanes_of(mode->constant_depth) : depth,
                    lanes_load16(&batch->stored[BUFFER_AUX][i * LANES]));
        groups->depth[i] = depth;
        groups->verdict[i] = ~passed & SST_PIXEL_DEPTH;
        any |= passed;
    }
    return lanes_or_all(any);
}

static ALWAYS_INLINE Lanes z_byte(const BatchPlan *plan, const LaneGroups *groups, unsigned i)
{
    return iterated_at(plan, PARAMETER_Z, groups, i, 20, 255);
}

static ALWAYS_INLINE Colors iterated_color(const BatchPlan *plan, const LaneGroups *groups,
                                           unsigned i, bool with_alpha)
{
    Lanes blue = iterated_at(plan, PARAMETER_B, groups, i, 12, 255);
    Lanes green = iterated_at(plan, PARAMETER_G, groups, i, 12, 255);
    Lanes red = iterated_at(plan, PARAMETER_R, groups, i, 12, 255);
    Lanes alpha = with_alpha ? iterated_at(plan, PARAMETER_A, groups, i, 12, 255) : lanes_of(0);
    return (Colors){(Halves)(blue | green << 16), (Halves)(red | alpha << 16)};
}

static ALWAYS_INLINE Colors local_of(const ShadeMode *mode, Colors iterated, unsigned choice)
{
    return colors_or(colors_and(iterated, mode->local_iterated[choice]),
                     colors_of(mode->local_constant[choice]));
}

/* Whether the colour unit only scales `other` by `local` or by 1, and alpha goes nowhere. */
static bool only_modulates(const BatchPlan *plan)
{
    const ShadeMode *mode = &plan->draw->shade;
    const CombineUnit *unit = &mode->combine;
    Color more = ~unit->keep_other | unit->subtract_local | unit->add_local |
                 unit->add_local_alpha | unit->invert;
    for (CombineFactor factor = FACTOR_LOCAL + 1; factor < FACTORS; factor++)
        more |= unit->factor[factor];
    return !plan->needs_alpha && !mode->local_is_unusual && !(more[RED] & 255);
}

static ALWAYS_INLINE void combine_colors(const BatchPlan *restrict plan,
                                         LaneGroups *restrict groups, bool modulates)
{
    const ShadeMode *mode = &plan->draw->shade;
    const CombineUnit *unit = &mode->combine;
    for (unsigned i = 0; i < groups->count; i++) {
        Colors texel = groups->texel[i], iterated = iterated_color(plan, groups, i, !modulates);
        Colors other = colors_or(colors_or(colors_and(iterated, mode->other_iterated),
                                           colors_and(texel, mode->other_texture)),
                                 colors_of(mode->other_constant));
        if (mode->chroma_keyed) {
            Colors off =
                colors_and(colors_xor(other, colors_of(mode->chroma_key)), color_mask(true, false));
            fail(&groups->verdict[i],
                 lanes_equal((Lanes)(off.blue_green | off.red_alpha), lanes_of(0)),
                 SST_PIXEL_CHROMA);
        }

        Colors local = local_of(mode, iterated, 0);
        if (modulates) {
            Colors factor = colors_xor(colors_and(local, unit->factor[FACTOR_LOCAL]),
                                       colors_of(unit->complement_factor));
            groups->color[i] =
                colors_shift_down(colors_add(colors_multiply(other, factor), other), 8);
            continue;
        }
        if (mode->other_alpha_masked)
            fail(&groups->verdict[i], ~lanes_sign_extend(colors_alpha(other), 1), SST_PIXEL_ALPHA);
        if (mode->local_is_unusual) {
            local = colors_select(lanes_less(colors_alpha(texel), lanes_of(128)), local,
                                  local_of(mode, iterated, 1));
            if (mode->local_alpha_is_z)
                local = colors_with_alpha(local, z_byte(plan, groups, i));
        }
        groups->color[i] = colors_combine(unit, other, local,
                                          colors_and(colors_gray(colors_alpha(texel)),
                                                     unit->factor[FACTOR_TEXTURE_ALPHA_OR_DETAIL]));
    }
}

static void test_alpha(const ShadeMode *restrict mode, LaneGroups *restrict groups)
{
    for (unsigned i = 0; i < groups->count; i++) {
        Lanes alpha = colors_alpha(groups->color[i]);
        Lanes masked = lanes_if(mode->alpha_masked) & ~lanes_sign_extend(alpha, 1);
        Lanes passed = compare(mode->alpha_compare, alpha, lanes_of(mode->alpha_reference));
        fail(&groups->verdict[i], masked | ~passed, SST_PIXEL_ALPHA);
    }
}

static ALWAYS_INLINE Lanes fog_factor(const BatchPlan *plan, const LaneGroups *groups, unsigned i)
{
    const ShadeMode *mode = &plan->draw->shade;
    if (mode->fog == FOG_BY_Z)
        return z_byte(plan, groups, i) + 1;
    if (mode->fog == FOG_BY_ALPHA)
        return iterated_at(plan, PARAMETER_A, groups, i, 12, 255) + 1;
    Lanes w_depth = groups->w_depth[i], index = w_depth >> 10;
    Lanes entry = LANES_LOOK_UP(mode->fog_table, index);
    return (entry >> 8) + (lanes_small_product(entry & 255, w_depth >> 2 & 255) >> 10) + 1;
}

static void fog(const BatchPlan *restrict plan, LaneGroups *restrict groups)
{
    const ShadeMode *mode = &plan->draw->shade;
    Colors fog_color = colors_of(mode->fog_color);
    for (unsigned i = 0; i < groups->count; i++) {
        Colors color = groups->color[i], fogged = colors_add(color, fog_color);
        if (mode->fog != FOG_CONSTANT) {
            Colors pixel = colors_and(color, mode->fog_keeps_pixel);
            Lanes factor = fog_factor(plan, groups, i), over = lanes_less(lanes_of(256), factor);
            fogged = colors_mix(pixel, fog_color, colors_gray(factor - (over & 256)));
            fogged =
                colors_select(over, colors_add(fogged, colors_subtract(fog_color, pixel)), fogged);
        }
        groups->fogged[i] = colors_with_alpha(colors_clamp(fogged), colors_alpha(color));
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
        colors_or(colors_and(colors_gray(colors_alpha(source)), factor->source_alpha),
                  colors_and(colors_gray(colors_alpha(stored)), factor->destination_alpha)),
        colors_or(colors_and(opposite, factor->opposite), colors_and(special, factor->special)));
    Colors product = colors_multiply(value, colors_xor(scale, colors_of(factor->complement)));
    Colors rounding = colors_add(colors_shift_down(product, 8), colors_of(color_gray(1)));
    return colors_shift_down(colors_add(product, rounding), 8);
}

/* From `sources` to `color`. */
static void blend(const ShadeMode *restrict mode, LaneGroups *groups, const Colors *sources,
                  const PixelBatch *restrict batch, const uint8_t *restrict dither)
{
    for (unsigned i = 0; i < groups->count; i++) {
        Colors source = sources[i], before_fog = groups->color[i];
        Colors stored = destination(mode, lanes_load16(&batch->stored[BUFFER_COLOR][i * LANES]),
                                    lanes_load16(&batch->stored[BUFFER_AUX][i * LANES]),
                                    lanes_look_up16(dither, groups->tile[i]));
        Colors saturation =
            colors_gray(lanes_min(colors_alpha(source), 255 - colors_alpha(stored)));
        groups->color[i] = colors_clamp(colors_add(
            blend_terms(&mode->source_factor, source, source, stored, stored, saturation),
            blend_terms(&mode->destination_factor, stored, source, stored, source, before_fog)));
    }
}

static void pack(const ShadeMode *restrict mode, const LaneGroups *groups, const Colors *colors,
                 PixelBatch *restrict batch, const uint8_t *restrict dither)
{
    for (unsigned i = 0; i < groups->count; i++) {
        Colors sixteenths = colors_multiply(colors[i], colors_of(color_of(2, 4, 2, 0)));
        if (mode->dithered) {
            Colors shrunk =
                colors_subtract(colors_shift_down(sixteenths, 8), colors_shift_down(colors[i], 4));
            sixteenths = colors_add(colors_add(sixteenths, shrunk),
                                    colors_gray(lanes_look_up16(dither, groups->tile[i])));
        }
        Colors fields = colors_multiply(colors_shift_down(sixteenths, 4),
                                        colors_of(color_of(1 << 11, 1 << 5, 1, 0)));
        Lanes both = (Lanes)(fields.blue_green | fields.red_alpha);
        lanes_store16(&batch->value[BUFFER_COLOR][i * LANES], (both | both << 16) >> 16);
        if (mode->writes[BUFFER_AUX])
            lanes_store16(&batch->value[BUFFER_AUX][i * LANES],
                          mode->alpha_planes ? colors_alpha(colors[i]) : groups->depth[i]);
    }
}

static void color_pixels(const BatchPlan *plan, LaneGroups *groups, PixelBatch *batch)
{
    const ShadeMode *mode = &plan->draw->shade;
    if (mode->textured)
        THIS_PASS(vector_texture)(plan, groups, batch);
    else
        for (unsigned i = 0; i < groups->count; i++)
            groups->texel[i] = colors_of(plan->draw->stale_texel);
    if (only_modulates(plan))
        combine_colors(plan, groups, true);
    else
        combine_colors(plan, groups, false);
    if (mode->alpha_tested)
        test_alpha(mode, groups);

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
    if (plan->needs_tmu_w || mode->needs_w_depth)
        widen_places(&groups);
    if (mode->needs_w_depth)
        float_w(plan, &groups);
    bool owes_addresses = mode->textured && !plan->decoded.texels;
    if (test_depth(plan, &groups, batch) || owes_addresses)
        color_pixels(plan, &groups, batch);
    for (unsigned i = 0; i < groups.count; i++)
        lanes_store16(&batch->verdict[i * LANES], groups.verdict[i]);
}
