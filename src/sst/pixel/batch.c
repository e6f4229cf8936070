#include "sst/pixel/batch.h"

#include "sst/pixel/vector_passes.h"

/* The bits, sign apart, within which the vector code is exact. */
enum {
    NARROW_BITS = 31,
    NARROW_STEP_BITS = 30, /* or the FBI's 48-bit sums could wrap */
    WIDE_STEP_BITS = 38,
    W_BITS = 45,  /* above it, the W depth wraps */
    ST_BITS = 34, /* a double must hold the product with a reciprocal, and two bits more */
};

Vectors batch_best_vectors(void)
{
#ifdef Z486XL_HAS_AVX2_PASS
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return VECTORS_AVX2;
#endif
    return VECTORS_BASELINE;
}

static bool within(int64_t value, unsigned magnitude_bits)
{
    return ((uint64_t)value + (UINT64_C(1) << magnitude_bits)) >> magnitude_bits <= 1;
}

static ALWAYS_INLINE Ramp ramp_of(const Triangle *triangle, Parameter parameter, PixelOffset corner)
{
    const Plane *plane = &triangle->planes[parameter];
    unsigned shift = parameter_is_wide(parameter) ? 0 : NARROW_PLANE_SHIFT;
    return (Ramp){triangle_at(triangle, parameter, corner), (int64_t)plane->per_x >> shift,
                  (int64_t)plane->per_y >> shift};
}

typedef struct ValueRange {
    int64_t least, most;
} ValueRange;

static ALWAYS_INLINE ValueRange ramp_range(Ramp ramp, SstSpan columns, SstSpan rows)
{
    int64_t across = ramp.per_x * (columns.last - columns.first);
    int64_t down = ramp.per_y * (rows.last - rows.first);
    return (ValueRange){ramp.corner + MIN(across, 0) + MIN(down, 0),
                        ramp.corner + MAX(across, 0) + MAX(down, 0)};
}

static ALWAYS_INLINE bool ramp_fits(Ramp ramp, SstSpan columns, SstSpan rows, unsigned value_bits,
                                    unsigned step_bits)
{
    if (!within(ramp.corner, value_bits) || !within(ramp.per_x, step_bits) ||
        !within(ramp.per_y, step_bits))
        return false;
    ValueRange range = ramp_range(ramp, columns, rows);
    return within(range.least, value_bits) && within(range.most, value_bits);
}

static SstSpan reachable_levels(const TextureMode *mode)
{
    return (SstSpan){MIN(mode->lod_min, mode->lod_max) >> 8,
                     MIN(MAX(mode->lod_min, mode->lod_max) >> 8, MIP_LEVELS - 1)};
}

/* The LOD falls as 1/W rises, so the box's corners often show that all its pixels sample alike. */
static void plan_sampling(BatchPlan *plan, SstSpan columns, SstSpan rows)
{
    const TextureMode *mode = &plan->draw->texture;
    ValueRange w = {1, 1};
    if (plan->needs_tmu_w)
        w = ramp_range(plan->ramps[PARAMETER_TMU_W], columns, rows);
    plan->samples_alike = plan->bilinear = false;
    if (w.least <= 0 || mode->lod_min > mode->lod_max || !mode->combine_is_identity)
        return;
    /* Row 0 has the least dither, and row 1 the most. */
    TexturePoint near = texture_project(mode, 0, 0, w.most, 0, 0);
    TexturePoint far = texture_project(mode, 0, 0, w.least, 0, 1);
    plan->level = near.lod >> 8;
    plan->bilinear = mode->bilinear[near.magnified];
    plan->samples_alike =
        far.lod >> 8 == plan->level && mode->bilinear[far.magnified] == plan->bilinear;
}

static bool same_ramp(const BatchPlan *plan, Parameter first, Parameter second)
{
    const Ramp *a = &plan->ramps[first], *b = &plan->ramps[second];
    return !((a->corner ^ b->corner) | (a->per_x ^ b->per_x) | (a->per_y ^ b->per_y));
}

