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
           memcmp(&a->straps, &b->straps, sizeof a->straps) == 0;
}

void draw_set_triangle(Draw *draw, const DrawState *state, const Registers *registers,
                       uint32_t command)
{
    triangle_setup(&draw->triangle, registers, command);
    if (draw->shade.textured)
        texture_mode_set_gradients(&draw->texture, registers);
    bool stale = draw_is_streamed(draw) && !mended(registers, MEND_LEFTOVERS);
    draw->stale_texel = color_from_argb(stale ? state->leftovers.texel : 0);
}

void draw_setup(Draw *draw, DrawState *state, const Registers *registers, uint32_t command)
{
    draw_decode_modes(draw, state, registers);
    draw_set_triangle(draw, state, registers, command);
}

void draw_nop(DrawState *state, uint32_t command)
{
    if (bit(command, 0))
        memset(state->counts, 0, sizeof state->counts);
}

void draw_store_upload(DrawState *state, TextureUpload upload)
{
    uint8_t *word = state->memory + SST_FBI_BYTES + upload.address;
    store_le32(word, merge_lanes(load_le32(word), upload.data, upload.lanes));
}

void draw_locate(TexelFetch *fetch, const Draw *draw, int x, int y)
{
    *fetch = draw_locate_texels(draw, x, y);
}

void draw_shade(Shaded *shaded, const Draw *draw, int x, int y, const TexelFetch *located,
                const uint16_t stored[BUFFER_KINDS])
{
    *shaded = draw_pixel(draw, x, y, located, stored);
}

Leftovers draw_leftovers(const Draw *draw, int x, int y)
{
    Offset at = triangle_offset(&draw->triangle, x, y);
    Leftovers leftovers = {
        .z = triangle_at(&draw->triangle, PARAMETER_Z, at),
        .alpha = (uint8_t)triangle_color(&draw->triangle, at)[ALPHA],
    };
    if (draw->shade.textured) {
        TexelFetch fetch = draw_locate_texels(draw, x, y);
        leftovers.texel = color_to_argb(texture_sample(&draw->texture, &fetch));
    }
    return leftovers;
}

Shaded draw_lfb_pixel(const ShadeMode *mode, const LfbPixel *pixel, const Leftovers *leftovers,
                      const uint16_t stored[BUFFER_KINDS])
{
    if (pixel->clipped)
        return (Shaded){.verdict = SST_PIXEL_MASKED};
    if (!shade_depth_passes(mode, pixel->depth, stored[BUFFER_AUX]))
        return (Shaded){.verdict = SST_PIXEL_DEPTH};
    if (!shade_chroma_passes(mode, pixel->color))
        return (Shaded){.verdict = SST_PIXEL_CHROMA};
    if (!shade_other_alpha_passes(mode, pixel->color))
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
    return draw_fragment(mode, &fragment, stored);
}
