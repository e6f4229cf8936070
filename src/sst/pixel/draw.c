#include "sst/pixel/draw.h"

#include "base/alloc.h"

void draw_state_init(DrawState *state)
{
    state->memory = alloc_pages(FBI_ADDRESSES);
    divide_tables_init(&state->divide);
}

void draw_state_free(DrawState *state)
{
    free_pages(state->memory, FBI_ADDRESSES);
}

void draw_state_serialize(DrawState *draw_state, State *state)
{
    state_enter(state, "draw");
    STATE_BUFFER(state, "memory", draw_state->memory, FBI_ADDRESSES);
    texel_tables_serialize(&draw_state->tables, state);
    STATE_ARRAY(state, draw_state, counts);
    STATE_FIELD(state, draw_state, stipple);
    STATE_FIELD(state, draw_state, leftovers.z);
    STATE_FIELD(state, draw_state, leftovers.alpha);
    STATE_FIELD(state, draw_state, leftovers.texel);
    state_leave(state);
}

void draw_decode_modes(Draw *draw, DrawState *state, const Registers *registers)
{
    draw->surface = surface_decode(registers);
    draw->limits_coordinates = false;
    shade_mode_decode(&draw->shade, registers);
    shade_orient_dither(&draw->shade, registers);
    if (draw->shade.textured)
        texture_mode_decode(&draw->texture, registers, &state->divide, &state->tables,
                            state->memory + SST_FBI_BYTES);
}

bool draw_same_modes(const Registers *a, const Registers *b)
{
    enum { FIRST = REG_FBZ_COLOR_PATH };
    return memcmp(&a->word[FIRST], &b->word[FIRST], (REG_NCC_TABLE - FIRST) * sizeof *a->word) ==
               0 &&
           a->straps.fixes == b->straps.fixes &&
           a->straps.fbi_missing_bytes == b->straps.fbi_missing_bytes &&
           a->straps.tmu_missing_bytes == b->straps.tmu_missing_bytes;
}

void draw_set_triangle(Draw *draw, const DrawState *state, const Registers *registers,
                       uint32_t command)
{
    triangle_setup(&draw->triangle, registers, command);
    if (draw->shade.textured)
        texture_mode_set_gradients(&draw->texture, registers);
    bool stale = draw_is_streamed(draw) && !has_fix(registers, SST_FIX_LEFTOVERS);
    draw->stale_texel = color_from_argb(stale ? state->leftovers.texel : 0);
}

void draw_nop(DrawState *state, uint32_t command)
{
    if (field_of(command, NOP_CLEARS_COUNTERS))
        memset(state->counts, 0, sizeof state->counts);
}

void draw_count_covered(DrawState *state, const ShadeMode *mode, uint32_t pixels)
{
    state->counts[COUNT_IN] += pixels;
    if (!mode->stipple_is_pattern)
        state->stipple = state->stipple << pixels % 32 | state->stipple >> -pixels % 32;
}

static ALWAYS_INLINE TexturePoint project(const Draw *draw, int x, int y)
{
    const Triangle *triangle = &draw->triangle;
    PixelOffset at = triangle_offset(triangle, x, y);
    return texture_project(&draw->texture, triangle_at(triangle, PARAMETER_S, at),
                           triangle_at(triangle, PARAMETER_T, at),
                           triangle_at(triangle, PARAMETER_TMU_W, at), x, y);
}

TexturePoint draw_project(const Draw *draw, int x, int y)
{
    return project(draw, x, y);
}

FLATTEN NEVER_INLINE void draw_locate_texels(TexelFetch *fetch, const Draw *draw, int x, int y)
{
    TexturePoint point = project(draw, x, y);
    if (UNLIKELY(draw->limits_coordinates)) {
        const SstSpan *limits = draw->coordinate_limits;
        point.s = MIN(MAX(point.s, limits[0].first), limits[0].last);
        point.t = MIN(MAX(point.t, limits[1].first), limits[1].last);
    }
    *fetch = texture_address(&draw->texture, point);
}

/* Drawing passes a constant NULL for `steps`, so the compiler drops all that concerns them. */
#define NOTE(steps, field, value) ((steps) ? (void)((steps)->field = (value)) : (void)0)

static ALWAYS_INLINE bool is_rejected(PixelSteps *steps, SstVerdict test, bool passes)
{
    if (steps)
        steps->fails[test] |= !passes;
    return !steps && !passes;
}

