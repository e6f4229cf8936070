/*
 * A whole pixel, from its position to the values to store: the stages of texture.h and shade.h in
 * their order. Both timings draw through this, and share the state that drawing leaves behind.
 */
#pragma once

#include "sst/pixel/lfb.h"
#include "sst/pixel/shade.h"
#include "sst/pixel/texture.h"
#include "sst/sst.h"

/* In the order of their registers. */
typedef enum {
    COUNT_IN,
    COUNT_CHROMA_FAIL,
    COUNT_DEPTH_FAIL,
    COUNT_ALPHA_FAIL,
    COUNT_OUT,
    PIXEL_COUNTS
} PixelCount;

/*
 * What the last pixel of a triangle with both write masks off left in the FBI's serial path. LFB
 * writes are fogged by its Z and alpha, and untextured triangles see its texel.
 */
typedef struct Leftovers {
    int64_t z;
    uint8_t alpha;
    uint32_t texel;
} Leftovers;

typedef struct DrawState {
    uint8_t *memory; /* the FBI's, then the TMU's */
    TexelTables tables;
    uint32_t counts[PIXEL_COUNTS]; /* only the low 24 bits can be read */
    uint32_t stipple;              /* as rotated so far */
    Leftovers leftovers;
    DivideTables divide;
} DrawState;

/* A triangle's registers, decoded. */
typedef struct Draw {
    Triangle triangle;
    Surface surface;
    ShadeMode shade;
    TextureMode texture;
    Color stale_texel;
} Draw;

typedef struct Shaded {
    SstVerdict verdict;
    uint16_t value[BUFFER_KINDS];
} Shaded;

/* A pixel between the combine unit and the fog unit. */
typedef struct Fragment {
    int x, y;
    Color color;
    int depth, w_depth, iterated_alpha;
    int64_t z;
} Fragment;

void draw_state_init(DrawState *state);
void draw_state_free(DrawState *state);
void draw_state_serialize(DrawState *draw_state, State *state);

void draw_setup(Draw *draw, DrawState *state, const Registers *registers, uint32_t command);

/* Its two steps. The first holds while the modes and the texel tables stay the same. */
void draw_decode_modes(Draw *draw, DrawState *state, const Registers *registers);
void draw_set_triangle(Draw *draw, const DrawState *state, const Registers *registers,
                       uint32_t command);
bool draw_same_modes(const Registers *a, const Registers *b);

void draw_nop(DrawState *state, uint32_t command);
void draw_store_upload(DrawState *state, TextureUpload upload);
Leftovers draw_leftovers(const Draw *draw, int x, int y);

/* draw_locate_texels() and draw_pixel(), for callers that are better off without them inlined. */
void draw_locate(TexelFetch *fetch, const Draw *draw, int x, int y);
void draw_shade(Shaded *shaded, const Draw *draw, int x, int y, const TexelFetch *located,
                const uint16_t stored[BUFFER_KINDS]);

/* `stored` is what the buffers hold at the pixel, where the mode reads them. */
Shaded draw_lfb_pixel(const ShadeMode *mode, const LfbPixel *pixel, const Leftovers *leftovers,
                      const uint16_t stored[BUFFER_KINDS]);

/* With a write mask set the FBI streams a pixel a clock. Otherwise it takes them one by one. */
static inline bool draw_is_streamed(const Draw *draw)
{
    return draw->shade.writes[BUFFER_COLOR] || draw->shade.writes[BUFFER_AUX];
}

static inline void draw_count(uint32_t counts[PIXEL_COUNTS], SstVerdict verdict, uint32_t pixels)
{
    static const uint8_t count_of[] = {
        [SST_PIXEL_PASSED] = COUNT_OUT,
        [SST_PIXEL_CHROMA] = COUNT_CHROMA_FAIL,
        [SST_PIXEL_DEPTH] = COUNT_DEPTH_FAIL,
        [SST_PIXEL_ALPHA] = COUNT_ALPHA_FAIL,
    };
    if (verdict != SST_PIXEL_MASKED)
        counts[count_of[verdict]] += pixels;
}