void batch_plan(BatchPlan *plan, const Draw *draw, SstSpan columns, SstSpan rows, Vectors vectors)
{
    const ShadeMode *mode = &draw->shade;
    bool divides = mode->textured && draw->texture.perspective;
    plan->draw = draw;
    plan->vectors = vectors;
    plan->left = columns.first;
    plan->top = rows.first;
    plan->needs_tmu_w = divides || (mode->textured && draw->texture.zero_behind_eye);
    plan->needs_alpha =
        mode->alpha_tested || mode->other_alpha_masked || mode->blended || mode->alpha_planes;
    plan->decoded.texels = NULL;
    if (mode->textured)
        plan->levels = reachable_levels(&draw->texture);

    PixelOffset corner = triangle_offset(&draw->triangle, columns.first, rows.first);
    plan->fits = true;
#pragma GCC unroll 9
    for (Parameter parameter = 0; parameter <= PARAMETER_TMU_W; parameter++) {
        Ramp ramp = plan->ramps[parameter] = ramp_of(&draw->triangle, parameter, corner);
        if (!parameter_is_wide(parameter))
            plan->fits &= ramp_fits(ramp, columns, rows, NARROW_BITS, NARROW_STEP_BITS);
        else if ((parameter == PARAMETER_S || parameter == PARAMETER_T) && divides)
            plan->fits &= ramp_fits(ramp, columns, rows, ST_BITS, WIDE_STEP_BITS);
        else if ((parameter == PARAMETER_W && mode->needs_w_depth) ||
                 (parameter == PARAMETER_TMU_W && plan->needs_tmu_w))
            plan->fits &= ramp_fits(ramp, columns, rows, W_BITS, WIDE_STEP_BITS);
    }
    plan->is_gray =
        same_ramp(plan, PARAMETER_R, PARAMETER_G) && same_ramp(plan, PARAMETER_R, PARAMETER_B);
    plan->shares_w = mode->needs_w_depth && same_ramp(plan, PARAMETER_W, PARAMETER_TMU_W);
    if (plan->fits && mode->textured)
        plan_sampling(plan, columns, rows);
}

void batch_move_plan(BatchPlan *plan, const Draw *moved)
{
    plan->draw = moved;
    PixelOffset corner = triangle_offset(&moved->triangle, plan->left, plan->top);
#pragma GCC unroll 9
    for (Parameter parameter = 0; parameter <= PARAMETER_TMU_W; parameter++)
        plan->ramps[parameter].corner = triangle_at(&moved->triangle, parameter, corner);
}

uint32_t batch_decoded_size(const BatchPlan *plan)
{
    uint32_t size = 0;
    for (int level = plan->levels.first; level <= plan->levels.last; level++) {
        const Mip *mip = &plan->draw->texture.mips[level];
        size += (mip->last_column + 2) * (mip->last_row + 2);
    }
    return size;
}

DecodedTexture batch_decode_texture(const BatchPlan *plan, uint32_t *room)
{
    const TextureMode *mode = &plan->draw->texture;
    const uint32_t *low = mode->texels->packed[0], *high = mode->texels->packed[1];
    DecodedTexture decoded = {.texels = room};
    const uint8_t *memory = mode->memory;
    uint32_t *to = room, mask = mode->address_mask, step = 1u << mode->texel_shift;
    for (int level = plan->levels.first; level <= plan->levels.last; level++) {
        Mip mip = mode->mips[level];
        decoded.start[level] = (uint32_t)(to - room);
        for (int row = 0; row <= mip.last_row + 1; row++) {
            uint32_t address = mip.base + ((uint32_t)(row & mip.last_row) << mip.row_shift);
            for (int column = 0; column <= mip.last_column; column++, address += step)
                to[column] = low[memory[address & mask]] | high[memory[(address & mask) + 1]];
            to[mip.last_column + 1] = to[0];
            to += mip.last_column + 2;
        }
    }
    return decoded;
}

static void shade_one_by_one(const Draw *draw, PixelBatch *batch)
{
    for (unsigned i = 0; i < batch->count; i++) {
        TexelFetch fetch;
        if (draw->shade.textured) {
            draw_locate_texels(&fetch, draw, batch->x[i], batch->y[i]);
            for (unsigned corner = 0; corner < COUNT_OF(fetch.address); corner++)
                batch->texel_address[corner][i] = fetch.address[corner];
        }
        uint16_t stored[BUFFER_KINDS] = {0};
        for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
            if (draw->shade.reads[kind])
                stored[kind] = batch->stored[kind][i];
        Shaded shaded;
        draw_pixel(&shaded, draw, batch->x[i], batch->y[i], &fetch, stored);
        batch->verdict[i] = (uint16_t)shaded.verdict;
        for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
            batch->value[kind][i] = shaded.value[kind];
    }
}

void batch_shade(const BatchPlan *plan, PixelBatch *batch, uint32_t *stipple)
{
    if (plan->fits)
        PASS_FOR(plan->vectors, vector_shade)(plan, batch);
    else
        shade_one_by_one(plan->draw, batch);
    const ShadeMode *mode = &plan->draw->shade;
    for (unsigned i = 0; mode->stippled && i < batch->count; i++)
        if (!shade_stipple(mode, stipple, batch->x[i], batch->y[i]))
            batch->verdict[i] = SST_PIXEL_MASKED;
}