/* A pixel between the combine unit and the fog unit. */
typedef struct Fragment {
    int x, y;
    Color color;
    int depth, w_depth, iterated_alpha;
    int64_t z;
} Fragment;

/* F2 to F4, where triangles and LFB writes meet. */
static ALWAYS_INLINE Shaded draw_fragment(const ShadeMode *mode, const Fragment *fragment,
                                          const uint16_t stored[BUFFER_KINDS], PixelSteps *steps)
{
    Color color = fragment->color;
    NOTE(steps, depth, fragment->depth);
    NOTE(steps, combined, color);
    if (is_rejected(steps, SST_PIXEL_ALPHA, shade_alpha_passes(mode, color[ALPHA])))
        return (Shaded){.verdict = SST_PIXEL_ALPHA};
    if (mode->fog != FOG_OFF) {
        int factor =
            shade_fog_factor(mode, fragment->w_depth, fragment->z, fragment->iterated_alpha);
        color = shade_fog(mode, color, factor);
        NOTE(steps, fog_factor, factor);
    }
    NOTE(steps, fogged, color);
    Color dither = shade_dither_level(mode, fragment->x, fragment->y);
    if (mode->blended) {
        Color destination =
            shade_destination(mode, stored[BUFFER_COLOR], stored[BUFFER_AUX], dither);
        color = shade_blend(mode, color, fragment->color, destination);
        NOTE(steps, destination, destination);
    }
    NOTE(steps, blended, color);
    NOTE(steps, dither, dither[RED]);
    return (Shaded){SST_PIXEL_PASSED,
                    {shade_pack(mode, color, dither),
                     (uint16_t)(mode->alpha_planes ? color[ALPHA] : fragment->depth)}};
}

/* A pixel that fails several tests counts as a depth failure, so that test comes first. */
static ALWAYS_INLINE Shaded shade_pixel(const Draw *draw, int x, int y, const TexelFetch *located,
                                        const uint16_t stored[BUFFER_KINDS], PixelSteps *steps)
{
    const Triangle *triangle = &draw->triangle;
    const ShadeMode *mode = &draw->shade;
    PixelOffset at = triangle_offset(triangle, x, y);
    Fragment fragment = {.x = x, .y = y, .z = triangle_at(triangle, PARAMETER_Z, at)};
    if (mode->needs_w_depth)
        fragment.w_depth = shade_w_depth(triangle_at(triangle, PARAMETER_W, at));
    fragment.depth =
        mode->w_buffer ? shade_biased_w(mode, fragment.w_depth) : shade_z_depth(mode, fragment.z);
    if (is_rejected(steps, SST_PIXEL_DEPTH,
                    shade_depth_passes(mode, fragment.depth, stored[BUFFER_AUX])))
        return (Shaded){.verdict = SST_PIXEL_DEPTH};

    Color texel = draw->stale_texel;
    if (mode->textured) {
        TexelFetch here;
        if (!located)
            draw_locate_texels(&here, draw, x, y);
        texel = texture_sample(&draw->texture, located ? located : &here);
    }
    Color iterated = triangle_color(triangle, at);
    Color other = shade_other(mode, iterated, texel);
    if (is_rejected(steps, SST_PIXEL_CHROMA, shade_chroma_passes(mode, other)))
        return (Shaded){.verdict = SST_PIXEL_CHROMA};
    if (is_rejected(steps, SST_PIXEL_ALPHA, shade_other_alpha_passes(mode, other)))
        return (Shaded){.verdict = SST_PIXEL_ALPHA};

    Color local = shade_local(mode, iterated, texel, fragment.z);
    NOTE(steps, iterated, iterated);
    NOTE(steps, texture, texel);
    NOTE(steps, other, other);
    NOTE(steps, local, local);
    fragment.color = shade_combine(mode, other, local, texel);
    fragment.iterated_alpha = iterated[ALPHA];
    return draw_fragment(mode, &fragment, stored, steps);
}

FLATTEN NEVER_INLINE void draw_pixel(Shaded *shaded, const Draw *draw, int x, int y,
                                     const TexelFetch *located, const uint16_t stored[BUFFER_KINDS])
{
    *shaded = shade_pixel(draw, x, y, located, stored, NULL);
}

