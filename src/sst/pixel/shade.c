#include "sst/pixel/shade.h"

enum { OTHER_ITERATED, OTHER_TEXTURE, OTHER_COLOR1 };
enum { LOCAL_ITERATED, LOCAL_COLOR0, LOCAL_Z };

/* The next four values are the complements of these. */
enum { BLEND_ZERO, BLEND_SOURCE_ALPHA, BLEND_OPPOSITE, BLEND_DESTINATION_ALPHA };
enum { BLEND_COMPLEMENT = 4, BLEND_FIRST_RESERVED = 8, BLEND_SPECIAL = 15 };

#define GRAY(level)                                                                                \
    {                                                                                              \
        level, level, level, level                                                                 \
    }
#define ROW(a, b, c, d) GRAY(a), GRAY(b), GRAY(c), GRAY(d)

static const Color dither_4x4[16] = {ROW(0, 8, 2, 10), ROW(12, 4, 14, 6), ROW(3, 11, 1, 9),
                                     ROW(15, 7, 13, 5)};
static const Color dither_2x2[16] = {ROW(2, 10, 2, 10), ROW(14, 6, 14, 6), ROW(2, 10, 2, 10),
                                     ROW(14, 6, 14, 6)};

static const Color *dither_matrix(const Registers *registers)
{
    return reg_field(registers, FBZ_DITHER_2X2) ? dither_2x2 : dither_4x4;
}

int shade_dither_row(const Registers *registers, int y)
{
    Surface surface = surface_decode(registers);
    return has_fix(registers, SST_FIX_DITHER_ORIGIN) ? (int)surface_row(&surface, y) : y;
}

void shade_orient_dither(ShadeMode *mode, const Registers *registers)
{
    const Color *matrix = dither_matrix(registers);
    for (int y = 0; y < DITHER_SIDE; y++)
        memcpy(&mode->dither[dither_place(0, y)],
               &matrix[dither_place(0, shade_dither_row(registers, y))],
               DITHER_SIDE * sizeof *matrix);
}

uint16_t shade_pack_raw(const Registers *registers, SstFix fix, Color color, int x, int y)
{
    return shade_pack_565(has_fix(registers, fix) && reg_field(registers, FBZ_DITHER), color,
                          dither_matrix(registers)[dither_place(x, y)]);
}

static Color selects(unsigned rgb, unsigned alpha, unsigned source)
{
    return color_mask(rgb == source, alpha == source);
}

static void decode_color_path(ShadeMode *mode, const Registers *registers)
{
    unsigned rgb = reg_field(registers, PATH_OTHER_RGB),
             alpha = reg_field(registers, PATH_OTHER_ALPHA);
    mode->other_iterated = selects(rgb, alpha, OTHER_ITERATED);
    mode->other_texture = selects(rgb, alpha, OTHER_TEXTURE);
    mode->other_constant =
        selects(rgb, alpha, OTHER_COLOR1) & color_from_argb(registers->word[REG_COLOR1]);

    bool texture_chooses = reg_field(registers, PATH_LOCAL_BY_TEXTURE);
    alpha = reg_field(registers, PATH_LOCAL_ALPHA);
    mode->local_alpha_is_z = alpha == LOCAL_Z;
    mode->local_is_unusual = mode->local_alpha_is_z || texture_chooses;
    for (unsigned choice = 0; choice < 2; choice++) {
        rgb = texture_chooses ? choice : reg_field(registers, PATH_LOCAL_RGB);
        mode->local_iterated[choice] = selects(rgb, alpha, LOCAL_ITERATED);
        mode->local_constant[choice] =
            selects(rgb, alpha, LOCAL_COLOR0) & color_from_argb(registers->word[REG_COLOR0]);
    }

    /* Asked for both addends, the FBI's colour unit adds neither. */
    uint32_t rgb_unit = reg_field(registers, PATH_COMBINE_RGB);
    if (bit(rgb_unit, COMBINE_ADD_LOCAL) && bit(rgb_unit, COMBINE_ADD_LOCAL_ALPHA))
        rgb_unit ^= 1 << COMBINE_ADD_LOCAL | 1 << COMBINE_ADD_LOCAL_ALPHA;
    mode->combine = combine_unit_decode(rgb_unit, reg_field(registers, PATH_COMBINE_ALPHA));
    mode->textured = reg_field(registers, PATH_TEXTURED);
}

