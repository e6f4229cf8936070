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

static const Color *dither_matrix(uint32_t fbz)
{
    return bit(fbz, 11) ? dither_2x2 : dither_4x4;
}

int shade_dither_row(const Registers *registers, int y)
{
    bool turned = mended(registers, MEND_DITHER_ORIGIN) && bit(registers->word[REG_FBZ_MODE], 17);
    return turned ? (int)registers_flip_height(registers) - 1 - y : y;
}

void shade_orient_dither(ShadeMode *mode, const Registers *registers)
{
    const Color *matrix = dither_matrix(registers->word[REG_FBZ_MODE]);
    for (int y = 0; y < DITHER_SIDE; y++)
        memcpy(&mode->dither[dither_place(0, y)],
               &matrix[dither_place(0, shade_dither_row(registers, y))],
               DITHER_SIDE * sizeof *matrix);
}

uint16_t shade_pack_raw(const Registers *registers, Mend mend, Color color, int x, int y)
{
    uint32_t fbz = registers->word[REG_FBZ_MODE];
    return shade_pack_565(mended(registers, mend) && bit(fbz, 8), color,
                          dither_matrix(fbz)[dither_place(x, y)]);
}

static Color selects(unsigned rgb, unsigned alpha, unsigned source)
{
    return color_mask(rgb == source, alpha == source);
}

static void decode_color_path(ShadeMode *mode, const Registers *registers)
{
    uint32_t path = registers->word[REG_FBZ_COLOR_PATH];
    unsigned rgb = bits(path, 1, 0), alpha = bits(path, 3, 2);
    mode->other_iterated = selects(rgb, alpha, OTHER_ITERATED);
    mode->other_texture = selects(rgb, alpha, OTHER_TEXTURE);
    mode->other_constant =
        selects(rgb, alpha, OTHER_COLOR1) & color_from_argb(registers->word[REG_COLOR1]);

    bool texture_chooses = bit(path, 7);
    alpha = bits(path, 6, 5);
    mode->local_alpha_is_z = alpha == LOCAL_Z;
    mode->local_is_unusual = mode->local_alpha_is_z || texture_chooses;
    for (unsigned choice = 0; choice < 2; choice++) {
        rgb = texture_chooses ? choice : bit(path, 4);
        mode->local_iterated[choice] = selects(rgb, alpha, LOCAL_ITERATED);
        mode->local_constant[choice] =
            selects(rgb, alpha, LOCAL_COLOR0) & color_from_argb(registers->word[REG_COLOR0]);
    }

    /* Asked for both addends, the FBI's colour unit adds neither. */
    uint32_t rgb_unit = bits(path, 16, 8);
    if (bit(rgb_unit, COMBINE_ADD_LOCAL) && bit(rgb_unit, COMBINE_ADD_LOCAL_ALPHA))
        rgb_unit ^= 1 << COMBINE_ADD_LOCAL | 1 << COMBINE_ADD_LOCAL_ALPHA;
    mode->combine = combine_unit_decode(rgb_unit, bits(path, 25, 17));
    mode->textured = bit(path, 27);
}

static void decode_fbz_mode(ShadeMode *mode, const Registers *registers)
{
    uint32_t fbz = registers->word[REG_FBZ_MODE];
    uint16_t za_depth = (uint16_t)registers->word[REG_ZA_COLOR];
    mode->chroma_keyed = bit(fbz, 1);
    mode->stippled = bit(fbz, 2);
    mode->w_buffer = bit(fbz, 3);
    mode->reads[BUFFER_AUX] = bit(fbz, 4);
    mode->depth_compare = bit(fbz, 4) ? bits(fbz, 7, 5) : COMPARE_ALWAYS;
    mode->dithered = bit(fbz, 8);
    mode->writes[BUFFER_COLOR] = bit(fbz, 9);
    mode->writes[BUFFER_AUX] = bit(fbz, 10);
    memcpy(mode->dither, dither_matrix(fbz), sizeof mode->dither);
    mode->stipple_is_pattern = bit(fbz, 12);
    mode->alpha_masked = bit(fbz, 13) && !mended(registers, MEND_ALPHA_MASK);
    mode->other_alpha_masked = bit(fbz, 13) && mended(registers, MEND_ALPHA_MASK);
    mode->depth_bias = bit(fbz, 16) ? (int16_t)za_depth : 0;
    mode->w_bias = mended(registers, MEND_W_BIAS) ? mode->depth_bias : 0;
    mode->alpha_planes = bit(fbz, 18);
    mode->dither_subtracted =
        bit(fbz, 19) && (mode->dithered || mended(registers, MEND_DITHER_SUBTRACT));
    mode->compare_constant_depth = bit(fbz, 20);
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

static void decode_alpha_mode(ShadeMode *mode, uint32_t alpha)
{
    mode->alpha_compare = bit(alpha, 0) ? bits(alpha, 3, 1) : COMPARE_ALWAYS;
    mode->blended = bit(alpha, 4);
    mode->source_factor =
        blend_factor(bits(alpha, 11, 8), bits(alpha, 19, 16), BLEND_ZERO | BLEND_COMPLEMENT);
    mode->destination_factor = blend_factor(bits(alpha, 15, 12), bits(alpha, 23, 20), BLEND_ZERO);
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
    mode->fog_keeps_pixel = color_gray(bit(fog, 2) ? 0 : 255);
    mode->fogs_lfb_by_itself = mended(registers, MEND_LEFTOVERS);
    memcpy(mode->fog_table, &registers->word[REG_FOG_TABLE], sizeof mode->fog_table);
}

void shade_mode_decode(ShadeMode *mode, const Registers *registers)
{
    decode_color_path(mode, registers);
    decode_fbz_mode(mode, registers);
    decode_alpha_mode(mode, registers->word[REG_ALPHA_MODE]);
    decode_fog(mode, registers);

    mode->reads[BUFFER_COLOR] = mode->blended;
    mode->reads[BUFFER_AUX] |= mode->blended && mode->alpha_planes;
    mode->needs_w_depth = mode->w_buffer || mode->fog == FOG_BY_TABLE;
    mode->alpha_tested = mode->alpha_masked || mode->alpha_compare != COMPARE_ALWAYS;
}