Leftovers draw_leftovers(const Draw *draw, int x, int y)
{
    PixelOffset at = triangle_offset(&draw->triangle, x, y);
    Leftovers leftovers = {
        .z = triangle_at(&draw->triangle, PARAMETER_Z, at),
        .alpha = (uint8_t)triangle_color(&draw->triangle, at)[ALPHA],
    };
    if (draw->shade.textured) {
        TexelFetch fetch;
        draw_locate_texels(&fetch, draw, x, y);
        leftovers.texel = color_to_argb(texture_sample(&draw->texture, &fetch));
    }
    return leftovers;
}

static ALWAYS_INLINE Shaded shade_lfb_pixel(const ShadeMode *mode, const LfbPixel *pixel,
                                            const Leftovers *leftovers,
                                            const uint16_t stored[BUFFER_KINDS], PixelSteps *steps)
{
    if (is_rejected(steps, SST_PIXEL_MASKED, !pixel->clipped))
        return (Shaded){.verdict = SST_PIXEL_MASKED};
    if (is_rejected(steps, SST_PIXEL_DEPTH,
                    shade_depth_passes(mode, pixel->depth, stored[BUFFER_AUX])))
        return (Shaded){.verdict = SST_PIXEL_DEPTH};
    if (is_rejected(steps, SST_PIXEL_CHROMA, shade_chroma_passes(mode, pixel->color)))
        return (Shaded){.verdict = SST_PIXEL_CHROMA};
    if (is_rejected(steps, SST_PIXEL_ALPHA, shade_other_alpha_passes(mode, pixel->color)))
        return (Shaded){.verdict = SST_PIXEL_ALPHA};
    Fragment fragment = {
        .x = pixel->x,
        .y = pixel->y,
        .color = pixel->color,
        .depth = pixel->depth,
        .w_depth = pixel->w_depth,
        .iterated_alpha = mode->fogs_lfb_by_itself ? pixel->color[ALPHA] : leftovers->alpha,
        .z = mode->fogs_lfb_by_itself ? (int64_t)pixel->depth << 12 : leftovers->z,
    };
    return draw_fragment(mode, &fragment, stored, steps);
}

Shaded draw_lfb_pixel(const ShadeMode *mode, const LfbPixel *pixel, const Leftovers *leftovers,
                      const uint16_t stored[BUFFER_KINDS])
{
    return shade_lfb_pixel(mode, pixel, leftovers, stored, NULL);
}

static TextureSteps texture_steps(const Draw *draw, int x, int y)
{
    const TextureMode *mode = &draw->texture;
    TextureSteps steps = {.point = project(draw, x, y)};
    steps.fetch = texture_address(mode, steps.point);
    steps.level = texture_mip(mode, steps.point.lod)->level;
    steps.bilinear = mode->bilinear[steps.point.magnified];
    for (size_t i = 0; i < COUNT_OF(steps.texels); i++) {
        const uint8_t *raw = mode->memory + steps.fetch.address[i];
        steps.raw[i] = mode->texel_shift ? load_le16(raw) : *raw;
        steps.texels[i] = (Color)texture_texel(mode, steps.fetch.address[i]);
    }
    steps.filtered = texture_filter(mode, &steps.fetch);
    return steps;
}

PixelSteps draw_pixel_steps(const Draw *draw, int x, int y, const uint16_t stored[BUFFER_KINDS])
{
    PixelSteps steps = {0};
    for (unsigned i = 0; i < COUNT_OF(steps.parameters); i++)
        steps.parameters[i] =
            triangle_at(&draw->triangle, i, triangle_offset(&draw->triangle, x, y));
    if (draw->shade.textured)
        steps.tmu = texture_steps(draw, x, y);
    Shaded shaded = shade_pixel(draw, x, y, NULL, stored, &steps);
    memcpy(steps.value, shaded.value, sizeof steps.value);
    return steps;
}

PixelSteps draw_lfb_pixel_steps(const ShadeMode *mode, const LfbPixel *pixel,
                                const Leftovers *leftovers, const uint16_t stored[BUFFER_KINDS])
{
    PixelSteps steps = {.other = pixel->color};
    Shaded shaded = shade_lfb_pixel(mode, pixel, leftovers, stored, &steps);
    memcpy(steps.value, shaded.value, sizeof steps.value);
    return steps;
}
