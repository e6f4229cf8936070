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
    /* Of S and T, for the larger picture. The card itself has none. */
    bool limits_coordinates;
    SstSpan coordinate_limits[2];
} Draw;

typedef struct Shaded {
    SstVerdict verdict;
    uint16_t value[BUFFER_KINDS];
} Shaded;

typedef struct TextureSteps {
    TexturePoint point;
    TexelFetch fetch;
    unsigned level;
    bool bilinear;
    uint16_t raw[4];
    Color texels[4], filtered;
} TextureSteps;

/* What each stage makes of a pixel. A test that fails does not stop the stages after it. */
typedef struct PixelSteps {
    int64_t parameters[PARAMETER_TMU_W + 1];
    TextureSteps tmu;
    Color iterated, texture, other, local, combined;
    int depth, fog_factor, dither;
    Color fogged, destination, blended;
    bool fails[SST_VERDICTS];
    uint16_t value[BUFFER_KINDS];
} PixelSteps;

void draw_state_init(DrawState *state);
void draw_state_free(DrawState *state);
void draw_state_serialize(DrawState *draw_state, State *state);

/* A triangle's set-up. The first step's result holds until the modes or the texel tables change. */
void draw_decode_modes(Draw *draw, DrawState *state, const Registers *registers);
void draw_set_triangle(Draw *draw, const DrawState *state, const Registers *registers,
                       uint32_t command);
bool draw_same_modes(const Registers *a, const Registers *b);

void draw_nop(DrawState *state, uint32_t command);

/* What the walker does for so many covered pixels: it counts them, and rotates the stipple. */
void draw_count_covered(DrawState *state, const ShadeMode *mode, uint32_t pixels);

Leftovers draw_leftovers(const Draw *draw, int x, int y);

/* A pixel's S, T and LOD, before any coordinate limits; and its texels, after them. */
TexturePoint draw_project(const Draw *draw, int x, int y);
void draw_locate_texels(TexelFetch *fetch, const Draw *draw, int x, int y);

/*
 * A covered pixel that passed the stipple test. `stored` is what the buffers hold there, where the
 * mode reads them. If `located` is NULL, the texels are located only once the depth test has
 * passed.
 */
void draw_pixel(Shaded *shaded, const Draw *draw, int x, int y, const TexelFetch *located,
                const uint16_t stored[BUFFER_KINDS]);
Shaded draw_lfb_pixel(const ShadeMode *mode, const LfbPixel *pixel, const Leftovers *leftovers,
                      const uint16_t stored[BUFFER_KINDS]);

/* The same two, with every intermediate value. */
PixelSteps draw_pixel_steps(const Draw *draw, int x, int y, const uint16_t stored[BUFFER_KINDS]);
PixelSteps draw_lfb_pixel_steps(const ShadeMode *mode, const LfbPixel *pixel,
                                const Leftovers *leftovers, const uint16_t stored[BUFFER_KINDS]);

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
