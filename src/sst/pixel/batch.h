/*
 * draw_pixel() for many pixels of one triangle at a time, in the host's vector registers, and bit
 * for bit the same. The pixels may lie anywhere in the triangle, in any order.
 *
 * The vector code keeps the parameters in 32-bit integers and in doubles. A triangle with one that
 * does not fit these exactly is handed to the scalar code, behind the same call.
 *
 * Call batch_plan() once for a triangle. Then, for each batch, fill in `x`, `y`, `stored` and
 * `count`, and call batch_shade(). It only reads the plan, so threads can share one.
 */
#pragma once

#include "sst/pixel/draw.h"

/* The arrays have room for one more vector, so that a whole one can be stored at any pixel. */
enum { BATCH_PIXELS = 256, BATCH_ROOM = BATCH_PIXELS + 16 };

typedef enum { VECTORS_BASELINE, VECTORS_AVX2 } Vectors;

typedef struct PixelBatch {
    int16_t x[BATCH_ROOM], y[BATCH_ROOM];
    uint16_t stored[BUFFER_KINDS][BATCH_ROOM]; /* where the mode reads them */

    uint16_t verdict[BATCH_ROOM];             /* an SstVerdict */
    uint16_t value[BUFFER_KINDS][BATCH_ROOM]; /* of those that passed, where the mode writes them */
    uint32_t texel_address[4][BATCH_ROOM];    /* of all, if textured and not from decoded texels */

    unsigned count;
} PixelBatch;

/*
 * Texels as a filter wants them: bytes of blue, red, green and alpha. Each level's first column is
 * repeated after its last, and its first row likewise, so a texel's neighbours are always adjacent.
 */
typedef struct DecodedTexture {
    const uint32_t *texels;     /* NULL to read the TMU's memory instead */
    uint32_t start[MIP_LEVELS]; /* by LOD, of those in BatchPlan.levels */
} DecodedTexture;

/* A parameter at the box's first corner, and its steps. */
typedef struct Ramp {
    int64_t corner, per_x, per_y;
} Ramp;

typedef struct BatchPlan {
    const Draw *draw;
    Vectors vectors;
    bool fits; /* the vector code is exact for these parameters */
    int left, top;
    Ramp ramps[PARAMETER_TMU_W + 1];
    bool needs_tmu_w, needs_alpha;
    bool is_gray;       /* red, green and blue are iterated alike */
    bool shares_w;      /* the TMU can reuse the 1/W computed for the W depth */
    SstSpan levels;     /* that the LOD can reach */
    bool samples_alike; /* all pixels have the same filter and level, and a positive W */
    bool bilinear;
    int level;
    DecodedTexture decoded;
} BatchPlan;

/* The widest that this host has. */
Vectors batch_best_vectors(void);

/* For pixels inside a box, which is not empty. `draw` must outlive the plan. */
void batch_plan(BatchPlan *plan, const Draw *draw, SstSpan columns, SstSpan rows, Vectors vectors);

/* Turns a plan to the same triangle, moved so little that its pixels stay inside the plan's box. */
void batch_move_plan(BatchPlan *plan, const Draw *moved);

/*
 * Decodes a textured plan's levels into `room`, which takes that many texels. While the texture
 * does not change, the result may be any such plan's `decoded`. That is faster, but gives no
 * texel addresses.
 */
uint32_t batch_decoded_size(const BatchPlan *plan);
DecodedTexture batch_decode_texture(const BatchPlan *plan, uint32_t *room);

/* Takes 1 to BATCH_PIXELS pixels, and may change the entries after them. */
void batch_shade(const BatchPlan *plan, PixelBatch *batch, uint32_t *stipple);