static void decode_fbz_mode(ShadeMode *mode, const Registers *registers)
{
    uint16_t za_depth = reg_field(registers, ZA_DEPTH);
    mode->chroma_keyed = reg_field(registers, FBZ_CHROMA_KEY);
    mode->stippled = reg_field(registers, FBZ_STIPPLE);
    mode->w_buffer = reg_field(registers, FBZ_W_BUFFER);
    mode->reads[BUFFER_AUX] = reg_field(registers, FBZ_DEPTH_TEST);
    mode->depth_compare = reg_field(registers, FBZ_DEPTH_TEST)
                              ? reg_field(registers, FBZ_DEPTH_FUNCTION)
                              : COMPARE_ALWAYS;
    mode->dithered = reg_field(registers, FBZ_DITHER);
    mode->writes[BUFFER_COLOR] = reg_field(registers, FBZ_WRITE_COLOR);
    mode->writes[BUFFER_AUX] = reg_field(registers, FBZ_WRITE_AUX);
    memcpy(mode->dither, dither_matrix(registers), sizeof mode->dither);
    mode->stipple_is_pattern = reg_field(registers, FBZ_STIPPLE_PATTERN);
    mode->alpha_masked =
        reg_field(registers, FBZ_ALPHA_MASK) && !has_fix(registers, SST_FIX_ALPHA_MASK);
    mode->other_alpha_masked =
        reg_field(registers, FBZ_ALPHA_MASK) && has_fix(registers, SST_FIX_ALPHA_MASK);
    mode->depth_bias = reg_field(registers, FBZ_DEPTH_BIAS) ? (int16_t)za_depth : 0;
    mode->w_bias = has_fix(registers, SST_FIX_W_BIAS) ? mode->depth_bias : 0;
    mode->alpha_planes = reg_field(registers, FBZ_ALPHA_PLANES);
    mode->dither_subtracted = reg_field(registers, FBZ_DITHER_SUBTRACT) &&
                              (mode->dithered || has_fix(registers, SST_FIX_DITHER_SUBTRACT));
    mode->compare_constant_depth = reg_field(registers, FBZ_CONSTANT_DEPTH);
    mode->constant_depth = za_depth;
    mode->chroma_key = color_from_argb(registers->word[REG_CHROMA_KEY]);
}

static BlendFactor blend_factor(unsigned rgb, unsigned alpha, unsigned if_reserved)
{
    Color special = selects(rgb, alpha, BLEND_SPECIAL);
    rgb = rgb < BLEND_FIRST_RESERVED ? rgb : rgb == BLEND_SPECIAL ? BLEND_ZERO : if_reserved;
    alpha = alpha < BLEND_FIRST_RESERVED ? alpha
            : alpha == BLEND_SPECIAL     ? BLEND_ZERO
                                         : if_reserved;
    Color complement = color_mask(rgb & BLEND_COMPLEMENT, alpha & BLEND_COMPLEMENT);
    rgb %= BLEND_COMPLEMENT;
    alpha %= BLEND_COMPLEMENT;
    return (BlendFactor){
        .source_alpha = selects(rgb, alpha, BLEND_SOURCE_ALPHA),
        .opposite = selects(rgb, alpha, BLEND_OPPOSITE),
        .destination_alpha = selects(rgb, alpha, BLEND_DESTINATION_ALPHA),
        .special = special,
        .complement = complement,
    };
}

static void decode_alpha_mode(ShadeMode *mode, const Registers *registers)
{
    mode->alpha_compare =
        reg_field(registers, ALPHA_TEST) ? reg_field(registers, ALPHA_FUNCTION) : COMPARE_ALWAYS;
    mode->blended = reg_field(registers, ALPHA_BLEND);
    mode->source_factor =
        blend_factor(reg_field(registers, ALPHA_SOURCE_RGB),
                     reg_field(registers, ALPHA_SOURCE_ALPHA), BLEND_ZERO | BLEND_COMPLEMENT);
    mode->destination_factor =
        blend_factor(reg_field(registers, ALPHA_DESTINATION_RGB),
                     reg_field(registers, ALPHA_DESTINATION_ALPHA), BLEND_ZERO);
    mode->alpha_reference = (int)reg_field(registers, ALPHA_REFERENCE);
}

static void decode_fog(ShadeMode *mode, const Registers *registers)
{
    mode->fog = !reg_field(registers, FOG_ENABLE)       ? FOG_OFF
                : reg_field(registers, FOG_IS_CONSTANT) ? FOG_CONSTANT
                : reg_field(registers, FOG_USES_Z)      ? FOG_BY_Z
                : reg_field(registers, FOG_USES_ALPHA)  ? FOG_BY_ALPHA
                                                        : FOG_BY_TABLE;
    bool without_color = reg_field(registers, FOG_ZERO_COLOR) && mode->fog != FOG_CONSTANT;
    mode->fog_color = color_from_argb(without_color ? 0 : registers->word[REG_FOG_COLOR]);
    mode->fog_keeps_pixel = color_gray(reg_field(registers, FOG_ZERO_PIXEL) ? 0 : 255);
    mode->fogs_lfb_by_itself = has_fix(registers, SST_FIX_LEFTOVERS);
    memcpy(mode->fog_table, &registers->word[REG_FOG_TABLE], sizeof mode->fog_table);
}

void shade_mode_decode(ShadeMode *mode, const Registers *registers)
{
    decode_color_path(mode, registers);
    decode_fbz_mode(mode, registers);
    decode_alpha_mode(mode, registers);
    decode_fog(mode, registers);

    mode->reads[BUFFER_COLOR] = mode->blended;
    mode->reads[BUFFER_AUX] |= mode->blended && mode->alpha_planes;
    mode->needs_w_depth = mode->w_buffer || mode->fog == FOG_BY_TABLE;
    mode->alpha_tested = mode->alpha_masked || mode->alpha_compare != COMPARE_ALWAYS;
}