/* The FBI answers a read past its own memory with 0. */
static inline uint16_t draw_load(const uint8_t *memory, uint32_t address)
{
    return address < SST_FBI_BYTES ? load_le16(memory + address) : 0;
}

static ALWAYS_INLINE TexelFetch draw_locate_texels(const Draw *draw, int x, int y)
{
    const Triangle *triangle = &draw->triangle;
    Offset at = triangle_offset(triangle, x, y);
    TexturePoint point = texture_project(&draw->texture, triangle_at(triangle, PARAMETER_S, at),
                                         triangle_at(triangle, PARAMETER_T, at),
                                         triangle_at(triangle, PARAMETER_TMU_W, at), x, y);
    return texture_address(&draw->texture, point);
}

/* F2 to F4, where triangles and LFB writes meet. */
static ALWAYS_INLINE Shaded draw_fragment(const ShadeMode *mode, const Fragment *fragment,
                                          const uint16_t stored[BUFFER_KINDS])
{
    Color color = fragment->color;
    if (!shade_alpha_passes(mode, color[ALPHA]))
        return (Shaded){.verdict = SST_PIXEL_ALPHA};
    if (mode->fog != FOG_OFF)
        color = shade_fog(
            mode, color,
            shade_fog_factor(mode, fragment->w_depth, fragment->z, fragment->iterated_alpha));
    Color dither = shade_dither_level(mode, fragment->x, fragment->y);
    if (mode->blended)
        color =
            shade_blend(mode, color, fragment->color,
                        shade_destination(mode, stored[BUFFER_COLOR], stored[BUFFER_AUX], dither));
    return (Shaded){SST_PIXEL_PASSED,
                    {shade_pack(mode, color, dither),
                     (uint16_t)(mode->alpha_planes ? color[ALPHA] : fragment->depth)}};
}

/*
 * A covered pixel that passed the stipple test. `located` may be NULL, which puts that work off
 * until the pixel has passed the depth test: a depth failure outranks the others.
 */
static ALWAYS_INLINE Shaded draw_pixel(const Draw *draw, int x, int y, const TexelFetch *located,
                                       const uint16_t stored[BUFFER_KINDS])
{
    const Triangle *triangle = &draw->triangle;
    const ShadeMode *mode = &draw->shade;
    Offset at = triangle_offset(triangle, x, y);
    Fragment fragment = {.x = x, .y = y, .z = triangle_at(triangle, PARAMETER_Z, at)};
    if (mode->needs_w_depth)
        fragment.w_depth = shade_w_depth(triangle_at(triangle, PARAMETER_W, at));
    fragment.depth =
        mode->w_buffer ? shade_biased_w(mode, fragment.w_depth) : shade_z_depth(mode, fragment.z);
    if (!shade_depth_passes(mode, fragment.depth, stored[BUFFER_AUX]))
        return (Shaded){.verdict = SST_PIXEL_DEPTH};

    Color texel = draw->stale_texel;
    if (mode->textured) {
        TexelFetch here;
        if (!located)
            here = draw_locate_texels(draw, x, y);
        texel = texture_sample(&draw->texture, located ? located : &here);
    }
    Color iterated = triangle_color(triangle, at);
    Color other = shade_other(mode, iterated, texel);
    if (!shade_chroma_passes(mode, other))
        return (Shaded){.verdict = SST_PIXEL_CHROMA};
    if (!shade_other_alpha_passes(mode, other))
        return (Shaded){.verdict = SST_PIXEL_ALPHA};

    fragment.color =
        shade_combine(mode, other, shade_local(mode, iterated, texel, fragment.z), texel);
    fragment.iterated_alpha = iterated[ALPHA];
    return draw_fragment(mode, &fragment, stored);
}
