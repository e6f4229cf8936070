#include "sst/pixel/shade.h"

static const uint8_t dither_4x4[16] = {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
static const uint8_t dither_2x2[16] = {2, 10, 2, 10, 14, 6, 14, 6, 2, 10, 2, 10, 14, 6, 14, 6};

static void decode_color_path(ShadeMode *mode, const Registers *registers)
{
    uint32_t path = registers->word[REG_FBZ_COLOR_PATH];
    mode->other_color = bits(path, 1, 0);
    mode->other_alpha = bits(path, 3, 2);
    mode->local_color = bit(path, 4);
    mode->local_alpha = bits(path, 6, 5);
    mode->local_by_texture_alpha = bit(path, 7);
    mode->color_unit = combine_unit_decode(bits(path, 16, 8));
    mode->alpha_unit = combine_unit_decode(bits(path, 25, 17));
    mode->textured = bit(path, 27);
    mode->color0 = color_from_argb(registers->word[REG_COLOR0]);
    mode->color1 = color_from_argb(registers->word[REG_COLOR1]);

    /* Asked for both addends, the colour unit adds neither and the alpha unit its only one. */
    if (mode->color_unit.add_color && mode->color_unit.add_alpha)
        mode->color_unit.add_color = mode->color_unit.add_alpha = false;
    mode->alpha_unit.add_alpha |= mode->alpha_unit.add_color;
}

static void decode_fbz_mode(ShadeMode *mode, const Registers *registers)
{
    uint32_t fbz = registers->word[REG_FBZ_MODE];
    uint16_t za_depth = (uint16_t)registers->word[REG_ZA_COLOR];
    mode->chroma_keyed = bit(fbz, 1);
    mode->stippled = bit(fbz, 2);
    mode->w_buffer = bit(fbz, 3);
    mode->reads_aux = bit(fbz, 4);
    mode->depth_compare = bit(fbz, 4) ? bits(fbz, 7, 5) : COMPARE_ALWAYS;
    mode->dithered = bit(fbz, 8);
    mode->writes_color = bit(fbz, 9);
    mode->writes_aux = bit(fbz, 10);
    mode->dither = bit(fbz, 11) ? dither_2x2 : dither_4x4;
    mode->stipple_is_pattern = bit(fbz, 12);
    mode->alpha_masked = bit(fbz, 13);
    mode->depth_bias = bit(fbz, 16) ? (int16_t)za_depth : 0;
    mode->alpha_planes = bit(fbz, 18);
    mode->dither_subtracted = bit(fbz, 19) && mode->dithered;
    mode->compare_constant_depth = bit(fbz, 20);
    mode->constant_depth = za_depth;
    mode->chroma_key = bits(registers->word[REG_CHROMA_KEY], 23, 0);
}

static BlendFactor blend_factor(unsigned field, BlendFactor if_reserved)
{
    return field <= BLEND_ONE_MINUS_DESTINATION_ALPHA || field == BLEND_SPECIAL ? field
                                                                                : if_reserved;
}

static void decode_alpha_mode(ShadeMode *mode, uint32_t alpha)
{
    mode->alpha_compare = bit(alpha, 0) ? bits(alpha, 3, 1) : COMPARE_ALWAYS;
    mode->blended = bit(alpha, 4);
    mode->source_color = blend_factor(bits(alpha, 11, 8), BLEND_ONE);
    mode->destination_color = blend_factor(bits(alpha, 15, 12), BLEND_ZERO);
    mode->source_alpha = blend_factor(bits(alpha, 19, 16), BLEND_ONE);
    mode->destination_alpha = blend_factor(bits(alpha, 23, 20), BLEND_ZERO);
    mode->alpha_reference = (int)bits(alpha, 31, 24);
}

static void decode_fog(ShadeMode *mode, const Registers *registers)
{
    uint32_t fog = registers->word[REG_FOG_MODE];
    mode->fog = !bit(fog, 0)  ? FOG_OFF
                : bit(fog, 5) ? FOG_CONSTANT
                : bit(fog, 4) ? FOG_BY_Z
                : bit(fog, 3) ? FOG_BY_ALPHA
                              : FOG_BY_TABLE;
    bool without_color = bit(fog, 1) && mode->fog != FOG_CONSTANT;
    mode->fog_color = color_from_argb(without_color ? 0 : registers->word[REG_FOG_COLOR]);
    mode->fog_keeps_pixel = bit(fog, 2) ? 0 : 255;
    memcpy(mode->fog_table, &registers->word[REG_FOG_TABLE], sizeof mode->fog_table);
}

void shade_mode_decode(ShadeMode *mode, const Registers *registers)
{
    decode_color_path(mode, registers);
    decode_fbz_mode(mode, registers);
    decode_alpha_mode(mode, registers->word[REG_ALPHA_MODE]);
    decode_fog(mode, registers);

    mode->reads_color = mode->blended;
    mode->reads_aux |= mode->blended && mode->alpha_planes;
    mode->needs_w_depth = mode->w_buffer || mode->fog == FOG_BY_TABLE;
    mode->needs_alpha = mode->blended || mode->alpha_planes || mode->alpha_masked ||
                        mode->alpha_compare != COMPARE_ALWAYS;
}
